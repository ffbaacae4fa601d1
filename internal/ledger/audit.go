package ledger

import (
	"context"
	"fmt"

	"github.com/waystone-mmo/waystone/internal/store"
)

// An Entry is one change to one holding. Each side is a character or a vault,
// and the other may be neither: the world. A name is empty once its character is gone.
type Entry = store.ListLedgerRow

// A Filter chooses entries. Its zero fields match everything, except PageSize.
// Before is the id of the last entry on the previous page.
type Filter = store.ListLedgerParams

// History returns a page of entries, newest first.
func History(ctx context.Context, db store.DBTX, filter Filter) ([]Entry, error) {
	entries, err := store.New(db).ListLedger(ctx, filter)
	if err != nil {
		return nil, fmt.Errorf("read the ledger: %w", err)
	}
	return entries, nil
}

// Check compares every holding with the sum of its entries, every unique item's holder
// with its trail, and what was given in every transfer with what was received. It
// describes each difference in a line, so none means that the ledger balances. It reads
// the whole ledger, and is safe while the game runs.
func Check(ctx context.Context, db store.DBTX) ([]string, error) {
	q := store.New(db)
	holdings, err := q.ListUnbalancedHoldings(ctx)
	if err != nil {
		return nil, fmt.Errorf("compare holdings with the ledger: %w", err)
	}
	vaults, err := q.ListUnbalancedVaults(ctx)
	if err != nil {
		return nil, fmt.Errorf("compare vaults with the ledger: %w", err)
	}
	uniques, err := q.ListMisplacedUniques(ctx)
	if err != nil {
		return nil, fmt.Errorf("compare unique items with the ledger: %w", err)
	}
	transfers, err := q.ListUnbalancedTransfers(ctx)
	if err != nil {
		return nil, fmt.Errorf("compare the sides of transfers: %w", err)
	}
	var differences []string
	for _, h := range holdings {
		differences = append(differences, fmt.Sprintf("%s (character %d) holds %d %s, but the ledger adds up to %d",
			h.Name, h.CharacterID, h.Held, h.Item, h.Recorded))
	}
	for _, v := range vaults {
		differences = append(differences, fmt.Sprintf("vault %s holds %d %s, but the ledger adds up to %d", v.Vault, v.Held, v.Item, v.Recorded))
	}
	for _, u := range uniques {
		differences = append(differences, fmt.Sprintf("%s holds %d of the unique %s %d, but the ledger adds up to %d", u.Holder, u.Held, u.Item, u.ID, u.Recorded))
	}
	for _, t := range transfers {
		differences = append(differences, fmt.Sprintf("transfer %d: the %s received and given differ by %+d",
			t.TransferID, t.Item, t.Surplus))
	}
	return differences, nil
}
