package bots

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
	"github.com/waystone-mmo/waystone/internal/cluster"
)

// ErrClosed is the end of a client that was closed from this side.
var ErrClosed = errors.New("the client was closed")

// A Client is one player. Like a game, it reads what has arrived and sends one
// input every step. Any goroutine may call its methods.
type Client struct {
	options *Options
	ctx     context.Context // its cause is why the client ended
	end     context.CancelCauseFunc
	running sync.WaitGroup

	mu       sync.Mutex
	link     *link // nil during an outage
	input    movement.Input
	goal     *game.Vec3 // where input should lead, if anywhere
	state    State
	stats    Stats
	calls    []Call
	closing  error // the reason that the server has given for hanging up
	moving   bool  // a hand-over or a resumption is under way
	switched bool  // there has been no snapshot on this link yet
	lastSeen time.Time
	buffer   [96]byte
}

func start(l *link, options *Options) *Client {
	c := &Client{options: options, link: l}
	c.ctx, c.end = context.WithCancelCause(context.Background())
	if options.pacer != nil {
		options.pacer.add(c)
	} else {
		c.running.Go(c.run)
	}
	return c
}

func (c *Client) run() {
	for phase := rand.N(movement.Step); c.ctx.Err() == nil; {
		time.Sleep(UntilStep(phase))
		c.step()
	}
}

func (c *Client) step() {
	for _, call := range c.exchange(time.Now()) {
		c.options.OnCall(call)
	}
}

// exchange reads what has arrived and sends an input. It returns the calls that
// are for OnCall.
func (c *Client) exchange(now time.Time) (calls []Call) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if l := c.link; l != nil {
		err := l.poll()
		c.count(l, now)
		calls, l.calls = l.calls, nil
		for _, call := range calls {
			c.follow(call)
		}
		if err != nil {
			c.setLink(nil)
			c.resumeOrEnd(err)
		}
	}
	if c.options.pilot != nil {
		c.options.pilot(c, now)
	}
	if c.link != nil && c.link.playing() {
		c.steer()
		c.link.step(c.input, c.buffer[:0])
		c.stats.Inputs++
	}
	if c.options.OnCall != nil {
		return calls
	}
	c.calls = append(c.calls, calls...)
	c.calls = slices.Delete(c.calls, 0, max(len(c.calls)-maxCalls, 0))
	return nil
}

// follow does what the Session group asks.
func (c *Client) follow(call Call) {
	switch {
	case call.is(rpc.Session, "entered"):
		if c.state.Zone != "" && c.state.Zone != call.String(0) && c.goal != nil {
			c.input, c.goal = movement.Input{}, nil // the goal was in the other zone
		}
		c.state.Zone, c.state.Entity, c.state.Character = call.String(0), call.Int(1), call.String(2)
	case call.is(rpc.Session, "ticket"):
		c.state.Ticket = call.String(0)
	case call.is(rpc.Session, "closing"):
		c.closing = &Refusal{Reason: call.String(0), Message: call.String(1)}
	case call.is(rpc.Session, "moved") && !c.moving:
		pass := cluster.Pass{Token: call.String(2), Endpoint: cluster.Endpoint{
			Host: call.String(0), Port: int(call.Int(1)), Certificate: call.String(3), ServerName: call.String(4),
		}}
		c.move(&c.stats.HandOvers, func() (*link, error) { return connect(c.ctx, pass, c.options) })
	}
}

// move switches to the link that reach makes, and counts that. Until then, and if
// it fails, the present link stays in use.
func (c *Client) move(count *int, reach func() (*link, error)) {
	c.moving = true
	c.running.Go(func() {
		l, err := reach()
		c.mu.Lock()
		defer c.mu.Unlock()
		c.moving = false
		switch {
		case err == nil:
			c.setLink(l)
			c.closing, c.switched = nil, true
			*count++
		case c.link == nil:
			if refusal, ok := errors.AsType[*Refusal](c.closing); ok && refusal.Reason == "moved" {
				c.closing = nil // err says why the other connection failed
			}
			c.resumeOrEnd(err)
		}
	})
}

// resumeOrEnd resumes or ends a client that has been left with no link by cause.
func (c *Client) resumeOrEnd(cause error) {
	if c.closing != nil {
		cause = c.closing
	}
	ticket := c.state.Ticket
	switch {
	case c.moving: // the outcome of the hand-over decides
	case c.ctx.Err() != nil || c.options.Resume == nil || ticket == "" || final(c.closing):
		c.end(cause)
	default:
		c.state.Ticket, c.closing = "", nil
		c.move(&c.stats.Resumes, func() (*link, error) { return c.resume(ticket) })
	}
}

func (c *Client) resume(ticket string) (*link, error) {
	ctx, cancel := context.WithTimeout(c.ctx, time.Minute)
	defer cancel()
	for {
		pass, err := c.options.Resume(ctx, ticket)
		if err == nil {
			var l *link
			if l, err = connectBriefly(ctx, pass, c.options); err == nil {
				return l, nil
			}
		}
		if final(err) || !sleep(ctx, retryInterval) {
			return nil, err
		}
	}
}

// connectBriefly gives up as soon as Godot would: the node may be dead, and the
// next answer may name another.
func connectBriefly(ctx context.Context, pass cluster.Pass, options *Options) (*link, error) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	return connect(ctx, pass, options)
}

// Done is closed when the client has ended, for whatever reason.
func (c *Client) Done() <-chan struct{} { return c.ctx.Done() }

// Err returns why the client ended, or nil while it plays. It is a [*Refusal] if
// the server gave a reason.
func (c *Client) Err() error { return context.Cause(c.ctx) }

// Close hangs up, as a game that quits does. It is safe to repeat.
func (c *Client) Close() { c.stop(false) }

// Drop hangs up without a word, as a game that crashes does.
func (c *Client) Drop() { c.stop(true) }

func (c *Client) stop(silently bool) {
	c.end(ErrClosed)
	c.running.Wait()
	c.mu.Lock()
	defer c.mu.Unlock()
	if silently && c.link != nil {
		c.link.conn.Abandon()
	}
	c.setLink(nil)
}

// setLink hangs up the present link, if there is one, and replaces it.
func (c *Client) setLink(l *link) {
	if c.link != nil {
		c.link.addTraffic(&c.stats)
		c.link.conn.Close()
	}
	c.link = l
}

// Freeze stops the client for d, as loading a scene does, and then returns.
func (c *Client) Freeze(d time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	time.Sleep(d)
}
