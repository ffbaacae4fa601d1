package ledger_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

const letter = "mail.letter:1"

// post has Ann forge a ring, and leave it with 10 gold in a letter.
func (b *bank) post() {
	b.must(b.transfer(ledger.Move{Item: "ring", Count: 1, To: ann, Unique: &ledger.Unique{Item: "ring"}}))
	b.must(b.transfer(
		ledger.Move{Item: "ring", Count: 1, From: ann, ToVault: letter, Unique: &ledger.Unique{ID: 1, Item: "ring"}},
		ledger.Move{Item: "gold", Count: 10, From: ann, ToVault: letter},
	))
}

func TestAUniqueItemHasOneHolderAndAWholeHistory(t *testing.T) {
	b := newBank(t)
	b.post()
	ring := &ledger.Unique{ID: 1, Item: "ring"}
	if _, err := b.apply(b.transfer(ledger.Move{Item: "ring", Count: 1, From: ann, To: bob, Unique: ring})); !errors.Is(err, ledger.ErrInsufficient) {
		t.Errorf("giving it a second time: %v", err)
	}
	b.must(b.transfer(
		ledger.Move{Item: "ring", Count: 1, FromVault: letter, To: bob, Unique: ring},
		ledger.Move{Item: "gold", Count: 10, FromVault: letter, To: bob},
		ledger.Move{Item: "ring", Count: 1, From: bob, Unique: ring},
	))
	b.expect(map[int64]map[string]int64{ann: {"gold": 90}, bob: {"gold": 10, "hide": 3}})

	entries, err := ledger.History(t.Context(), b.pool, ledger.Filter{UniqueID: 1, PageSize: 9})
	var got []string
	for _, e := range entries {
		got = append(got, fmt.Sprintf("%s%s%+d", e.CharacterName, e.Vault, e.Change))
	}
	if want := "Bob-1 Bob+1 mail.letter:1-1 mail.letter:1+1 Ann-1 Ann+1"; strings.Join(got, " ") != want || err != nil {
		t.Errorf("its history is %q (%v)", got, err)
	}
	var vaults int
	b.pool.QueryRow(t.Context(), "SELECT count(*) FROM plugin_vaults").Scan(&vaults)
	if found, err := ledger.Locate(t.Context(), b.pool, 1); err != nil || found.Holder != (ledger.Holder{}) || vaults != 0 {
		t.Errorf("it is at %+v (%v), and %d vaults are left", found, err, vaults)
	}
}

func TestCheckFindsTamperingWithVaultsAndUniqueItems(t *testing.T) {
	b := newBank(t)
	b.post()
	b.exec(`UPDATE vault_holdings SET count = 11; UPDATE unique_items SET vault = NULL, character_id = 2`)
	want := `vault mail.letter:1 holds 11 gold, but the ledger adds up to 10
character 2 holds 1 of the unique ring 1, but the ledger adds up to 0
vault mail.letter:1 holds 0 of the unique ring 1, but the ledger adds up to 1`
	if got := strings.Join(b.differences(), "\n"); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestTheFirstReleasesLedgerMigratesWholeAndGoesOn(t *testing.T) {
	t.Parallel()
	b := &bank{T: t, pool: dbtest.Connect(t, dbtest.URLAt(t, 11))}
	b.exec(`INSERT INTO accounts (id, username, username_key, password_hash) VALUES (1, 'a', 'a', '');
		INSERT INTO characters (id, account_id, name, name_key, fence) VALUES (1, 1, 'Ann', 'ann', 7), (2, 1, 'Bob', 'bob', 7);
		INSERT INTO transfers (key, reason) VALUES ('loot', 'loot'), ('trade', 'trade');
		INSERT INTO ledger (transfer_id, character_id, other_id, item, change, balance) VALUES
			(1, 1, NULL, 'gold', 50, 50), (2, 1, 2, 'gold', -20, 30), (2, 2, 1, 'gold', 20, 20), (2, 1, 9, 'gold', -5, 25), (2, 9, 1, 'gold', 5, 5);
		INSERT INTO holdings VALUES (1, 'gold', 25), (2, 'gold', 20)`)
	if _, _, err := postgres.Migrate(t.Context(), b.pool); err != nil {
		t.Fatal(err)
	}
	entries, err := ledger.History(t.Context(), b.pool, ledger.Filter{PageSize: 9})
	var got []string
	for _, e := range entries {
		got = append(got, fmt.Sprintf("%d%+d=%d/%d%s", e.CharacterID, e.Change, e.Balance, e.OtherID, e.Vault))
	}
	if want := "9+5=5/1 1-5=25/9 2+20=20/1 1-20=30/2 1+50=50/0"; strings.Join(got, " ") != want || err != nil {
		t.Errorf("the entries are %q (%v)", got, err)
	}
	b.post()
	b.expect(map[int64]map[string]int64{ann: {"gold": 15}, bob: {"gold": 20}})
}
