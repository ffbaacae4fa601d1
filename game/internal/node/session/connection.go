package session

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"time"
	"unsafe"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/net/transport"
	"github.com/waystone-mmo/waystone/game/internal/node/reason"
	"github.com/waystone-mmo/waystone/game/internal/node/room"
	"github.com/waystone-mmo/waystone/game/internal/prefetch"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/internal/cluster"
)

// Any goroutine may call what is in this file.
var _ room.Client = (*Session)(nil)

// Accept lets the client in, under the lease on its character and with the RPC
// groups that both sides have, unless the session has been closed.
func (s *Session) Accept(lease cluster.Lease, groups []int, reply []byte) bool {
	s.fence.Store(lease.Fence)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.why == nil {
		s.accepted = true
		if slices.Contains(groups, worldGroup) {
			s.conn.RequireMessages() // it sends an input every tick, even standing still
		}
		s.conn.Accept(reply, groups)
		s.m.Metrics.Joins.WithLabelValues("ok").Inc()
	}
	return s.accepted
}

// Close stops handling what the client sends, tells it why and disconnects it.
// It reports whether the session was open. Saving follows, on the session's
// goroutine.
func (s *Session) Close(why *reason.Reason) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.closeLocked(why)
}

// Refuse is Close for a client that has not been accepted.
func (s *Session) Refuse(why *reason.Reason) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.accepted {
		s.closeLocked(why)
	}
}

// Fail is Close for an error, which it logs if it is the server's fault.
func (s *Session) Fail(err error) {
	why, ordinary := reason.For(err)
	if s.Close(why); !ordinary {
		s.m.Tasks.Warn("a session failed", "character", s.Token.CharacterID, "error", err)
	}
}

func (s *Session) closeLocked(why *reason.Reason) bool {
	if s.why != nil {
		return false
	}
	s.why = why
	s.closed.Store(true)
	close(s.closing)

	if !s.accepted {
		reply, _ := json.Marshal(why) // strings and numbers cannot fail
		s.conn.Refuse(reply)
		s.m.Metrics.Joins.WithLabelValues(why.Code).Inc()
		return true
	}
	if why != reason.Disconnected {
		if why != reason.Moved && why != reason.Left {
			s.Tell(why.Message) // for a client that has only the chat group
		}
		s.send(closingMethod, why.Code, why.Message)
	}
	s.conn.Close()
	s.m.Metrics.Leaves.WithLabelValues(why.Code).Inc()
	return true
}

// send makes one of the server's own RPCs, if the client has its group.
func (s *Session) send(m method, args ...any) {
	if err := s.trySend(s.conn.Call, m, args); err != nil {
		s.m.Tasks.Log.Error("an RPC cannot be sent", "character", s.Token.CharacterID, "error", err)
	}
}

// Call implements zone.Client. A call that no client could be sent is the plugin's
// mistake, like one with the wrong types.
func (s *Session) Call(group *game.Group, id int, args []any) {
	if err := s.trySend(s.conn.CallWithState, method{s.m.Groups.index[group], id}, ToGodot(args)); err != nil {
		panic(err.Error())
	}
}

// trySend fails if the fault is in the call, and not in the connection.
func (s *Session) trySend(call func(node, method int, reliable bool, args ...any) error, m method, args []any) error {
	if !s.conn.Has(m.group) {
		return nil
	}
	group := s.m.Groups.list[m.group]
	declared := group.Methods[m.id]
	err := call(m.group, m.id, declared.Reliable, args...)
	if err == nil || !s.Open() {
		return nil
	}
	s.m.Metrics.Drop("outgoing_call")
	if errors.Is(err, transport.ErrClosed) || errors.Is(err, transport.ErrBacklog) || errors.Is(err, transport.ErrNoNode) {
		s.m.Tasks.Log.Debug("make an RPC", "method", declared.Name, "character", s.Token.CharacterID, "error", err)
		return nil
	}
	return fmt.Errorf("%s.%s: %w", group.Name, declared.Name, err)
}

// Has implements zone.Client.
func (s *Session) Has(group *game.Group) bool {
	at, served := s.m.Groups.index[group]
	return served && s.conn.Has(at)
}

// Tell implements zone.Client.
func (s *Session) Tell(text string) { s.send(saidMethod, "system", "", text) }

// Entered implements zone.Client.
func (s *Session) Entered(p *zone.Player) uint8 {
	s.epoch++
	s.send(enteredMethod, p.Zone().ID(), int64(p.ID()), p.Name(), int64(s.epoch))
	return s.epoch
}

// Doors implements zone.Client. A client that predicts movement but lacks the
// Level group is older than levels, and could not walk in this one.
func (s *Session) Doors(open []byte) {
	if s.conn.Has(worldGroup) && !s.conn.Has(levelGroup) {
		s.Close(reason.Outdated("RPC group Level"))
		return
	}
	s.send(doorsMethod, open)
}

// Conn implements room.Client.
func (s *Session) Conn() *transport.Conn { return s.conn }

// Prefetch implements room.Client.
func (s *Session) Prefetch() { prefetch.Part(s, 0, unsafe.Offsetof(s.m)) }

// SendSnapshot implements room.Client.
func (s *Session) SendSnapshot(p *zone.Player, batch *transport.Batch, buffer []byte, overloaded bool) {
	if s.hasWorld = s.hasWorld || s.conn.Has(worldGroup); !s.hasWorld || !s.Open() {
		return
	}
	if payload := p.AppendSnapshot(buffer, transport.MaxBatchPayload, overloaded); len(payload) > 0 {
		batch.Send(s.conn, snapshotMethod.group, snapshotMethod.id, payload)
	}
}

// Backlog implements zone.Client.
func (s *Session) Backlog() int { return s.conn.Backlog() }

// CountSkipped implements zone.Client.
func (s *Session) CountSkipped() { s.m.Metrics.Drop("client_behind") }

// Inputs implements zone.Client.
func (s *Session) Inputs() *movement.Inbox { return &s.inputs }

// Addr implements game.Connection.
func (s *Session) Addr() netip.AddrPort { return s.conn.Addr() }

// RTT implements game.Connection.
func (s *Session) RTT() time.Duration { return s.conn.RTT() }

// Open implements game.Connection.
func (s *Session) Open() bool { return !s.closed.Load() }

// Disconnect implements game.Connection.
func (s *Session) Disconnect(why string) { s.Close(reason.New("kicked", game.CleanText(why))) }

// Closing is closed once the session is no longer open.
func (s *Session) Closing() <-chan struct{} { return s.closing }

// Done implements game.Connection.
func (s *Session) Done() <-chan struct{} { return s.done }
