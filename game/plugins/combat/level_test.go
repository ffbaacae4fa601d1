package combat_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/internal/test/leveltest"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/npc"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
	"github.com/waystone-mmo/waystone/game/plugins/trade"
)

var v = leveltest.V

// yard runs from -20 to 20, with a thin wall along x = 10 from z = -6 to 6.
func yard(pixelsPerMetre int) *leveltest.Builder {
	return (&leveltest.Builder{PixelsPerMetre: pixelsPerMetre}).Floor(20).Box(v(10, 0, -6), v(10.2, 4, 6))
}

// keep is the yard with stairs to a gallery 2.2 m up, and a ledge of 1 m that has none.
var keep = sync.OnceValue(func() []byte {
	return yard(0).Stairs(v(-16, 0, -12), v(-10, 2.2, -8), 10).Box(v(-10, 2, -12), v(0, 2.2, -8)).
		Box(v(-10, 0, 8), v(-2, 1, 16)).Navigable().Bytes()
})

var yard2D = sync.OnceValue(func() []byte { return yard(16).Navigable().Bytes() })

const levelContent = `
zones.keep = { name = "Keep", level = "keep.level", spawn = [18, 0, 18] }
levels = { experience = [0], health = [100000] }
combat = { damage = 4 }
items.gold = { name = "gold" }
loot.purse.drops = [{ item = "gold" }]
monsters.wolf = { name = "Wolf", health = 400, damage = 4, sight = 12, reach = 2.4 }
monsters.rat = { name = "Rat", health = 4, loot = "purse" }
monsters.hunter = { name = "Hunter", health = 400, damage = 1, sight = 48, leash = 200 }
`

func levelWorld(t testing.TB, file []byte, text string) *world {
	w := new(world)
	probe := game.Plugin{ID: "probe", Setup: func(s game.Setup) error {
		game.On(s, func(_ game.Zone, hit *combat.Hit) { w.hits = append(w.hits, *hit) })
		return nil
	}}
	w.World = gametest.New(t, gametest.Config{
		Plugins: []game.Plugin{probe, inventory.Plugin(), combat.Plugin(), npc.Plugin(), trade.Plugin()},
		Content: fstest.MapFS{"world.toml": {Data: []byte(levelContent + text)}, "keep.level": {Data: file}},
	})
	return w
}

func spawnAt(monster string, at game.Vec3, radius float64, count int) string {
	return fmt.Sprintf("spawns.at_%d_%d = { zone = \"keep\", monster = %q, at = [%g, %g, %g], radius = %g, count = %d }\n",
		int(at.X), int(at.Z), monster, at.X, at.Y, at.Z, radius, count)
}

func (w *world) join(name string, at game.Vec3) *gametest.Client {
	c := w.Join(gametest.Character{Name: name, Position: &at})
	setStats(c, func(s *game.Stats) { s.Health = 100000 })
	return c
}

func TestMonstersNeitherSeeNorStrikeThroughSolidsButGoRound(t *testing.T) {
	for name, test := range map[string]struct {
		file               []byte
		wolf, hidden, seen game.Vec3
	}{
		"wall":       {keep(), game.Vec3{X: 9.3}, game.Vec3{X: 11}, game.Vec3{X: 3}},
		"wall in 2D": {yard2D(), game.Vec3{X: 9.3}, game.Vec3{X: 11}, game.Vec3{X: 3}},
		"floor":      {keep(), game.Vec3{X: -5, Z: -10}, game.Vec3{X: -5, Y: 2.2, Z: -10}, game.Vec3{X: -5, Z: -4}},
	} {
		t.Run(name, func(t *testing.T) {
			w := levelWorld(t, test.file, spawnAt("wolf", test.wolf, 0, 1))
			wolf, ann := w.monsters()[0], w.join("Ann", test.hidden)
			home := wolf.Position()
			swingAt(ann, home)
			if w.Advance(3 * time.Second); len(w.hits) > 0 || wolf.Position() != home {
				t.Fatalf("the wolf is at %v, and the hits are %v", wolf.Position(), w.hits)
			}

			_ = ann.Player().Teleport(test.seen)
			w.Advance(300 * time.Millisecond)
			_ = ann.Player().Teleport(test.hidden)
			for steps := 0; len(w.hits) == 0; steps++ {
				if w.Step(); steps == 200 {
					t.Fatalf("the wolf got no farther than %v", wolf.Position())
				}
			}
			if at := wolf.Position(); !w.Zone("").LineOfSight(at, test.hidden) || math.Abs(at.Y-test.hidden.Y) > 0.1 {
				t.Errorf("the wolf bit from %v", at)
			}

			ann.Leave()
			for before := wolf.Position(); wolf.Position().Distance(home) > 0.2; before = wolf.Position() {
				if w.Step(); wolf.Position().Distance(before) > 1 || w.Zone("").Now() > time.Minute {
					t.Fatalf("the wolf did not walk home: it went from %v to %v", before, wolf.Position())
				}
			}
		})
	}
}

