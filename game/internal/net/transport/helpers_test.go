package transport

import (
	"context"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/net/godot"
)

// patience is how long a test waits for what should take a moment.
const patience = 45 * time.Second

var testNodes = []Node{
	{Path: "Waystone/Chat", Methods: []string{"said", "say"}},
	{Path: "Waystone/World", Methods: []string{"input", "snapshot"}},
}

const (
	chat, world     = 0, 1
	said, say       = 0, 1
	input, snapshot = 0, 1
)

// A call is an RPC that arrived.
type call struct {
	node, method int
	args         []any
}

func newCall(node, method int, args godot.Args) call {
	values, err := args.Values()
	if err != nil {
		values = []any{err}
	}
	return call{node, method, values}
}

// A player is a [Session] that reports on channels.
type player struct {
	*Conn
	token    string
	admitted chan struct{}
	calls    chan call
	outdated chan int
	closed   chan error
}

func (p *player) Admitted()         { close(p.admitted) }
func (p *player) Outdated(node int) { p.outdated <- node }
func (p *player) Closed(err error)  { p.closed <- err; close(p.closed) }

// session keeps [Session.Call] apart from [Conn.Call].
type session struct{ *player }

func (s session) Call(_ time.Duration, node, method int, args godot.Args) {
	c := newCall(node, method, args)
	if len(c.args) > 0 && c.args[0] == "panic" {
		panic("asked to")
	}
	s.calls <- c
}

// A server refuses the token "bad", leaves "slow" unanswered, accepts "chat"
// with that node alone, and accepts any other with every node.
type server struct {
	*Listener
	players chan *player
	stop    context.CancelFunc
	stopped chan error
}

func (s *server) Authenticate(c *Conn, data []byte) Session {
	p := &player{
		Conn: c, token: string(data), admitted: make(chan struct{}),
		calls: make(chan call, 256), outdated: make(chan int, 2), closed: make(chan error, 1),
	}
	switch p.token {
	case "bad":
		c.Refuse([]byte("denied"))
	case "slow":
	case "chat":
		c.Accept([]byte("welcome"), []int{chat})
	default:
		c.Accept([]byte("welcome"), []int{chat, world})
	}
	s.players <- p
	return session{p}
}

func listen(t testing.TB, cfg Config) *server {
	t.Helper()
	if cfg.Addr == "" {
		cfg.Addr = "127.0.0.1:0"
	}
	if cfg.Nodes == nil {
		cfg.Nodes = testNodes
	}
	l, err := Listen(cfg)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = l.Close() })
	return &server{Listener: l, players: make(chan *player, 8192)}
}

func (s *server) serve(t testing.TB) *server {
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error, 1)
	s.stop, s.stopped = stop, stopped
	go func() {
		stopped <- s.Serve(ctx, s)
		close(stopped)
	}()
	t.Cleanup(func() {
		stop()
		if err := <-stopped; err != nil && !errors.Is(err, context.Canceled) {
			t.Errorf("Serve: %v", err)
		}
	})
	return s
}

func start(t testing.TB, cfg Config) *server {
	t.Helper()
	return listen(t, cfg).serve(t)
}

func dial(t testing.TB, addr string, cfg DialConfig) (*Client, error) {
	if cfg.Nodes == nil {
		cfg.Nodes = testNodes
	}
	if cfg.Auth == nil {
		cfg.Auth = []byte("good")
	}
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	c, err := Dial(ctx, addr, cfg)
	if err == nil {
		t.Cleanup(c.Close)
	}
	return c, err
}

// A running is a client with a goroutine that polls it.
type running struct {
	*Client
	calls chan call
	ended chan error
	pause context.CancelFunc
}

func run(t testing.TB, c *Client) *running {
	ctx, pause := context.WithCancel(t.Context())
	r := &running{Client: c, calls: make(chan call, 1024), ended: make(chan error, 1), pause: pause}
	go func() {
		r.ended <- c.Run(ctx, func(node, method int, args godot.Args) {
			select {
			case r.calls <- newCall(node, method, args):
			case <-ctx.Done():
			}
		})
	}()
	return r
}

// join returns both ends of a new connection to addr, once it is admitted.
func (s *server) join(t testing.TB, addr string, cfg DialConfig) (*running, *player) {
	t.Helper()
	c, err := dial(t, addr, cfg)
	if err != nil {
		t.Fatal(err)
	}
	r := run(t, c)
	p := next(t, s.players)
	next(t, p.admitted)
	return r, p
}

func next[T any](t testing.TB, ch <-chan T) T {
	t.Helper()
	select {
	case v := <-ch:
		return v
	case <-time.After(patience):
		t.Fatalf("no %T came", *new(T))
		panic("unreachable")
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never happened that %s", what)
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newCertificate returns a server's certificate, and settings that pin it.
func newCertificate(t testing.TB, key crypto.Signer, names ...string) (*tls.Certificate, *tls.Config) {
	t.Helper()
	template := &x509.Certificate{
		Subject:  pkix.Name{CommonName: "game.test"}, // Godot refuses an empty one
		DNSNames: append(names, "game.test"), NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	must(t, err)
	leaf, err := x509.ParseCertificate(der)
	must(t, err)
	roots := x509.NewCertPool()
	roots.AddCert(leaf)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, &tls.Config{RootCAs: roots, ServerName: "game.test"}
}

func newKey(t testing.TB) crypto.Signer {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	return key
}

var (
	overUDP = []string{"enet", "dtls"}
	overAll = []string{"enet", "dtls", "ws", "wss"}
)

// over runs a test for each of the named transports, with settings for both ends.
func over(t *testing.T, transports []string, test func(*testing.T, Config, DialConfig)) {
	t.Parallel()
	cert, pinned := newCertificate(t, newKey(t))
	for _, name := range transports {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			client := DialConfig{WebSocket: name == "ws" || name == "wss"}
			if name == "dtls" || name == "wss" {
				client.TLS = pinned
			}
			test(t, Config{Certificate: cert}, client)
		})
	}
}

func expect(t testing.TB, calls <-chan call, node, method int, args ...any) {
	t.Helper()
	if got, want := next(t, calls), (call{node, method, args}); !reflect.DeepEqual(got, want) {
		t.Fatalf("got call %.200s, want %.200s", fmt.Sprint(got), fmt.Sprint(want))
	}
}

func expectErr(t testing.TB, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got error %v, want %v", got, want)
	}
}
