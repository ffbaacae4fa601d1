package attributes_test

import (
	"fmt"
	"testing"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
)

func TestCase35ANewCharacterEntersWithFullHealth(t *testing.T) {
	for _, text := range []string{
		`levels = { experience = [0, 10], health = [1500, 1600] }`,
		`attributes.health = { name = "Life", resource = true, base = 1500 }`,
	} {
		w := newWorld(t, field+text, "")
		want(t, text, w.Join(gametest.Character{Name: "Ann"}).Player().Stats().Health, 1500)
		want(t, "one that was wounded", w.Join(gametest.Character{Name: "Bob", Stats: game.Stats{Health: 100, Level: 1}}).Player().Stats().Health, 100)
	}
}

func TestStatsAndTheSheetFollowEachOther(t *testing.T) {
	w := newWorld(t, rules, "")
	p := w.Join(gametest.Character{Name: "Ann"}).Player()
	w.Step()
	for _, step := range []struct {
		name         string
		set, becomes game.Stats
		events       string
	}{
		{"too little for a level", game.Stats{Health: 7, Level: 1, Experience: 99}, game.Stats{Health: 7, Level: 1, Experience: 99}, "[health 100>7/100]"},
		{
			"two levels at once", game.Stats{Health: 7, Level: 1, Experience: 5000}, game.Stats{Health: 150, Level: 3, Experience: 5000},
			"[health 7>150/150 strength 14>16/0 damage 8>9/0 level 1>3]",
		},
		{
			"a lower level", game.Stats{Health: 150, Level: 2, Experience: 5000}, game.Stats{Health: 120, Level: 2, Experience: 100},
			"[health 150>120/120 strength 16>15/0 damage 9>8.5/0 level 3>2]",
		},
		{
			"a level past the curve", game.Stats{Health: 999, Level: 99, Experience: 100}, game.Stats{Health: 150, Level: 3, Experience: 300},
			"[health 120>150/150 strength 15>16/0 damage 8.5>9/0 level 2>3]",
		},
	} {
		p.SetStats(step.set)
		want(t, step.name, p.Stats(), step.becomes)
		want(t, step.name, w.takeEvents(), step.events)
	}
	w.Of(p).Add(w.a("health"), -49.5)
	want(t, "health, rounded up", p.Stats().Health, 101)
}

func TestStoredStatsAreKept(t *testing.T) {
	for _, test := range []struct {
		text           string
		stored, enters game.Stats
	}{
		{rules, game.Stats{Health: 37, Level: 2, Experience: 250}, game.Stats{Health: 37, Level: 2, Experience: 250}},
		{rules, game.Stats{Health: 0, Level: 3, Experience: 1 << 60}, game.Stats{Health: 0, Level: 3, Experience: 1 << 60}},
		{field, game.Stats{Health: 900, Level: 40, Experience: 7}, game.Stats{Health: 900, Level: 40, Experience: 7}},
		// The curve has become steeper, and then gentler.
		{rules, game.Stats{Health: 9, Level: 3, Experience: 5}, game.Stats{Health: 9, Level: 3, Experience: 300}},
		{rules, game.Stats{Health: 9, Level: 1, Experience: 100}, game.Stats{Health: 120, Level: 2, Experience: 100}},
	} {
		ann := newWorld(t, test.text, "").Join(gametest.Character{Name: "Ann", Stats: test.stored})
		ann.Rejoin()
		want(t, fmt.Sprint(test.stored), ann.Player().Stats(), test.enters)
	}
}