func TestAMonsterCannotBeKilledFromALedge(t *testing.T) {
	w := levelWorld(t, keep(), spawnAt("rat", game.Vec3{X: -1, Z: 12}, 0, 1))
	rat, ann := w.monsters()[0], w.join("Ann", game.Vec3{X: -3.6, Y: 1, Z: 12})
	w.Advance(time.Second)
	swingAt(ann, rat.Position())
	if told := ann.Told(); len(w.hits) > 0 || len(told) != 1 || !strings.Contains(told[0], "cannot get to you") {
		t.Errorf("from the ledge, the hits are %v, and Ann is told %q", w.hits, told)
	}
	_ = ann.Player().Teleport(game.Vec3{X: 1.8, Z: 12})
	w.Advance(time.Second)
	if swingAt(ann, rat.Position()); w.damageTo(rat) != 4 {
		t.Error("from as far away on the ground, Ann missed")
	}
}

func TestAMonsterHealsWhenItsTargetClimbsOutOfReach(t *testing.T) {
	w := levelWorld(t, keep(), spawnAt("wolf", game.Vec3{X: -1, Z: 12}, 0, 1))
	wolf, ann := w.monsters()[0], w.join("Ann", game.Vec3{Z: 12})
	swingAt(ann, wolf.Position())
	_ = ann.Player().Teleport(game.Vec3{X: -6, Y: 1, Z: 12})
	w.Advance(time.Second)
	wounded := vitals(ann, wolf).Health
	if w.Advance(2 * time.Second); wounded == 1 || vitals(ann, wolf).Health != 1 {
		t.Errorf("its health went from %v to %v", wounded, vitals(ann, wolf).Health)
	}
}

func TestAMonsterComesFromAfarWhenItsTargetStepsOffALedge(t *testing.T) {
	w := levelWorld(t, keep(), spawnAt("hunter", game.Vec3{X: 18, Z: 12}, 0, 1))
	ann := w.join("Ann", game.Vec3{X: -3, Y: 1, Z: 12})
	w.Advance(1500 * time.Millisecond)
	_ = ann.Player().Teleport(game.Vec3{X: -1, Z: 12})
	if w.Advance(7 * time.Second); w.damageTo(ann.Player()) == 0 {
		t.Errorf("the hunter is at %v", w.monsters()[0].Position())
	}
}

func TestMonstersStandApart(t *testing.T) {
	const count = 14 // more than fit around one player
	inLevel := func(file []byte) *world { return levelWorld(t, file, spawnAt("wolf", game.Vec3{X: 2}, 0, count)) }
	for name, w := range map[string]*world{
		"level": inLevel(keep()), "2D": inLevel(yard2D()),
		"island": newWorld(t, fmt.Sprint(`monster = "wolf", radius = 0, count = `, count)),
	} {
		wolves := w.monsters()
		check := func(when string) {
			for i, a := range wolves {
				for _, b := range wolves[:i] {
					if apart := a.Position().Distance(b.Position()); apart < 0.95 {
						t.Errorf("%s, %s: two wolves of 1 m are %.2f m apart", name, when, apart)
					}
				}
			}
		}
		check("at home")
		w.veto = func(hit *combat.Hit) error { hit.Damage = 0; return nil }
		w.join("Ann", wolves[0].Position().Add(game.Vec3{Z: 5}))
		w.Advance(7 * time.Second)
		check("in a fight")
		biters := map[game.Entity]bool{}
		for _, hit := range w.hits {
			biters[hit.Attacker] = true
		}
		if len(biters) < 6 {
			t.Errorf("%s: only %d wolves bit", name, len(biters))
		}
	}
}

