package frame

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/alexedwards/scs/v2"
	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/static"
	"github.com/waystone-mmo/waystone/views"
)

// APIPrefix is where the JSON API lives, on both ports.
const APIPrefix = "/api/v1"

// Config describes one port.
type Config struct {
	Port account.Port
	Pool *pgxpool.Pool
	Log  *slog.Logger
	// Look is zero for a port with no pages and no API, but only [Site.Root].
	Look views.Site
	// URL is where browsers reach the port, without a final slash.
	URL            string
	TrustedProxies []netip.Prefix
}

// A Site is the router of one port.
type Site struct {
	Config
	// Root takes routes that know of no session. It is the site's handler.
	Root chi.Router
	// Pages takes routes for browsers: they have a cookie session, and refuse
	// requests that other sites make.
	Pages chi.Router
	// API takes routes under [APIPrefix]. They know a bearer token and never a
	// cookie, so no other site can forge a request to them.
	API chi.Router

	plainCookies, secureCookies *scs.SessionManager
}

// ErrNoPage is the answer for an address that has no route.
var ErrNoPage = refusal.NotFound("There is nothing at this address.")

var errForged = refusal.Forbidden("This request came from another site, so nothing was changed. " +
	"If it did not, a proxy on the way is changing the Host header.")

// New returns a site that has only its static files and its error pages.
func New(cfg Config) (*Site, error) {
	s := &Site{Config: cfg, Root: chi.NewRouter(), API: chi.NewRouter()}
	s.Root.Use(s.begin, middleware.GetHead)
	s.Root.MethodNotAllowed(wrongMethod)
	if s.headless() {
		s.Root.NotFound(failWith(ErrNoPage).ServeHTTP)
		return s, nil
	}

	forgery := http.NewCrossOriginProtection()
	forgery.SetDenyHandler(failWith(errForged))
	// A proxy that drops the port from Host would otherwise make us look foreign.
	if u, err := url.Parse(cfg.URL); err != nil || (u.Scheme != "http" && u.Scheme != "https") || forgery.AddTrustedOrigin(cfg.URL) != nil {
		return nil, fmt.Errorf("the %s URL %q must be like https://example.com, with no path", cfg.Port, cfg.URL)
	}

	s.plainCookies, s.secureCookies = s.newCookies(false), s.newCookies(true)
	s.Pages = s.Root.With(forgery.Handler, s.cookieSession, parseForm)
	s.Root.Get(static.Prefix+"*", static.Serve)
	s.Root.NotFound(s.cookieSession(failWith(ErrNoPage)).ServeHTTP)
	Post(s.Pages, "/theme", setTheme)

	if cfg.Port == account.PortalPort {
		s.API.Use(allowAnyOrigin)
	}
	s.API.Use(s.Bearer)
	s.API.NotFound(failWith(ErrNoPage).ServeHTTP)
	s.API.MethodNotAllowed(wrongMethod)
	s.Root.Mount(APIPrefix, s.API)
	return s, nil
}

func (s *Site) headless() bool { return s.Look.Name == "" }

// A Handler answers a request, or returns why it did not.
type Handler func(w http.ResponseWriter, r *http.Request) error

func (h Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := h(w, r); err != nil {
		Fail(w, r, err)
	}
}

// Get routes GET and HEAD requests to h.
func Get(router chi.Router, path string, h Handler) { router.Method(http.MethodGet, path, h) }

// Post routes POST requests to h.
func Post(router chi.Router, path string, h Handler) { router.Method(http.MethodPost, path, h) }

// Put routes PUT requests to h.
func Put(router chi.Router, path string, h Handler) { router.Method(http.MethodPut, path, h) }

// Patch routes PATCH requests to h.
func Patch(router chi.Router, path string, h Handler) { router.Method(http.MethodPatch, path, h) }

// Delete routes DELETE requests to h.
func Delete(router chi.Router, path string, h Handler) { router.Method(http.MethodDelete, path, h) }

func failWith(err error) Handler {
	return func(http.ResponseWriter, *http.Request) error { return err }
}

// wrongMethod sends a browser that reopens the address of a form to the page
// above it, and tells anyone else which methods there are.
func wrongMethod(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodGet && !visitOf(r).api {
		Redirect(w, r, LocalPath(r.URL.Path[:strings.LastIndex(r.URL.Path, "/")]))
		return
	}
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		if visitOf(r).site.Root.Match(chi.NewRouteContext(), method, r.URL.Path) {
			w.Header().Add("Allow", method)
		}
	}
	respondError(w, r, http.StatusMethodNotAllowed, &refusal.Error{Message: "This address does not take " + r.Method + " requests."})
}

// allowAnyOrigin lets a game exported for the web call the API from wherever it
// is hosted. That is safe because the API ignores cookies.
func allowAnyOrigin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Access-Control-Allow-Origin", "*")
		h.Set("Access-Control-Expose-Headers", "ETag, Retry-After")
		if r.Method != http.MethodOptions {
			next.ServeHTTP(w, r)
			return
		}
		h.Set("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE")
		h.Set("Access-Control-Allow-Headers", "Authorization, Content-Type, Idempotency-Key, If-None-Match")
		h.Set("Access-Control-Max-Age", "86400")
		w.WriteHeader(http.StatusNoContent)
	})
}

type visitKey struct{}

// A visit is what the frame knows of one request.
type visit struct {
	site    *Site
	address netip.Addr
	secure  bool
	// api is set if the request is a program's, and is answered in JSON.
	api bool
	who account.Identity
	// cookies is nil outside [Site.Pages].
	cookies *scs.SessionManager
	untime  func() bool
}

func visitOf(r *http.Request) *visit { return r.Context().Value(visitKey{}).(*visit) }
