package transport

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/net/dtls"
	"github.com/waystone-mmo/waystone/game/internal/net/enet"
	"github.com/waystone-mmo/waystone/game/internal/net/godot"
	"github.com/waystone-mmo/waystone/game/internal/net/udp"
)

// DialConfig holds a client's settings.
type DialConfig struct {
	// Nodes are those that the client has, in any order.
	Nodes []Node
	// Auth is what the client passes to send_auth.
	Auth []byte
	// TLS turns on DTLS, or TLS under WebSocket. DTLS uses only its RootCAs,
	// ServerName and InsecureSkipVerify.
	TLS *tls.Config
	// WebSocket connects as a web export does.
	WebSocket bool
	// PeerID is the id to ask for over ENet; 0 picks one at random.
	PeerID uint32
	// Timeout is how long the server may be silent; 0 means [DefaultTimeout].
	Timeout time.Duration
}

// A RefusedError says that the server answered, and then hung up in place of
// completing authentication.
type RefusedError struct{ Reply []byte }

func (e *RefusedError) Error() string { return fmt.Sprintf("the server refused: %q", e.Reply) }

// Dial connects and authenticates as a Godot client does. The context bounds
// only that. The client then needs [Client.Poll] or [Client.Run] to stay alive.
func Dial(ctx context.Context, addr string, cfg DialConfig) (*Client, error) {
	cfg.Timeout = cmp.Or(cfg.Timeout, DefaultTimeout)
	scene, err := godot.NewScene(cfg.Nodes)
	if err != nil {
		return nil, err
	}
	c := &Client{link: link{paths: godot.NewPaths(scene)}, clock: clock{time.Now()}}
	for node := range cfg.Nodes {
		c.paths.Expect(node)
	}
	connect := c.dialENet
	if cfg.WebSocket {
		connect = c.dialWebSocket
	}
	if err := connect(ctx, addr, &cfg); err != nil {
		return nil, fmt.Errorf("connect to %s: %w", addr, err)
	}
	if err := c.join(ctx, cfg.Auth); err != nil {
		c.Close()
		if c.reply != nil && ctx.Err() == nil {
			err = &RefusedError{c.reply}
		}
		return nil, fmt.Errorf("join %s: %w", addr, err)
	}
	if c.socket != nil {
		c.socket.EndWaiting() // a crowd that is only polled then needs half the descriptors
	}
	return c, nil
}

func (c *Client) dialENet(ctx context.Context, addr string, cfg *DialConfig) (err error) {
	if c.socket, err = udp.Dial(ctx, addr); err != nil {
		return err
	}
	if cfg.TLS != nil {
		if c.keys, err = dialDTLS(ctx, c.socket, withServerName(cfg.TLS, addr), cfg.Timeout); err != nil {
			_ = c.socket.Close()
			return fmt.Errorf("DTLS handshake: %w", err)
		}
	}
	c.peer = enet.Connect(peerConfig(cfg.Timeout, MaxMessage), c.clock.now(), cmp.Or(cfg.PeerID, newPeerID()), randomUint64())
	c.wire, c.waiter = c.peer, c.socket
	return nil
}

// withServerName expects the dialled host, unless cfg names another.
func withServerName(cfg *tls.Config, addr string) *tls.Config {
	if cfg.ServerName == "" {
		cfg = cfg.Clone()
		cfg.ServerName, _, _ = net.SplitHostPort(addr)
	}
	return cfg
}

func dialDTLS(ctx context.Context, socket *udp.Socket, cfg *tls.Config, timeout time.Duration) (*dtls.Session, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, ErrTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, socket.Wake)()
	h := dtls.Connect(cfg, sender(socket, udp.Route{}), socket.Wake)
	defer h.Close()
	for ctx.Err() == nil {
		if session, err := h.Result(); session != nil || err != nil {
			return session, err
		}
		socket.Wait(idleWait)
		in := inboxes.Get().(*inbox)
		datagrams, err := socket.Read(&in.Inbox)
		for _, d := range datagrams {
			h.Feed(d.Data)
		}
		inboxes.Put(in)
		if err != nil {
			return nil, err
		}
	}
	return nil, context.Cause(ctx)
}

func (c *Client) join(ctx context.Context, auth []byte) error {
	c.auth = godot.AppendAuth(nil, auth)
	return c.pollUntil(ctx, nil, func() bool { return c.joined })
}
