// Package transfer commits the zones' transfers of items and gold to the ledger.
package transfer

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/node/metrics"
	"github.com/waystone-mmo/waystone/game/internal/node/task"
	"github.com/waystone-mmo/waystone/game/internal/operation"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/ledger"
)

// A Committer commits one node's transfers.
type Committer struct {
	Tasks   *task.Group
	Pool    *pgxpool.Pool
	Metrics *metrics.Metrics
	// Slots bounds the transfers that use the database at once.
	Slots chan struct{}

	failing atomic.Bool
}

// Transfer implements that method of zone.Host.
func (c *Committer) Transfer(t ledger.Transfer, done func(ledger.Receipt, error)) {
	c.Tasks.Detach(func() {
		receipt, err := c.commit(t)
		result := "ok"
		switch {
		case err == nil:
			c.failing.Store(false)
		case errors.Is(err, ledger.ErrInsufficient), errors.Is(err, ledger.ErrInvalid):
			result, err = "refused", operation.Denial(err)
		default:
			// An outage fails every transfer for a whole lease before Healthy says so.
			if c.Tasks.Healthy() && !c.failing.Swap(true) {
				c.Tasks.Log.Warn("a transfer failed; until one succeeds, further failures are only counted", "reason", t.Reason, "error", err)
			}
			result, err = "failed", game.ErrUnavailable
		}
		c.Metrics.Transfers.WithLabelValues(result).Inc()
		done(receipt, err)
	})
}

// commit writes t, or fails having written nothing. If the connection breaks
// during the commit, nobody knows which; then it asks again under the same key
// until the database says.
func (c *Committer) commit(t ledger.Transfer) (receipt ledger.Receipt, err error) {
	inDoubt := false
	attempt := func(ctx context.Context) error {
		select {
		case c.Slots <- struct{}{}:
			defer func() { <-c.Slots }()
		case <-ctx.Done():
			return ctx.Err()
		}
		return cluster.TryTransact(ctx, c.Pool, func(tx pgx.Tx) error {
			applied, err := ledger.Apply(ctx, tx, t)
			if err == nil && !applied.Repeated { // a repeat is of the attempt before
				receipt, inDoubt = applied, true // from here until the commit is confirmed
			}
			return err
		})
	}

	if !c.Tasks.Healthy() {
		return receipt, cluster.ErrNodeGone
	}
	if err = c.Tasks.Try(attempt); err == nil || !inDoubt {
		return receipt, err
	}
	gaveUp := c.Tasks.Retry(func(ctx context.Context) error {
		if err = attempt(ctx); ledger.Refused(err) {
			return nil
		}
		return err
	})
	return receipt, errors.Join(err, gaveUp)
}
