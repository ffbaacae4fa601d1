// Package session is a player's stay on a node, from an accepted join to the last
// save: their RPCs, their journeys between zones, and their hand-over to another
// node. Each session has one goroutine, which does all of its waiting.
package session

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/backend"
	"github.com/waystone-mmo/waystone/game/internal/bucket"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/net/transport"
	"github.com/waystone-mmo/waystone/game/internal/node/reason"
	"github.com/waystone-mmo/waystone/game/internal/node/room"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/playtoken"
)

// ticketEvery is how often a client gets a new resume ticket, which leaves it at
// least four minutes in which to come back.
const ticketEvery = time.Minute

// A Session is one connection's hold on one character. It begins before the client
// is accepted, and ends after the connection does, once the character is saved.
type Session struct {
	backend.Seal
	// What every tick needs comes first, to be prefetched.
	conn      *transport.Conn
	closed    atomic.Bool
	hasWorld  bool // once the client is known to take snapshots; belongs to the zone's goroutine
	m         *Manager
	inputRate bucket.Bucket // belongs to the network goroutine
	inputs    movement.Inbox

	// Token is what the client joined with. It is set before [Manager.Start].
	Token playtoken.Token

	callRates map[method]*bucket.Bucket // as inputRate, for the other methods

	admitted chan struct{} // closed when the client has completed authentication
	closing  chan struct{} // closed by Close
	unseated chan struct{} // closed by LeaveRoom
	done     chan struct{} // closed when the character is saved and free
	trips    chan trip

	seat     atomic.Pointer[seat] // nil between zones
	fence    atomic.Int64         // 0 until the character is claimed
	profile  atomic.Pointer[zone.Profile]
	checking sync.Mutex
	username atomic.Pointer[string]
	audits   sync.WaitGroup // entries on their way to the audit log
	tickets  sync.Map       // whether each hand-over's ticket, by id, is honoured

	mu       sync.Mutex
	accepted bool
	why      *reason.Reason
	early    []call // those that came between zones

	// While the character lingers, replaceable is set if a new join may take it over.
	// dismissed ends the lingering.
	replaceable, dismissed atomic.Bool
	tookOver, handedOver   bool // belong to the session's goroutine

	room  *room.Room // where it holds a seat; belongs to the session's goroutine
	epoch uint8      // belongs to the zone's goroutine
}

// A seat is where a session's character is.
type seat struct {
	room   *room.Room
	player *zone.Player
}

// Lease implements room.Client. Its Fence is 0 until the character is claimed.
func (s *Session) Lease() cluster.Lease {
	return cluster.Lease{CharacterID: s.Token.CharacterID, Fence: s.fence.Load()}
}

// Fence implements zone.Client.
func (s *Session) Fence() int64 { return s.fence.Load() }

// Player returns where the character is, or nils while it is between zones.
func (s *Session) Player() (*room.Room, *zone.Player) {
	if at := s.seat.Load(); at != nil {
		return at.room, at.player
	}
	return nil, nil
}

// Reserve makes sure that the session holds a seat in a copy of the zone: the one with that
// number, or with 0 any. Only the session's goroutine may call it. newcomer is as for
// [room.Manager.Reserve].
func (s *Session) Reserve(ctx context.Context, zoneID, instance string, number int, newcomer bool) error {
	key := s.m.Rooms.KeyFor(zoneID, instance)
	if s.room != nil && s.room.Key == key {
		return nil
	}
	r, err := s.findRoom(ctx, key, number, newcomer)
	if err == nil {
		s.takeSeat(r)
	}
	return err
}

func (s *Session) findRoom(ctx context.Context, key room.Key, number int, newcomer bool) (*room.Room, error) {
	if number != 0 {
		return s.m.Rooms.ReserveCopy(ctx, key, number)
	}
	return s.m.Rooms.Reserve(ctx, key, newcomer)
}

// LeaveRoom gives up the session's seat for good, so that the room can close while the
// session waits for the database. Only the session's goroutine may call it.
func (s *Session) LeaveRoom() {
	s.takeSeat(nil)
	select {
	case <-s.unseated:
	default:
		close(s.unseated)
	}
}

// takeSeat gives up the session's seat, if it has one, for one in r, if not nil.
func (s *Session) takeSeat(r *room.Room) {
	if s.room != nil {
		s.room.Release()
	}
	s.room = r
}

