package game_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
)

func pay(from, to game.Player, count int64) game.Transfer {
	return game.Transfer{Reason: "test", Moves: []game.Move{{From: from, To: to, Item: game.Gold, Count: count}}}
}

func rich(w *gametest.World, name string, gold int64) *gametest.Client {
	return w.Join(gametest.Character{Name: name, Holdings: map[string]int64{game.Gold: gold}})
}

func TestNobodyHearsOfATransferBeforeItCommits(t *testing.T) {
	var log []string
	w := world(t, func(s game.Setup) {
		game.On(s, func(_ game.Zone, e *game.HoldingsChanged) {
			log = append(log, fmt.Sprint(e.Player.Name(), " ", maps.Collect(e.Player.Holdings())))
		})
		game.On(s, func(_ game.Zone, e *game.Transfer) { log = append(log, e.Reason) })
	})
	alice, bob := rich(w, "Alice", 5).Player(), rich(w, "Bob", 0).Player()
	w.Zone("").Transfer(pay(alice, bob, 5), func(err error) { log = append(log, fmt.Sprint("done ", err)) })
	equal(t, []any{len(log), bob.Holding(game.Gold)}, []any{0, int64(0)})
	w.Step()
	equal(t, log, []string{"Alice map[]", "Bob map[gold:5]", "test", "done <nil>"})
	equal(t, w.Ledger(), []gametest.Entry{{Reason: "test", From: "Alice", To: "Bob", Item: game.Gold, Count: 5}})
}

// Or a plugin would pass its tests and then fail against the database.
func TestTheKitRefusesWhatTheLedgerWould(t *testing.T) {
	w := world(t, nil)
	alice, bob := rich(w, "Alice", 5).Player(), rich(w, "Bob", 0).Player()
	spentEarly := game.Transfer{Reason: "test", Moves: slices.Concat(pay(bob, nil, 5).Moves, pay(alice, bob, 5).Moves)}
	wordy := game.Transfer{Reason: strings.Repeat("x", 201), Moves: pay(alice, bob, 5).Moves}
	for want, transfer := range map[string]game.Transfer{
		"not enough": spentEarly, "200 bytes": wordy, game.ErrTooMuch.Error(): pay(nil, alice, game.MaxCount),
	} {
		var got error
		w.Zone("").Transfer(transfer, func(err error) { got = err })
		w.Settle()
		failsWith(t, got, want)
	}
	equal(t, []int64{alice.Holding(game.Gold), bob.Holding(game.Gold), int64(len(w.Ledger()))}, []int64{5, 0, 0})
}

func TestTheKitGivesEachCharacterAnIDOfItsOwn(t *testing.T) {
	w := world(t, nil)
	var ids []int64
	for _, character := range []gametest.Character{{Name: "Ann", ID: 2}, {Name: "Bob"}, {Name: "Cat"}} {
		ids = append(ids, w.Join(character).Player().CharacterID())
	}
	equal(t, ids, []int64{2, 1, 3})
}

func TestRefusedTransfersChangeNothing(t *testing.T) {
	w := world(t, func(s game.Setup) {
		game.Before(s, func(_ game.Zone, t *game.Transfer) error {
			if t.Moves[0].Count == 3 {
				return game.Deny("Three is unlucky.")
			}
			return nil
		})
	})
	alice, gone := rich(w, "Alice", 5).Player(), rich(w, "Gone", 5)
	elsewhere := w.Join(gametest.Character{Name: "Far", Zone: "cave"}).Player()
	gone.Leave()
	w.FailTransfers(game.ErrUnavailable)
	for i, c := range []struct {
		transfer game.Transfer
		want     string
	}{
		{pay(alice, nil, 0), "The count must be"},
		{pay(alice, nil, -1), "The count must be"},
		{pay(nil, alice, game.MaxCount+1), "The count must be"},
		{pay(alice, alice, 1), "two different sides"},
		{pay(nil, nil, 1), "two different sides"},
		{pay(alice, nil, 6), game.ErrNotEnough.Error()},
		{pay(alice, gone.Player(), 1), game.ErrGone.Error()},
		{pay(alice, elsewhere, 1), game.ErrGone.Error()},
		{pay(alice, nil, 3), "Three is unlucky."},
		{pay(alice, nil, 1), game.ErrUnavailable.Error()},
		{game.Transfer{Reason: "test"}, "needs a move"},
		{game.Transfer{}, "needs a reason"},
	} {
		got := fmt.Errorf("case %d was not answered", i)
		w.Zone("").Transfer(c.transfer, func(err error) { got = err })
		w.Settle()
		failsWith(t, got, c.want)
	}
	equal(t, []any{alice.Holding(game.Gold), len(w.Ledger())}, []any{int64(5), 0})
}

