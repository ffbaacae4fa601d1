package web_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
	"github.com/waystone-mmo/waystone/test/webtest"
	"github.com/waystone-mmo/waystone/web"
)

func TestEveryFormRefusesOtherSites(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	env.Account("root", rules.Admin)
	portal, admin := env.Server.Handlers()
	for browser, routes := range map[*webtest.Client][]string{
		env.Portal().LogIn("root"): webtest.Routes(portal), env.Admin().LogIn("root"): webtest.Routes(admin),
	} {
		for _, route := range routes {
			if path, ok := strings.CutPrefix(route, "POST "); ok && !strings.HasPrefix(path, "/api/") && !strings.HasPrefix(path, "/debug/") {
				// The other port is the same site to a browser, and must be refused too.
				browser.With("Sec-Fetch-Site", "same-site").Post(routeParameter.ReplaceAllString(path, "1")).Want(403, "another site")
			}
		}
		browser.With("Origin", "https://example.com").Post("/logout").Want(403)
		browser.With("Origin", browser.Base).Post("/logout").Leads("/login")
	}
}

func TestSecurityHeaders(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	env.Account("root", rules.Admin)
	for _, c := range []*webtest.Client{env.Portal(), env.Admin()} {
		for _, path := range []string{"/login", "/nowhere", "/api/v1/account"} {
			h := c.Get(path).Header
			policy := h.Get("Content-Security-Policy")
			if !strings.Contains(policy, "default-src 'none'") || !strings.Contains(policy, "frame-ancestors 'none'") || strings.Contains(policy, "unsafe") ||
				h.Get("X-Content-Type-Options") != "nosniff" || h.Get("Cache-Control") != "no-store" {
				t.Errorf("%s came with %v", path, h)
			}
		}
		cookie := c.With("X-Forwarded-Proto", "https").Post("/login", "username", "root", "password", webtest.Password).Cookies()[0]
		if !cookie.Secure || !strings.HasPrefix(cookie.Name, "__Host-") {
			t.Errorf("behind a proxy with HTTPS the cookie is %s", cookie.Raw)
		}
	}
	// Games on the web call the portal's API. Nothing else is open to other origins.
	for reply, want := range map[*webtest.Reply]string{
		env.Portal().Do("OPTIONS", "/api/v1/characters", nil).Want(204): "*",
		env.Portal().Get("/api/v1/account"):                             "*",
		env.Portal().Get("/login"):                                      "",
		env.Admin().Get("/api/v1/account"):                              "",
	} {
		if got := reply.Header.Get("Access-Control-Allow-Origin"); got != want {
			t.Errorf("%s allows the origin %q", reply.Request.URL, got)
		}
	}
}

func TestBadRequestsGetClearAnswers(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	huge := strings.Repeat("x", 65<<10)
	for _, c := range []*webtest.Client{env.Portal(), env.Admin()} {
		for body, want := range map[string]struct {
			status int
			says   string
		}{
			`{"username": `:                 {400, "not valid JSON"},
			`{} {}`:                         {400, "more after"},
			`[]`:                            {400, "must be a JSON object"},
			strings.Repeat("[", 20000):      {400, "depth"},
			`{"username": 7}`:               {422, "must be a string"},
			`{"usernam": "x"}`:              {422, "takes no"},
			`{"username": "a\u0000\ud800"}`: {401, "is wrong"},
			`{"username": "` + huge + `"}`:  {413, "64 KB"},
		} {
			// The second reader hides the length, so that the body is sent in chunks.
			for _, reader := range []io.Reader{strings.NewReader(body), io.MultiReader(strings.NewReader(body))} {
				reply := c.Do("POST", "/api/v1/sessions", reader).Want(want.status, want.says)
				if got := reply.Header.Get("Content-Type"); got != "application/problem+json" {
					t.Errorf("a problem came as %s", got)
				}
			}
		}
		c.Post("/login", "username", huge).Want(413, "64 KB")
		c.With("Content-Type", "application/x-www-form-urlencoded").Do("POST", "/login", strings.NewReader("a=%zz")).Want(400, "could not be read")
		c.With("X-Padding", huge).Get("/login").Want(431)
		c.Get("/nowhere").Want(404, "<!doctype", "nothing at this address")
		c.Get("/api/v1/nowhere").Want(404, `"status":404`)
		c.Get("/account/password").Leads("/account")
		if got := c.Do("PUT", "/api/v1/sessions", nil).Want(405).Header.Values("Allow"); fmt.Sprint(got) != "[GET POST DELETE]" {
			t.Errorf("Allow: %v", got)
		}
	}
}

