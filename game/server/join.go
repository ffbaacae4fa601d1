package server

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/transport"
	"github.com/waystone-mmo/waystone/internal/address"
	"github.com/waystone-mmo/waystone/internal/cluster"
)

const (
	// joinDeadline is when a join that has no answer yet is told to try again.
	// The promise is an answer within 2 s; Godot hangs up after 3.
	joinDeadline = 1900 * time.Millisecond
	// maxJoining bounds the joins that use the database at once, which leaves
	// connections for the heartbeat and the saves of those already playing.
	maxJoining = 6
	// releasePoll is how often a join looks whether the character's owner has
	// let go of it.
	releasePoll = 40 * time.Millisecond
)

// errHeld means that an older session has yet to let go of the character.
var errHeld = errors.New("the character is still online")

// Authenticate implements transport.Handler. It refuses at once what needs no
// database to refuse, and leaves the rest to the session's goroutine.
func (n *node) Authenticate(conn *transport.Conn, data []byte) transport.Session {
	s := newSession(n, conn)
	if err := s.greet(data); err != nil {
		s.fail(err)
	}
	return (*link)(s)
}

func (s *session) greet(data []byte) error {
	n := s.node
	h, err := parseHello(data)
	if err != nil {
		return err
	}
	if s.token, err = n.signer.Verify(h.Token); err != nil {
		return err
	}
	if s.announce, err = h.agree(n.groups, n.runtime.Catalog().Hash); err != nil {
		return err
	}
	if err := n.takePlace(s.token.CharacterID); err != nil {
		return err
	}
	if !n.sessions.add(s, func() { n.spawn(s.run) }) {
		n.admission.leave(s.token.CharacterID)
		return restarting
	}
	return nil
}

// takePlace takes one of the node's places, or says where the client stands.
func (n *node) takePlace(character int64) error {
	var other *cluster.Peer // the least loaded with room
	roomElsewhere := 0
	for _, peer := range *n.peers.Load() {
		if roomElsewhere += peer.Room; other == nil && peer.Room > 0 {
			other = &peer
		}
	}
	if n.draining.Load() {
		if other == nil {
			return restarting
		}
		return redirectTo(other.Endpoint)
	}

	switch v := n.admission.ask(character, time.Now(), !n.overloaded.Load(), roomElsewhere); {
	case v.enter:
		return nil
	case v.elsewhere:
		return redirectTo(other.Endpoint)
	case v.place > 0:
		queued := because("queued", fmt.Sprintf("The world is full. You are number %d in the queue.", v.place))
		queued.Place = v.place
		return queued
	default:
		return full
	}
}

// join takes a seat in a room and the lease on the character, and accepts the
// client. If it fails, no lease remains and the token is still good.
func (s *session) join() error {
	n := s.node
	late := time.AfterFunc(joinDeadline, func() { s.refuse(unavailable) })
	defer late.Stop()

	for {
		select {
		case n.joining <- struct{}{}:
		case <-s.ending:
			return hungUp
		}
		err := n.try(s.claim)
		<-n.joining

		switch {
		case err == nil && s.accept():
			return nil
		case err == nil:
			err = hungUp
		case errors.Is(err, errHeld), errors.Is(err, cluster.ErrContended), errors.Is(err, cluster.ErrZoneMoving):
			time.Sleep(releasePoll)
			continue
		}
		s.fail(err) // before the clean-up, which may have to wait for the database
		if c := s.claimed; c != nil {
			_ = n.insist(func(ctx context.Context) error { return n.member.Abandon(ctx, *c, s.token) }) // or Leave frees it
		}
		return err
	}
}

// claim makes one attempt to take the character. Everything that could refuse the
// client comes before the step that disturbs an older session.
func (s *session) claim(ctx context.Context) error {
	n := s.node
	if !s.Open() {
		return hungUp
	}
	if !n.confirming() {
		return unavailable
	}
	c, err := n.member.Inspect(ctx, s.token)
	if err != nil {
		return err
	}
	if c.World != n.cfg.World {
		return otherWorld
	}
	if c.Kicked {
		return kicked(c.KickReason)
	}
	if !s.cleared {
		if err := s.check(ctx, true); err != nil {
			return err
		}
		s.cleared = true
	}

	// An older session on this node goes first, since this one needs its seat.
	if c.Owner != n.member.ID {
		if to := s.token.To; to != nil {
			c.Zone, c.Instance = to.Zone, to.Instance
		}
		if err := s.reserve(ctx, c.Zone, c.Instance); err != nil {
			return err
		}
	}
	if c.Owner != 0 {
		n.evict(c, s.token)
		return errHeld
	}

	// An older join's claim may be in doubt, and undoing it would undo this one.
	if n.sessions.of(c.ID)[0] != s {
		return errHeld
	}
	s.claimed = &c
	lease, err := n.member.Claim(ctx, c, s.token, address.Plain(s.Addr().Addr()))
	if errors.Is(err, cluster.ErrContended) {
		s.claimed = nil
	}
	s.fence.Store(lease.Fence)
	return err
}

// reserve makes sure that the session holds a seat in a copy of the zone.
func (s *session) reserve(ctx context.Context, zoneID, instance string) error {
	key := s.node.rooms.key(zoneID, instance)
	if s.room != nil && s.room.key == key {
		return nil
	}
	r, err := s.node.rooms.reserve(ctx, key)
	if err == nil {
		s.holdSeat(r)
	}
	return err
}

// holdSeat gives up the session's seat, if it has one, for one in r, if not nil.
func (s *session) holdSeat(r *room) {
	if s.room != nil {
		s.room.seats.Add(-1)
	}
	s.room = r
}
