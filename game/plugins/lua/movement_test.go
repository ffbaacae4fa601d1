package lua_test

import (
	"net/http"
	"testing"
	"time"
)

func TestCase38NoRootOutlastsItsScript(t *testing.T) {
	f := start(t, asCommand(`
		p:set_speed(0)
		p:modify_speed("web", 0)
		after(1, function() p:set_speed(1); p:restore_speed("web") end)
		p:modify_speed("frost", 0.5, 2)`))
	p := f.alice.Player()
	f.run("go")
	speeds := [3]float64{p.Speed()}
	f.write("scripts/main.lua", "")
	f.page(http.MethodPost)
	f.Advance(time.Second)
	speeds[1] = p.Speed()
	f.Advance(time.Second)
	if speeds[2] = p.Speed(); speeds != [3]float64{0, 0.5, 1} {
		t.Errorf("the speeds were %v", speeds)
	}
}

func TestScriptsGiveProfilesAndPush(t *testing.T) {
	f := prepare(t, asCommand(`
		p:set_movement("ghost")
		p:tell(p:movement())
		p:push({y = 4}, 0.5)
		after(1, function()
			p:tell(string.format("%.1f", p:position().y))
			p:set_movement()
			p:tell("[" .. p:movement() .. "]")
		end)`))
	f.write("movement.toml", "movement.profiles.ghost.fly_speed = 5")
	f.start().run("go")
	f.Advance(2 * time.Second)
	f.told("ghost", "2.0", "[]")
}
