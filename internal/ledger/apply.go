package ledger

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
)

// Apply carries out t within tx, and returns all that each party then holds,
// by character and item. If a transfer with the same key has committed, it
// succeeds without doing it again, even if a lease has been lost since.
//
// tx must be at PostgreSQL's default isolation level, read committed.
func Apply(ctx context.Context, tx pgx.Tx, t Transfer) (map[int64]map[string]int64, error) {
	if err := t.validate(); err != nil {
		return nil, err
	}
	q := store.New(tx)
	ids := make([]int64, len(t.Parties))
	for i, party := range t.Parties {
		ids[i] = party.CharacterID
	}
	// The lock comes first. It waits out an earlier attempt whose fate the sender
	// never learned, and a new owner cannot load the bag until this one ends.
	leases, err := q.LockTransferParties(ctx, ids)
	if err != nil {
		return nil, fmt.Errorf("lock characters %v: %w", ids, err)
	}
	held, err := holdingsOf(ctx, q, ids)
	if err != nil {
		return nil, err
	}
	if done, err := q.TransferExists(ctx, t.Key); err != nil {
		return nil, fmt.Errorf("look up transfer %s: %w", t.Key, err)
	} else if done {
		return held, nil
	}
	for _, party := range t.Parties {
		if !slices.Contains(leases, store.LockTransferPartiesRow{ID: party.CharacterID, Fence: party.Fence}) {
			return nil, fmt.Errorf("character %d: %w", party.CharacterID, ErrFenced)
		}
	}

	record, err := post(t, held)
	if err != nil {
		return nil, err
	}
	if err := q.RecordTransfer(ctx, record); err != nil {
		return nil, fmt.Errorf("record transfer %s: %w", t.Key, err)
	}
	for _, party := range t.Parties {
		if party.State == nil {
			continue
		}
		state := store.SetTransferPartyStateParams{ID: party.CharacterID, State: party.State, Version: party.StateVersion}
		if err := q.SetTransferPartyState(ctx, state); err != nil {
			return nil, fmt.Errorf("save the state of character %d: %w", party.CharacterID, err)
		}
	}
	return held, nil
}

// ApplyInMemory changes held, by character and item, as [Apply] would change the
// database, and refuses what that would, leases apart. After an error held is
// half changed.
func ApplyInMemory(t Transfer, held map[int64]map[string]int64) error {
	if err := t.validate(); err != nil {
		return err
	}
	_, err := post(t, held)
	return err
}

// post applies t's moves to held, and returns the entries that record them.
func post(t Transfer, held map[int64]map[string]int64) (store.RecordTransferParams, error) {
	record := store.RecordTransferParams{Key: t.Key, Reason: t.Reason}
	for _, move := range t.Moves {
		for _, side := range [...]struct{ id, other, change int64 }{
			{move.From, move.To, -move.Count},
			{move.To, move.From, move.Count},
		} {
			if side.id == World {
				continue
			}
			before := held[side.id][move.Item]
			balance := before + side.change
			switch {
			case balance < 0:
				return record, fmt.Errorf("%w %s: the character has %d, not %d", ErrInsufficient, move.Item, before, move.Count)
			case balance > rules.MaxCount:
				return record, fmt.Errorf("%w: a character cannot hold more than %d %s", ErrInvalid, int64(rules.MaxCount), move.Item)
			case balance == 0:
				delete(held[side.id], move.Item)
			default:
				held[side.id][move.Item] = balance
			}
			record.CharacterIds = append(record.CharacterIds, side.id)
			record.OtherIds = append(record.OtherIds, side.other)
			record.Items = append(record.Items, move.Item)
			record.Changes = append(record.Changes, side.change)
			record.Balances = append(record.Balances, balance)
		}
	}
	return record, nil
}

// Holdings returns how many of each item a character holds. The map is never
// nil, and has no zeros.
func Holdings(ctx context.Context, db store.DBTX, characterID int64) (map[string]int64, error) {
	held, err := holdingsOf(ctx, store.New(db), []int64{characterID})
	return held[characterID], err
}

func holdingsOf(ctx context.Context, q *store.Queries, ids []int64) (map[int64]map[string]int64, error) {
	rows, err := q.ListHoldings(ctx, ids)
	if err != nil {
		return nil, fmt.Errorf("read the holdings of characters %v: %w", ids, err)
	}
	held := make(map[int64]map[string]int64, len(ids))
	for _, id := range ids {
		held[id] = map[string]int64{}
	}
	for _, row := range rows {
		held[row.CharacterID][row.Item] = row.Count
	}
	return held, nil
}
