package server

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/backend"
	"github.com/waystone-mmo/waystone/game/internal/bucket"
	"github.com/waystone-mmo/waystone/game/internal/movement"
	"github.com/waystone-mmo/waystone/game/internal/transport"
	"github.com/waystone-mmo/waystone/game/internal/zone"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/playtoken"
)

// ticketEvery is how often a client gets a new resume ticket, which leaves it at
// least four minutes in which to come back.
const ticketEvery = time.Minute

// A session is one connection's hold on one character. It begins before the
// client is accepted, and ends after the connection does, once the character is
// saved. Its goroutine is [session.run].
type session struct {
	backend.Seal

	// What the tick and the network read for every player. It comes first, to be
	// prefetched together.
	node      *node
	conn      *transport.Conn
	inputRate bucket.Bucket // the network goroutine's
	closed    atomic.Bool
	inputs    movement.Inbox

	callRates map[method]*bucket.Bucket // the network goroutine's, for the other methods
	seat      atomic.Pointer[seat]      // nil between zones

	// Set by greet.
	token    playtoken.Token
	announce []int

	admitted chan struct{} // closed when the client has completed authentication
	ending   chan struct{} // closed with the connection's admission
	done     chan struct{} // closed when the character is saved and free
	trips    chan trip

	fence    atomic.Int64 // 0 until the character is claimed
	profile  atomic.Pointer[zone.Profile]
	checking sync.Mutex
	settled  sync.Map // whether each ticket, by id, is honoured

	mu       sync.Mutex
	accepted bool
	why      *farewell
	early    []call // those that came between zones

	// Only run uses these.
	room    *room // where it holds a seat
	claimed *cluster.Character
	cleared bool // it has passed the check for joining, which a recheck is not

	epoch uint8 // the zone's goroutine's
}

// A seat is where a session's character is.
type seat struct {
	room   *room
	player *zone.Player
}

func newSession(n *node, conn *transport.Conn) *session {
	return &session{
		node: n, conn: conn,
		admitted: make(chan struct{}), ending: make(chan struct{}),
		done:  make(chan struct{}),
		trips: make(chan trip, 1),
	}
}

func (s *session) lease() cluster.Lease {
	return cluster.Lease{CharacterID: s.token.CharacterID, Fence: s.fence.Load()}
}

func (s *session) run() {
	n := s.node
	defer func() {
		s.close(restarting) // only after a panic is it still open
		s.holdSeat(nil)
		n.admission.leave(s.token.CharacterID)
		n.sessions.remove(s)
		close(s.done)
	}()
	if s.join() != nil {
		return
	}
	s.sendTicket()

	last, err := s.play()
	if err != nil {
		s.fail(err)
		_ = n.insist(func(ctx context.Context) error { return n.member.Release(ctx, s.lease()) }) // or Leave frees it
		return
	}
	n.saver.depart(cluster.Save{Lease: s.lease(), State: stateOf(s.room.key, last.Saved)})
}

// play loads the character and keeps it in the world until the session ends. It
// returns what is to be saved, or an error if nothing is.
func (s *session) play() (zone.Character, error) {
	c, err := s.load()
	if err != nil {
		return c, err
	}
	select {
	case <-s.admitted:
	case <-s.ending:
		return c, hungUp
	}
	tickets := time.NewTicker(ticketEvery)
	defer tickets.Stop()

	for err = s.enter(c); err == nil; {
		select {
		case <-s.ending:
			return s.leave()
		case t := <-s.trips:
			err = s.travel(t)
		case <-tickets.C:
			s.sendTicket()
		case <-s.room.stopped:
			err = restarting
		}
	}
	return c, err
}

func (s *session) load() (zone.Character, error) {
	n := s.node
	c := zone.Character{ID: s.token.CharacterID, AccountID: s.token.AccountID}
	err := n.try(func(ctx context.Context) error {
		state, err := n.member.Load(ctx, s.lease())
		if err != nil {
			return err
		}
		c.Saved = savedOf(state)
		if to := s.token.To; to != nil {
			c.Placed, c.Position = !to.Spawn, game.Vec3{X: to.X, Z: to.Z}
		} else if err := s.reserve(ctx, state.Zone, state.Instance); err != nil { // an admin may have moved it
			return err
		} else if state.Zone != "" && state.Zone != s.room.key.zone {
			c.Placed = false // its zone is no longer in the content
		}
		c.Holdings, err = ledger.Holdings(ctx, n.cfg.Pool, c.ID)
		return err
	})
	return c, err
}

// enter puts the character in the room where the session holds a seat.
func (s *session) enter(c zone.Character) error {
	r := s.room
	failure, err := ask(r, func(reply func(error)) {
		c.Profile = *s.profile.Load()
		p, err := r.zone.Join(c, s)
		if err == nil {
			s.sit(&seat{room: r, player: p})
			p.SetProfile(*s.profile.Load()) // check may have run in between
		}
		reply(err)
	})
	if err != nil {
		return err
	}
	return failure
}

// leave takes the character out of its zone, and returns it once no transfer is
// under way.
func (s *session) leave() (zone.Character, error) {
	at := s.seat.Swap(nil)
	return ask(at.room, func(reply func(zone.Character)) { at.room.zone.Leave(at.player, reply) })
}

func (s *session) sendTicket() {
	if ticket, _, err := s.sign(nil, playtoken.Lifetime); err != nil {
		s.node.log.Error("issue a resume ticket", "error", err)
	} else {
		s.send(ticketMethod, ticket)
	}
}

// sign returns a ticket that is good until the character's next join.
func (s *session) sign(to *playtoken.Destination, lifetime time.Duration) (string, playtoken.Token, error) {
	return s.node.signer.Sign(playtoken.Grant{
		AccountID: s.token.AccountID, CharacterID: s.token.CharacterID, Epoch: s.token.Epoch,
		Fence: s.fence.Load(), To: to,
	}, lifetime)
}
