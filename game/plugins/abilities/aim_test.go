package abilities_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/abilities"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
)

func TestEachAimReachesItsOwn(t *testing.T) {
	// Ann aims at the second. The posts are behind her, ahead, beside the second, and past it.
	for keys, want := range map[string]string{
		`aim = "self", radius = 3`:                   "[7 0 0 0]",
		`aim = "target", range = 9`:                  "[0 7 0 0]",
		`aim = "target", range = 9, radius = 2.5`:    "[0 7 7 0]",
		`aim = "cone", range = 6, angle = 60`:        "[0 7 7 0]",
		`aim = "cone", range = 9, angle = 20`:        "[0 7 0 7]",
		`aim = "ground", range = 9, radius = 4`:      "[0 7 7 7]",
		`aim = "projectile", range = 20`:             "[0 7 0 0]",
		`aim = "projectile", range = 20, radius = 2`: "[0 7 7 0]",
		`aim = "projectile", range = 3`:              "[0 0 0 0]",
	} {
		w := newWorld(t, spell("s", `damage = 5, from = { damage = 0.5 }, `+keys))
		posts := []game.Entity{w.spawn("post", at(-2, 0)), w.spawn("post", at(5, 0)), w.spawn("post", at(5, 2)), w.spawn("post", at(9, 0))}
		bob := w.Join(gametest.Character{Name: "Bob", Position: new(at(2, 0))})
		w.expect(w.use("s", at(5, 0), posts[1]), nil)
		w.Advance(time.Second)
		var lost []int
		for _, post := range posts {
			lost = append(lost, w.lost(post))
		}
		if fmt.Sprint(lost) != want || w.lost(bob.Player())+w.lost(w.ann.Player()) != 0 {
			t.Errorf("%s: the posts lost %v, want %s, and the players nothing", keys, lost, want)
		}
	}
}

func TestNothingHitsThroughAWallOrAFloor(t *testing.T) {
	for _, keys := range []string{
		`aim = "self", radius = 8`, `aim = "target", range = 9`, `aim = "cone", range = 9`, `aim = "ground", range = 9, radius = 5`,
		`aim = "projectile", range = 20, speed = 150`, `aim = "projectile", range = 20, radius = 5`,
	} {
		w := newWorld(t, spell("s", "damage = 5, "+keys))
		for _, place := range []struct {
			name      string
			ann, post game.Vec3
		}{
			{"a wall", at(7, 0), at(10.6, 0)},
			{"a wall that she touches", at(9.59, 0), at(10.6, 0)},
			{"a floor", at(-12, -12), game.Vec3{X: -12, Y: 3.1, Z: -11}},
			{"nothing", at(0, 0), at(3.6, 0)},
		} {
			_ = w.ann.Player().Teleport(place.ann)
			post := w.spawn("post", place.post)
			way := post.Position().Sub(place.ann)
			// At it, and at the last place on this side.
			_ = w.use("s", way, post)
			w.Advance(time.Second)
			_ = w.use("s", way.Scale(max(1-0.7/way.Length(), 0.01)), nil)
			if w.Advance(time.Second); (w.lost(post) > 0) != (place.name == "nothing") {
				t.Errorf("%s: behind %s the post lost %d", keys, place.name, w.lost(post))
			}
			post.Remove()
		}
	}
}

// A runner crosses in front of Ann at 8 m/s. She aims at where she sees it, which is 2.2 m
// behind where it is.
func TestWhatAPlayerAt150msSawHitHits(t *testing.T) {
	const lag = 150*time.Millisecond + 125*time.Millisecond // the link, and the client's interpolation
	for _, keys := range []string{
		`aim = "cone", range = 7, angle = 10`, `aim = "ground", range = 9, radius = 0.3`, `aim = "target", range = 4.6`,
		`aim = "projectile", range = 20, speed = 150`, `aim = "projectile", range = 20, speed = 150, cast = "500ms"`,
	} {
		for _, test := range []struct {
			rtt, seenAgo time.Duration
			hits         bool
		}{{150 * time.Millisecond, lag, true}, {0, lag + 100*time.Millisecond, false}, {2 * time.Second, 900 * time.Millisecond, false}} {
			w := newWorld(t, spell("s", "damage = 5, "+keys))
			w.ann = w.Join(gametest.Character{Name: "Bob", RTT: test.rtt})
			runner, cast := w.spawn("post", at(5, -8)), strings.Contains(keys, "cast")
			run := func(d time.Duration) {
				for ; d > 0; d -= game.Tick {
					w.Zone("").After(0, func() { runner.Walk(at(5, 99), 8) })
					w.Step()
				}
			}
			action := gametest.Action{Name: abilities.UseAction, Aim: at(5, 0.2), Data: []byte("s")}
			run(time.Second + test.seenAgo - 500*time.Millisecond)
			if cast { // begun with a wrong aim, and released with the right one
				w.expect(w.use("s", at(-1, 0), nil), nil)
				action.Name = abilities.ReleaseAction
			}
			run(500 * time.Millisecond)
			if keys == `aim = "target", range = 4.6` {
				action.Target = runner
			}
			_ = w.ann.Act(action)
			if run(300 * time.Millisecond); (w.lost(runner) > 0) != test.hits {
				t.Errorf("%s at %v, aimed at where it was %v ago: it lost %d", keys, test.rtt, test.seenAgo, w.lost(runner))
			}
		}
	}
}