func TestCase22OnlyATargetedRequestGetsAFragment(t *testing.T) {
	t.Parallel()
	c := webtest.Start(t).Portal()
	htmx := c.HTMX("/rankings", "rankings")
	fragment := htmx.Get("/rankings?q=a").Want(200, `id="rankings"`).Lacks("<html", "<form")
	if vary := strings.Join(fragment.Header.Values("Vary"), ","); !strings.Contains(vary, "HX-Request") || !strings.Contains(vary, "HX-Target") {
		t.Errorf("Vary: %s", vary)
	}
	for _, whole := range []*webtest.Client{
		c, htmx.With("HX-History-Restore-Request", "true"), htmx.With("HX-Boosted", "true"), htmx.With("HX-Request-Type", "full"),
	} {
		whole.Get("/rankings?q=a").Want(200, "<!doctype", `value="a"`)
	}
}

func TestCase18ExpiredSessionReturnsToThePage(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	const page, login = "/characters/1?tab=2", "/login?next=%2Fcharacters%2F1%3Ftab%3D2"
	c := env.Portal()
	c.HTMX(page, "delete").Post("/characters/1/delete").Leads(login).Lacks("<form")
	c.HTMX(page, "sheet").Get("/characters/1").Want(401).Leads(login)
	c.With("Referer", c.Base+page).Post("/characters/1/delete").Want(303).Leads(login)
}

func TestDatabaseOutageIsToldAndPasses(t *testing.T) {
	t.Parallel()
	var down, gameReady atomic.Bool
	config := dbtest.New(t).Config()
	config.ConnConfig.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		if down.Load() {
			return nil, errors.New("connection refused")
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	}
	pool, err := pgxpool.NewWithConfig(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pool.Close)
	env := webtest.Start(t, func(c *web.Config) {
		c.Pool = pool
		c.Ready = func(context.Context) error {
			if !gameReady.Load() {
				return errors.New("the game port is not open")
			}
			return nil
		}
	})
	env.ExpectErrors()
	env.Account("alice", rules.Player)
	browser, visitor := env.Portal().LogIn("alice"), env.Portal()
	env.Admin().Get("/readyz").Want(503, "game port")
	gameReady.Store(true)
	env.Admin().Get("/readyz").Want(200)

	down.Store(true)
	pool.Reset()
	visitor.Get("/healthz").Want(200)
	visitor.Get("/readyz").Want(503, "database").Lacks("127.0.0.1")
	tryLogin(visitor, "alice", webtest.Password).Want(503, "database is not answering")
	visitor.Post("/login", "username", "alice", "password", webtest.Password).Want(503, "database is not answering", `value="alice"`)
	browser.Get("/characters?q=private").Want(503, "database is not answering")
	if reply := browser.HTMX("/characters", "characters").Get("/characters").Want(503); reply.Header.Get("HX-Retarget") != "#notices" {
		t.Error("the error would replace the list")
	}
	if log := env.Logged(); !strings.Contains(log, "path=/characters") || strings.Contains(log, "private") || strings.Contains(log, webtest.Password) {
		t.Errorf("the log is:\n%s", log)
	}

	down.Store(false)
	apptest.Eventually(t, "the session works again", func() bool { return browser.Get("/characters").StatusCode == http.StatusOK })
}

func TestGameProcessServesOnlyItsProbes(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	served := make(chan error)
	go func() { served <- web.ServeProbes(t.Context(), env.Config, listener) }()
	t.Cleanup(func() { <-served })
	c := webtest.NewClient(t, "http://"+listener.Addr().String())
	for path, status := range map[string]int{
		"/healthz": 200, "/readyz": 200, "/metrics": 200, "/debug/pprof/heap": 401, "/": 404, "/login": 404, "/static/app.js": 404, "/api/v1/sessions": 404,
	} {
		c.Get(path).Want(status)
	}
}
