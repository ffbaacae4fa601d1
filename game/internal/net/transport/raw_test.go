package transport

import (
	"bytes"
	"encoding/binary"
	"net"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/net/enet"
	"github.com/waystone-mmo/waystone/game/internal/net/godot"
)

// A raw is an ENet client that a test steers message by message.
type raw struct {
	*enet.Peer
	t     testing.TB
	conn  net.Conn
	clock clock
	got   []enet.Packet
	// lose, if set, sees each datagram from the server, and may lose it.
	lose func(datagram []byte) bool
}

func (s *server) newSocket(t testing.TB) net.Conn {
	t.Helper()
	conn, err := net.Dial("udp", s.Addr().String())
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	return conn
}

func newRaw(t testing.TB, conn net.Conn, id uint32) *raw {
	cfg := enet.Config{Channels: 255, Timeout: time.Hour, MaxPacket: 1 << 20, MaxBacklog: 1 << 20}
	return &raw{Peer: enet.Connect(cfg, 0, id, randomUint64()), t: t, conn: conn, clock: clock{time.Now()}}
}

// connectRaw returns a client that has been through the ENet handshake.
func connectRaw(t testing.TB, conn net.Conn) *raw {
	t.Helper()
	r := newRaw(t, conn, 7)
	r.until("ENet is connected", r.Connected)
	return r
}

// joinRaw returns both ends of a connection that is admitted, with chat alone.
func (s *server) joinRaw(t testing.TB, conn net.Conn) (*raw, *player) {
	t.Helper()
	r := connectRaw(t, conn)
	r.send(reliableChannel, godot.AppendAuth(nil, []byte("chat")), authDone)
	r.until("chat is announced", func() bool { return r.count(godot.KindSimplifyPath) == 1 })
	p := next(t, s.players)
	next(t, p.admitted)
	return r, p
}

var authDone = godot.AppendAuth(nil, nil)

// sayByPath is say(text) in the full path form, with text as bare bytes.
func sayByPath(text string) []byte {
	b := binary.LittleEndian.AppendUint32([]byte{0xA0}, 1<<31|uint32(6+len(text)))
	return append(append(append(b, say), text...), "Waystone/Chat\x00"...)
}

func (r *raw) send(channel uint8, messages ...[]byte) {
	r.t.Helper()
	for _, message := range messages {
		must(r.t, r.Send(channel, enet.Reliable, message))
	}
	r.flush()
}

func (r *raw) flush() {
	for d := r.AppendDatagram(nil, r.clock.now()); len(d) > 0; d = r.AppendDatagram(nil, r.clock.now()) {
		r.conn.Write(d)
	}
}

func (r *raw) until(what string, holds func() bool) {
	r.t.Helper()
	buffer := make([]byte, 2048)
	for deadline := time.Now().Add(patience); !holds(); {
		if time.Now().After(deadline) {
			r.t.Fatalf("it never happened that %s", what)
		}
		r.flush()
		r.conn.SetReadDeadline(time.Now().Add(10 * time.Millisecond))
		if n, err := r.conn.Read(buffer); err == nil && (r.lose == nil || !r.lose(buffer[:n])) {
			r.got, _ = r.Receive(r.got, r.clock.now(), bytes.Clone(buffer[:n]))
		}
	}
	r.flush()
}

func (r *raw) count(kind godot.Kind) (n int) {
	for _, packet := range r.got {
		var m godot.Message
		if m.Parse(packet.Data) == nil && m.Kind == kind {
			n++
		}
	}
	return n
}
