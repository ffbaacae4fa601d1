// Package operations runs the plugins' operations on one node: those that its zones
// start, and those that web requests and jobs send to it.
package operations

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/node/metrics"
	"github.com/waystone-mmo/waystone/game/internal/node/room"
	"github.com/waystone-mmo/waystone/game/internal/node/session"
	"github.com/waystone-mmo/waystone/game/internal/node/task"
	"github.com/waystone-mmo/waystone/game/internal/operation"
	"github.com/waystone-mmo/waystone/internal/bus"
)

// Config is what a [Runner] needs of its node.
type Config struct {
	Tasks    *task.Group
	Pool     *pgxpool.Pool
	Bus      bus.Bus
	NodeID   int64
	Rooms    *room.Manager
	Sessions *session.Manager
	Metrics  *metrics.Metrics
}

// A Runner runs one node's operations.
type Runner struct {
	Config
	// slots leaves half of the pool to joins and trades, however slow a plugin's SQL is.
	slots   chan struct{}
	failing atomic.Bool
}

// New returns a runner.
func New(cfg Config) *Runner {
	return &Runner{Config: cfg, slots: make(chan struct{}, max(1, cfg.Pool.Config().MaxConns/2))}
}

// Operate implements that method of zone.Host.
func (r *Runner) Operate(call operation.Call, done func(operation.Outcome, error)) {
	r.Tasks.Detach(func() {
		var outcome operation.Outcome
		err := r.inSlot(func() (err error) {
			outcome, err = operation.Commit(r.Tasks.Context, r.Pool, call)
			return err
		})
		r.record(call.Name, err)
		done(outcome, err)
	})
}

// inSlot runs work once it may use the database.
func (r *Runner) inSlot(work func() error) error {
	if !r.Tasks.Healthy() {
		return operation.Explain(context.Canceled)
	}
	select {
	case r.slots <- struct{}{}:
		defer func() { <-r.slots }()
		return work()
	case <-time.After(task.QueryTimeout):
		return game.ErrBusy
	}
}

// record counts the end of a call. It logs what the caller will hear of only as "try again".
func (r *Runner) record(name string, err error) {
	result := "failed"
	switch {
	case errors.As(err, new(*operation.UncheckedError)), errors.Is(err, operation.ErrWithdrawn):
		return
	case err == nil:
		result = "ok"
		r.failing.Store(false)
	case operation.Passing(err):
		if r.Tasks.Healthy() && !r.failing.Swap(true) {
			r.Tasks.Log.Warn("an operation failed; until one succeeds, further failures are only counted", "operation", name, "error", err)
		}
	case errors.As(err, new(game.Denial)):
		result = "refused"
	}
	r.Metrics.Transfers.WithLabelValues(result).Inc()
}
