// Package pagetest serves the real portal and admin panel of a [gametest.World], so
// that a test can use a plugin's pages, forms and calls as players and staff would.
//
//	w := gametest.New(t, gametest.Config{Plugins: plugins, Database: true})
//	alice := w.Join(gametest.Character{Name: "Alice"})
//	browser := pagetest.New(t, w).Portal(alice)
//	browser.Get("/guilds").Want(200, "No guilds yet")
//
// The world's zones run their messages while a request is under way.
package pagetest

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/web"
)

// A real hash takes most of a second under the race detector.
func init() { account.HashCost = account.Cost{KiB: 8, Passes: 1} }

// A Site is a world's portal and admin panel, on loopback.
type Site struct {
	PortalURL, AdminURL string

	t         testing.TB
	world     *gametest.World
	pool      *pgxpool.Pool
	usernames map[int64]string // of the accounts that have been given Password
	together  atomic.Bool
}

// New serves w, which needs a database, until the test ends. A path that clashes with a
// built-in one fails the test. After [gametest.World.Restart], call New again.
func New(t testing.TB, w *gametest.World) *Site {
	t.Helper()
	portal, admin := httptest.NewUnstartedServer(nil), httptest.NewUnstartedServer(nil)
	t.Cleanup(portal.Close)
	t.Cleanup(admin.Close)
	catalog, pool, bus := w.Web()
	s := &Site{
		PortalURL: "http://" + portal.Listener.Addr().String(), AdminURL: "http://" + admin.Listener.Addr().String(),
		t: t, world: w, pool: pool, usernames: map[int64]string{},
	}
	server, err := web.New(t.Context(), web.Config{
		Pool: pool, Bus: bus, Catalog: catalog, Metrics: prometheus.NewRegistry(),
		Log: slog.New(slog.NewTextHandler(t.Output(), nil)), PortalURL: s.PortalURL, AdminURL: s.AdminURL,
	})
	if err != nil {
		t.Fatal(err)
	}
	portal.Config.Handler, admin.Config.Handler = server.Handlers()
	portal.Start()
	admin.Start()
	return s
}

// Portal returns a client that is logged in to the account of a character, for both
// pages and calls. With nil it is a visitor.
func (s *Site) Portal(as *gametest.Client) *Client {
	s.t.Helper()
	return s.client(s.PortalURL, as)
}

// Admin is Portal for the admin panel. The character must have a staff role.
func (s *Site) Admin(as *gametest.Client) *Client {
	s.t.Helper()
	return s.client(s.AdminURL, as)
}

func (s *Site) client(base string, as *gametest.Client) *Client {
	s.t.Helper()
	c := NewClient(s.t, base)
	c.HTTP.Transport = awaiting{s, c.HTTP.Transport}
	if as == nil {
		return c
	}
	username := s.Username(as)
	return c.LogIn(username).Token(username)
}

// Username returns the login of a character's account, whose password is then [Password].
func (s *Site) Username(of *gametest.Client) string {
	s.t.Helper()
	ctx, id := s.t.Context(), of.AccountID()
	if s.usernames[id] == "" {
		a, err := account.ByID(ctx, s.pool, id)
		if err == nil {
			err = pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error { return account.Recover(ctx, tx, a, Password) })
		}
		if err != nil {
			s.t.Fatal(err)
		}
		s.usernames[id] = a.Username
	}
	return s.usernames[id]
}

// Together runs functions that make requests at the same time, and waits for them all.
// They run on other goroutines, so they should keep their replies to be checked afterwards.
func (s *Site) Together(requests ...func()) {
	s.t.Helper()
	s.together.Store(true)
	defer s.together.Store(false)
	s.world.Await(func() {
		var all sync.WaitGroup
		for _, request := range requests {
			all.Go(request)
		}
		all.Wait()
	})
}

// awaiting runs the zones' messages during each request, since a handler may wait for one.
type awaiting struct {
	site *Site
	next http.RoundTripper
}

func (a awaiting) RoundTrip(request *http.Request) (response *http.Response, err error) {
	if a.site.together.Load() {
		return a.next.RoundTrip(request)
	}
	a.site.world.Await(func() { response, err = a.next.RoundTrip(request) }) //nolint:bodyclose // The caller's to close.
	return response, err
}
