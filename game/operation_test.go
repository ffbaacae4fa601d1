package game_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/internal/test/shoptest"
)

// A market is the test shop, with Ann, who has 5 hides and a unique sword, and Bob, who
// has 100 gold and is in another zone.
type market struct {
	*gametest.World
	shoptest.Shop
	t        *testing.T
	ann, bob *gametest.Client
}

const ann, bob = 1, 2

func newMarket(t *testing.T, setup func(game.Setup)) *market {
	t.Parallel()
	m := &market{t: t}
	rules := game.Plugin{ID: "rules", Setup: func(s game.Setup) error {
		if setup != nil {
			setup(s)
		}
		return nil
	}}
	m.World = gametest.New(t, gametest.Config{Plugins: []game.Plugin{m.Plugin(), rules}, Database: true, AllowPanics: true})
	m.ann = m.Join(gametest.Character{
		Name: "Ann", Holdings: map[string]int64{"hide": 5},
		Uniques: []game.Unique{{Item: "sword", Properties: map[string]any{"maker": "Zoë", "damage": 3, "speed": 1.5}}},
	})
	m.bob = m.Join(gametest.Character{Name: "Bob", Zone: "cave", Holdings: map[string]int64{game.Gold: 100}})
	return m
}

func run[A, R any](m *market, op game.Operation[A, R], characterID int64, key string, args A) (result R, err error) {
	m.Await(func() { result, err = op.Run(m.t.Context(), characterID, key, args) })
	return result, err
}

func (m *market) list(goods game.Goods, price int64) int64 {
	m.t.Helper()
	id, err := run(m, m.List, ann, "", shoptest.Offer{Goods: goods, Price: price})
	if err != nil {
		m.t.Fatal(err)
	}
	return id
}

func (m *market) expect(holder game.Holder, want string) {
	m.t.Helper()
	goods := m.Contents(holder)
	if got := fmt.Sprint(goods.Items, goods.Uniques); got != want {
		m.t.Errorf("%s holds %s, want %s", holder, got, want)
	}
}

func (m *market) listings() (count int) {
	m.t.Helper()
	if err := m.SQL().QueryRow(m.t.Context(), "SELECT count(*) FROM shop_listings").Scan(&count); err != nil {
		m.t.Fatal(err)
	}
	return count
}

func entry(reason, from, to, item string, count int64) gametest.Entry {
	return gametest.Entry{Reason: reason, From: from, To: to, Item: item, Count: count}
}

const sword = "{1 sword map[damage:3 maker:Zoë speed:1.5]}"

var hidesAndSword = game.Goods{Items: map[string]int64{"hide": 2}, Uniques: []game.Unique{{ID: 1}}}

func TestOneOperationServesAZoneAndACallerOutsideOnlineOrNot(t *testing.T) {
	var events []string
	m := newMarket(t, func(s game.Setup) {
		game.On(s, func(_ game.Zone, e *game.HoldingsChanged) {
			events = append(events, fmt.Sprint(e.Player.Name(), " ", e.Player.Connection().Open(), " ", len(slices.Collect(e.Player.Uniques()))))
		})
	})
	var listing int64
	m.List.Start(m.ann.Player(), "", shoptest.Offer{Goods: hidesAndSword, Price: 30}, func(id int64, err error) {
		if listing = id; err != nil || m.ann.Player().Holding("hide") != 3 {
			t.Errorf("done came with %v, and %d hides", err, m.ann.Player().Holding("hide"))
		}
	})
	m.Settle()
	m.ann.Leave()
	if bought, err := run(m, m.Buy, bob, "", listing); err != nil || bought.Uniques[0].Number("damage") != 3 || bought.Uniques[0].Text("maker") != "Zoë" {
		t.Fatalf("Bob bought %v (%v)", bought, err)
	}
	if _, err := run(m, m.Collect, ann, "", struct{}{}); err != nil {
		t.Fatal(err)
	}

	m.ann.Rejoin()
	if got, _ := m.bob.Player().Unique(1); fmt.Sprint(got) != sword || m.ann.Player().Holding(game.Gold) != 30 {
		t.Errorf("Bob has %v, and Ann %d gold", got, m.ann.Player().Holding(game.Gold))
	}
	vault := string(m.Listings.Of(listing))
	if diff := cmp.Diff([]gametest.Entry{
		entry("shop.list", "Ann", vault, "hide", 2), entry("shop.list", "Ann", vault, "sword", 1),
		entry("shop.buy", "Bob", "shop.till:1", "gold", 30), entry("shop.buy", vault, "Bob", "hide", 2), entry("shop.buy", vault, "Bob", "sword", 1),
		entry("shop.collect", "shop.till:1", "Ann", "gold", 30),
	}, m.Ledger()); diff != "" {
		t.Error(diff)
	}
	if want := []string{"Ann true 0", "Bob true 1", "Ann false 0"}; !slices.Equal(events, want) {
		t.Errorf("the events are %q, want %q", events, want)
	}
}

