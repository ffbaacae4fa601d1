package transport

import (
	"net/netip"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/net/dtls"
	"github.com/waystone-mmo/waystone/game/internal/net/udp"
)

// A handshake is a DTLS client that has not yet asked for an ENet connection.
type handshake struct {
	*dtls.Handshake
	addr     netip.AddrPort
	random   [32]byte
	deadline time.Duration
	pending  *pendingEntry[*handshake]
}

// secure handles a datagram that no connection claimed, and reports whether it
// was DTLS.
func (l *loop) secure(d *udp.Datagram) bool {
	h := l.handshakes[d.Remote]
	if random, ok := dtls.HelloRandom(d.Data); ok && (h == nil || h.random != random) {
		if !l.attempts.allow(l.now, d.Remote.Addr(), secureAttemptWeight) {
			l.counts.limited.Add(1)
			return true
		}
		if h != nil {
			l.endHandshake(h)
		}
		h = l.beginHandshake(d.Route, random)
	}
	if h == nil {
		return false
	}
	if dtls.IsHandshake(d.Data) {
		h.Feed(d.Data)
		return true
	}
	session, _ := h.Result()
	if session == nil {
		return false
	}
	content, ok := session.Open(l.plain[:0], d.Data)
	if ok && l.connect(d.Route, content, session) {
		l.endHandshake(h)
	}
	return ok
}

func (l *loop) beginHandshake(route udp.Route, random [32]byte) *handshake {
	if oldest, ok := l.securing.toEvict(route.Remote.Addr()); ok {
		l.counts.limited.Add(1)
		l.endHandshake(oldest)
	}
	h := &handshake{
		Handshake: dtls.Accept(l.certificate.Load(), sender(l.socket, route)),
		addr:      route.Remote, random: random, deadline: l.now + l.joinTimeout(),
	}
	h.pending = l.securing.add(route.Remote.Addr(), h)
	l.handshakes[h.addr] = h
	l.counts.pending.Add(1)
	l.sweepBy(h.deadline)
	return h
}

func (l *loop) endHandshake(h *handshake) {
	h.Close()
	h.pending.remove()
	delete(l.handshakes, h.addr)
	l.counts.pending.Add(-1)
}

// expireHandshakes ends those whose deadline is not after t.
func (l *loop) expireHandshakes(t time.Duration) {
	for {
		h, ok := l.securing.oldest()
		if !ok {
			return
		}
		if h.deadline > t {
			l.sweepBy(h.deadline)
			return
		}
		l.endHandshake(h)
	}
}

// sender returns a function that sends single datagrams from any goroutine.
func sender(socket *udp.Socket, route udp.Route) func([]byte) {
	return func(datagram []byte) {
		out := outboxes.Get().(*udp.Outbox)
		defer outboxes.Put(out)
		out.Add(append(out.Buffer(), datagram...), route)
		socket.Write(out)
	}
}
