package server

import (
	"errors"
	"time"
	"unsafe"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/bucket"
	"github.com/waystone-mmo/waystone/game/internal/godot"
	"github.com/waystone-mmo/waystone/game/internal/movement"
	"github.com/waystone-mmo/waystone/game/internal/prefetch"
	"github.com/waystone-mmo/waystone/game/internal/transport"
)

// maxEarlyCalls bounds the calls that wait while a character is between zones.
const maxEarlyCalls = 64

// A link is the transport's view of a session. Its methods run on the network
// goroutine.
type link session

// A call is an RPC from a client that has passed the contract's checks.
type call struct {
	method
	args []any
}

var _ transport.Prefetcher = (*link)(nil)

// Prefetch implements transport.Prefetcher.
func (l *link) Prefetch() { prefetch.Head(l, unsafe.Offsetof(l.inputs)+movement.HotSize) }

// Admitted implements transport.Session.
func (l *link) Admitted() { close(l.admitted) }

// Outdated implements transport.Session.
func (l *link) Outdated(group int) {
	(*session)(l).close(outdated("RPC group " + l.node.groups.list[group].Name))
}

// Closed implements transport.Session.
func (l *link) Closed(cause error) {
	s := (*session)(l)
	if s.close(hungUp) {
		s.node.log.Debug("a connection ended", "character", s.token.CharacterID, "cause", cause)
	}
}

// Call implements transport.Session. A call that breaks the contract is dropped
// and counted. It does not disconnect, since a stall can bunch an honest
// client's calls past their rate.
func (l *link) Call(now time.Duration, group, id int, args godot.Args) {
	s, m := (*session)(l), method{group, id}
	if !s.Open() {
		return
	}
	declared := &s.node.groups.list[group].Methods[id]
	switch {
	case !declared.FromClient:
		s.node.metrics.drop("call_direction")
	case !l.allow(now, m, declared):
		s.node.metrics.drop("call_rate")
	case m == inputMethod:
		if data, ok := args.Bytes(); !ok || s.inputs.Receive(data) != nil {
			s.node.metrics.drop("call_arguments")
		}
	case m == leaveMethod:
		s.close(left)
	default:
		values, err := args.Values()
		values, mismatch := fromGodot(declared.Args, values)
		if err = errors.Join(err, mismatch); err != nil {
			s.node.metrics.drop("call_arguments")
			s.node.log.Debug("refused an RPC", "method", declared.Name, "character", s.token.CharacterID, "error", err)
			return
		}
		s.deliver(call{m, values})
	}
}

func (l *link) allow(now time.Duration, m method, declared *game.Method) bool {
	if m == inputMethod {
		return l.inputRate.Take(now, 1, declared.Rate, declared.Burst)
	}
	if l.callRates == nil {
		l.callRates = map[method]*bucket.Bucket{}
	}
	if l.callRates[m] == nil {
		l.callRates[m] = new(bucket.Bucket)
	}
	return l.callRates[m].Take(now, 1, declared.Rate, declared.Burst)
}

// deliver passes c to the character's zone, or keeps it until there is one.
func (s *session) deliver(c call) {
	s.mu.Lock()
	defer s.mu.Unlock()
	at := s.seat.Load()
	switch {
	case at == nil && len(s.early) < maxEarlyCalls:
		s.early = append(s.early, c)
	case at == nil, !s.post(at, c):
		s.node.metrics.drop("zone_inbox")
	}
}

// sit records where the character is, and passes on the calls that waited.
func (s *session) sit(at *seat) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.seat.Store(at)
	for _, c := range s.early {
		if !s.post(at, c) {
			s.node.metrics.drop("zone_inbox")
		}
	}
	s.early = nil
}

func (s *session) post(at *seat, c call) bool {
	z := at.room.zone
	return z.Post(func() { z.Call(at.player, s.node.groups.list[c.group], c.id, c.args) })
}
