package e2e

import (
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/test/apptest"
)

// By default a client outlasts this stall, as the game port's own tests show.
func TestCase03TheTimeoutIsASetting(t *testing.T) {
	t.Parallel()
	server := apptest.NewSite(t, "WAYSTONE_CLIENT_TIMEOUT=8s").Start("serve")
	api := apptest.NewAPI(t, server.Portal).Register("alice")
	id := newCharacter(api, "Rowan")
	join(t, play(api, id), bots.ENet).Freeze(15 * time.Second)
	apptest.Eventually(t, "the character has left", func() bool {
		var c character.Character
		api.Must("GET", "/characters/"+id, nil, &c)
		return !c.Online
	})
}
