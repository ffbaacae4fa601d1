package webtest

import (
	"bytes"
	"image"
	"image/png"
	"log/slog"
	"net"
	"net/netip"
	"strings"
	"sync"
	"testing"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/bus"
	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/pagetest"
	"github.com/waystone-mmo/waystone/test/dbtest"
	"github.com/waystone-mmo/waystone/web"
)

// Password is the password of every account that [Env.Account] makes.
const Password = pagetest.Password

// An Env is a running web side, with no game server.
type Env struct {
	web.Config
	Server *web.Server

	t   testing.TB
	log *logBuffer
}

// Start serves both ports until the test ends. Loopback is a trusted proxy, so a
// [Client] can come from any address. Each change may alter the configuration.
func Start(t testing.TB, changes ...func(*web.Config)) *Env {
	t.Helper()
	portal, admin := listen(t), listen(t)
	e := &Env{t: t, log: &logBuffer{}}
	e.Config = web.Config{
		Bus: bus.NewLocal(), Catalog: sampleCatalog(), Metrics: prometheus.NewRegistry(),
		Log:       slog.New(slog.NewTextHandler(e.log, nil)),
		PortalURL: "http://" + portal.Addr().String(), AdminURL: "http://" + admin.Addr().String(),
		TrustedProxies: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")},
	}
	for _, change := range changes {
		change(&e.Config)
	}
	if e.Pool == nil {
		e.Pool = dbtest.New(t)
	}

	var err error
	if e.Server, err = web.New(t.Context(), e.Config); err != nil {
		t.Fatal(err)
	}
	served := make(chan error)
	go func() { served <- e.Server.Serve(t.Context(), portal, admin) }()
	t.Cleanup(func() {
		if err := <-served; err != nil {
			t.Errorf("serve: %v", err)
		}
		if log := e.Logged(); strings.Contains(log, "level=ERROR") && !e.log.errorsExpected {
			t.Errorf("errors were logged:\n%s", log)
		}
	})
	return e
}

func listen(t testing.TB) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	return listener
}

func sampleCatalog() *gameinfo.Catalog {
	blank := func(int) []byte {
		var out bytes.Buffer
		_ = png.Encode(&out, image.NewGray(image.Rect(0, 0, 8, 8))) // memory takes any write
		return out.Bytes()
	}
	square := func(id, name string, side float64) gameinfo.Zone {
		ground := gameinfo.Rect{MaxX: side, MaxZ: side}
		return gameinfo.Zone{ID: id, Name: name, Bounds: ground, Limits: ground, Map: blank}
	}
	return &gameinfo.Catalog{
		Hash: "c0ffee", Client: []byte(`{"hash":"c0ffee","zones":[]}`),
		Zones:  []gameinfo.Zone{square("island", "The Island", 512), square("caves", "The Caves", 128)},
		Levels: map[string][]byte{"beef": []byte("WAYLEVEL")},
		Items:  map[string]string{"gold": "Gold", "sword": "Iron sword", "potion": "Healing potion"},
		Stats: []gameinfo.Stat{
			{ID: "level", Name: "Level", Min: 1, Max: 1000, Editable: true},
			{ID: "experience", Name: "Experience", Max: 1e12, Editable: true},
			{ID: "health", Name: "Health", Max: 1e9, Resource: true, Editable: true},
			{ID: "strength", Name: "Strength", Max: 500, Editable: true},
		},
	}
}

// Logged returns the server's log so far.
func (e *Env) Logged() string {
	e.log.mu.Lock()
	defer e.log.mu.Unlock()
	return e.log.text.String()
}

// ExpectErrors lets the test pass although errors are logged.
func (e *Env) ExpectErrors() { e.log.errorsExpected = true }

type logBuffer struct {
	mu             sync.Mutex
	text           strings.Builder
	errorsExpected bool
}

func (l *logBuffer) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

// Account makes an account with [Password].
func (e *Env) Account(username string, role rules.Role) account.Account {
	e.t.Helper()
	a, err := account.Create(e.t.Context(), e.Pool, account.New{Username: username, Password: Password, Role: role})
	if err != nil {
		e.t.Fatal(err)
	}
	return a
}

// Character makes a character.
func (e *Env) Character(owner account.Account, name string) character.Character {
	e.t.Helper()
	c, err := character.Create(e.t.Context(), e.Pool, character.New{AccountID: owner.ID, Name: name})
	if err != nil {
		e.t.Fatal(err)
	}
	return c
}

// Node registers a game server for the world "main" that never answers, and returns its id.
func (e *Env) Node(name string) int64 {
	e.t.Helper()
	return Value[int64](e, `INSERT INTO nodes (name, world, host, port, capacity, expires_at)
		VALUES ($1, 'main', 'game.example.com', 7777, 100, now() + interval '1 hour') RETURNING id`, name)
}

// Exec runs a statement.
func (e *Env) Exec(sql string, args ...any) {
	e.t.Helper()
	if _, err := e.Pool.Exec(e.t.Context(), sql, args...); err != nil {
		e.t.Fatal(err)
	}
}

// Value returns the one value that a query gives.
func Value[T any](e *Env, sql string, args ...any) (value T) {
	e.t.Helper()
	if err := e.Pool.QueryRow(e.t.Context(), sql, args...).Scan(&value); err != nil {
		e.t.Fatal(err)
	}
	return value
}
