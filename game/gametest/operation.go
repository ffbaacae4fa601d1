package gametest

import (
	"context"
	"errors"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/operation"
	"github.com/waystone-mmo/waystone/internal/postgres"
)

// sendWait is how long [game.Operation.Run] waits for the test's goroutine to take it up.
const sendWait = 10 * time.Second

func (h host) Operate(call operation.Call, done func(operation.Outcome, error)) {
	switch {
	case h.transferErr != nil:
		done(operation.Outcome{}, h.transferErr)
	case h.pool == nil:
		done(operation.Outcome{}, postgres.ErrNoDatabase)
	default:
		done(operation.Commit(context.Background(), h.pool, call))
	}
}

// A sent is a call of [game.Operation.Run] that waits for the test's goroutine.
type sent struct {
	operation.Request
	done func(result []byte, err error)
}

func (w *World) send(_ context.Context, r operation.Request) (result []byte, err error) {
	answered := make(chan struct{})
	select {
	case w.sent <- sent{r, func(value []byte, failure error) {
		result, err = value, failure
		close(answered)
	}}:
	case <-time.After(sendWait):
		return nil, errors.New("an operation for a character waits for its zone: call Run inside World.Await")
	}
	<-answered
	return result, err
}

// runSent starts an operation that another goroutine is waiting to send, if there is one.
func (w *World) runSent() {
	select {
	case s := <-w.sent:
		w.operate(s)
	default:
	}
}

func (w *World) operate(s sent) {
	switch c := w.withID(s.CharacterID); {
	case c == nil:
		s.done(nil, game.ErrNoCharacter)
	case c.connection == nil || closed(c.connection.done):
		c.visit(s)
	case c.Online() && !c.player.Travelling():
		c.player.Operate(s.Request, false, s.done)
	default: // it is on its way somewhere
		c.player.Zone().(*zone.Zone).Deliver(func() { w.operate(s) })
	}
}

// visit runs an operation for an offline character as a node does: in a copy of its zone
// that nobody else sees, with a connection that is not open.
func (c *Client) visit(s sent) {
	w := c.world
	z, err := w.runtime.NewZone(zone.Config{
		ID: c.zone, Instance: c.instance, Host: visitHost{host{w}}, Seed: w.config.Seed + 1,
		Overflow: func() bool { return c.instance == "" },
	})
	w.must(err)
	defer z.Close()
	settle := func() {
		for z.Waiting() > 0 {
			z.Drain()
		}
	}
	link := &connection{client: &Client{world: w, character: c.character}, done: c.connection.done}
	link.reason.Store(new(""))
	p, err := z.Join(c.stored, link)
	w.must(err)
	settle()

	var result []byte
	p.Operate(s.Request, false, func(value []byte, failure error) { result, err = value, failure })
	settle()
	z.Leave(p, func(last zone.Character) { c.stored = last })
	settle()
	s.done(result, err)
}

type visitHost struct{ host }

func (visitHost) Travel(_ *zone.Player, _ game.Destination, failed func(error)) { failed(game.ErrGone) }

func (visitHost) Publish(game.ChatLine) {}
