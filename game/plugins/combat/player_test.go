package combat_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

func TestDeathAndRespawn(t *testing.T) {
	w, wolf := lone(t, "wolf")
	ann := w.Join(gametest.Character{
		Name: "Ann", Position: &den, Stats: game.Stats{Health: 3, Level: 1}, Holdings: map[string]int64{"potion": 1},
	})
	w.Advance(2 * time.Second)
	if ann.Player().Stats().Health != 0 || vitals(ann, ann.Player()).Health != 0 {
		t.Fatalf("Ann should be dead, and has %+v", ann.Player().Stats())
	}

	// Logging out is no cure, and the dead do nothing.
	ann.Rejoin()
	ann.Walk(game.Vec3{X: 1})
	swingAt(ann, wolf.Position())
	ann.Call(rpc.Bag, "use", "potion")
	w.Advance(4 * time.Second)
	p := ann.Player()
	if p.Position() != den || len(w.hits) != 1 || p.Holding("potion") != 1 || p.Travel(game.Destination{Zone: "field"}) == nil {
		t.Errorf("dead, Ann is at %v with %d potions, after the hits %v", p.Position(), p.Holding("potion"), w.hits)
	}

	w.Advance(1500 * time.Millisecond)
	if walked := p.Position().Distance(w.Zone("").SpawnPoint()); p.Stats().Health != 100 || walked < 1 || walked > 4 {
		t.Errorf("Ann should be well and walking from the spawn point: %+v, %.1f m from it", p.Stats(), walked)
	}
}

func TestCase38ACorpseLiesStillWhenASlowEnds(t *testing.T) {
	w, _ := lone(t, "boar")
	ann := w.joinAt("Ann", 9)
	p := ann.Player()
	p.TellError(p.ModifySpeed("frost", 0.5, time.Second))
	setStats(ann, func(s *game.Stats) { s.Health = 0 })
	p.SetSpeed(1)
	at := p.Position()
	ann.Hold(gametest.Input{Direction: game.Vec3{X: 1}, Jump: true})
	if w.Advance(3 * time.Second); p.Position() != at {
		t.Errorf("it went from %v to %v", at, p.Position())
	}
	if w.Advance(3 * time.Second); p.Speed() != 1 {
		t.Errorf("alive again, its speed is %v", p.Speed())
	}
}

func TestHealing(t *testing.T) {
	w, _ := lone(t, "boar")
	ann := w.Join(gametest.Character{Name: "Ann", Stats: game.Stats{Health: 50, Level: 1}, Holdings: map[string]int64{"potion": 9}})
	for range 20 {
		ann.Call(rpc.Bag, "use", "potion")
	}
	w.Settle()
	if p := ann.Player(); p.Stats().Health != 100 || p.Holding("potion") != 7 || !slices.Contains(ann.Told(), "You are not hurt.") {
		t.Errorf("two potions should heal 50, and the rest be kept: %+v, %d left", p.Stats(), p.Holding("potion"))
	}

	w.Advance(20 * time.Second)
	setStats(ann, func(s *game.Stats) { s.Health = 90 })
	var healths []int
	for _, wait := range []time.Duration{9 * time.Second, time.Second, 9 * time.Second} {
		w.Advance(wait)
		healths = append(healths, ann.Player().Stats().Health)
	}
	if want := []int{90, 94, 100}; !slices.Equal(healths, want) {
		t.Errorf("resting gave %v, want %v", healths, want)
	}
}

func TestLevelAndExperienceFollowEachOther(t *testing.T) {
	w, _ := lone(t, "boar")
	ann := w.Join(gametest.Character{Name: "Ann"})
	for _, step := range []struct {
		name   string
		change func(*game.Stats)
		want   string // health, its most, level and experience
	}{
		{"too little for a level", func(s *game.Stats) { s.Experience, s.Health = 99, 7 }, "[7 100 1 99]"},
		{"two levels at once", func(s *game.Stats) { s.Experience = 5000 }, "[150 150 3 5000]"},
		{"an admin lowers the level", func(s *game.Stats) { s.Level = 2 }, "[120 120 2 100]"},
		{"an admin takes experience", func(s *game.Stats) { s.Experience = 5 }, "[100 100 1 5]"},
		{"a level past the curve", func(s *game.Stats) { s.Level, s.Health = 99, 999 }, "[150 150 3 300]"},
	} {
		setStats(ann, step.change)
		calls := ann.Calls(rpc.Combat)
		if got := fmt.Sprint(calls[len(calls)-1].Args); got != step.want {
			t.Errorf("%s: the client has %s, want %s", step.name, got, step.want)
		}
	}

	// As edited by an admin while they were offline.
	for name, test := range map[string][2]game.Stats{
		"Bob": {{Health: 9, Level: 3}, {Health: 9, Level: 3, Experience: 300}},
		"Cat": {{Health: 9, Level: 1, Experience: 100}, {Health: 120, Level: 2, Experience: 100}},
	} {
		if got := w.Join(gametest.Character{Name: name, Stats: test[0]}).Player().Stats(); got != test[1] {
			t.Errorf("%+v entered as %+v, want %+v", test[0], got, test[1])
		}
	}
}