func TestCase28HooksRefuseAnOperationOnlineAndOffline(t *testing.T) {
	const full game.Denial = "Full."
	m := newMarket(t, func(s game.Setup) {
		game.Before(s, func(_ game.Zone, t *game.Transfer) error {
			if move := t.Moves[len(t.Moves)-1]; move.To != nil && move.Unique.Text("maker") == "Zoë" && strings.HasPrefix(string(move.Vault), "shop.listing:") {
				return full
			}
			return nil
		})
	})
	listing := m.list(hidesAndSword, 30)
	for range 2 {
		if _, err := run(m, m.Buy, bob, "one key", listing); !errors.Is(err, full) || m.listings() != 1 {
			t.Errorf("online %v: %v, and %d listings", m.bob.Online(), err, m.listings())
		}
		m.bob.Leave()
	}
	m.expect(game.Bag(bob), "map[gold:100] []")
	m.expect(m.Listings.Of(listing), "map[hide:2] ["+sword+"]")
}

func TestAKeyMakesAnOperationHappenOnceForEachCharacter(t *testing.T) {
	var op game.Operation[int64, int64]
	commits, events := 0, 0
	m := newMarket(t, func(s game.Setup) {
		op = game.NewOperation(s, "gift", func(ctx context.Context, tx game.Tx, gold int64) (int64, error) {
			tx.AfterCommit(func() { commits++ })
			return gold, tx.Move(ctx, game.World, tx.Bag(), game.Stack(game.Gold, gold))
		})
		op.Before(func(p game.Player, gold int64) error {
			if gold > 10 {
				return game.Deny("Too much for %s.", p.Name())
			}
			return nil
		})
		op.After(func(game.Player, int64, int64) { events++ })
	})
	if _, err := run(m, op, ann, "k", 11); !errors.Is(err, game.Denial("Too much for Ann.")) {
		t.Errorf("the Before hook gives %v", err)
	}
	if _, err := run(m, op, ann, "k", 0); err == nil {
		t.Error("a gift of nothing was made")
	}
	var results []int64
	for gold := range int64(2) {
		op.Start(m.ann.Player(), "k", 7+gold, func(got int64, _ error) { results = append(results, got) })
	}
	m.Settle()
	m.Restart()
	for _, id := range []int64{ann, bob} {
		got, _ := run(m, op, id, "k", 9)
		results = append(results, got)
	}
	if !slices.Equal(results, []int64{7, 7, 7, 9}) || commits != 2 || events != 2 {
		t.Errorf("the results are %v, of %d commits with %d events", results, commits, events)
	}
	m.expect(game.Bag(ann), "map[gold:7 hide:5] ["+sword+"]")
}

