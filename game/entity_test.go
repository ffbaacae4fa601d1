package game_test

import (
	"math"
	"testing"
	"testing/fstest"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
)

const woods = `
[zones.woods]
name = "Woods"
start = true
spawn = [64, 64]
terrain = { seed = 1, size = 128, height = 0, water = 0, trees = 0 }
portals = [
  { name = "Gate", at = [70, 64], radius = 2, delay = "500ms", to = "hill", arrive = [20, 20] },
  { name = "Door", at = [58, 64], radius = 2, to = "hill", private = true },
]

[zones.hill]
name = "Hill"
spawn = [32, 32]
terrain = { seed = 2, size = 64, height = 0, water = 0, trees = 0 }
portals = [{ name = "Back", at = [10, 10], radius = 2, to = "woods" }]
`

type (
	health struct{ Points byte }
	sleepy struct{}
)

func TestSystemsQueryComponents(t *testing.T) {
	var visited []string
	w := world(t, func(s game.Setup) {
		s.System("bleed", func(z game.Zone) {
			for e, h := range game.All[health](z) {
				visited = append(visited, e.Name())
				if h.Points--; h.Points == 0 {
					e.Remove()
					game.Set(spawn(t, z, "ghost", e.Position()), health{9})
				}
			}
		})
	})
	z := w.Zone("")
	rat, wolf, rock := spawn(t, z, "rat", z.SpawnPoint()), spawn(t, z, "wolf", z.SpawnPoint()), spawn(t, z, "rock", z.SpawnPoint())
	game.Set(rat, health{1})
	game.Set(wolf, health{1})
	game.Set(wolf, health{5})
	game.Set(wolf, sleepy{})
	w.Advance(2 * game.Tick)
	equal(t, visited, []string{"rat", "wolf", "wolf", "ghost"})
	equal(t, game.Get[health](wolf), &health{3})
	equal(t, []bool{rat.Present(), z.Entity(rat.ID()) == nil, z.Entity(wolf.ID()) == wolf, game.Get[health](rock) == nil}, []bool{false, true, true, true})

	visited = nil
	game.Unset[health](wolf)
	game.Set(rat, sleepy{}) // it has left, so this is ignored
	w.Step()
	equal(t, visited, []string{"ghost"})
	for e := range game.All[sleepy](z) {
		equal(t, e.Name(), "wolf")
	}
}

func TestComponentsReachThoseWhoSeeTheEntity(t *testing.T) {
	const kind = game.FirstCustomKind
	w := gametest.New(t, gametest.Config{AllowPanics: true, Plugins: []game.Plugin{plugin("test", func(s game.Setup) {
		game.Replicate(s, kind, func(dst []byte, h *health) []byte { return append(dst, make([]byte, h.Points)...) })
	})}})
	near := w.Join(gametest.Character{Name: "Near"})
	far := w.Join(gametest.Character{Name: "Far", Position: &game.Vec3{X: 5, Z: 5}})
	z := w.Zone("")
	game.Set(spawn(t, z, "giant", z.SpawnPoint()), health{game.MaxComponentSize + 1})
	wolf := spawn(t, z, "wolf", z.SpawnPoint())
	h := game.Set(wolf, health{2})
	game.Set(near.Player(), health{1})
	w.Advance(time.Second)
	equal(t, []int{len(near.Component(wolf, kind)), len(near.Component(near.Player(), kind))}, []int{2, 1})
	equal(t, far.Sees(wolf), false)
	equal(t, len(w.Panics()), 1)

	h.Points = 7
	w.Step()
	equal(t, len(near.Component(wolf, kind)), 7)
	game.Unset[health](wolf)
	w.Step()
	equal(t, near.Component(wolf, kind) == nil, true)
	wolf.Remove()
	w.Advance(time.Second)
	equal(t, near.Sees(wolf), false)
}

