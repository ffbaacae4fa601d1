package guild_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
	"github.com/waystone-mmo/waystone/pagetest"
	"github.com/waystone-mmo/waystone/test/apptest"
)

func TestTheBankTakesGoldItemsAndUniques(t *testing.T) {
	w := start(t, "guild.bank_slots = 2\nbag.slots = 3")
	sword := game.Unique{Item: "sword", Properties: map[string]any{"maker": "Ann"}}
	ann := w.Join(gametest.Character{Name: "Ann", Holdings: map[string]int64{game.Gold: 100, "hide": 5}, Uniques: []game.Unique{sword, sword}})
	bob := w.Join(gametest.Character{Name: "Bob", Holdings: map[string]int64{"sword": 3}})
	w.do(ann, "/guild deposit gold 1", "not in a guild")
	w.owls(ann, bob)
	w.do(ann, "/guild deposit 3 boar hide", "You deposit 3 Boar hide.")
	w.do(ann, "/guild deposit #1", "You deposit Iron sword #1.")
	w.do(ann, "/guild deposit #2", "bank is full")
	w.do(ann, "/guild deposit hide", "You deposit 1 Boar hide.")
	w.do(ann, "/guild deposit gold 60", "You deposit 60 gold.")
	w.do(bob, "/guild bank", "has 60 gold, 4 Boar hide, Iron sword #1. Today you may still withdraw 0 gold and 0 items.")

	bob.Calls(rpc.Guild)
	bob.Call(rpc.Guild, "ask_bank")
	w.Settle()
	if calls := bob.Calls(rpc.Guild); len(calls) != 1 || fmt.Sprint(calls[0].Args) != "[map[gold:60 hide:4 sword#1:1] 0 0]" {
		t.Errorf("Bob's client was sent %v", calls)
	}

	w.do(bob, "/guild withdraw #1", "Your rank may not withdraw items.")
	w.portal(bob).Call("POST", home(bob)+"/withdraw", map[string]any{"item": "#1"}).Want(403)
	w.do(ann, "/guild promote Bob", "Member")
	w.do(bob, "/guild withdraw hide", "bag is full")
	w.do(bob, "/guild bank", "100 gold and 10 items") // what was refused has cost nothing
	w.do(ann, "/guild withdraw #1", "You withdraw Iron sword #1.")
	w.do(bob, "/guild log", "Ann deposited 3 Boar hide.")
	w.Skip(91 * 24 * time.Hour)
	w.portal(bob).Get(home(bob)+"/log").Want(200, "Nothing in the log")
}

func TestCase41ABadCountMovesNothing(t *testing.T) {
	w := start(t, "")
	ann := w.join("Ann")
	w.owls(ann)
	w.do(ann, "/guild deposit gold 10", "You deposit")
	for _, verb := range []string{"deposit", "withdraw"} {
		for _, count := range []string{"0", "-1", "9223372036854775807", "99999999999999999999"} {
			w.do(ann, "/guild "+verb+" gold "+count, "The count must be from 1")
		}
		w.do(ann, "/guild "+verb+" gold 5001", "not enough")
		ann.Call(rpc.Guild, verb, "no\x00thing", int64(1))
		w.told(ann, "not enough")
	}
	w.portal(ann).Call("POST", home(ann)+"/deposit", map[string]any{"item": "gold", "count": 0}).Want(422, `"field":"count"`)
	w.wantIn(firstBank, game.Gold, 10)
}

func TestCase45TheDailyLimitIsTheAccounts(t *testing.T) {
	w := start(t, "")
	ann, bob := w.join("Ann"), w.join("Bob")
	twin := w.Join(gametest.Character{Name: "Twin", AccountID: bob.AccountID()})
	w.owls(ann, bob, twin)
	w.do(ann, "/guild deposit gold 1000", "You deposit")
	w.do(ann, "/guild promote Bob", "Member")
	w.do(ann, "/guild promote Twin", "Member")

	for range 3 {
		bob.Call(rpc.Guild, "withdraw", game.Gold, int64(30))
		twin.Call(rpc.Guild, "withdraw", game.Gold, int64(30))
	}
	w.Settle()
	w.wantIn(firstBank, game.Gold, 910)

	w.do(bob, "/guild leave", "You have left")
	w.do(ann, "/guild invite Bob", "You invite")
	w.do(bob, "/guild accept", "You have joined")
	w.do(ann, "/guild promote Bob", "Member")
	w.do(bob, "/guild withdraw gold 11", "100 gold a day, and you have 10 left today")

	w.exec("UPDATE guild_withdrawals SET day = day - 1")
	w.do(bob, "/guild withdraw gold 100", "You withdraw")
	w.do(twin, "/guild withdraw gold 1", "you have 0 left today")
}

// whileLocked holds the guild's row, makes a request, and once that waits for the row, runs
// sql and lets go.
func (w *world) whileLocked(sql string, request func()) {
	w.t.Helper()
	ctx := context.Background()
	tx, err := w.SQL().Begin(ctx)
	if err != nil {
		w.t.Fatal(err)
	}
	defer tx.Rollback(ctx)
	if _, err := tx.Exec(ctx, "SELECT FROM guild_guilds FOR UPDATE"); err != nil {
		w.t.Fatal(err)
	}
	w.web().Together(request, func() {
		apptest.Eventually(w.t, "the request waits for the guild", func() bool {
			waiting := 0
			tx.Exec(ctx, "SELECT pg_stat_clear_snapshot()")
			tx.QueryRow(ctx, "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'").Scan(&waiting)
			return waiting > 0
		})
		if _, err := tx.Exec(ctx, sql); err != nil {
			w.t.Error(err)
		}
		tx.Commit(ctx)
	})
}

func TestCase45ADemotionStopsAWithdrawalThatHasBegun(t *testing.T) {
	w := start(t, "")
	ann, bob := w.join("Ann"), w.join("Bob")
	w.owls(ann, bob)
	w.do(ann, "/guild deposit gold 100", "You deposit")
	w.do(ann, "/guild promote Bob", "Member")
	program := w.web().Portal(bob)
	var reply *pagetest.Reply
	w.whileLocked("UPDATE guild_members SET rank = 3 WHERE rank = 2", func() {
		reply = program.Call("POST", home(bob)+"/withdraw", pagetest.JSON{"item": "gold", "count": 50})
	})
	if !strings.Contains(reply.Text, "Your rank may not withdraw gold.") {
		t.Errorf("the withdrawal gave %s", reply.Text)
	}
	w.wantIn(firstBank, game.Gold, 100)
}

func TestCase45OneOfTwoGetsTheLastItem(t *testing.T) {
	w := start(t, "")
	ann, bob := w.join("Ann"), w.join("Bob")
	w.owls(ann, bob)
	w.do(ann, "/guild deposit hide", "You deposit")
	w.do(ann, "/guild promote Bob", "Member")
	bob.Leave()
	statuses := make([]int, 2)
	var requests []func()
	for i, c := range []*gametest.Client{ann, bob} {
		program := w.web().Portal(c)
		requests = append(requests, func() {
			statuses[i] = program.Call("POST", home(c)+"/withdraw", pagetest.JSON{"item": "hide", "count": 1}).StatusCode
		})
	}
	w.web().Together(requests...)
	if slices.Sort(statuses); !slices.Equal(statuses, []int{200, 409}) {
		t.Errorf("the two withdrawals gave %v", statuses)
	}
	if total := w.Contents(bag(ann)).Items["hide"] + w.Contents(bag(bob)).Items["hide"]; total != 100 {
		t.Errorf("the two have %d hides, want 100", total)
	}
}