func TestCase41BadCountsAndTotalsAreRefusedBeforeAnythingMoves(t *testing.T) {
	for _, pair := range [][2]int64{{math.MaxInt64, 2}, {1 << 32, 1 << 32}, {5, 0}, {5, -1}, {-5, -1}, {0, 1}, {game.MaxCount/2 + 1, 2}} {
		if total, err := game.Times(pair[0], pair[1]); !errors.As(err, new(game.Denial)) {
			t.Errorf("%v gives %d, %v", pair, total, err)
		}
	}
	if total, err := game.Times(game.MaxCount/2, 2); total != game.MaxCount || err != nil {
		t.Errorf("the largest total gives %d, %v", total, err)
	}

	m := newMarket(t, nil)
	for _, goods := range []game.Goods{
		game.Stack("hide", 0), game.Stack("hide", -1), game.Stack("hide", math.MinInt64), game.Stack("hide", math.MaxInt64), game.Stack("hide", 6),
		game.Stack("sword", 1), game.Stack("a\x00", 1), {Uniques: []game.Unique{{ID: 2}}}, {Uniques: []game.Unique{{ID: 1}, {ID: 1}}},
		{Uniques: []game.Unique{{ID: 1, Item: "crown"}}},
	} {
		if _, err := run(m, m.List, ann, "", shoptest.Offer{Goods: goods}); !errors.As(err, new(game.Denial)) || m.listings() > 0 {
			t.Errorf("%v: %v, and %d listings", goods, err, m.listings())
		}
	}
	_, err := game.Transact(t.Context(), m.Server, "fill", "", func(ctx context.Context, tx game.Tx) (any, error) {
		if err := tx.Move(ctx, game.World, m.Tills.Of(ann), game.Stack(game.Gold, game.MaxCount)); err != nil {
			return nil, err
		}
		// A refusal moves none of the goods, and the transaction goes on.
		if err := tx.Move(ctx, game.World, m.Tills.Of(ann), game.Goods{Items: map[string]int64{"axe": 1, game.Gold: 1}}); !errors.Is(err, game.ErrTooMuch) {
			t.Errorf("into a full vault: %v", err)
		}
		return nil, nil
	})
	if _, buyErr := run(m, m.Buy, bob, "", m.list(game.Stack("hide", 1), 1)); err != nil || !errors.Is(buyErr, game.ErrTooMuch) {
		t.Errorf("filling the till: %v; paying into it: %v", err, buyErr)
	}
	m.expect(m.Tills.Of(ann), "map[gold:1000000000000] []")
	m.expect(game.Bag(bob), "map[gold:100] []")
}

