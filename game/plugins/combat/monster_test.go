package combat_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

const awakeMetric = "waystone_combat_awake_monsters"

func TestMonstersWanderOnlyNearPlayers(t *testing.T) {
	w := newWorld(t, `monster = "boar", count = 20, radius = 10`)
	moved := func() (count int) {
		before := map[game.Entity]game.Vec3{}
		for _, e := range w.monsters() {
			before[e] = e.Position()
		}
		w.Advance(15 * time.Second)
		for e, at := range before {
			if e.Position() != at {
				count++
			}
			if e.Position().Distance(den) > 18 {
				t.Errorf("a boar has strayed to %v", e.Position())
			}
		}
		return count
	}

	ann := w.joinAt("Ann", 110)
	if n := moved(); n != 0 || w.Metric(awakeMetric) != 0 {
		t.Errorf("with nobody near, %d moved and %v are awake", n, w.Metric(awakeMetric))
	}
	_ = ann.Player().Teleport(den)
	if n := moved(); n != 20 || w.Metric(awakeMetric) != 20 || len(w.hits) > 0 {
		t.Errorf("beside a player, %d of 20 moved, and peaceful boars made %d attacks", n, len(w.hits))
	}
	if got, _ := gametest.Read(ann, w.monsters()[0], rpc.MonsterComponent); got.ID != "boar" {
		t.Errorf("the client is told to draw %q", got)
	}
	ann.Leave()
	if w.Advance(time.Second); moved() != 0 || w.Metric(awakeMetric) != 0 {
		t.Error("they did not go back to sleep")
	}
}

func TestMonsterChasesFightsAndGivesUp(t *testing.T) {
	w, wolf := lone(t, "wolf")
	ann := w.joinAt("Ann", 11)
	if w.Advance(3 * time.Second); wolf.Position() != den {
		t.Fatal("the wolf saw past its sight")
	}
	_ = ann.Player().Teleport(den.Add(game.Vec3{X: 9}))
	w.Advance(3 * time.Second)
	if health := ann.Player().Stats().Health; health != 96 {
		t.Fatalf("after the wolf's first bite Ann has %d health", health)
	}
	swingAt(ann, wolf.Position())

	ann.Walk(game.Vec3{X: 1})
	farthest := 0.0
	for wolf.Position().X-den.X >= farthest {
		farthest = wolf.Position().X - den.X
		w.Step()
	}
	if farthest < 25 || farthest > 26 {
		t.Errorf("it turned back %.1f m out, on a leash of 25", farthest)
	}
	ann.Walk(game.Vec3{})
	_ = ann.Player().Teleport(wolf.Position())
	if swingAt(ann, den); w.damageTo(wolf) != 4 {
		t.Error("it was hit on its way home")
	}
	w.Advance(8 * time.Second)
	if health := vitals(ann, wolf).Health; wolf.Position().Distance(den) > 0.1 || health != 1 {
		t.Errorf("it is at %v with health %v, not home and healed", wolf.Position(), health)
	}
}

func TestABlowCanBeDodged(t *testing.T) {
	w, wolf := lone(t, "wolf")
	ann := w.joinAt("Ann", 1.9)
	for w.Advance(500 * time.Millisecond); vitals(ann, wolf).Swings == 0; {
		w.Step()
	}
	w.Advance(250 * time.Millisecond) // a 150 ms round trip, and interpolation
	_ = ann.Player().Teleport(den.Add(game.Vec3{X: 6}))
	if w.Advance(500 * time.Millisecond); len(w.hits) > 0 {
		t.Errorf("Ann was bitten from afar: %v", w.hits)
	}
}

func TestMonsterGivesUpOnPreyThatItCannotReach(t *testing.T) {
	w, post := lone(t, "post")
	ann := w.joinAt("Ann", 3)
	w.veto = func(hit *combat.Hit) error { hit.Damage = 50_000; return nil }
	swingAt(ann, den)
	w.Advance(9 * time.Second)
	wounded := vitals(ann, post).Health
	w.Advance(2 * time.Second)
	if healed := vitals(ann, post).Health; wounded != 0.5 || healed != 1 {
		t.Errorf("its health was %v after 9 s and %v after 11 s", wounded, healed)
	}
}

func TestKillGivesExperienceAndLootAndMonsterRespawns(t *testing.T) {
	w, boar := lone(t, "boar")
	ann, bob := w.joinAt("Ann", 1), w.joinAt("Bob", -1)
	for _, c := range []*gametest.Client{ann, bob, bob, bob} {
		swingAt(c, boar.Position())
		w.Advance(700 * time.Millisecond)
	}
	if len(w.killed) != 1 || w.killed[0].Player != ann.Player() || w.killed[0].Monster != "boar" || w.damageTo(boar) != 12 {
		t.Fatalf("want one kill, credited to who struck first: %+v", w.killed)
	}
	if w.damageTo(ann.Player()) == 0 {
		t.Error("the boar did not fight back")
	}
	if got, want := ann.Player().Stats(), (game.Stats{Health: 120, Level: 2, Experience: 120}); got != want {
		t.Errorf("Ann has %+v, want %+v", got, want)
	}
	if health := vitals(bob, boar).Health; health != 0 {
		t.Errorf("Bob sees the corpse with health %v", health)
	}
	for _, e := range w.Zone("").Near(den, 5, nil) {
		ann.Call(rpc.Bag, "pick_up", int(e.ID()))
	}

	if w.Advance(5 * time.Second); len(w.monsters()) != 0 || ann.Player().Holding(game.Gold) != 1 {
		t.Errorf("want the corpse gone and its gold taken; Ann has %d", ann.Player().Holding(game.Gold))
	}
	if w.Advance(8 * time.Second); len(w.monsters()) != 1 {
		t.Errorf("%d boars after the respawn time", len(w.monsters()))
	}
}

func TestContentMistakes(t *testing.T) {
	for spawn, want := range map[string]string{
		`monster = "bore"`:            `spawns.den.monster refers to "bore", which is not in monsters; expected one of: boar, post, wolf`,
		`monster = "boar", count = 0`: "spawns.den.count must be at least 1",
	} {
		if err := gametest.Check(config(spawn)); err == nil || !strings.HasPrefix(err.Error(), "world.toml:1: "+want) {
			t.Errorf("%s: got %v, want %s", spawn, err, want)
		}
	}
}

// BenchmarkMonsters steps a zone whose two players are far from its monsters, and
// then near them. With one monster it shows what a zone costs by itself.
func BenchmarkMonsters(b *testing.B) {
	for _, test := range []struct {
		name  string
		count int
		east  float64
	}{{"asleep", 1, 127}, {"asleep", 2000, 127}, {"awake", 2000, 76}} {
		b.Run(fmt.Sprint(test.name, "/", test.count), func(b *testing.B) {
			w := newWorld(b, fmt.Sprintf(`monster = "boar", radius = 2, count = %d`, test.count))
			// At 76 m they wake every monster, and are too far to be sent any.
			w.joinAt("Ann", test.east)
			w.joinAt("Bob", -test.east)
			w.Advance(10 * time.Second)
			for b.Loop() {
				w.Step()
			}
			b.ReportMetric(w.Metric(awakeMetric), "awake")
		})
	}
}
