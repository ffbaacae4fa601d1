package game_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
)

func TestStateFollowsItsOwner(t *testing.T) {
	var (
		notes game.State[game.Player, map[string]int64]
		opens game.State[game.Zone, int]
	)
	w := world(t, func(s game.Setup) {
		notes, opens = game.PlayerState[map[string]int64](s, "notes"), game.ZoneState[int](s, "opens")
		game.On(s, func(z game.Zone, _ *game.ZoneOpened) { *game.Local[int](z) = opens.Get(z) + 1 })
		game.On(s, func(z game.Zone, _ *game.ZoneSaving) { equal(t, opens.Set(z, *game.Local[int](z)), nil) })
		game.On(s, func(_ game.Zone, e *game.Left) {
			equal(t, notes.Update(e.Player, func(n *map[string]int64) { (*n)["left"]++ }), nil)
		})
	})
	alice := w.Join(gametest.Character{Name: "Alice"})
	const id = 9007199254740993
	before := map[string]int64{"id\x00": id}
	equal(t, notes.Set(alice.Player(), before), nil)
	alice.Player().SetStats(game.Stats{Health: -5, Level: 3, Experience: 70})
	equal(t, alice.Player().Travel(game.Destination{Zone: "cave"}), nil)
	w.Settle()
	w.Restart()
	alice.Rejoin()

	equal(t, notes.Get(alice.Player()), map[string]int64{"id\x00": id, "left": 2})
	equal(t, len(before), 1)
	equal(t, []any{alice.Player().Zone().ID(), alice.Player().Stats()}, []any{"cave", game.Stats{Level: 3, Experience: 70}})
	equal(t, *game.Local[int](w.Zone("meadow")), 2)
}

func TestStateThatCannotBeSavedIsRefused(t *testing.T) {
	var state game.State[game.Zone, any]
	z := world(t, func(s game.Setup) { state = game.ZoneState[any](s, "x") }).Zone("")
	equal(t, state.Set(z, "kept"), nil)
	failsWith(t, state.Set(z, math.NaN()), "encode state test.x")
	failsWith(t, state.Set(z, strings.Repeat("x", game.MaxStateSize)), "the limit is 65536")
	equal(t, state.Get(z), "kept")
}

// A chest remembers in a state of type T whether it has paid. With /careless it
// pays whether or not it could remember.
func chest[T comparable](paid T, upgrades ...game.StateUpgrade) func(game.Setup) {
	return func(s game.Setup) {
		state, visits := game.PlayerState[T](s, "chest", upgrades...), game.PlayerState[int](s, "visits")
		// So that all the character's state is written again at each visit.
		game.On(s, func(_ game.Zone, e *game.Joined) { _ = visits.Update(e.Player, func(n *int) { *n++ }) })
		pay := func(p game.Player, changes ...game.Change) {
			p.Zone().Transfer(game.Transfer{Reason: "chest", Moves: []game.Move{{To: p, Item: game.Gold, Count: 25}}, Changes: changes}, nil)
		}
		s.Command(game.Command{Name: "open", Run: func(p game.Player, _ string) error {
			if state.Get(p) != paid {
				pay(p, state.Change(p, func(value *T) { *value = paid }))
			}
			return state.Err(p)
		}})
		s.Command(game.Command{Name: "careless", Run: func(p game.Player, _ string) error {
			if state.Get(p) == paid {
				return nil
			}
			defer pay(p)
			return state.Set(p, paid)
		}})
	}
}

func TestAChestPaysOnceWhateverBecomesOfItsStatesType(t *testing.T) {
	type (
		first   struct{ Opened bool }
		renamed struct{ Looted bool }
		grown   struct{ Opened, Trapped bool }
	)
	upgrades := 0
	rename := game.Upgrade(func(old first) (renamed, error) {
		upgrades++
		return renamed{old.Opened}, nil
	})
	flatten := game.Upgrade(func(old renamed) (bool, error) { return old.Looted, nil })

	release := chest(first{true})
	w := gametest.New(t, gametest.Config{AllowPanics: true, Plugins: []game.Plugin{plugin("test", func(s game.Setup) { release(s) })}})
	alice := w.Join(gametest.Character{Name: "Alice"})
	equal(t, alice.Player().Run("/open"), nil)
	w.Settle()

	for i, next := range []struct {
		setup func(game.Setup)
		want  string
	}{
		{chest(grown{Opened: true}), ""},
		{chest("paid"), "cannot unmarshal object into Go value of type string"},
		{chest(renamed{true}), `unknown field "Opened"`},
		{chest(true, game.Upgrade(func(first) (bool, error) { return false, errors.New("no such chest") })), "upgrade from version 1: no such chest"},
		{chest(true, game.Upgrade(func(first) (bool, error) { panic("a bug") })), "a bug"},
		{chest(first{true}), ""},
		{chest(true, rename, flatten), ""},
		{chest(first{true}), "it has version 3, and this server knows only up to 1"},
		{chest(true, rename, flatten), ""},
	} {
		release = next.setup
		w.Restart()
		alice.Rejoin()
		for _, command := range []string{"/open", "/careless"} {
			if err := alice.Player().Run(command); next.want == "" {
				equal(t, err, nil)
			} else {
				failsWith(t, err, next.want)
				equal(t, errors.Is(err, game.ErrUnreadable), true)
			}
		}
		if w.Settle(); alice.Player().Holding(game.Gold) != 25 {
			t.Fatalf("after release %d the ledger is %v", i, w.Ledger())
		}
	}
	equal(t, upgrades, 1)
}
