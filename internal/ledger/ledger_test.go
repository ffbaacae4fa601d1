package ledger_test

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

const ann, bob, fence = 1, 2, 7

type bank struct {
	*testing.T
	pool *pgxpool.Pool
	keys atomic.Int64
}

// newBank gives Ann 100 gold and Bob 3 hides.
func newBank(t *testing.T) *bank {
	t.Parallel()
	b := &bank{T: t, pool: dbtest.New(t)}
	b.exec(`INSERT INTO accounts (id, username, username_key, password_hash) VALUES (1, 'a', 'a', ''), (2, 'b', 'b', '')`)
	b.exec(`INSERT INTO characters (id, account_id, name, name_key, fence) VALUES (1, 1, 'Ann', 'ann', 7), (2, 2, 'Bob', 'bob', 7)`)
	b.must(b.transfer(ledger.Move{Item: "gold", Count: 100, To: ann}, ledger.Move{Item: "hide", Count: 3, To: bob}))
	return b
}

func (b *bank) exec(sql string) {
	b.Helper()
	if _, err := b.pool.Exec(b.Context(), sql); err != nil {
		b.Fatal(err)
	}
}

func (b *bank) transfer(moves ...ledger.Move) ledger.Transfer {
	return ledger.Transfer{
		Key: fmt.Sprint("key ", b.keys.Add(1)), Reason: "test", Moves: moves,
		Parties: []ledger.Party{{CharacterID: ann, Fence: fence}, {CharacterID: bob, Fence: fence}},
	}
}

func (b *bank) trade() ledger.Transfer {
	return b.transfer(ledger.Move{Item: "gold", Count: 40, From: ann, To: bob}, ledger.Move{Item: "hide", Count: 3, From: bob, To: ann})
}

// apply commits even after a refusal, to show that a refusal writes nothing.
func (b *bank) apply(t ledger.Transfer) (held map[int64]map[string]int64, err error) {
	commitErr := pgx.BeginFunc(b.Context(), b.pool, func(tx pgx.Tx) error {
		var receipt ledger.Receipt
		receipt, err = ledger.Apply(b.Context(), tx, t)
		held = map[int64]map[string]int64{ann: receipt.Bags[ann].Items, bob: receipt.Bags[bob].Items}
		return nil
	})
	return held, errors.Join(err, commitErr)
}

func (b *bank) must(t ledger.Transfer) map[int64]map[string]int64 {
	b.Helper()
	held, err := b.apply(t)
	if err != nil {
		b.Fatal(err)
	}
	return held
}

func (b *bank) differences() []string {
	b.Helper()
	differences, err := ledger.Check(b.Context(), b.pool)
	if err != nil {
		b.Fatal(err)
	}
	return differences
}

func (b *bank) expect(want map[int64]map[string]int64) {
	b.Helper()
	for id, items := range want {
		if got, err := ledger.Holdings(b.Context(), b.pool, id); err != nil || !maps.Equal(got, items) {
			b.Errorf("character %d holds %v, want %v (%v)", id, got, items, err)
		}
	}
	if differences := b.differences(); differences != nil {
		b.Error(differences)
	}
}

var (
	beforeTrade = map[int64]map[string]int64{ann: {"gold": 100}, bob: {"hide": 3}}
	afterTrade  = map[int64]map[string]int64{ann: {"gold": 60, "hide": 3}, bob: {"gold": 40}}
)

func TestTradeIsRecorded(t *testing.T) {
	b := newBank(t)
	if diff := cmp.Diff(afterTrade, b.must(b.trade())); diff != "" {
		t.Error(diff)
	}
	b.expect(afterTrade)

	for _, test := range []struct {
		filter ledger.Filter
		want   []string
	}{
		{ledger.Filter{Item: "hide", PageSize: 9}, []string{"Ann +3=3 hide Bob", "Bob -3=0 hide Ann", "Bob +3=3 hide "}},
		{ledger.Filter{CharacterID: ann, PageSize: 2}, []string{"Ann +3=3 hide Bob", "Ann -40=60 gold Bob"}},
		{ledger.Filter{CharacterID: ann, Before: 3, PageSize: 2}, []string{"Ann +100=100 gold "}},
		{ledger.Filter{TransferID: 1, PageSize: 9}, []string{"Bob +3=3 hide ", "Ann +100=100 gold "}},
	} {
		entries, err := ledger.History(t.Context(), b.pool, test.filter)
		var got []string
		for _, e := range entries {
			got = append(got, fmt.Sprintf("%s %+d=%d %s %s", e.CharacterName, e.Change, e.Balance, e.Item, e.OtherName))
		}
		if diff := cmp.Diff(test.want, got); diff != "" || err != nil {
			t.Errorf("%+v: %v\n%s", test.filter, err, diff)
		}
	}
}

func TestItemMayChangeHandsTwiceInOneTransfer(t *testing.T) {
	b := newBank(t)
	b.must(b.transfer(
		ledger.Move{Item: "gold", Count: 100, From: ann, To: bob},
		ledger.Move{Item: "gold", Count: 100, From: bob},
		ledger.Move{Item: "gold", Count: 1, To: ann},
	))
	b.expect(map[int64]map[string]int64{ann: {"gold": 1}, bob: {"hide": 3}})
}

