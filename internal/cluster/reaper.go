package cluster

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/store"
)

// A Reaper removes the nodes whose lease has run out. Every process runs one.
type Reaper struct {
	Pool  *pgxpool.Pool
	Log   *slog.Logger
	Lease time.Duration
	// After runs after each round in which the database answered.
	After func(context.Context, store.DBTX) error

	// The database has answered without a long gap from since until last.
	since, last time.Time
}

// Serve reaps, and shows that this process is running, until ctx ends.
func (r *Reaper) Serve(ctx context.Context) error {
	var present sync.WaitGroup
	defer present.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	present.Go(func() { newPresence(r.Pool, r.Lease).keep(ctx) })

	rounds := time.NewTicker(HeartbeatInterval(r.Lease))
	defer rounds.Stop()
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-rounds.C:
			if err := r.round(ctx, time.Now); err != nil && ctx.Err() == nil {
				r.Log.Debug("reap dead nodes", "error", err) // the heartbeat and /readyz report an outage
			}
		}
	}
}

// HeartbeatInterval is how often a lease of this length is renewed and checked.
func HeartbeatInterval(lease time.Duration) time.Duration { return lease / 6 }

// round reaps once. After an outage every lease has run out through no fault of
// its node, so nobody is reaped until the database has answered for one full
// lease, in which the living have renewed theirs.
func (r *Reaper) round(ctx context.Context, now func() time.Time) error {
	ctx, cancel := context.WithTimeout(ctx, r.Lease)
	defer cancel()
	var reaped []store.LockDeadNodesRow
	err := Transact(ctx, r.Pool, func(tx pgx.Tx) error {
		q := store.New(tx)
		dead, err := q.LockDeadNodes(ctx)
		if err != nil {
			return err
		}
		answered := now()
		if answered.Sub(r.last) > r.Lease/2 {
			r.since = answered
		}
		r.last = answered
		if answered.Sub(r.since) < r.Lease {
			return nil
		}
		for _, node := range dead {
			if err := q.RemoveNode(ctx, node.ID); err != nil {
				return fmt.Errorf("remove node %q: %w", node.Name, err)
			}
		}
		reaped = dead
		return nil
	})
	if err != nil {
		r.last = time.Time{}
		return err
	}
	r.last = now() // waiting out a frozen node's row lock is not an outage
	for _, node := range reaped {
		r.Log.Warn("removed a node that stopped renewing its lease", "node", node.Name)
	}
	if err := store.New(r.Pool).ForgetSpentTokens(ctx); err != nil || r.After == nil {
		return err
	}
	return r.After(ctx, r.Pool)
}
