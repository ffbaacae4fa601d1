package market

import (
	"context"
	"errors"
	"fmt"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/market/internal/store"
)

const sweepBatch = 1000

// sweep sends back what has not sold in time.
func (m *market) sweep(ctx context.Context, job game.JobRun) error {
	return game.Sweep(ctx, m.server, "expire", func(failed []int64) ([]int64, error) {
		return m.queries.ListEnded(ctx, store.ListEndedParams{Now: job.Time, Failed: failed, Size: sweepBatch})
	}, m.expire)
}

func (m *market) expire(ctx context.Context, tx game.Tx, id int64) error {
	if _, err := m.sendBack(ctx, tx, id, "Not sold"); !errors.Is(err, errGone) {
		return err
	}
	return nil
}

// characterDeleted puts what was for sale in the character's mail, where it shares the fate
// of the rest: it is there after a restoration, and is destroyed with the character.
func (m *market) characterDeleted(ctx context.Context, tx game.Tx, _ bool) error {
	ids, err := m.queries.ListOwnIDs(ctx, tx.Character().CharacterID)
	if err != nil {
		return fmt.Errorf("list a seller's listings: %w", err)
	}
	for _, id := range ids {
		if err := m.expire(ctx, tx, id); err != nil {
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