func TestMonstersLiveAndWanderOnTheirOwnFloor(t *testing.T) {
	for name, test := range map[string]struct {
		file   []byte
		centre game.Vec3
		within func(at game.Vec3) bool
	}{
		"ledge":   {keep(), game.Vec3{X: -6, Y: 1, Z: 12}, func(at game.Vec3) bool { return at.Y > 0.8 }},
		"gallery": {keep(), game.Vec3{X: -2, Y: 2.2, Z: -10}, func(at game.Vec3) bool { return at.Y > 2 || at.X < -10 }},
		"closed room in 2D": {
			yard(16).Box(v(10, 0, -6), v(20, 4, -5.8)).Box(v(10, 0, 5.8), v(20, 4, 6)).Navigable().Bytes(),
			game.Vec3{X: 12}, func(at game.Vec3) bool { return at.X > 10 && at.X < 20.4 && math.Abs(at.Z) < 6 },
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := levelWorld(t, test.file, spawnAt("rat", test.centre, 9, 8))
			w.join("Ann", game.Vec3{X: -18, Z: 18})
			rats, places := w.monsters(), map[game.Vec3]bool{}
			for range 60 {
				for _, rat := range rats {
					if places[rat.Position()] = true; !test.within(rat.Position()) {
						t.Fatalf("a rat is at %v after %v", rat.Position(), w.Zone("").Now())
					}
				}
				w.Advance(time.Second)
			}
			if len(places) < 50 {
				t.Errorf("the rats were seen in only %d places", len(places))
			}
		})
	}
}

func TestLootTalkAndTradeDoNotPassThroughAFloor(t *testing.T) {
	below, above := game.Vec3{X: -5, Z: -10}, game.Vec3{X: -5, Y: 2.2, Z: -10}
	w := levelWorld(t, keep(), spawnAt("rat", below, 0, 1)+
		`npcs.cook = { name = "Cook", zone = "keep", at = [-4, 0, -10], dialogue.start.text = "Soup?" }`)
	ann, bob := w.join("Ann", below), w.join("Bob", below)
	swingAt(ann, below)
	w.Advance(4 * time.Second)
	try := func(from game.Vec3) (gold int64, talked, invited bool) {
		_ = ann.Player().Teleport(from)
		for _, e := range w.Zone("").Near(below, 3, nil) {
			switch e.Name() {
			case "":
				ann.Call(rpc.Bag, "pick_up", int(e.ID()))
			case "Cook":
				ann.Call(rpc.Talk, "greet", int(e.ID()))
			case "Bob":
				ann.Call(rpc.Trade, "invite", int(e.ID()))
			}
		}
		w.Settle()
		talked = slices.ContainsFunc(ann.Calls(rpc.Talk), func(c gametest.Call) bool { return c.Method == "dialogue" })
		return ann.Player().Holding(game.Gold), talked, len(bob.Calls(rpc.Trade)) > 0
	}
	if gold, talked, invited := try(above); gold != 0 || talked || invited {
		t.Errorf("from above: %d gold, talked %t, invited %t", gold, talked, invited)
	}
	if gold, talked, invited := try(below); gold != 1 || !talked || !invited {
		t.Errorf("from beside them: %d gold, talked %t, invited %t; told %q", gold, talked, invited, ann.Told())
	}
}

// BenchmarkChase steps 2,000 monsters that chase 40 players among 36 houses.
func BenchmarkChase(b *testing.B) {
	town, spawns := new(leveltest.Builder).Floor(48), ""
	for i := range 36 {
		for _, shape := range leveltest.House()[1:] {
			town.Shape(leveltest.Transform(shape, 0, 0, v(float64(i%6*16-40), 0, float64(i/6*16-40)))...)
		}
	}
	crossing := func(i int) game.Vec3 { return game.Vec3{X: float64(i%5*16 - 32), Z: float64(i/5%5*16 - 32)} }
	for i := range 25 {
		spawns += spawnAt("hunter", crossing(i), 8, 80)
	}
	w := levelWorld(b, town.Navigable().Bytes(), spawns)
	var players []*gametest.Client
	for i := range 40 {
		players = append(players, w.join(fmt.Sprint("Runner", i), crossing(i)))
	}
	step := func() {
		for i, c := range players {
			if z := w.Zone(""); (int(z.Now()/game.Tick)+i)%40 == 0 {
				c.Walk(crossing(z.Rand().IntN(25)).Sub(c.Player().Position()))
			}
		}
		w.Step()
		w.hits = w.hits[:0]
	}
	for range 60 {
		step()
	}
	for b.Loop() {
		step()
	}
	b.ReportMetric(w.Metric("waystone_combat_chasing_monsters"), "chasing")

	// Monsters that only waited for their paths would be cheap too.
	was, moved := map[game.Entity]game.Vec3{}, 0.0
	for _, e := range w.monsters() {
		was[e] = e.Position()
	}
	step()
	for e, at := range was {
		if e.Position() != at {
			moved++
		}
	}
	b.ReportMetric(moved, "moving")
}
