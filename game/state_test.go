package game_test

import (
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
