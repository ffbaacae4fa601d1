package e2e

import (
	"math"
	"testing"

	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/browsertest"
)

func TestMapsShowWhoIsUpstairs(t *testing.T) {
	t.Parallel()
	tab := browsertest.Open(t)
	site := apptest.NewSite(t)
	server := site.Start("serve")
	defer tab.Close() // before the server stops, which its streams would report
	admin, api := site.Admin(server), apptest.NewAPI(t, server.Portal).Register("alice")
	rowanID, hazelID := newCharacter(api, "Rowan"), newCharacter(api, "Hazel")
	rowan, hazel := join(t, play(api, rowanID), bots.ENet), join(t, play(api, hazelID), bots.ENet)
	logIn := func(base, username string) {
		tab.Go(base + "/login")
		tab.Fill("Username", username)
		tab.Fill("Password", apptest.Password)
		tab.Press("Log in")
		tab.See("Log out")
	}
	inspect := func(name string) {
		tab.Audit()
		tab.Shot(name)
		tab.Resize(360, 740)
		tab.Audit()
		tab.Shot(name + "-phone")
		tab.Resize(1280, 800)
	}

	admin.Must("POST", "/characters/"+hazelID+"/teleport", apptest.JSON{"zone": "village", "x": -10, "z": -12}, nil)
	hazel.until("it is in the inn", func() bool {
		s := hazel.State()
		return s.Zone == "village" && s.Seeing && math.Abs(s.Position.Y) < 0.5
	})
	logIn(server.Admin, "boss")
	tab.Go(server.Admin + "/characters/" + rowanID)
	tab.Eval(`document.querySelector("select[name=zone]").value = "village"`)
	tab.Fill("Marker", "upstairs")
	tab.Press("Teleport")
	rowan.until("it is upstairs", func() bool { s := rowan.State(); return s.Zone == "village" && math.Abs(s.Position.Y-3.5) < 0.1 })
	tab.See("x -10, y 3.5, z -14")
	inspect("teleport")

	faint := func(id string) string { return `document.querySelector("#dot-` + id + `[data-other-storey]")` }
	tab.Go(server.Admin + "/zones/main/village/1")
	tab.Until(faint(rowanID) + " && !" + faint(hazelID))
	tab.Shot("zone-downstairs")
	tab.Press("3.5 m")
	tab.Until(faint(hazelID) + " && !" + faint(rowanID))
	inspect("zone-upstairs")

	logIn(server.Portal, "alice")
	tab.Go(server.Portal + "/characters/" + rowanID)
	tab.See("At x -10, y 3.5, z -14")
	inspect("character-upstairs")
	tab.Press("0 m")
	tab.See("On another storey")
}
