package lua_test

import (
	"testing"

	"github.com/waystone-mmo/waystone/game/gametest"
)

func TestScriptsPlaceAndHide(t *testing.T) {
	f := start(t, asCommand(`
		local kite = zone.spawn{name = "Kite", position = {x = 30, y = 20, z = 30}, pitch = 0.5, exact = true}
		p:tell(string.format("%.1f %.1f", kite:position().y, kite:pitch()))
		assert(kite:set_position{x = 31, y = 25, z = 30} and kite:set_sight(200))
		kite:set_rotation(0, -1)
		kite:hide()
		kite:show_to(p)
		p:tell(string.format("%d %d %s %s", zone.sight(), kite:sight(), tostring(kite:hidden()), tostring(kite:hidden_from(p))))
		p:tell(select(2, kite:set_position{y = 5000}))`))
	bob := f.Join(gametest.Character{Name: "Bob"})
	f.run("go")
	f.Step()
	f.told("20.0 0.5", "64 200 true false", "The position (0, 5000, 0) is not within 1000 m of Meadow.")
	for _, e := range f.Zone("").Near(f.alice.Player().Position(), 10, nil) {
		if e.Name() != "Kite" {
			continue
		}
		if at, _, pitch := f.alice.Pose(e); at.Y != 25 || pitch > -0.99 || bob.Sees(e) {
			t.Errorf("Alice sees it at %v with pitch %v, and Bob sees it: %v", at, pitch, bob.Sees(e))
		}
		return
	}
	t.Error("there is no kite")
}
