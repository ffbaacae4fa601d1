package zone

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/waystone-mmo/waystone/game"
)

// panicLogInterval keeps a system that panics at every tick from filling the log.
const panicLogInterval = 10 * time.Second

// errPanicked stands for the result of a handler that panicked. The panic has
// been logged already.
var errPanicked = errors.New("a plugin panicked")

// A plugin is a loaded game.Plugin. All zones share it.
type plugin struct {
	game.Plugin
	index         int
	log           *slog.Logger
	onPanic       func(message string, stack []byte)
	starts, stops []func(context.Context) error
	cancel        context.CancelFunc // ends the context that starts were given

	spent atomic.Int64 // nanoseconds, in all zones' ticks

	mu        sync.Mutex
	panics    int64
	lastPanic string
	loggedAt  time.Time
}

// An owner says whose code is about to run, and for what.
type owner struct {
	plugin *plugin // nil for the engine and the server
	name   string
}

// recovered counts and reports a panic. Call it from the deferred function, while
// the stack still shows the cause.
func (o owner) recovered(value any) {
	p := o.plugin
	message := fmt.Sprintf("%s: %v", o.name, value)
	p.mu.Lock()
	p.panics++
	p.lastPanic = message
	count, quiet := p.panics, time.Since(p.loggedAt) < panicLogInterval
	if !quiet {
		p.loggedAt = time.Now()
	}
	p.mu.Unlock()

	if !quiet {
		p.log.Error("plugin panicked", "handler", o.name, "panic", fmt.Sprint(value), "count", count, "stack", string(debug.Stack()))
	}
	if p.onPanic != nil {
		p.onPanic("plugin "+p.ID+", "+message, debug.Stack())
	}
}

// protect runs a plugin's code outside a zone, and turns a panic into an error.
func (o owner) protect(fn func() error) (err error) {
	if o.plugin == nil {
		return fn()
	}
	defer func() {
		if value := recover(); value != nil {
			o.recovered(value)
			err = fmt.Errorf("%w in %s: %v", errPanicked, o.name, value)
		}
	}()
	return fn()
}

// run runs a plugin's code in the zone. It charges the time to the plugin, less
// that of other plugins' handlers within, and turns a panic into an error.
func (z *Zone) run(o owner, fn func() error) error {
	if z.depth >= maxDepth {
		fn = func() error {
			panic(fmt.Sprintf("handlers are nested more than %d deep: does a hook cause its own event?", maxDepth))
		}
	}
	outer := z.running
	z.switchTo(o)
	z.depth++
	defer func() {
		z.depth--
		z.switchTo(outer)
	}()
	return o.protect(fn)
}

// do is run for code that returns nothing.
func (z *Zone) do(o owner, fn func()) {
	_ = z.run(o, func() error { // a panic has been counted, and nobody waits for a result
		fn()
		return nil
	})
}

func (z *Zone) switchTo(next owner) {
	if next.plugin != z.running.plugin {
		now := time.Since(z.opened)
		if p := z.running.plugin; p != nil {
			z.spent[p.index] += now - z.switchedAt
		}
		z.switchedAt = now
	}
	z.running = next
}

// caller returns the owner of a callback that the running plugin is registering.
func (z *Zone) caller(name string) owner {
	return owner{z.running.plugin, name}
}

// PluginStats are one plugin's totals since [Load].
type PluginStats struct {
	ID, Version string
	// Spent is its time in all zones' ticks. Its share of the tick is the growth
	// of this over the growth of the sum of [Timing.Total].
	Spent     time.Duration
	Panics    int64
	LastPanic string
}

// Plugins returns each plugin's totals, in start order. Any goroutine may call it.
func (rt *Runtime) Plugins() []PluginStats {
	stats := make([]PluginStats, len(rt.plugins))
	for i, p := range rt.plugins {
		p.mu.Lock()
		stats[i] = PluginStats{p.ID, p.Version, time.Duration(p.spent.Load()), p.panics, p.lastPanic}
		p.mu.Unlock()
	}
	return stats
}
