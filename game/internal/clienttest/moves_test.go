package clienttest

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/engine/content"
	"github.com/waystone-mmo/waystone/game/internal/net/netsim"
	"github.com/waystone-mmo/waystone/game/internal/space"
	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/godottest"
)

// withScript returns the setting for a copy of the sample world that has one more script.
func withScript(t *testing.T, script string) string {
	t.Helper()
	r, dir := &realm{T: t}, t.TempDir()
	r.check(os.CopyFS(dir, os.DirFS(filepath.Join(apptest.Root(), "content"))))
	r.write(filepath.Join(dir, "scripts", "test.lua"), script)
	return "WAYSTONE_CONTENT_DIR=" + dir
}

func TestGodotProbeSwimsAndIsPushedWithoutASnap(t *testing.T) {
	r := serve(t, withScript(t, `
		on("joined", function(e)
			if e.player:name() == "Swimmer" then return e.player:teleport{x = 20, z = 20} end
			local speed = 15
			every(1.2, function()
				speed = -speed
				e.player:push({x = speed, y = 5}, 0.3)
			end)
		end)`))
	for name, scenario := range map[string]string{"Swimmer": "swim", "Target": "pushed"} {
		probe, file := r.startProbe(r.hero(name), "--seconds="+*probeSeconds, "--only="+scenario)
		code, columns := r.finishProbe(probe, file)
		t.Log("\n" + probe.Wait().Stdout)
		if code != 0 || !slices.Equal(slices.Compact(columns["scenario"]), []string{scenario}) {
			t.Errorf("%s: the probe ended with code %d", scenario, code)
		}
	}
}

func TestGodotIsRewoundToWhatItDrew(t *testing.T) {
	r := serve(t, withScript(t, `
		on("joined", function(e)
			for name, away in pairs{Near = 8, Far = 45} do
				local centre = e.player:position()
				local runner = zone.spawn{name = name, position = centre}
				every(0.05, function()
					local angle = zone.now() * 3
					runner:set_position{x = centre.x + away + 3 * math.cos(angle), y = centre.y + 2, z = centre.z + 3 * math.sin(angle)}
				end)
			end
		end)
		before("input_action", function(a)
			local saw = a.player:saw(a.target, 0.75)
			return string.format("Shot %d saw %.4f %.4f, %.2f behind.", a.id, saw.x, saw.z, distance(saw, a.target:position()))
		end)`))
	pass := r.hero("Alice").pass()
	r.relay(&pass, netsim.Conditions{Delay: 65 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05})
	c := r.client()
	c.paste(pass)
	c.stand()
	for _, name := range []string{"Near", "Far"} {
		c.Until("nearest(%q) != null and nearest(%[1]q).velocity.length() > 5", name)
		worst, compared := 0.0, 0
		for compared < 8 {
			shot := godottest.Eval[[]float64](c.Puppet, `[Waystone.act("attack", Vector3(1, 0, 0), nearest(%q).id)] + place_of(%[1]q)`, name)
			c.Shows(fmt.Sprintf("Shot %.0f saw", shot[0]))
			c.Until(`events.has("refused %.0f")`, shot[0])
			var x, z, behind float64
			_, err := fmt.Sscanf(regexp.MustCompile(fmt.Sprintf(`Shot %.0f saw (.*)`, shot[0])).FindStringSubmatch(c.Text())[1], "%f %f, %f", &x, &z, &behind)
			r.check(err)
			// At the bound a runner is 5.2 m from where it is. On a busy machine a view may be older.
			if behind < 5.15 {
				worst, compared = max(worst, math.Hypot(x-shot[1], z-shot[3])), compared+1
			}
		}
		if t.Logf("%s: the server's view was %.2f cm from the client's at most", name, 100*worst); worst > 0.02 {
			t.Fail()
		}
	}
}