func TestRefusalWritesNothing(t *testing.T) {
	b := newBank(t)
	for name, test := range map[string]struct {
		spoil func(*ledger.Transfer)
		want  error
	}{
		"old fence":        {func(t *ledger.Transfer) { t.Parties[1].Fence-- }, ledger.ErrFenced},
		"no such party":    {func(t *ledger.Transfer) { t.Parties = append(t.Parties, ledger.Party{CharacterID: 9}) }, ledger.ErrFenced},
		"overdrawn":        {func(t *ledger.Transfer) { t.Moves[1].Count++ }, ledger.ErrInsufficient},
		"count 0":          {func(t *ledger.Transfer) { t.Moves[1].Count = 0 }, ledger.ErrInvalid},
		"count -1":         {func(t *ledger.Transfer) { t.Moves[1].Count = -1 }, ledger.ErrInvalid},
		"to the giver":     {func(t *ledger.Transfer) { t.Moves[1].To = bob }, ledger.ErrInvalid},
		"unfenced party":   {func(t *ledger.Transfer) { t.Parties = t.Parties[:1] }, ledger.ErrInvalid},
		"NUL in an item":   {func(t *ledger.Transfer) { t.Moves[1].Item = "a\x00" }, ledger.ErrInvalid},
		"no key":           {func(t *ledger.Transfer) { t.Key = "" }, ledger.ErrInvalid},
		"state not JSON":   {func(t *ledger.Transfer) { t.Parties[0].State = []byte("{") }, ledger.ErrInvalid},
		"too much to hold": {func(t *ledger.Transfer) { t.Moves[1] = ledger.Move{Item: "gold", Count: rules.MaxCount, To: ann} }, ledger.ErrInvalid},
	} {
		transfer := b.trade()
		test.spoil(&transfer)
		if _, err := b.apply(transfer); !errors.Is(err, test.want) || !ledger.Refused(err) {
			t.Errorf("%s: got %v, want %v", name, err, test.want)
		}
	}
	b.expect(beforeTrade)
}

func TestRetriesApplyOnce(t *testing.T) {
	b := newBank(t)
	trade := b.trade()
	var attempts sync.WaitGroup
	for range 20 {
		attempts.Go(func() {
			if held, err := b.apply(trade); err != nil || !cmp.Equal(held, afterTrade) {
				t.Errorf("got %v, %v", held, err)
			}
		})
	}
	attempts.Wait()
	// The sender must learn that it committed, whatever has happened since.
	b.exec(`UPDATE characters SET fence = fence + 1`)
	b.must(trade)
	b.expect(afterTrade)
}

func TestConcurrentTransfersNeitherOverdrawNorDeadlock(t *testing.T) {
	b := newBank(t)
	var paid atomic.Int64
	var senders sync.WaitGroup
	for i := range 20 {
		transfer := b.transfer(ledger.Move{Item: "gold", Count: 30, From: ann, To: bob})
		if i%2 == 0 {
			transfer.Parties[0], transfer.Parties[1] = transfer.Parties[1], transfer.Parties[0]
		}
		senders.Go(func() {
			if _, err := b.apply(transfer); err == nil {
				paid.Add(1)
			} else if !errors.Is(err, ledger.ErrInsufficient) {
				t.Error(err)
			}
		})
	}
	senders.Wait()
	if paid.Load() != 3 {
		t.Errorf("%d payments of 30 came out of 100", paid.Load())
	}
	b.expect(map[int64]map[string]int64{ann: {"gold": 10}, bob: {"gold": 90, "hide": 3}})
}

func TestStateCommitsOnlyIfNewer(t *testing.T) {
	b := newBank(t)
	for _, version := range []int64{2, 1} {
		transfer := b.transfer()
		transfer.Parties[0].State, transfer.Parties[0].StateVersion = fmt.Appendf(nil, `{"v":%d}`, version), version
		b.must(transfer)
	}
	var states string
	err := b.pool.QueryRow(t.Context(), `SELECT string_agg(state::text, ' ' ORDER BY id) FROM characters`).Scan(&states)
	if want := `{"v":2} {}`; states != want {
		t.Errorf("the states are %s, want %s (%v)", states, want, err)
	}
}

func TestLedgerOutlivesADeletedAccount(t *testing.T) {
	b := newBank(t)
	b.must(b.trade())
	b.exec(`DELETE FROM accounts WHERE id = 2`)
	b.expect(map[int64]map[string]int64{ann: afterTrade[ann], bob: {}})
	if entries, err := ledger.History(t.Context(), b.pool, ledger.Filter{CharacterID: bob, PageSize: 9}); len(entries) != 3 {
		t.Errorf("Bob's entries are %v (%v)", entries, err)
	}
}

func TestCheckFindsTampering(t *testing.T) {
	b := newBank(t)
	b.must(b.trade())
	b.exec(`DELETE FROM holdings WHERE item = 'hide'`)
	b.exec(`INSERT INTO holdings VALUES (2, 'axe', 1)`)
	b.exec(`UPDATE ledger SET change = 41 WHERE change = 40`)
	want := `Ann (character 1) holds 0 hide, but the ledger adds up to 3
Bob (character 2) holds 1 axe, but the ledger adds up to 0
Bob (character 2) holds 40 gold, but the ledger adds up to 41
transfer 2: the gold received and given differ by +1`
	if got := strings.Join(b.differences(), "\n"); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
