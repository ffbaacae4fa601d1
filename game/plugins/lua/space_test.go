package lua_test

import (
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
	"github.com/waystone-mmo/waystone/game/internal/test/leveltest"
)

func TestScriptsKnowTheLevel(t *testing.T) {
	v := leveltest.V
	hall := new(leveltest.Builder).Floor(10).Door("gate", v(4, 0, -10), v(4.5, 4, 10)).
		Area("plate", v(1, 0, -1), v(2, 1, 1)).Box(v(-8, 2.5, -8), v(-4, 3, -4)).
		Marker(level.Marker{Kind: level.Spawn, Name: "start"}).
		Marker(level.Marker{Kind: level.Place, Name: "kennel", Position: v(8, 0, 5)}).
		Marker(level.Marker{Kind: level.Place, Name: "loft", Position: v(-6, 3, -6)})
	f := prepare(t, `
		local function look(p)
			local kennel = zone.marker("kennel").position
			local hit = zone.ray({y = 1}, {x = 9, y = 1})
			local path, why = zone.path(p:position(), kennel)
			p:tell(string.format("%s %s %s %s", tostring(zone.door_open("gate")), tostring(hit and hit.x),
				tostring(zone.line_of_sight(p:position(), kennel)), path and path[#path].x or why))
		end
		on("joined", function(e) look(e.player) end)
		on("area_entered", function(e)
			assert(zone.in_area(e.player, e.area) and zone.marker("nowhere") == nil and #zone.markers() == 3)
			zone.set_door("gate", true)
			look(e.player)
		end)
		on("area_left", function(e)
			e.player:travel{zone = "hall", marker = "loft"}
			local dog, stop = zone.spawn{name = "Dog", position = zone.marker("kennel").position}
			stop = every(0.05, function()
				if dog:navigate({}, 10) == "arrived" then
					e.player:tell(string.format("%.0f %.0f", dog:position().x, e.player:position().y))
					stop()
				end
			end)
		end)`)
	f.write("zones.toml", `zones.hall = { name = "Hall", level = "hall.level" }`)
	f.write("hall.level", string(hall.Navigable().Bytes()))
	f.start()
	f.alice.Walk(game.Vec3{X: 1})
	f.Advance(450 * time.Millisecond)
	f.alice.Walk(game.Vec3{})
	f.Advance(3 * time.Second)
	f.told("false 4 false There is no way there.", "true nil true 8", "0 3")
}
