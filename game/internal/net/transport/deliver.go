package transport

import (
	"bytes"

	"github.com/waystone-mmo/waystone/game/internal/net/enet"
	"github.com/waystone-mmo/waystone/game/internal/net/godot"
)

// deliver handles one message from a client.
func (l *loop) deliver(c *Conn, packet enet.Packet) {
	if c.timer < 0 || l.failure != nil {
		return
	}
	var m godot.Message
	err := m.Parse(packet.Data)
	if err == nil && m.Kind == godot.KindRelay && m.IncludesServer() {
		err = m.Parse(m.Data)
	}
	switch {
	case err != nil:
		l.counts.rejected.Add(1)
		l.drop(c, err)
	case m.Kind == godot.KindAuth:
		l.authenticate(c, m.Data)
	case m.Kind > godot.KindConfirmPath: // relays, raw bytes and replication are not served
		l.counts.rejected.Add(1)
	case c.seen == admitted:
		l.dispatch(c, &m, packet.Channel == reliableChannel)
	default:
		l.keepEarly(c, packet)
	}
}

func (l *loop) authenticate(c *Conn, data []byte) {
	c.completed = c.completed || len(data) == 0
	if c.asked || c.seen != joining || l.stopping {
		return
	}
	c.asked = true
	defer l.recoverPanic()
	if c.session = l.handler.Authenticate(c, bytes.Clone(data)); c.session == nil {
		c.Close()
	}
}

// keepEarly holds a message that came between acceptance and admission. The
// client has every right to send it: it may have overtaken its own completion,
// or the ACK of ours may be lost.
func (l *loop) keepEarly(c *Conn, packet enet.Packet) {
	c.mu.Lock()
	phase := c.phase
	c.mu.Unlock()
	size := c.earlySize + len(packet.Data) + messageOverhead
	switch {
	case phase == accepted && size <= maxEarly:
		c.early, c.earlySize = append(c.early, enet.Packet{Channel: packet.Channel, Data: bytes.Clone(packet.Data)}), size
	case phase == accepted && packet.Channel == reliableChannel:
		l.drop(c, ErrTooLarge) // it was acknowledged, so it cannot just be lost
	default:
		l.counts.rejected.Add(1)
	}
}

// admitted tells the session, and then delivers what came early.
func (l *loop) admitted(c *Conn) {
	early := c.early
	c.early = nil
	func() {
		defer l.recoverPanic()
		if c.session != nil {
			c.session.Admitted()
		}
	}()
	for _, packet := range early {
		l.deliver(c, packet)
	}
}

// dispatch handles a call, or a message about a path, from an admitted client.
func (l *loop) dispatch(c *Conn, m *godot.Message, ordered bool) {
	defer l.recoverPanic()
	if m.Kind != godot.KindRPC {
		if node, outdated := c.learn(m); outdated {
			c.session.Outdated(node)
		}
		return
	}
	if node, ok := c.resolve(m, ordered); ok {
		c.session.Call(l.now, node, m.Method, m.Args)
	} else {
		l.counts.rejected.Add(1)
	}
}

func (c *Conn) learn(m *godot.Message) (node int, outdated bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.phase != admitted {
		return 0, false
	}
	node, answer, outdated := c.paths.Learn(m)
	if answer != nil {
		c.sendControl(answer)
		c.sendControl(c.paths.Announce(node))
		c.requestService()
	}
	return node, outdated
}

func (c *Conn) resolve(m *godot.Message, ordered bool) (node int, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.phase != admitted {
		return 0, false
	}
	return c.paths.Resolve(m, ordered)
}
