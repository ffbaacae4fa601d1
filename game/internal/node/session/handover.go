package session

import (
	"context"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/node/reason"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/playtoken"
)

// handOverWait is how long a client has to reach the next node. Until it does,
// its character stays in the game here.
const handOverWait = 6 * time.Second

// handOver sends the client to another node, and waits for that node to ask for
// the character, which ends this session.
func (s *Session) handOver(node cluster.Endpoint, to *game.Destination) error {
	if !s.conn.Has(sessionGroup) {
		return ErrCannotFollow
	}
	var destination *playtoken.Destination
	if to != nil {
		destination = &playtoken.Destination{Zone: to.Zone, Instance: to.Instance, Copy: to.Copy, Spawn: to.Position == nil}
		if at := to.Position; at != nil {
			destination.X, destination.Y, destination.Z = at.X, at.Y, at.Z
		}
	}
	// The margin covers the difference between two nodes' clocks.
	ticket, token, err := s.sign(destination, 2*handOverWait)
	if err != nil {
		return err
	}
	s.send(movedMethod, node.Host, int64(node.Port), ticket, node.Certificate, node.ServerName)

	if !s.awaitArrival(token) {
		s.m.Metrics.HandOvers.WithLabelValues("failed").Inc()
		return ErrUnreachable
	}
	s.handedOver = true
	s.m.Metrics.HandOvers.WithLabelValues("ok").Inc()
	return nil
}

// awaitArrival reports whether the client has brought ticket to the other node.
func (s *Session) awaitArrival(ticket playtoken.Token) bool {
	select {
	case <-s.closing:
	case <-time.After(handOverWait):
		if !s.decideTicket(ticket.ID, false) {
			s.revoke(ticket)
			return false
		}
		<-s.closing // the other node has just asked
	}
	// Once ending is closed, why never changes. After a lost connection the client
	// may still arrive, so only a kick voids the ticket.
	if s.why.Code == "kicked" {
		s.revoke(ticket)
	}
	return s.why == reason.Moved
}

// revoke voids a hand-over's ticket, which would otherwise be a teleport to keep for
// later. If the database is away, the ticket soon expires by itself.
func (s *Session) revoke(ticket playtoken.Token) {
	if err := s.m.Tasks.Try(func(ctx context.Context) error { return s.m.Cluster.Revoke(ctx, ticket) }); err != nil {
		s.m.Tasks.Log.Debug("revoke a hand-over's ticket", "character", s.Token.CharacterID, "error", err)
	}
}

// Yield closes the session because its character has joined somewhere else: with
// the ticket of that id, or with a play token if the id is empty.
func (s *Session) Yield(ticketID string) {
	if ticketID == "" {
		s.Close(reason.Replaced)
	} else if s.decideTicket(ticketID, true) {
		s.Close(reason.Moved)
	}
}

// HandedOver reports whether the session ended because its client went to another node.
func (s *Session) HandedOver() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.why == reason.Moved
}

// decideTicket reports whether a ticket is honoured. The first call for it decides,
// since yielding to a ticket and revoking it too would leave the player on neither node.
func (s *Session) decideTicket(id string, honour bool) bool {
	honoured, _ := s.tickets.LoadOrStore(id, honour)
	return honoured.(bool)
}
