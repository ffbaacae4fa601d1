package transport

import (
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"time"
)

// A door is the TCP port, as one run of an HTTP server sees it. It bounds the
// connections that are not WebSockets yet. Closing it leaves the port bound.
type door struct {
	listener *Listener
	tls      *tls.Config // nil without a certificate

	mu       sync.Mutex
	lobby    lobby[*visitor]
	attempts attemptLimiter
}

func newDoor(l *Listener) *door {
	d := &door{listener: l, lobby: lobby[*visitor]{size: secureLobbySize}, attempts: newAttemptLimiter()}
	if cert := l.cfg.Certificate; cert != nil {
		d.tls = &tls.Config{Certificates: []tls.Certificate{*cert}}
	}
	_ = l.tcp.SetDeadline(time.Time{})
	return d
}

func (d *door) Addr() net.Addr { return d.listener.tcp.Addr() }

func (d *door) Close() error {
	_ = d.listener.tcp.SetDeadline(time.Unix(1, 0)) // fails only on a closed port
	return nil
}

func (d *door) Accept() (net.Conn, error) {
	for {
		conn, err := d.listener.tcp.AcceptTCP()
		if err != nil {
			return nil, err
		}
		v := &visitor{Conn: conn, addr: conn.RemoteAddr().(*net.TCPAddr).AddrPort(), tls: d.tls}
		if d.admit(v) {
			_ = conn.SetWriteBuffer(streamSendBuffer) // the default works too, with more delay
			return v, nil
		}
		d.listener.counts.limited.Add(1)
		_ = conn.Close()
	}
}

func (d *door) admit(v *visitor) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	addr := v.addr.Addr().Unmap()
	if !d.attempts.allow(d.listener.clock.now(), addr, secureAttemptWeight) {
		return false
	}
	if oldest, ok := d.lobby.crowdedOutBy(addr); ok {
		d.listener.counts.limited.Add(1)
		d.dismiss(oldest)
		_ = oldest.Close()
	}
	v.seat = d.lobby.enter(addr, v)
	d.listener.counts.pending.Add(1)
	return true
}

// track is the HTTP server's ConnState.
func (d *door) track(conn net.Conn, state http.ConnState) {
	if state == http.StateHijacked || state == http.StateClosed {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.dismiss(conn.(*visitor))
	}
}

func (d *door) dismiss(v *visitor) {
	if v.seat != nil {
		v.seat.leave()
		v.seat = nil
		d.listener.counts.pending.Add(-1)
	}
}

// tlsHandshake is the first byte of TLS, and of no HTTP request.
const tlsHandshake = 0x16

// A visitor is a TCP connection that speaks TLS or not, as its first byte shows.
// Closing it closes the TCP connection, which never waits.
type visitor struct {
	net.Conn
	addr netip.AddrPort
	seat *seat[*visitor]
	tls  *tls.Config

	// The first Read sets these, before there is any other call.
	inner  io.ReadWriter
	secure bool
}

func (v *visitor) Read(b []byte) (int, error) {
	if v.inner == nil {
		first := make([]byte, 1)
		if _, err := io.ReadFull(v.Conn, first); err != nil {
			return 0, err
		}
		whole := &rewound{v.Conn, first}
		v.inner = whole
		if v.secure = first[0] == tlsHandshake && v.tls != nil; v.secure {
			v.inner = tls.Server(whole, v.tls)
		}
	}
	return v.inner.Read(b)
}

func (v *visitor) Write(b []byte) (int, error) {
	if v.inner == nil {
		return v.Conn.Write(b)
	}
	return v.inner.Write(b)
}

// A rewound is a connection with bytes put back.
type rewound struct {
	net.Conn
	unread []byte
}

func (r *rewound) Read(b []byte) (int, error) {
	if len(r.unread) == 0 {
		return r.Conn.Read(b)
	}
	n := copy(b, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}