func TestAMistakeInAnOperationUndoesItAndIsNamed(t *testing.T) {
	var op game.Operation[string, int]
	var m *market
	rolls := int64(0)
	mistakes := map[string]func(context.Context, game.Tx) error{
		"put the goods in a vault": func(ctx context.Context, tx game.Tx) error {
			return tx.Move(ctx, game.Bag(bob), tx.Bag(), game.Stack(game.Gold, 1))
		},
		"is not the world": func(ctx context.Context, tx game.Tx) error {
			return tx.Move(ctx, "", tx.Bag(), game.Stack(game.Gold, 1))
		},
		"begin no other": func(ctx context.Context, _ game.Tx) error {
			_, err := m.Server.SQL().Begin(ctx)
			return err
		},
		"inside a transaction": func(ctx context.Context, _ game.Tx) error {
			_, err := m.Collect.Run(ctx, bob, "", struct{}{})
			return err
		},
		"must be text": func(ctx context.Context, tx game.Tx) error {
			_, err := tx.MakeUnique(ctx, tx.Bag(), "axe", map[string]any{"damage": math.NaN()})
			return err
		},
		"busy": func(ctx context.Context, tx game.Tx) error {
			rolls++
			return tx.Move(ctx, game.World, tx.Bag(), game.Stack(game.Gold, rolls))
		},
		"panicked": func(context.Context, game.Tx) error { panic("oops") },
	}
	m = newMarket(t, func(s game.Setup) {
		op = game.NewOperation(s, "slip", func(ctx context.Context, tx game.Tx, mistake string) (int, error) {
			tx.AfterCommit(func() { t.Errorf("%s: committed", mistake) })
			return 0, errors.Join(tx.Move(ctx, tx.Bag(), game.World, game.Stack("hide", 1)), mistakes[mistake](ctx, tx))
		})
	})
	for want := range mistakes {
		if _, err := run(m, op, ann, "", want); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := run(m, m.Collect, 0, "", struct{}{}); err == nil || len(m.Ledger()) > 0 {
		t.Errorf("using nobody's bag gives %v, and the ledger has %v", err, m.Ledger())
	}

	err := gametest.Check(gametest.Config{Plugins: []game.Plugin{{ID: "p", Setup: func(s game.Setup) error {
		game.NewOperation(s, "hidden", func(context.Context, game.Tx, []struct{ to string }) (int, error) { return 0, nil })
		return nil
	}}}})
	if err == nil || !strings.Contains(err.Error(), "field to must be exported") {
		t.Errorf("an argument that JSON would lose: %v", err)
	}
}

func TestCase44DeletionHooksRunInTheDeletingTransaction(t *testing.T) {
	var calls []string
	refuse := game.Deny("Not yet.")
	m := newMarket(t, func(s game.Setup) {
		s.OnCharacterDeleted(func(_ context.Context, tx game.Tx, permanent bool) error {
			tx.AfterCommit(func() { calls = append(calls, fmt.Sprint(tx.Character().Name, " ", permanent)) })
			return nil
		})
		s.OnAccountDeleted(func(context.Context, game.Tx, int64) error { return refuse })
	})
	listing := m.list(hidesAndSword, 30)
	if err := m.ann.DeleteAccount(); err == nil || !strings.Contains(err.Error(), "Not yet.") || m.listings() != 1 {
		t.Errorf("a refused deletion gives %v, and leaves %d listings", err, m.listings())
	}

	if err := m.ann.Delete(); err != nil {
		t.Fatal(err)
	}
	m.expect(m.Listings.Of(listing), "map[] []")
	m.expect(m.Tills.Of(ann), "map[hide:2] ["+sword+"]")
	if _, err := run(m, m.Collect, ann, "", struct{}{}); !errors.Is(err, game.ErrNoCharacter) {
		t.Errorf("an operation for a deleted character: %v", err)
	}

	refuse = nil
	if err := m.ann.DeleteAccount(); err != nil {
		t.Fatal(err)
	}
	want := []gametest.Entry{
		entry("shop: character deleted", "shop.till:1", "", "hide", 2), entry("shop: character deleted", "shop.till:1", "", "sword", 1),
		entry("character deleted", "Ann", "", "hide", 3),
	}
	if diff := cmp.Diff(want, m.Ledger()[4:]); diff != "" || !slices.Equal(calls, []string{"Ann false", "Ann true"}) {
		t.Errorf("after %q:\n%s", calls, diff)
	}
}

func TestAnExportHasOnlyWhatPluginsGive(t *testing.T) {
	var shown, hidden game.State[game.Player, string]
	m := newMarket(t, func(s game.Setup) {
		shown, hidden = game.PlayerState[string](s, "title"), game.PlayerState[string](s, "suspect")
		game.ExportState(s, shown)
	})
	m.list(game.Stack("hide", 1), 30)
	shown.Set(m.ann.Player(), "Dame")
	hidden.Set(m.ann.Player(), "botting")
	if got := fmt.Sprintf("%s", m.ann.Export()); got != `map[rules.title:{"1":"Dame"} shop:[30]]` {
		t.Errorf("the export has %s", got)
	}
}

func TestATransferMakesAUniqueItemAndPassesItThroughAVault(t *testing.T) {
	for _, database := range []bool{false, true} {
		var chests game.Vault
		var last game.Move
		w := gametest.New(t, gametest.Config{Database: database, Plugins: []game.Plugin{{ID: "p", Setup: func(s game.Setup) error {
			chests = game.NewVault(s, "chest")
			game.On(s, func(_ game.Zone, t *game.Transfer) { last = t.Moves[0] })
			return nil
		}}}})
		a, b := w.Join(gametest.Character{Name: "Ann"}).Player(), w.Join(gametest.Character{Name: "Bob"}).Player()
		move := func(move game.Move) (err error) {
			w.Zone("").Transfer(game.Transfer{Reason: "test", Moves: []game.Move{move}}, func(failure error) { err = failure })
			w.Settle()
			return err
		}
		if err := move(game.Move{To: a, Unique: &game.Unique{Item: "ring", Properties: map[string]any{"luck": 2.0}}}); err != nil {
			t.Fatal(err)
		}
		ring := last.Unique
		if err := move(game.Move{From: a, Vault: chests.Of(1), Unique: &game.Unique{ID: ring.ID}}); err != nil || last.Item != "ring" {
			t.Fatalf("%v, as %+v", err, last)
		}
		for name, bad := range map[string]game.Move{
			"again":           {From: a, To: b, Unique: ring},
			"copied":          {To: b, Unique: ring},
			"as another item": {Vault: chests.Of(1), To: b, Unique: &game.Unique{ID: ring.ID, Item: "crown"}},
			"as a stack":      {Vault: chests.Of(1), To: b, Item: "ring", Count: 1},
			"from a bag":      {Vault: game.Bag(1), To: b, Unique: ring},
		} {
			if move(bad) == nil {
				t.Errorf("it was moved %s", name)
			}
		}
		err := move(game.Move{Vault: chests.Of(1), To: b, Unique: ring})
		if got, _ := b.Unique(ring.ID); err != nil || got.Properties["luck"] != int64(2) || b.Holding("ring") != 0 || !w.Contents(chests.Of(1)).Empty() {
			t.Errorf("Bob has %v (%v)", got, err)
		}
	}
}
