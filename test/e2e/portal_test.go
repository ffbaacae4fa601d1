package e2e

import (
	"math"
	"testing"

	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/test/apptest"
)

func TestPortalReachesACharacterThatIsOnline(t *testing.T) {
	t.Parallel()
	server := apptest.NewSite(t).Start("serve")
	api := apptest.NewAPI(t, server.Portal).Register("alice")
	id := newCharacter(api, "Rowan")
	path := "/characters/" + id
	rowan := join(t, play(api, id), bots.ENet)
	spawn := rowan.State().Position

	rowan.Walk(1, 0)
	apptest.Eventually(t, "the portal shows the walk", func() bool {
		var c character.Character
		api.Must("GET", path, nil, &c)
		return c.Online && c.Placed && c.Position.X > spawn.X+3
	})
	rowan.Walk(0, 0)
	api.Must("POST", path+"/unstick", nil, nil)
	rowan.until("it is back at the spawn point", func() bool { return math.Abs(rowan.State().Position.X-spawn.X) < 2 })

	hazel := join(t, play(api, newCharacter(api, "Hazel")), bots.ENet)
	api.Must("PATCH", path, apptest.JSON{"name": "Ash"}, nil)
	hazel.until("it sees the new name", func() bool { _, ok := hazel.Sees("Ash"); return ok })

	api.Must("DELETE", path, nil, nil)
	rowan.expectClosing("no_character", "")
	api.Must("POST", "/account/delete", apptest.JSON{"current_password": apptest.Password}, nil)
	hazel.expectClosing("no_character", "")
}