func TestBadAimsAreRefusedAndCostNothing(t *testing.T) {
	w := newWorld(t, spell("zap", `aim = "target", range = 9, damage = 5, cost = { mana = 1 }`)+spell("rain", `aim = "ground", range = 15, radius = 2`))
	hidden := w.spawn("post", at(2, 0))
	hidden.HideFrom(w.ann.Player())
	w.expect(w.use("zap", at(0, 0), nil), abilities.ErrNoTarget)
	w.expect(w.use("zap", at(0, 0), hidden), abilities.ErrNoTarget)
	w.expect(w.use("zap", at(0, 0), w.ann.Player()), combat.ErrNotHostile)
	w.expect(w.use("zap", at(0, 0), w.Join(gametest.Character{Name: "Bob"}).Player()), combat.ErrNotHostile)
	w.expect(w.use("zap", at(0, 0), w.spawn("post", at(-11, 0))), abilities.ErrTooFar)
	w.expect(w.use("rain", at(12, 0), nil), abilities.ErrNotSeen)
	w.expect(w.use("rain", at(-900_000, 0), nil), abilities.ErrTooFar)
	w.expect(w.use("\xff", at(0, 0), nil), abilities.ErrUnknown)
	if w.expectUsed(); w.mana() != 50 {
		t.Errorf("Ann has %v mana", w.mana())
	}
}

func TestHealingGoesToAnAllyOrElseTheUser(t *testing.T) {
	w := newWorld(t, spell("mend", `aim = "target", range = 9, heal = 10, effects = ["mark"]`))
	bob, boar := w.Join(gametest.Character{Name: "Bob"}).Player(), w.spawn("boar", at(2, 0))
	for _, e := range []game.Entity{w.ann.Player(), bob, boar} {
		w.combat.Damage(combat.Hit{Target: e, Damage: 50})
	}
	for _, target := range []game.Entity{bob, boar, nil} {
		w.expect(w.use("mend", at(0, 0), target), nil)
		w.Advance(time.Second)
	}
	if got := fmt.Sprint(w.lost(w.ann.Player()), w.lost(bob), w.lost(boar), w.effects.Stacks(bob, "mark")); got != "30 40 50 1" {
		t.Errorf("the wounds of Ann, Bob and the boar, and Bob's marks, are %s", got)
	}
}

func TestPushesAndDashes(t *testing.T) {
	for keys, want := range map[string][2]float64{ // where Ann and the post end, along x
		`aim = "target", range = 9, push = 2`:              {0, 7},
		`aim = "target", range = 9, push = 12`:             {0, 9.6}, // at the wall
		`aim = "target", range = 9, push = -12`:            {0, 1.5},
		`aim = "target", range = 9, dash = 12`:             {3.5, 5},
		`aim = "self", dash = -6`:                          {-6, 5},
		`aim = "ground", range = 9, radius = 1, dash = 12`: {5, 5},
	} {
		w := newWorld(t, spell("s", keys))
		post := w.spawn("post", at(5, 0))
		w.expect(w.use("s", at(5, 0), post), nil)
		w.Advance(time.Second)
		if ann, pushed := w.ann.Player().Position().X, post.Position().X; math.Abs(ann-want[0]) > 0.05 || math.Abs(pushed-want[1]) > 0.05 {
			t.Errorf("%s: they are at %.2f and %.2f, want %v", keys, ann, pushed, want)
		}
	}
}

// Ann sees a runner who is 32 m away 425 ms late, and leads it by the 200 ms that her shot flies.
func TestAProjectileHitsADistantRunnerWhereItsPlayerSeesIt(t *testing.T) {
	for seenAgo, hits := range map[time.Duration]bool{425 * time.Millisecond: true, 275 * time.Millisecond: false} {
		w := newWorld(t, spell("s", `aim = "projectile", range = 40, speed = 150, damage = 5`))
		_ = w.ann.Player().Teleport(at(-16, 12))
		runner := w.spawn("post", at(16, 4))
		run := func(d time.Duration) {
			for ; d > 0; d -= game.Tick {
				w.Zone("").After(0, func() { runner.Walk(at(16, 99), 8) })
				w.Step()
			}
		}
		run(time.Second)
		lead := at(0, 8*(250*time.Millisecond-seenAgo).Seconds()) // it sets off a tick later
		w.expect(w.use("s", runner.Position().Add(lead).Sub(w.ann.Player().Position()), nil), nil)
		if run(500 * time.Millisecond); (w.lost(runner) > 0) != hits {
			t.Errorf("aimed as if she saw it %v late, it lost %d", seenAgo, w.lost(runner))
		}
	}
}

func TestNamingSomeoneOutOfSightDoesNotShowTheWayToThem(t *testing.T) {
	w := newWorld(t, `zones.moor = { name = "Moor", spawn = [20, 20], terrain.size = 256 }`+"\n"+spell("s", `aim = "self", dash = 4`))
	w.ann = w.Join(gametest.Character{Name: "Cat", Zone: "moor"})
	w.ann.Face(at(99, 20))
	far := w.Join(gametest.Character{Name: "Bob", Zone: "moor", Position: new(at(20, 220))}).Player()
	w.expect(w.use("s", at(0, 0), far), nil)
	if w.Advance(time.Second); math.Abs(w.ann.Player().Position().Z-20) > 0.1 {
		t.Errorf("Cat has dashed toward Bob, to %v", w.ann.Player().Position())
	}
}
