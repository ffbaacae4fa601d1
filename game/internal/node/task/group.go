// Package task runs a node's goroutines, and times and retries their database calls.
package task

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"
)

const (
	// QueryTimeout limits one attempt at anything in the database.
	QueryTimeout = 5 * time.Second
	// RetryPause separates the attempts at a write that must not be lost.
	RetryPause = 500 * time.Millisecond
)

// A Group is the goroutines of one run of a node.
type Group struct {
	Log *slog.Logger
	// LeaseHeld reports whether the node's lease certainly holds.
	LeaseHeld func() bool
	// OnPanic hears of a panic in any of the goroutines.
	OnPanic func(cause error, stack []byte)

	// Context ends with Cancel: when the node has nothing left to save, or has
	// given up on saving.
	Context context.Context
	Cancel  context.CancelFunc
	running sync.WaitGroup
}

// NewGroup returns a group that outlives ctx, so that it can save after a signal.
// Until its fields are set, the lease always holds and a panic is not recovered.
func NewGroup(ctx context.Context, log *slog.Logger) *Group {
	g := &Group{Log: log, LeaseHeld: func() bool { return true }, OnPanic: func(cause error, _ []byte) { panic(cause) }}
	g.Context, g.Cancel = context.WithCancel(context.WithoutCancel(ctx))
	return g
}

// Healthy reports whether the node is running and holds its lease. Otherwise it
// starts no join, transfer or journey. The fences would keep those safe; this
// makes them fail at once, with a clear message.
func (g *Group) Healthy() bool { return g.Context.Err() == nil && g.LeaseHeld() }

// Warn logs a failure, unless the node is stopping or has lost the database, which
// the heartbeat logs once for all.
func (g *Group) Warn(message string, args ...any) {
	if g.Healthy() {
		g.Log.Warn(message, args...)
	}
}

// Go runs work on a goroutine that Stop waits for.
func (g *Group) Go(work func()) {
	g.running.Go(func() {
		defer Recover(g.OnPanic)
		work()
	})
}

// Detach runs a zone's slow work. Stop does not wait for it, because a zone may
// still ask for more meanwhile; it ends with the group's context anyway.
func (g *Group) Detach(work func()) {
	go func() {
		defer Recover(g.OnPanic)
		work()
	}()
}

// Stop cancels the group and waits for its goroutines.
func (g *Group) Stop() {
	g.Cancel()
	g.running.Wait()
}

// Every calls work at each interval, until the group is cancelled.
func (g *Group) Every(interval time.Duration, work func()) {
	for ticks := time.Tick(interval); ; work() {
		select {
		case <-ticks:
		case <-g.Context.Done():
			return
		}
	}
}

// Try makes one attempt at work in the database. Its context does not end with
// any one session, since cancelling a query costs the pool a connection.
func (g *Group) Try(work func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(g.Context, QueryTimeout)
	defer cancel()
	return work(ctx)
}

// Retry repeats work, which must be safe to repeat, until it succeeds. It returns
// the last error if the group is cancelled first.
func (g *Group) Retry(work func(context.Context) error) error {
	for attempt := 1; ; attempt++ {
		err := g.Try(work)
		if err == nil || g.Context.Err() != nil {
			return err
		}
		if attempt == 1 {
			g.Warn("a write failed, and will be tried again", "error", err)
		}
		select {
		case <-time.After(RetryPause):
		case <-g.Context.Done():
			return err
		}
	}
}

// Recover turns a panic into a call of handle. It must be deferred.
func Recover(handle func(cause error, stack []byte)) {
	if value := recover(); value != nil {
		handle(fmt.Errorf("panic: %v", value), debug.Stack())
	}
}
