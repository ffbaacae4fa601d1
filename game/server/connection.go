package server

import (
	"encoding/json"
	"net/netip"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/movement"
	"github.com/waystone-mmo/waystone/game/internal/zone"
)

// A session is the zone's view of a connection. Any goroutine may call what is in
// this file.
var _ zone.Client = (*session)(nil)

// accept lets the client in, unless the session has been closed.
func (s *session) accept() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.why == nil {
		s.accepted = true
		s.conn.Accept([]byte(`{"ok":true}`), s.announce)
		s.node.metrics.joins.WithLabelValues("ok").Inc()
	}
	return s.accepted
}

// close stops handling what the client sends, tells it why and disconnects it.
// It reports whether the session was open. Saving follows, on the session's
// goroutine.
func (s *session) close(why *farewell) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.closeLocked(why)
}

// refuse is close for a client that has not been accepted.
func (s *session) refuse(why *farewell) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.accepted {
		s.closeLocked(why)
	}
}

// fail is close for an error, which it logs if it is the server's fault.
func (s *session) fail(err error) {
	why, ordinary := explain(err)
	if s.close(why); !ordinary && s.node.confirming() && s.node.ctx.Err() == nil {
		s.node.log.Warn("a session failed", "character", s.token.CharacterID, "error", err)
	}
}

func (s *session) closeLocked(why *farewell) bool {
	if s.why != nil {
		return false
	}
	s.why = why
	s.closed.Store(true)
	close(s.ending)

	if !s.accepted {
		reply, _ := json.Marshal(why) // strings and numbers cannot fail
		s.conn.Refuse(reply)
		s.node.metrics.joins.WithLabelValues(why.Reason).Inc()
		return true
	}
	if why != hungUp {
		if why != moved && why != left {
			s.Tell(why.Message) // for a client that has only the chat group
		}
		s.send(closingMethod, why.Reason, why.Message)
	}
	s.conn.Close()
	s.node.metrics.leaves.WithLabelValues(why.Reason).Inc()
	return true
}

// send makes an RPC, if the client has its group.
func (s *session) send(m method, args ...any) {
	if !s.conn.Has(m.group) {
		return
	}
	declared := s.node.groups.list[m.group].Methods[m.id]
	if err := s.conn.Call(m.group, m.id, declared.Reliable, args...); err != nil && s.Open() {
		s.node.metrics.drop("outgoing_call")
		s.node.log.Debug("make an RPC", "method", declared.Name, "character", s.token.CharacterID, "error", err)
	}
}

// Call implements zone.Client.
func (s *session) Call(group *game.Group, id int, args []any) {
	s.send(method{s.node.groups.index[group], id}, toGodot(args)...)
}

// Has implements zone.Client.
func (s *session) Has(group *game.Group) bool {
	at, served := s.node.groups.index[group]
	return served && s.conn.Has(at)
}

// Tell implements zone.Client.
func (s *session) Tell(text string) { s.send(saidMethod, "system", "", text) }

// Entered implements zone.Client.
func (s *session) Entered(p *zone.Player) uint8 {
	s.epoch++
	s.send(enteredMethod, p.Zone().ID(), int64(p.ID()), p.Name(), int64(s.epoch))
	return s.epoch
}

// Inputs implements zone.Client.
func (s *session) Inputs() *movement.Inbox { return &s.inputs }

// Addr implements game.Connection.
func (s *session) Addr() netip.AddrPort { return s.conn.Addr() }

// RTT implements game.Connection.
func (s *session) RTT() time.Duration { return s.conn.RTT() }

// Open implements game.Connection.
func (s *session) Open() bool { return !s.closed.Load() }

// Disconnect implements game.Connection.
func (s *session) Disconnect(reason string) { s.close(because("kicked", game.CleanText(reason))) }

// Done implements game.Connection.
func (s *session) Done() <-chan struct{} { return s.done }
