package market

import (
	"context"
	"errors"
	"fmt"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/market/internal/store"
)

const (
	sweepBatch = 1000
	// maxFailures ends a sweep, since the database is then more likely at fault than the listings.
	maxFailures = 100
)

// sweep sends back what has not sold in time. A listing that fails does not hold up the rest.
func (m *market) sweep(ctx context.Context, job game.JobRun) error {
	var failure error
	for failed := []int64{}; ; {
		ids, err := m.queries.ListEnded(ctx, store.ListEndedParams{Now: job.Time, Failed: failed, Size: sweepBatch})
		if err != nil || len(ids) == 0 {
			return errors.Join(failure, err)
		}
		for _, id := range ids {
			_, err := game.Transact(ctx, m.server, "expire", "", func(ctx context.Context, tx game.Tx) (deal, error) {
				return m.sendBack(ctx, tx, id, "Not sold")
			})
			if err != nil && !errors.Is(err, errGone) {
				failed, failure = append(failed, id), fmt.Errorf("end listing %d: %w", id, err)
			}
			if len(failed) == maxFailures {
				return failure
			}
		}
	}
}

// characterDeleted puts what was for sale in the character's mail, where it shares the fate
// of the rest: it is there after a restoration, and is destroyed with the character.
func (m *market) characterDeleted(ctx context.Context, tx game.Tx, _ bool) error {
	ids, err := m.queries.ListOwnIDs(ctx, tx.Character().CharacterID)
	if err != nil {
		return fmt.Errorf("list a seller's listings: %w", err)
	}
	for _, id := range ids {
		if _, err := m.sendBack(ctx, tx, id, "Not sold"); err != nil && !errors.Is(err, errGone) {
			return err
		}
	}
	return nil
}

func (m *market) export(ctx context.Context, accountID int64) (any, error) {
	ids, err := m.queries.ListAccountIDs(ctx, accountID)
	if err != nil {
		return nil, err
	}
	return m.load(ctx, ids)
}
