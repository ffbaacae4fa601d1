package httpd

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"time"
)

const (
	maxHeaderBytes = 32 << 10
	// maxStreams is how many requests one HTTP/2 connection may have open.
	maxStreams = 64
	// stopTimeout is how long requests get to finish when the server stops.
	stopTimeout = 3 * time.Second
)

// Limits bound what clients can hold of a server.
type Limits struct {
	// Header and Request are the times allowed to send the headers and the whole
	// request, Reply to take the answer, and Idle between requests.
	Header, Request, Reply, Idle time.Duration
	// Connections is the most on the port, and PerClient the most from one address
	// or IPv6 /64 that is not a trusted proxy.
	Connections, PerClient int
}

// DefaultLimits are those that docs/limits.md states.
var DefaultLimits = Limits{
	Header: 10 * time.Second, Request: 20 * time.Second, Reply: 45 * time.Second, Idle: 2 * time.Minute,
	Connections: 2048, PerClient: 512,
}

// A Server serves a handler on one port.
type Server struct {
	Handler http.Handler
	Limits  Limits
	Log     *slog.Logger
	// TLS is nil for plain HTTP.
	TLS *tls.Config
	// Trusted reports whether an address is a proxy's, which speaks for many.
	Trusted func(netip.Addr) bool
}

// Serve answers on listener until ctx ends, and closes it. It returns nil if
// that is why it stopped.
func (s Server) Serve(ctx context.Context, listener net.Listener) error {
	open := newConnections(s.Limits, s.Trusted)
	server := &http.Server{
		Handler:           open.guard(s.Handler),
		TLSConfig:         s.TLS.Clone(),
		ReadHeaderTimeout: s.Limits.Header,
		ReadTimeout:       s.Limits.Request,
		WriteTimeout:      s.Limits.Reply,
		IdleTimeout:       s.Limits.Idle,
		MaxHeaderBytes:    maxHeaderBytes,
		HTTP2: &http.HTTP2Config{
			MaxConcurrentStreams: maxStreams, WriteByteTimeout: s.Limits.Reply,
			MaxReadFrameSize: 16 << 10, MaxReceiveBufferPerConnection: 64 << 10, // the least; by default a megabyte each
		},
		ConnState:   open.track,
		ConnContext: rememberConn,
		// Scanners and hang-ups, which nobody can act on.
		ErrorLog: slog.NewLogLogger(s.Log.Handler(), slog.LevelDebug),
	}
	stopped := make(chan struct{})
	keep := context.AfterFunc(ctx, func() {
		defer close(stopped)
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
		defer cancel()
		if server.Shutdown(grace) != nil {
			_ = server.Close() // what is left is streams and stragglers
		}
	})

	var err error
	if s.TLS != nil {
		err = server.ServeTLS(listener, "", "")
	} else {
		err = server.Serve(listener)
	}
	if keep() {
		return fmt.Errorf("serve HTTP on %s: %w", listener.Addr(), errors.Join(err, server.Close()))
	}
	<-stopped
	return nil
}