func TestWalkingAndRewinding(t *testing.T) {
	w := world(t, nil)
	z, alice := w.Zone(""), w.Join(gametest.Character{Name: "Alice"})
	start := z.SpawnPoint()
	wolf := spawn(t, z, "wolf", start)
	goal := start.Add(game.Vec3{Z: 3.1})
	alice.Walk(game.Vec3{X: 1})
	for range 20 {
		w.Step()
		wolf.Walk(goal, 4)
	}
	equal(t, []game.Vec3{wolf.Position(), game.Heading(wolf.Yaw())}, []game.Vec3{goal, {Z: 1}})
	equal(t, wolf.Walk(goal, 4), false)

	p := alice.Player()
	walked := func(ago time.Duration) float64 { return p.PositionAgo(ago).X - start.X }
	equal(t, []float64{walked(0), walked(150 * time.Millisecond), walked(time.Hour)}, []float64{5, 4.25, 1.25})
	equal(t, []int{len(z.Near(start, 4, nil)), len(z.Near(start, 6, nil)), len(z.PlayersNear(start, math.Inf(1), nil))}, []int{1, 2, 1})

	p.SetSpeed(0)
	w.Advance(200 * time.Millisecond)
	equal(t, []float64{walked(0), walked(200 * time.Millisecond), walked(300 * time.Millisecond)}, []float64{5, 5, 4.5})
	equal(t, p.Teleport(start), nil)
	equal(t, walked(300*time.Millisecond), 0)
}

func TestCase13AbsurdPositionsAreRefused(t *testing.T) {
	w := world(t, nil)
	z := w.Zone("")
	home := z.SpawnPoint()
	wolf := spawn(t, z, "wolf", home)
	for i, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e38} {
		for j, at := range []game.Vec3{{X: bad, Z: 9}, {X: 9, Y: bad, Z: 9}, {X: 9, Z: bad}} {
			stored := w.Join(gametest.Character{Name: string([]rune{'P', rune('a' + i), rune('a' + j)}), Position: &at}).Player()
			failsWith(t, stored.Teleport(at), "is not in Meadow")
			failsWith(t, stored.Travel(game.Destination{Zone: "cave", Position: &at}), "is not in Cave")
			equal(t, stored.Position(), home)
			_, err := z.Spawn(game.Spawn{Position: at})
			failsWith(t, err, "is not in Meadow")
		}
		wolf.Walk(game.Vec3{X: bad}, bad)
		wolf.Face(game.Vec3{X: bad, Z: bad})
		equal(t, wolf.Position().Distance(home) < 25 && !math.IsNaN(wolf.Yaw()), true)
		equal(t, len(z.Near(game.Vec3{X: bad}, bad, nil)), 0)
	}
}

func TestPortals(t *testing.T) {
	var log []string
	closed := true
	w := gametest.New(t, gametest.Config{Content: fstest.MapFS{"world.toml": {Data: []byte(woods)}}, Plugins: []game.Plugin{
		plugin("gate", func(s game.Setup) {
			game.On(s, func(z game.Zone, _ *game.Joined) { log = append(log, "joined "+z.ID()+z.Instance()) })
			game.On(s, func(z game.Zone, _ *game.Left) { log = append(log, "left "+z.ID()) })
			game.Before(s, func(game.Zone, *game.Travel) error {
				if closed {
					return game.Deny("The gate is shut.")
				}
				return nil
			})
		}),
	}})
	alice := w.Join(gametest.Character{Name: "Alice"})
	standAt := func(x float64, stay time.Duration) {
		equal(t, alice.Player().Teleport(game.Vec3{X: x, Z: 64}), nil)
		w.Advance(stay)
	}
	standAt(70, 2*time.Second)
	equal(t, alice.Told(), []string{"The gate is shut."})

	closed = false
	standAt(64, game.Tick)
	standAt(70, 400*time.Millisecond)
	equal(t, log, []string{"joined woods"})
	w.Advance(2 * time.Second)
	equal(t, alice.Player().Position(), game.Vec3{X: 20, Z: 20})

	// Arriving inside a portal does not set it off.
	equal(t, alice.Player().Travel(game.Destination{Zone: "woods", Position: &game.Vec3{X: 70, Z: 64}}), nil)
	failsWith(t, alice.Player().Travel(game.Destination{Zone: "woods"}), "already on your way")
	w.Advance(2 * time.Second)
	standAt(58, time.Second)
	equal(t, log, []string{"joined woods", "left woods", "joined hill", "left hill", "joined woods", "left woods", "joined hillcharacter-1"})
	failsWith(t, alice.Player().Travel(game.Destination{Zone: "moon"}), `There is no zone "moon"`)
}
