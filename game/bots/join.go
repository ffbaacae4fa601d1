package bots

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"strconv"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/content"
	"github.com/waystone-mmo/waystone/game/internal/net/transport"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
	"github.com/waystone-mmo/waystone/internal/cluster"
)

const (
	// dialTimeout is how long one attempt to join may take.
	dialTimeout = 10 * time.Second
	// retryInterval is the wait between attempts.
	retryInterval = 250 * time.Millisecond
	maxRedirects  = 4
)

// A Transport is a way to reach the game port.
type Transport string

// The transports. The zero value means ENet.
const (
	ENet         Transport = "enet"
	DTLS         Transport = "dtls"
	WebSocket    Transport = "websocket"
	WebSocketTLS Transport = "wss"
)

func (t Transport) isWebSocket() bool { return t == WebSocket || t == WebSocketTLS }

// Options are a client's settings. The zero value is a stock client over ENet.
type Options struct {
	Transport Transport
	// Groups are the RPC groups that the client has; nil means all the stock ones.
	Groups []*game.Group
	// Components are those that the client has; nil means all the stock ones.
	Components []*game.Schema
	// Content is the content hash to join with, if any.
	Content string
	// Patient makes [Join] try again, until its context ends, when the server does
	// not answer or gives a reason that is not final.
	Patient bool
	// Resume, if set, asks where a ticket can be used, so that the client comes
	// back by itself after an outage.
	Resume func(ctx context.Context, ticket string) (cluster.Pass, error)
	// Silence is how long the server may be silent before the connection counts
	// as lost; 0 means 30 s.
	Silence time.Duration
	// Via, if set, gives the address to dial in place of a node's: a relay's.
	Via func(addr string) (string, error)
	// OnCall, if set, is given the server's calls, which [Client.Next] then is not.
	// It runs on the client's goroutine, and may call any method but Close and Drop.
	OnCall func(Call)

	// pilot, if set, steps before each input is sent, with the client locked.
	pilot func(c *Client, now time.Time)
	// predictIn, if set, is the content by which the client predicts its movement.
	predictIn *content.Set
	// pacer, if set, steps the client in place of a goroutine of its own.
	pacer *pacer

	manifest manifest // of Groups and Components
}

// A Refusal is the server's reason for refusing a join or ending a session.
type Refusal struct {
	Reason  string `json:"reason"`
	Message string `json:"message"`
	// Place is the place in the login queue, when the reason is "queued".
	Place int `json:"place"`
}

func (r *Refusal) Error() string { return r.Reason + ": " + r.Message }

// final reports whether err rules out trying again with the same token.
func final(err error) bool {
	refusal, ok := errors.AsType[*Refusal](err)
	if !ok {
		return false
	}
	switch refusal.Reason {
	case "queued", "full", "unavailable", "restarting", "redirect", "moved":
		return false
	}
	return true
}

// Join enters the world with a play reply. It returns once the server has admitted
// the client, or with an error, which is a [*Refusal] if the server gave a reason.
// The context bounds only the join: the client plays until it is closed.
func Join(ctx context.Context, pass cluster.Pass, options Options) (*Client, error) {
	stock := options.Groups == nil && options.Components == nil
	if options.Groups == nil {
		options.Groups = rpc.Groups
	}
	if options.Components == nil {
		options.Components = rpc.Components
	}
	if stock {
		options.manifest = stockManifest()
	} else {
		options.manifest = manifestOf(options.Groups, options.Components)
	}
	for {
		l, err := connect(ctx, pass, &options)
		if err == nil {
			return start(l, &options), nil
		}
		if !options.Patient || final(err) || !sleep(ctx, retryInterval) {
			return nil, err
		}
	}
}

// connect makes one attempt to join, following redirects.
func connect(ctx context.Context, pass cluster.Pass, options *Options) (*link, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	for redirects := 0; ; redirects++ {
		l, err := dial(ctx, pass, options)
		refused, ok := errors.AsType[*transport.RefusedError](err)
		if !ok {
			return l, err
		}
		var reply struct {
			Refusal
			cluster.Endpoint
		}
		if json.Unmarshal(refused.Reply, &reply) != nil || reply.Reason == "" {
			return nil, err // it was accepted, and then the connection broke
		}
		if reply.Reason != "redirect" || redirects == maxRedirects {
			return nil, &reply.Refusal
		}
		pass.Endpoint = reply.Endpoint
	}
}

func dial(ctx context.Context, pass cluster.Pass, options *Options) (*link, error) {
	cfg := transport.DialConfig{Nodes: options.manifest.nodes, WebSocket: options.Transport.isWebSocket(), Timeout: options.Silence}
	cfg.Auth, _ = json.Marshal(struct { // strings always encode
		Token    string            `json:"token"`
		Content  string            `json:"content,omitempty"`
		Contract map[string]string `json:"contract"`
	}{pass.Token, options.Content, options.manifest.hashes})

	if options.Transport == DTLS || options.Transport == WebSocketTLS {
		cfg.TLS = &tls.Config{RootCAs: x509.NewCertPool(), ServerName: pass.ServerName}
		if !cfg.TLS.RootCAs.AppendCertsFromPEM([]byte(pass.Certificate)) {
			return nil, errors.New("the play reply has no certificate to pin")
		}
	}

	node := net.JoinHostPort(pass.Host, strconv.Itoa(pass.Port))
	addr := node
	if options.Via != nil {
		var err error
		if addr, err = options.Via(node); err != nil {
			return nil, fmt.Errorf("find a way to %s: %w", node, err)
		}
	}
	conn, err := transport.Dial(ctx, addr, cfg)
	if err != nil {
		return nil, err
	}
	l := newLink(conn, node, options.Groups)
	l.content = options.predictIn
	if l.kinds, err = kindsIn(conn.Reply()); err != nil {
		conn.Close()
		return nil, fmt.Errorf("read the reply of %s: %w", node, err)
	}
	return l, nil
}

// sleep reports whether d passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
