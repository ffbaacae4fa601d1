package server

import (
	"context"
	"errors"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/playtoken"
)

// handOverWait is how long a client has to reach the next node. Until it does,
// its character stays in the game here.
const handOverWait = 6 * time.Second

const (
	errNoWayThere   game.Denial = "That place cannot be reached right now. Try again in a moment."
	errCannotFollow game.Denial = "That place is on another server, and your game cannot follow you there."
)

// A trip asks a session to take its character to another room.
type trip struct {
	// to is nil to stay in the same spot, on another node.
	to *game.Destination
	// done is called once, with an error for the player if the character stayed.
	done func(error)
}

// order queues a trip. Any goroutine may call it.
func (s *session) order(t trip) {
	select {
	case s.trips <- t:
	default:
		t.done(game.ErrBusy)
	}
}

// travel makes a trip. It returns an error only if the character is in no zone
// afterwards; any other failure leaves the player where they were.
func (s *session) travel(t trip) error {
	n := s.node
	if !n.confirming() {
		t.done(game.ErrUnavailable)
		return nil
	}
	key := s.room.key
	if t.to != nil {
		key = n.rooms.key(t.to.Zone, t.to.Instance)
	}
	var next *room
	err := n.try(func(ctx context.Context) (err error) {
		next, err = n.rooms.reserve(ctx, key)
		return err
	})
	if away, ok := errors.AsType[*farewell](err); ok && away.Endpoint != nil {
		t.done(s.handOver(*away.Endpoint, t.to))
		return nil
	} else if err != nil {
		n.log.Debug("find a room for a journey", "zone", key.zone, "error", err)
		t.done(errNoWayThere)
		return nil
	}

	c, err := s.leave()
	s.holdSeat(next)
	if err == nil {
		if t.to != nil {
			if c.Placed = t.to.Position != nil; c.Placed {
				c.Position = *t.to.Position
			}
		}
		err = s.enter(c)
	}
	t.done(err)
	return err
}

// handOver sends the client to another node, and waits for that node to ask for
// the character, which ends this session.
func (s *session) handOver(node cluster.Endpoint, to *game.Destination) error {
	if !s.conn.Has(sessionGroup) {
		return errCannotFollow
	}
	var destination *playtoken.Destination
	if to != nil {
		destination = &playtoken.Destination{Zone: to.Zone, Instance: to.Instance, Spawn: to.Position == nil}
		if at := to.Position; at != nil {
			destination.X, destination.Z = at.X, at.Z
		}
	}
	// The margin covers the difference between two nodes' clocks.
	ticket, token, err := s.sign(destination, 2*handOverWait)
	if err != nil {
		return err
	}
	s.send(movedMethod, node.Host, int64(node.Port), ticket, node.Certificate, node.ServerName)

	if !s.awaitFollowing(token) {
		s.node.metrics.handOvers.WithLabelValues("failed").Inc()
		return errNoWayThere
	}
	s.node.metrics.handOvers.WithLabelValues("ok").Inc()
	return nil
}

// awaitFollowing reports whether the client has brought ticket to the other node.
func (s *session) awaitFollowing(ticket playtoken.Token) bool {
	select {
	case <-s.ending:
	case <-time.After(handOverWait):
		if !s.settle(ticket.ID, false) {
			s.revoke(ticket)
			return false
		}
		<-s.ending // the other node has just asked
	}
	// Once ending is closed, why never changes. After a lost connection the client
	// may still arrive, so only a kick voids the ticket.
	if s.why.Reason == "kicked" {
		s.revoke(ticket)
	}
	return s.why == moved
}

// revoke voids a hand-over's ticket, which would otherwise be a teleport to keep for
// later. If the database is away, the ticket soon expires by itself.
func (s *session) revoke(ticket playtoken.Token) {
	n := s.node
	if err := n.try(func(ctx context.Context) error { return n.member.Revoke(ctx, ticket) }); err != nil {
		n.log.Debug("revoke a hand-over's ticket", "character", s.token.CharacterID, "error", err)
	}
}
