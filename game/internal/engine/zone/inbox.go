package zone

import (
	"context"
	"sync"

	"github.com/waystone-mmo/waystone/game"
)

// An inbox is the only part of a zone that other goroutines touch.
type inbox struct {
	mu      sync.Mutex
	waiting []func()
	closed  bool
	spare   []func() // the zone's own: last tick's slice, for reuse
}

func (in *inbox) add(message func(), bounded bool) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.closed || bounded && len(in.waiting) >= maxInbox {
		return false
	}
	in.waiting = append(in.waiting, message)
	return true
}

// Post has the zone's goroutine run message at the next tick, in order of
// posting. It reports false if the inbox is full or the zone has closed. Any
// goroutine may call it.
func (z *Zone) Post(message func()) bool { return z.inbox.add(message, true) }

// Deliver is Post for a message that must not be lost, such as a player's
// leaving or the result of slow work: it is refused only by a closed zone. The
// caller answers for there being a bounded number of those.
func (z *Zone) Deliver(message func()) bool { return z.inbox.add(message, false) }

// Waiting returns how many messages are in the inbox. Any goroutine may call it.
func (z *Zone) Waiting() int {
	z.inbox.mu.Lock()
	defer z.inbox.mu.Unlock()
	return len(z.inbox.waiting)
}

// Drain runs the messages in the inbox, without advancing the zone's clock.
// Later arrivals wait, so that a flood cannot hold a tick open.
func (z *Zone) Drain() {
	in := &z.inbox
	in.mu.Lock()
	messages := in.waiting
	in.waiting = in.spare
	in.mu.Unlock()

	for _, message := range messages {
		message()
	}
	clear(messages)
	in.spare = messages[:0]
}

// Working returns how many game.Go and Locate calls have not yet been answered.
func (z *Zone) Working() int { return z.working }

// expect reserves room for the result of slow work. Any goroutine may call the
// function that it returns, once, to have done run on the zone's. If there is no
// room it returns nil, having arranged for done to get game.ErrBusy.
func (z *Zone) expect(name string, done func(error)) (finish func(error)) {
	o := z.caller(name)
	if z.working >= maxWork {
		z.Deliver(func() { z.do(o, func() { done(game.ErrBusy) }) })
		return nil
	}
	z.working++
	return func(err error) {
		z.Deliver(func() {
			z.working--
			z.do(o, func() { done(err) })
		})
	}
}

// Go implements backend.Zone.
func (z *Zone) Go(work func(context.Context) error, done func(error)) {
	o := z.caller("slow work")
	if finish := z.expect("result of slow work", done); finish != nil {
		z.rt.workers.Add(1)
		go func() {
			defer z.rt.workers.Add(-1)
			finish(o.protect(func() error { return work(z.ctx) }))
		}()
	}
}

// Locate implements game.Zone.
func (z *Zone) Locate(name string, done func(game.Whereabouts, error)) {
	var found game.Whereabouts
	if finish := z.expect("result of Locate", func(err error) { done(found, err) }); finish != nil {
		z.host.Locate(name, func(whereabouts game.Whereabouts, err error) {
			found = whereabouts
			finish(err)
		})
	}
}
