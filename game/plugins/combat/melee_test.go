package combat_test

import (
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

func TestServerDecidesWhatASwingHits(t *testing.T) {
	for name, test := range map[string]struct {
		east float64
		aim  game.Vec3
		want int
	}{
		"in reach":     {3, den, 4},
		"out of reach": {3.5, den, 0},
		"to the side":  {2, den.Add(game.Vec3{X: 2, Z: 5}), 0},
		"behind":       {2, den.Add(game.Vec3{X: 9}), 0},
		"underfoot":    {0.5, den.Add(game.Vec3{X: 9}), 4},
	} {
		w, post := lone(t, "post")
		ann, bob := w.joinAt("Ann", test.east), w.joinAt("Bob", test.east-0.3)
		swingAt(ann, test.aim)
		w.Advance(200 * time.Millisecond)
		if got := w.damageTo(post); got != test.want || bob.Player().Stats().Health != 100 {
			t.Errorf("%s: dealt %d, want %d and none to Bob", name, got, test.want)
		}
		if swings := vitals(bob, ann.Player()).Swings; swings != 1 {
			t.Errorf("%s: Bob saw %d swings", name, swings)
		}
	}
}

// The target crosses in front of the player at 8 m/s, and is out of reach by the
// time that the swing arrives.
func TestMeleeIsFairToALaggingPlayer(t *testing.T) {
	const interpolation = 125 * time.Millisecond
	for _, test := range []struct {
		rtt, late time.Duration
		hits      bool
	}{
		{150 * time.Millisecond, 150*time.Millisecond + interpolation, true},
		{0, 150*time.Millisecond + interpolation, false},
		{time.Second, 700 * time.Millisecond, false},
	} {
		w, runner := lone(t, "wolf")
		_ = runner.Teleport(den.Add(game.Vec3{Z: -4}))
		ann := w.Join(gametest.Character{Name: "Ann", Position: new(den.Add(game.Vec3{X: 3.25})), RTT: test.rtt})
		// Asleep, the wolf moves only as the test moves it.
		for range 10 + test.late/game.Tick {
			w.Zone("").After(0, func() { runner.Walk(den.Add(game.Vec3{Z: 99}), 8) })
			w.Step()
		}
		swingAt(ann, den)
		if hit := w.damageTo(runner) > 0; hit != test.hits {
			t.Errorf("round trip %v, %v after the target passed: hit = %t", test.rtt, test.late, hit)
		}
	}
}

func TestCase25SwingsCannotBeHurried(t *testing.T) {
	for _, clock := range []time.Duration{0, (1<<31 - 2000) * time.Millisecond, (1<<32 - 2000) * time.Millisecond} {
		settings := config(`monster = "post", radius = 0`)
		settings.Clock = clock
		w := gametest.New(t, settings)
		ann := w.Join(gametest.Character{Name: "Ann", Position: &den})
		for range 7 * time.Second / game.Tick {
			for range 20 {
				swingAt(ann, den)
			}
			w.Step()
		}
		// Ten cooldowns, and one swing more for the grace that late packets get.
		if swings := vitals(ann, ann.Player()).Swings; swings != 11 {
			t.Errorf("clock %v: %d swings in 7 s", clock, swings)
		}
	}
}

func TestEquipmentCounts(t *testing.T) {
	w, post := lone(t, "post")
	ann := w.Join(gametest.Character{Name: "Ann", Position: &den, Holdings: map[string]int64{"sword": 1}})
	ann.Call(rpc.Bag, "use", "sword")
	swingAt(ann, den)
	if got := w.damageTo(post); got < 40 || got > 60 {
		t.Errorf("a sword of 46 and hands of 4 dealt %d", got)
	}

	w, _ = lone(t, "wolf")
	bob := w.Join(gametest.Character{Name: "Bob", Position: &den, Holdings: map[string]int64{"mail": 1}})
	bob.Call(rpc.Bag, "use", "mail")
	w.Advance(3 * time.Second)
	if len(w.hits) == 0 || w.hits[0].Damage != 2 {
		t.Errorf("50 armor should halve a bite of 4: %v", w.hits)
	}
}

func TestHooksChangeOrCancelAHit(t *testing.T) {
	w, post := lone(t, "post")
	ann := w.joinAt("Ann", 1)
	for _, hook := range []func(*combat.Hit) error{
		func(*combat.Hit) error { return game.Deny("Peace.") },
		func(hit *combat.Hit) error { hit.Damage = -5; return nil },
		func(hit *combat.Hit) error { hit.Damage = 77; return nil },
	} {
		w.veto = hook
		swingAt(ann, den)
		w.veto = func(*combat.Hit) error { return game.Deny("It is only a post.") }
		w.Advance(time.Second)
	}
	if got := w.damageTo(post); got != 77 || ann.Player().Stats().Health != 100 {
		t.Errorf("dealt %d, want 77 and none taken", got)
	}
}
