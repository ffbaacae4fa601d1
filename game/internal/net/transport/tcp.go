package transport

import (
	"bytes"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"time"
)

// A tcpListener is the TCP port, as one run of an HTTP server sees it. It bounds the
// connections that are not WebSockets yet. Closing it leaves the port bound.
type tcpListener struct {
	listener *Listener
	tls      *tls.Config // nil without a certificate

	mu       sync.Mutex
	queue    pendingQueue[*tcpConn]
	attempts attemptLimiter
}

func newTCPListener(l *Listener) *tcpListener {
	d := &tcpListener{listener: l, queue: pendingQueue[*tcpConn]{size: secureQueueSize}, attempts: newAttemptLimiter()}
	if l.cfg.Certificate != nil {
		d.tls = &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return l.certificate.Load(), nil }}
	}
	_ = l.tcp.SetDeadline(time.Time{})
	return d
}

func (d *tcpListener) Addr() net.Addr { return d.listener.tcp.Addr() }

func (d *tcpListener) Close() error {
	_ = d.listener.tcp.SetDeadline(time.Unix(1, 0)) // fails only on a closed port
	return nil
}

func (d *tcpListener) Accept() (net.Conn, error) {
	for {
		conn, err := d.listener.tcp.AcceptTCP()
		if err != nil {
			return nil, err
		}
		v := &tcpConn{Conn: conn, addr: conn.RemoteAddr().(*net.TCPAddr).AddrPort(), tls: d.tls}
		if recovering(func() error { return d.admit(v) }) == nil {
			_ = conn.SetWriteBuffer(streamSendBuffer) // the default works too, with more delay
			return v, nil
		}
		d.listener.counts.limited.Add(1)
		_ = conn.Close()
	}
}

func (d *tcpListener) admit(v *tcpConn) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	addr := v.addr.Addr().Unmap()
	if !d.attempts.allow(d.listener.clock.now(), addr, secureAttemptWeight) {
		return errCrowdedOut
	}
	if oldest, ok := d.queue.toEvict(addr); ok {
		d.listener.counts.limited.Add(1)
		d.removePending(oldest)
		_ = oldest.Close()
	}
	v.pending = d.queue.add(addr, v)
	d.listener.counts.pending.Add(1)
	return nil
}

// track is the HTTP server's ConnState.
func (d *tcpListener) track(conn net.Conn, state http.ConnState) {
	if state == http.StateHijacked || state == http.StateClosed {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.removePending(conn.(*tcpConn))
	}
}

func (d *tcpListener) removePending(v *tcpConn) {
	if v.pending != nil {
		v.pending.remove()
		v.pending = nil
		d.listener.counts.pending.Add(-1)
	}
}

// tlsHandshake is the first byte of TLS, and of no HTTP request.
const tlsHandshake = 0x16

// A tcpConn is a TCP connection that speaks TLS or not, as its first byte shows.
// Closing it closes the TCP connection, which never waits.
type tcpConn struct {
	net.Conn
	addr    netip.AddrPort
	pending *pendingEntry[*tcpConn]
	tls     *tls.Config

	// The first Read sets these, before there is any other call.
	inner  io.ReadWriter
	secure bool
}

// Read recovers from panics because package http also calls it from a goroutine of its own,
// where it does not recover.
func (v *tcpConn) Read(b []byte) (n int, err error) {
	err = recovering(func() (err error) {
		n, err = v.read(b)
		return err
	})
	return n, err
}

func (v *tcpConn) read(b []byte) (int, error) {
	if v.inner == nil {
		first := make([]byte, 1)
		if _, err := io.ReadFull(v.Conn, first); err != nil {
			return 0, err
		}
		whole := peekedConn{v.Conn, io.MultiReader(bytes.NewReader(first), v.Conn)}
		v.inner = whole
		if v.secure = first[0] == tlsHandshake && v.tls != nil; v.secure {
			v.inner = tls.Server(whole, v.tls)
		}
	}
	return v.inner.Read(b)
}

func (v *tcpConn) Write(b []byte) (int, error) {
	if v.inner == nil {
		return v.Conn.Write(b)
	}
	return v.inner.Write(b)
}

// A peekedConn is a connection whose first bytes, already read, are read again.
type peekedConn struct {
	net.Conn
	whole io.Reader
}

func (r peekedConn) Read(b []byte) (int, error) { return r.whole.Read(b) }