func TestGodotPredictsThePushOfItsOwnAction(t *testing.T) {
	r := serve(t, withScript(t, `
		before("input_action", function(a)
			if a.aim.x < 0 then return "Not that way." end
			a.player:push({x = a.aim.x * 20, z = a.aim.z * 20}, 0.25)
		end)`))
	pass := r.hero("Alice").pass()
	r.relay(&pass, netsim.Conditions{Delay: 50 * time.Millisecond})
	c := r.client()
	c.paste(pass)
	start := c.stand()
	c.Do("charge(Vector3(0.6, 0, 0.8))")
	c.Until("Waystone.player.position.x > %f", start[0]+2.9)
	end := c.stand()
	r.samePlace("after a charge", end, place{start[0] + 3, 0, start[2] + 4})
	if corrected := godottest.Eval[float64](c.Puppet, "corrected"); corrected > 0 {
		t.Errorf("it was corrected by %v m", corrected)
	}
	c.Do("charge(Vector3(-0.6, 0, -0.8))")
	c.Until("corrected > 0")
	r.samePlace("after a charge that was refused", c.stand(), end)

	c.Do("Waystone.player.walk_to(Vector3(%f, 0, %f))", start[0], start[2])
	c.await("walk_ended true", 1)
	if back := c.stand(); back.distance(start) > 0.1 {
		t.Errorf("it walked to %v, want %v", back, start)
	}
}

func TestGodotWalksToWhereTheServerHasAPath(t *testing.T) {
	godottest.Need(t)
	for id, folder := range map[string]string{"village": "content", "crypt": "content", "island": "content", "meadow": "client2d/content"} {
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			set := content.Read(os.DirFS(filepath.Join(apptest.Root(), folder)))
			z := set.Zone(id)
			given := map[string]any{"movement": set.Movement.ForClient(), "level": nil}
			if z.Level != nil {
				given["level"] = z.Level.File
			} else {
				given["terrain"] = z.Island.Params()
			}
			walks := chooseWalks(z)
			given["walks"] = walks
			r, file := &realm{T: t}, filepath.Join(t.TempDir(), "walks.json")
			data, err := json.Marshal(given)
			r.check(err)
			r.write(file, string(data))
			var ends []*geom.Vec
			r.check(json.Unmarshal([]byte(godottest.Run(t, "res://tests/walk_to.gd", file)), &ends))
			for i, w := range walks {
				if arrived := ends[i] != nil && ends[i].Distance(w.To) < 0.7; arrived != w.Reachable || !w.Reachable && ends[i] != nil {
					t.Errorf("from %+v to %+v, with doors open: %t, it ended at %+v", w.Start, w.To, w.Open, ends[i])
				}
			}
		})
	}
}

type walk struct {
	From            []byte
	Start, To       geom.Vec
	Open, Reachable bool
}

// chooseWalks joins a level's markers, or random places on an island, with every door
// open. It adds those that need a door, with every door closed.
func chooseWalks(z *content.Zone) (walks []walk) {
	random, open, closed := rand.New(rand.NewPCG(2, 2)), z.Space, z.Space
	if z.Level != nil {
		open, closed = z.Level.WithDoors(z.Level.AllDoors()), z.Level.WithDoors(level.DoorSet{})
	}
	somewhere := func() movement.Body {
		at := geom.Vec{X: 340 + 60*random.Float64(), Z: 215 + 60*random.Float64()} // round a cliff
		if z.Level != nil {
			at = z.Level.Markers[random.IntN(len(z.Level.Markers))].Position
		}
		b, _ := open.Place(at)
		return b
	}
	for len(walks) < 14 {
		from, to := movement.State{Body: somewhere(), Profile: open.Walker()}, somewhere().Position()
		if _, arrived := space.Walk(open, from.Body, to); !arrived {
			continue
		}
		walks = append(walks, walk{from.Append(nil), from.Position(), to, true, true})
		if _, err := closed.Path(from.Position(), to, math.MaxInt); err != nil {
			walks = append(walks, walk{from.Append(nil), from.Position(), to, false, false})
		}
	}
	return walks
}