func TestARewardAndItsRecordCommitTogether(t *testing.T) {
	type quest struct{ Rewards, Steps int }
	var state game.State[game.Player, quest]
	w := world(t, func(s game.Setup) { state = game.PlayerState[quest](s, "quest") })
	alice := rich(w, "Alice", 0)
	results := map[error]int{}
	claim := func() {
		p := alice.Player()
		reward := pay(nil, p, 10)
		reward.Changes = []game.Change{state.Change(p, func(q *quest) { q.Rewards++ })}
		reward.Check = func() error {
			if state.Get(p).Rewards > 0 {
				return game.Deny("Done already.")
			}
			return nil
		}
		p.Zone().Transfer(reward, func(err error) { results[err]++ })
	}

	w.FailTransfers(game.ErrUnavailable)
	claim()
	w.Settle()
	equal(t, state.Get(alice.Player()), quest{})

	w.FailTransfers(nil)
	for range 33 {
		claim()
	}
	equal(t, state.Update(alice.Player(), func(q *quest) { q.Steps++ }), nil) // while the first is being committed
	w.Settle()
	alice.Rejoin()
	equal(t, results, map[error]int{game.ErrUnavailable: 1, nil: 1, game.Denial("Done already."): 31, game.ErrBusy: 1})
	equal(t, []any{state.Get(alice.Player()), alice.Player().Holding(game.Gold)}, []any{quest{1, 1}, int64(10)})
}

func TestWhatATransferPaysForReachesAPlayerWhoIsLeaving(t *testing.T) {
	w := world(t, nil)
	alice := rich(w, "Alice", 5)
	p := alice.Player()
	p.Connection().Disconnect("Goodbye.")
	p.Zone().Transfer(pay(p, nil, 5), func(err error) {
		equal(t, err, nil)
		p.SetStats(game.Stats{Health: 1, Experience: 80})
	})
	alice.Rejoin()
	equal(t, []any{alice.Player().Holding(game.Gold), alice.Player().Stats().Experience}, []any{int64(0), int64(80)})
}

func TestTransfersAreAnsweredOnceAndKeepTheTotal(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		w := world(t, nil)
		clients := []*gametest.Client{rich(w, "Ann", 10), rich(w, "Bob", 10), rich(w, "Cat", 10)}
		pick := rapid.SampledFrom(clients)
		unanswered := 0
		for range rapid.IntRange(1, 40).Draw(r, "steps") {
			switch p := pick.Draw(r, "actor"); rapid.IntRange(0, 6).Draw(r, "action") {
			case 0:
				w.Step()
			case 1:
				p.Rejoin()
			case 2:
				_ = p.Player().Travel(game.Destination{Zone: rapid.SampledFrom([]string{"cave", "meadow"}).Draw(r, "zone")})
			default:
				unanswered++
				transfer := pay(p.Player(), pick.Draw(r, "payee").Player(), rapid.Int64Range(-1, 12).Draw(r, "count"))
				p.Player().Zone().Transfer(transfer, func(error) { unanswered-- })
			}
		}
		w.Settle()

		want := map[string]int64{"Ann": 10, "Bob": 10, "Cat": 10}
		for _, entry := range w.Ledger() {
			want[entry.From] -= entry.Count
			want[entry.To] += entry.Count
		}
		var err error
		for _, c := range clients {
			if p := c.Player(); p.Holding(game.Gold) != want[p.Name()] || want[p.Name()] < 0 {
				err = errors.Join(err, fmt.Errorf("%s holds %d, and the ledger says %d", p.Name(), p.Holding(game.Gold), want[p.Name()]))
			}
		}
		if err != nil || unanswered != 0 {
			r.Fatal(err, unanswered, "unanswered")
		}
	})
}
