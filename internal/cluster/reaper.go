package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/store"
)

// leaveTimeout is how long a stopping process tries to remove its row.
const leaveTimeout = time.Second

// A Reaper removes the nodes whose lease has run out. Every process runs one.
//
// It does not trust the database's clock, which may be stepped. A lease has run
// out when the reaper has seen no new heartbeat for the lease's length, by its own
// monotonic clock, counting only time in which one could have been written.
type Reaper struct {
	Pool  *pgxpool.Pool
	Log   *slog.Logger
	Lease time.Duration
	// After runs as often as the reaper looks for dead nodes, on Pool.
	After func(context.Context, store.DBTX) error

	nodes      map[int64]silence
	lastRound  time.Time
	databaseUp atomic.Bool
}

// A silence is for how long a node's latest heartbeat has been the same one.
type silence struct {
	heartbeat time.Time
	length    time.Duration
}

// HeartbeatInterval is how often a lease of this length is renewed and checked.
func HeartbeatInterval(lease time.Duration) time.Duration { return lease / 6 }

// Serve reaps, and shows that this process is running, until ctx ends.
func (r *Reaper) Serve(ctx context.Context) error {
	reserved := postgres.Reserve(r.Pool)
	defer reserved.Close()
	// The process's row keeps a restore from working under it. The row of one that
	// is killed expires with its lease.
	processID := rand.Text()
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaveTimeout)
		defer cancel()
		_ = store.New(reserved).RemoveProcess(ctx, processID) // a row that stays behind expires
	}()
	var loops sync.WaitGroup
	defer loops.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	loops.Go(func() {
		r.repeat(ctx, "write to the database", func(ctx context.Context) error {
			err := store.New(reserved).RenewProcess(ctx, processID, r.Lease.Seconds())
			r.databaseUp.Store(err == nil)
			return err
		})
	})
	loops.Go(func() {
		r.repeat(ctx, "remove dead nodes", func(ctx context.Context) error { return r.round(ctx, reserved, time.Now) })
	})
	loops.Go(func() { r.repeat(ctx, "free the characters of removed nodes", r.freeCharacters) })
	loops.Go(func() { r.repeat(ctx, "free the zones of removed nodes", r.freeZones) })
	r.repeat(ctx, "clean up tokens and commands", r.cleanUp)
	return ctx.Err()
}

// DatabaseUp reports whether the latest of the reaper's regular writes succeeded.
// Any goroutine may call it.
func (r *Reaper) DatabaseUp() bool { return r.databaseUp.Load() }

// repeat runs task at each heartbeat interval until ctx ends. It logs when the
// task begins to fail, and when it works again.
func (r *Reaper) repeat(ctx context.Context, name string, task func(context.Context) error) {
	ticker := time.NewTicker(HeartbeatInterval(r.Lease))
	defer ticker.Stop()
	for failing := false; ; {
		attempt, cancel := context.WithTimeout(ctx, r.Lease)
		err := task(attempt)
		cancel()
		switch {
		case ctx.Err() != nil:
			return
		case err != nil && !failing:
			r.Log.Warn("cannot "+name+"; retrying", "error", err)
		case err == nil && failing:
			r.Log.Info("can " + name + " again")
		}
		failing = err != nil
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

// freeCharacters frees those that were locked when their node was removed.
func (r *Reaper) freeCharacters(ctx context.Context) error {
	q := store.New(r.Pool)
	removed, err := q.ListRemovedOwners(ctx)
	for _, node := range removed {
		if err := q.RemoveNode(ctx, node); err != nil {
			return err
		}
		locked, listErr := q.ListCharactersOfNode(ctx, node)
		if err = errors.Join(err, listErr); len(locked) > 0 {
			err = fmt.Errorf("another transaction has locked the rows of the characters %v, who cannot join until it ends", locked)
		}
	}
	return err
}

// freeZones removes the copies that were locked when their node was removed.
func (r *Reaper) freeZones(ctx context.Context) error {
	locked, err := store.New(r.Pool).RemoveAbandonedCopies(ctx)
	if len(locked) > 0 {
		return fmt.Errorf("another transaction has locked copies of the zones %q, which cannot open elsewhere until it ends", locked)
	}
	return err
}

func (r *Reaper) cleanUp(ctx context.Context) error {
	if err := store.New(r.Pool).ForgetSpentTokens(ctx); err != nil || r.After == nil {
		return err
	}
	return r.After(ctx, r.Pool)
}

// round looks at every node once. An outage silences every node through no fault
// of its own, so after an error or a long gap each gets a full lease again.
func (r *Reaper) round(ctx context.Context, pool *pgxpool.Pool, now func() time.Time) error {
	before := r.nodes
	r.nodes = nil
	nodes, err := store.New(pool).ListHeartbeats(ctx)
	if err != nil {
		return err
	}
	elapsed := now().Sub(r.lastRound)
	if elapsed > r.Lease/2 {
		before = nil
	}
	after := make(map[int64]silence, len(nodes))
	for _, node := range nodes {
		s, known := before[node.ID]
		if !known || !s.heartbeat.Equal(node.HeartbeatAt) {
			s = silence{heartbeat: node.HeartbeatAt}
		} else if counted, err := r.check(ctx, pool, node, s.length+elapsed); err != nil {
			return fmt.Errorf("node %q: %w", node.Name, err)
		} else if counted {
			s.length += elapsed
		}
		after[node.ID] = s
	}
	r.nodes, r.lastRound = after, now() // waiting out a frozen node's row lock is not a gap
	return nil
}

// check removes a node if it has been silent for its lease. It reports false if the
// node has spoken after all, or could not have because its row is locked.
func (r *Reaper) check(ctx context.Context, pool *pgxpool.Pool, node store.ListHeartbeatsRow, silent time.Duration) (counted bool, err error) {
	// The silence began before the round that first saw the heartbeat. Half a round
	// of slack keeps a count that is a millisecond short from costing a whole one.
	dead := (silent + HeartbeatInterval(r.Lease)/2).Seconds() > node.LeaseSeconds
	err = Transact(ctx, pool, func(tx pgx.Tx) error {
		q := store.New(tx)
		locked, err := q.LockSilentNode(ctx, node.ID, node.HeartbeatAt)
		if counted = locked > 0; err != nil || !counted || !dead {
			return err
		}
		return q.RemoveNode(ctx, node.ID)
	})
	if err == nil && counted && dead {
		r.Log.Warn("removed a node that stopped renewing its lease", "node", node.Name)
	}
	return counted, err
}
