package transport

import (
	"context"
	"encoding/binary"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/netip"

	"github.com/coder/websocket"

	"github.com/waystone-mmo/waystone/game/internal/net/enet"
	"github.com/waystone-mmo/waystone/game/internal/net/udp"
	"github.com/waystone-mmo/waystone/internal/clientip"
)

// An arrival is news from a WebSocket: a message, its end or, with neither, its
// start.
type arrival struct {
	conn    *Conn
	message []byte
	err     error
}

type tcpConnKey struct{}

// serveWebSockets takes TCP connections until the result is called.
func (l *loop) serveWebSockets() (stop func()) {
	tcp := newTCPListener(l.Listener)
	server := &http.Server{
		Handler:        http.HandlerFunc(l.guardedUpgrade),
		ReadTimeout:    min(upgradeTimeout, l.cfg.Timeout),
		WriteTimeout:   min(upgradeTimeout, l.cfg.Timeout),
		MaxHeaderBytes: maxUpgradeHeader,
		ErrorLog:       slog.NewLogLogger(l.cfg.Log.Handler(), slog.LevelDebug),
		ConnState:      tcp.track,
		ConnContext: func(ctx context.Context, c net.Conn) context.Context {
			return context.WithValue(ctx, tcpConnKey{}, c)
		},
	}
	server.SetKeepAlivesEnabled(false)
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = server.Serve(tcp) // it retries whatever can pass, and so ends only when told
	}()
	return func() {
		_ = server.Close()
		<-done
	}
}

// guardedUpgrade logs a panic as an error, and closes the connection. Package http
// would do neither: its log is for strangers' mistakes, and it has let go of a
// connection that is upgraded.
func (l *loop) guardedUpgrade(w http.ResponseWriter, r *http.Request) {
	v := r.Context().Value(tcpConnKey{}).(*tcpConn)
	if recovering(func() error { l.upgrade(w, r, v); return nil }) != nil {
		_ = v.Close()
	}
}

// upgrade runs on the HTTP server's goroutines.
func (l *loop) upgrade(w http.ResponseWriter, r *http.Request, v *tcpConn) {
	addr, secure, err := l.origin(r)
	if err != nil {
		l.counts.rejected.Add(1)
		http.Error(w, "The header "+clientip.RelayedHeader+" is not the portal's.", http.StatusForbidden)
		return
	}
	if l.cfg.RequireDTLS && !secure && !v.secure {
		http.Error(w, "This server requires encryption: connect with wss://.", http.StatusForbidden)
		return
	}
	// A page of any origin may connect: only the token grants anything, and no
	// cookie is read.
	ws, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		l.counts.rejected.Add(1)
		return
	}
	s := newStream(ws, v.Conn, l.clock, l.cfg.Timeout, &l.counts)
	s.SetMaxPacket(maxJoinMessage)
	c := l.newConn(s, udp.Route{Remote: netip.AddrPortFrom(addr, v.addr.Port())})
	c.stream = s
	c.sendControl(binary.LittleEndian.AppendUint32(nil, newPeerID()))
	l.post(arrival{conn: c})
}

// origin returns who sent r, and whether a proxy says that it was over TLS.
func (l *loop) origin(r *http.Request) (addr netip.Addr, secure bool, err error) {
	addr, secure = clientip.FromRequest(r, l.cfg.TrustedProxies)
	if signed := r.Header.Get(clientip.RelayedHeader); signed != "" {
		if l.cfg.VerifyRelayed == nil {
			return addr, secure, errors.ErrUnsupported
		}
		addr, err = l.cfg.VerifyRelayed(signed)
	}
	return addr, secure, err
}

// post hands an arrival to the loop. While the loop is behind it blocks, which
// TCP passes on to the client.
func (l *loop) post(a arrival) {
	select {
	case l.arrivals <- a:
		l.socket.Wake()
	case <-l.done:
	}
	select {
	case <-l.done: // nobody may ever read it
		a.conn.stream.fail(ErrClosed)
	default:
	}
}

// takeArrivals handles those that are waiting, and returns how many there were.
func (l *loop) takeArrivals() int {
	n := len(l.arrivals)
	for range n {
		switch a := <-l.arrivals; {
		case a.err != nil:
			l.drop(a.conn, a.err)
		case a.message != nil:
			a.conn.lastMessage = l.now
			l.deliver(a.conn, enet.Packet{Channel: reliableChannel, Data: a.message})
			if a.conn.seen != admitted {
				l.service(a.conn)
			}
		case l.stopping:
			a.conn.stream.fail(ErrClosed)
		default:
			l.add(a.conn, &l.joining)
			a.conn.stream.start(func(message []byte, err error) { l.post(arrival{a.conn, message, err}) })
		}
	}
	return n
}
