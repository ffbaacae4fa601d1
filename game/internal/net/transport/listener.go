package transport

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/net/dtls"
	"github.com/waystone-mmo/waystone/game/internal/net/godot"
	"github.com/waystone-mmo/waystone/game/internal/net/udp"
)

// Config holds a listener's settings.
type Config struct {
	// Addr is bound over UDP, and over TCP for WebSocket. Port 0 picks a number
	// that is free for both.
	Addr  string
	Nodes []Node
	// Certificate turns on DTLS, and TLS for WebSocket, beside their plain forms.
	Certificate *tls.Certificate
	// RequireDTLS turns the plain forms off.
	RequireDTLS bool
	// TrustedProxies may forward WebSockets: their X-Forwarded-For and
	// X-Forwarded-Proto are believed.
	TrustedProxies []netip.Prefix
	// VerifyRelayed reads the address of a player whose WebSocket the portal relays.
	// If it is nil, such a WebSocket is refused.
	VerifyRelayed func(signed string) (netip.Addr, error)
	// Timeout is how long a client may be silent; 0 means [DefaultTimeout].
	Timeout time.Duration
	// Log may be nil.
	Log *slog.Logger
}

// A Listener is the game port.
type Listener struct {
	cfg         Config
	scene       *godot.Scene
	socket      *udp.Socket
	tcp         *net.TCPListener
	clock       clock
	counts      counts
	certificate atomic.Pointer[tls.Certificate]

	serving sync.Mutex

	mu      sync.Mutex
	flagged []*Conn // each at most once
}

// Listen binds the port. Nothing is answered until [Listener.Serve].
func Listen(cfg Config) (*Listener, error) {
	cfg.Timeout = cmp.Or(cfg.Timeout, DefaultTimeout)
	cfg.Log = cmp.Or(cfg.Log, slog.New(slog.DiscardHandler))
	if cfg.RequireDTLS && cfg.Certificate == nil {
		return nil, errors.New("DTLS is required, but there is no certificate")
	}
	if cfg.Certificate != nil {
		if err := dtls.CheckCertificate(cfg.Certificate); err != nil {
			return nil, err
		}
	}
	scene, err := godot.NewScene(cfg.Nodes)
	if err != nil {
		return nil, err
	}
	l := &Listener{cfg: cfg, scene: scene, clock: clock{time.Now()}}
	l.certificate.Store(cfg.Certificate)
	if err := l.bind(); err != nil {
		return nil, fmt.Errorf("bind the game port: %w", err)
	}
	if size := l.socket.ReceiveBuffer(); size > 0 && size < udp.WantedBuffer {
		cfg.Log.Info("the game port's buffer is small for over 1,000 players; raise net.core.rmem_max and wmem_max",
			"bytes", size, "wanted", udp.WantedBuffer)
	}
	return l, nil
}

// bindTries is how often a free UDP port is drawn, in case TCP's is taken.
const bindTries = 20

func (l *Listener) bind() (err error) {
	for try := 1; ; try++ {
		if l.socket, err = udp.Listen(l.cfg.Addr); err != nil {
			return err
		}
		if l.tcp, err = net.ListenTCP("tcp", net.TCPAddrFromAddrPort(l.Addr())); err == nil {
			return nil
		}
		_ = l.socket.Close()
		if try == bindTries || !strings.HasSuffix(l.cfg.Addr, ":0") {
			return err
		}
	}
}

// Addr returns the address that was bound.
func (l *Listener) Addr() netip.AddrPort { return l.socket.Addr() }

// SetCertificate replaces [Config.Certificate] for the handshakes to come.
// Connections that are open stay so.
func (l *Listener) SetCertificate(certificate *tls.Certificate) { l.certificate.Store(certificate) }

// Serve runs the port until ctx ends, the listener is closed, or a handler
// panics, which it returns as a [*PanicError]. Before it returns, it gives every
// connection a second to take its last calls, and closes its session. It may
// then be called again.
func (l *Listener) Serve(ctx context.Context, h Handler) error {
	l.serving.Lock()
	defer l.serving.Unlock()
	defer context.AfterFunc(ctx, l.socket.Wake)()
	return newLoop(l, h).run(ctx)
}

// Close releases the port.
func (l *Listener) Close() error { return errors.Join(l.socket.Close(), l.tcp.Close()) }

func (l *Listener) joinTimeout() time.Duration { return min(joinTimeout, l.cfg.Timeout) }

func (l *Listener) requestService(c *Conn) {
	l.mu.Lock()
	l.flagged = append(l.flagged, c)
	l.mu.Unlock()
	l.socket.Wake()
}

// takeFlagged returns the flagged connections, and keeps spare for the next.
func (l *Listener) takeFlagged(spare []*Conn) []*Conn {
	l.mu.Lock()
	defer l.mu.Unlock()
	taken := l.flagged
	l.flagged = spare[:0]
	return taken
}