// Run plays the character of an accepted client until the session closes, and then
// saves it.
func (s *Session) Run() {
	s.sendTicket()
	defer s.audits.Wait()
	defer s.m.OnMove(s.Token.CharacterID)
	last, err := s.play()
	if err != nil {
		s.Fail(err)
		s.LeaveRoom()
		_ = s.m.Tasks.Retry(func(ctx context.Context) error { return s.m.Cluster.Release(ctx, s.Lease()) }) // or Leave frees it
		return
	}
	final := cluster.Save{Lease: s.Lease(), State: room.StateOf(s.room.Key, last.Saved), Moving: s.HandedOver()}
	s.LeaveRoom()
	s.m.Depart(final)
}

// play loads the character and keeps it in the world until the session ends. It
// returns what is to be saved, or an error if nothing is.
func (s *Session) play() (zone.Character, error) {
	c, err := s.load()
	if err != nil {
		return c, err
	}
	if !s.awaitClient() {
		return c, reason.Disconnected
	}
	tickets := time.NewTicker(ticketEvery)
	defer tickets.Stop()

	for err = s.enter(c); err == nil; {
		select {
		case <-s.closing:
			s.linger()
			return s.leave()
		case t := <-s.trips:
			err = s.travel(t)
		case <-tickets.C:
			s.sendTicket()
		case <-s.room.Stopped:
			err = reason.Restarting
		}
	}
	return c, err
}

func (s *Session) load() (zone.Character, error) {
	c := zone.Character{ID: s.Token.CharacterID, AccountID: s.Token.AccountID}
	err := s.m.Tasks.Try(func(ctx context.Context) error {
		state, err := s.m.Cluster.Load(ctx, s.Lease())
		if err != nil {
			return err
		}
		c.Saved = room.SavedOf(state)
		to, err := s.m.Cluster.Destination(ctx, s.Token)
		if err != nil {
			return err
		}
		if to != nil {
			c.Placed, c.Position = !to.Spawn, game.Vec3{X: to.X, Y: to.Y, Z: to.Z}
		} else if err := s.Reserve(ctx, state.Zone, state.Instance, 0, false); err != nil { // an admin may have moved it
			return err
		} else if state.Zone != "" && state.Zone != s.room.Key.Zone {
			c.Placed = false // its zone is no longer in the content
		}
		bag, err := ledger.Bag(ctx, s.m.DB, c.ID)
		c.Holdings, c.Uniques = bag.Items, bag.Uniques
		return err
	})
	return c, err
}

// enter puts the character in the room where the session holds a seat.
func (s *Session) enter(c zone.Character) error {
	r := s.room
	failure, err := room.Call(r, func(reply func(error)) {
		c.Profile = *s.profile.Load()
		p, err := r.Zone.Join(c, s)
		if err == nil {
			s.setSeat(&seat{room: r, player: p})
			p.SetProfile(*s.profile.Load()) // Check may have run in between
		}
		reply(err)
	})
	if err != nil {
		return err
	}
	s.m.OnMove(c.ID)
	return failure
}

// leave takes the character out of its zone, and returns it once no transfer is
// under way.
func (s *Session) leave() (zone.Character, error) {
	at := s.seat.Swap(nil)
	return room.Call(at.room, func(reply func(zone.Character)) { at.room.Zone.Leave(at.player, reply) })
}

func (s *Session) sendTicket() {
	if ticket, _, err := s.sign(nil, playtoken.Lifetime); err != nil {
		s.m.Tasks.Log.Error("issue a resume ticket", "error", err)
	} else {
		s.send(ticketMethod, ticket)
	}
}

// sign returns a ticket that is good until the character's next join.
func (s *Session) sign(to *playtoken.Destination, lifetime time.Duration) (string, playtoken.Token, error) {
	role, _ := s.Role()
	return s.m.Signer.Sign(playtoken.Grant{
		AccountID: s.Token.AccountID, CharacterID: s.Token.CharacterID, Epoch: s.Token.Epoch,
		PlayID: s.Token.PlayID, SessionID: s.Token.SessionID, Staff: role.AtLeast(game.RoleViewer),
		Fence: s.fence.Load(), To: to, Instance: s.room.Key.Instance,
	}, lifetime)
}
