package session

import (
	"context"
	"errors"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/node/reason"
	"github.com/waystone-mmo/waystone/game/internal/node/room"
	"github.com/waystone-mmo/waystone/internal/cluster"
)

const (
	// ErrUnreachable means that a journey failed, and the player stays where they are.
	ErrUnreachable game.Denial = "That place cannot be reached right now. Try again in a moment."
	// ErrFull means that a private instance is at its zone's cap.
	ErrFull game.Denial = "That place is full."
	// ErrCannotFollow means that the client lacks the RPC for a hand-over.
	ErrCannotFollow game.Denial = "That place is on another server, and your game cannot follow you there."
)

// A trip asks a session to take its character to another room.
type trip struct {
	// to is nil to stay in the same spot, on another node.
	to *game.Destination
	// done is called once, with an error for the player if the character stayed.
	done func(error)
}

// Travel takes the character to another zone, or calls failed. It never waits.
func (s *Session) Travel(to game.Destination, failed func(error)) {
	s.queueTrip(trip{to: &to, done: func(err error) {
		if err != nil {
			failed(err)
		}
	}})
}

// MoveToPeer hands the session's player to another node, and waits for the outcome.
func (s *Session) MoveToPeer(ctx context.Context) error {
	if !s.Open() {
		return reason.Disconnected
	}
	outcome := make(chan error, 1)
	s.queueTrip(trip{done: func(err error) { outcome <- err }})
	select {
	case err := <-outcome:
		return err
	case <-s.done:
		select {
		case err := <-outcome:
			return err
		default:
			return reason.Disconnected
		}
	case <-ctx.Done():
		return ctx.Err()
	}
}

// queueTrip queues a trip. Any goroutine may call it.
func (s *Session) queueTrip(t trip) {
	select {
	case s.trips <- t:
	default:
		t.done(game.ErrBusy)
	}
}

// travel makes a trip. It returns an error only if the character is in no zone
// afterwards; any other failure leaves the player where they were.
func (s *Session) travel(t trip) error {
	if !s.m.Tasks.Healthy() {
		t.done(game.ErrUnavailable)
		return nil
	}
	key, number := s.room.Key, 0
	if t.to != nil {
		key, number = s.m.Rooms.KeyFor(t.to.Zone, t.to.Instance), t.to.Copy
	}
	var next *room.Room
	err := s.m.Tasks.Try(func(ctx context.Context) (err error) {
		next, err = s.findRoom(ctx, key, number, t.to != nil)
		return err
	})
	if away, ok := errors.AsType[*reason.Reason](err); ok && away.Endpoint != nil {
		t.done(s.handOver(*away.Endpoint, t.to))
		return nil
	} else if errors.Is(err, cluster.ErrInstanceFull) {
		t.done(ErrFull)
		return nil
	} else if err != nil {
		s.m.Tasks.Log.Debug("find a room for a journey", "zone", key.Zone, "error", err)
		t.done(ErrUnreachable)
		return nil
	}

	c, err := s.leave()
	previous := s.room.Key
	if s.takeSeat(next); key.Instance != previous.Instance {
		s.sendTicket() // which names the instance
	}
	if err == nil {
		if t.to != nil {
			c.MoveTo(t.to.Position)
		}
		err = s.enter(c)
	}
	t.done(err)
	return err
}
