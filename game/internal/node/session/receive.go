package session

import (
	"errors"
	"time"
	"unsafe"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/bucket"
	"github.com/waystone-mmo/waystone/game/internal/net/godot"
	"github.com/waystone-mmo/waystone/game/internal/net/transport"
	"github.com/waystone-mmo/waystone/game/internal/node/reason"
	"github.com/waystone-mmo/waystone/game/internal/prefetch"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// maxEarlyCalls bounds the calls that wait while a character is between zones.
const maxEarlyCalls = 64

// A receiver is the transport's view of a session. Its methods run on the network
// goroutine.
type receiver Session

// Prefetch starts to load what a call will need.
func (r *receiver) Prefetch() { prefetch.Part(r, 0, unsafe.Offsetof(r.inputs)+movement.InboxInUse) }

// A call is an RPC from a client that has passed the contract's checks.
type call struct {
	method
	args []any
}

// Receiver returns what the transport is to call.
func (s *Session) Receiver() transport.Session { return (*receiver)(s) }

// Admitted implements transport.Session.
func (r *receiver) Admitted() { close(r.admitted) }

// Outdated implements transport.Session.
func (r *receiver) Outdated(group int) {
	(*Session)(r).Close(reason.Outdated("RPC group " + r.m.Groups.list[group].Name))
}

// Closed implements transport.Session.
func (r *receiver) Closed(cause error) {
	s := (*Session)(r)
	if s.Close(reason.Disconnected) {
		s.m.Tasks.Log.Debug("a connection ended", "character", s.Token.CharacterID, "cause", cause)
	}
}

// Call implements transport.Session. A call that breaks the contract is dropped
// and counted. It does not disconnect, since a stall can bunch an honest
// client's calls past their rate.
func (r *receiver) Call(now time.Duration, group, id int, args godot.Args) {
	s, m := (*Session)(r), method{group, id}
	if !s.Open() {
		return
	}
	declared := &s.m.Groups.list[group].Methods[id]
	switch {
	case !declared.FromClient:
		s.m.Metrics.Drop("call_direction")
	case !r.allow(now, m, declared):
		s.m.Metrics.Drop("call_rate")
	case m == inputMethod:
		if data, ok := args.Bytes(); !ok || s.inputs.Receive(data) != nil {
			s.m.Metrics.Drop("call_arguments")
		}
	case m == leaveMethod:
		s.Close(reason.Left)
	default:
		values, err := args.Values()
		values, mismatch := FromGodot(declared.Args, values)
		if err = errors.Join(err, mismatch); err != nil {
			s.m.Metrics.Drop("call_arguments")
			s.m.Tasks.Log.Debug("refused an RPC", "method", declared.Name, "character", s.Token.CharacterID, "error", err)
			return
		}
		s.deliver(call{m, values})
	}
}

func (r *receiver) allow(now time.Duration, m method, declared *game.Method) bool {
	if m == inputMethod {
		return r.inputRate.Take(now, 1, declared.Rate, declared.Burst)
	}
	if r.callRates == nil {
		r.callRates = map[method]*bucket.Bucket{}
	}
	if r.callRates[m] == nil {
		r.callRates[m] = new(bucket.Bucket)
	}
	return r.callRates[m].Take(now, 1, declared.Rate, declared.Burst)
}

// deliver passes c to the character's zone, or keeps it until there is one.
func (s *Session) deliver(c call) {
	s.mu.Lock()
	defer s.mu.Unlock()
	at := s.seat.Load()
	switch {
	case at == nil && len(s.early) < maxEarlyCalls:
		s.early = append(s.early, c)
	case at == nil, !s.post(at, c):
		s.m.Metrics.Drop("zone_inbox")
	}
}

// setSeat records where the character is, and passes on the calls that waited.
func (s *Session) setSeat(at *seat) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.seat.Store(at)
	for _, c := range s.early {
		if !s.post(at, c) {
			s.m.Metrics.Drop("zone_inbox")
		}
	}
	s.early = nil
}

func (s *Session) post(at *seat, c call) bool {
	z := at.room.Zone
	return z.Post(func() { z.Call(at.player, s.m.Groups.list[c.group], c.id, c.args) })
}
