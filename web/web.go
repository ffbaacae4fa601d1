package web

import (
	"context"
	"crypto/tls"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"golang.org/x/sync/errgroup"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/bus"
	"github.com/waystone-mmo/waystone/internal/clientip"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/views"
	"github.com/waystone-mmo/waystone/web/admin"
	"github.com/waystone-mmo/waystone/web/internal/auth"
	"github.com/waystone-mmo/waystone/web/internal/frame"
	"github.com/waystone-mmo/waystone/web/internal/httpd"
	"github.com/waystone-mmo/waystone/web/internal/openapi"
	"github.com/waystone-mmo/waystone/web/internal/plugins"
	"github.com/waystone-mmo/waystone/web/internal/theme"
	"github.com/waystone-mmo/waystone/web/internal/webexport"
	"github.com/waystone-mmo/waystone/web/portal"
)

// TLS says where the HTTPS certificate of both ports comes from.
type TLS = httpd.TLS

// MetricsAccess says who may read /metrics.
type MetricsAccess = admin.MetricsAccess

// A Theme is a studio's look for the portal.
type Theme = theme.Theme

// LoadTheme reads a theme. Its error has a line for each mistake.
func LoadTheme(files fs.FS) (*Theme, error) { return theme.Load(files) }

// An Export is the game, exported by Godot for the web.
type Export = webexport.Export

// OpenExport checks that files are an export.
func OpenExport(files fs.FS) (*Export, error) { return webexport.Open(files) }

// Config is what the web side needs.
type Config struct {
	Pool          *pgxpool.Pool
	Bus           bus.Bus
	Catalog       *gameinfo.Catalog
	Log           *slog.Logger
	Metrics       *prometheus.Registry
	MetricsAccess MetricsAccess
	// Ready says why this process is not ready, apart from the database. Anyone
	// can read the error. It may be nil.
	Ready func(context.Context) error

	// Title is the game's name. It is empty until a studio has given it one.
	Title string
	// Theme and Export may be nil.
	Theme  *Theme
	Export *Export
	// OwnNode, if not nil, returns the name and the bound address of this process's game node.
	OwnNode func() (name, addr string)
	// PortalURL and AdminURL are where browsers reach the ports. Links are made from
	// them, and never from a request's Host, which a stranger could choose.
	PortalURL, AdminURL string
	TrustedProxies      []netip.Prefix
	TLS                 TLS
	// SMTPURL is empty if no mail can be sent.
	SMTPURL, MailFrom string
}

// A Server is the portal and the admin panel.
type Server struct {
	cfg                   Config
	tls                   *tls.Config
	portalSite, adminSite *frame.Site
	portal                *portal.Portal
	panel                 *admin.Panel
}

// New checks cfg and builds the routes of both ports.
func New(ctx context.Context, cfg Config) (s *Server, err error) {
	s = &Server{cfg: cfg}
	if s.tls, err = cfg.TLS.Config(cfg.Pool, cfg.Log); err != nil {
		return nil, err
	}
	logins := promauto.With(cfg.Metrics).NewCounterVec(prometheus.CounterOpts{
		Name: "waystone_web_logins_total",
		Help: "Logins, by port and result: ok, refused, limited or failed.",
	}, []string{"port", "result"})
	access := auth.Config{Logins: logins, Providers: cfg.Catalog.Web.Logins, CanMail: cfg.SMTPURL != ""}

	front := portal.Config{
		Title: cfg.Title, URL: cfg.PortalURL, Theme: cfg.Theme, Export: cfg.Export, Catalog: cfg.Catalog,
		SMTPURL: cfg.SMTPURL, MailFrom: cfg.MailFrom, Metrics: cfg.Metrics, OwnNode: cfg.OwnNode,
	}
	if s.portalSite, err = newSite(cfg, account.PortalPort, cfg.PortalURL, front.Look()); err != nil {
		return nil, err
	}
	auth.Mount(s.portalSite, access)
	routes := plugins.New(s.portalSite, cfg.Catalog)
	if s.portal, err = portal.Mount(ctx, s.portalSite, routes, front); err != nil {
		return nil, err
	}
	if err := mountOpenAPI(s.portalSite, routes, auth.PortalOpenAPI, portal.OpenAPI); err != nil {
		return nil, err
	}

	if s.adminSite, err = newSite(cfg, account.AdminPort, cfg.AdminURL, admin.Look(s.portalSite.Look.Name)); err != nil {
		return nil, err
	}
	auth.Mount(s.adminSite, access)
	admin.MountDiagnostics(s.adminSite, cfg.Metrics, cfg.MetricsAccess)
	if cfg.Theme != nil { // for the pictures in a post's preview
		frame.Get(s.adminSite.Root, theme.FilesPrefix+"*", portal.ThemeFiles(cfg.Theme))
	}
	routes = plugins.New(s.adminSite, cfg.Catalog)
	if s.panel, err = admin.New(s.adminSite, admin.Config{Bus: cfg.Bus, Catalog: cfg.Catalog, Plugins: routes, PortalURL: s.portalSite.URL}); err != nil {
		return nil, err
	}
	if err := mountOpenAPI(s.adminSite, routes, admin.OpenAPI); err != nil {
		return nil, err
	}
	return s, nil
}

func mountOpenAPI(site *frame.Site, routes *plugins.Routes, own ...[]byte) error {
	ofPlugins, err := routes.OpenAPI()
	if err != nil {
		return err
	}
	return openapi.Mount(site.API, append(own, auth.OpenAPI, ofPlugins)...)
}

func newSite(cfg Config, port account.Port, url string, look views.Site) (*frame.Site, error) {
	site, err := frame.New(frame.Config{
		Port: port, Pool: cfg.Pool, Log: cfg.Log, Look: look,
		URL: strings.TrimSuffix(url, "/"), TrustedProxies: cfg.TrustedProxies,
	})
	if err != nil {
		return nil, err
	}
	mountProbes(site, cfg)
	return site, nil
}

// Handlers returns what [Server.Serve] serves on each port. Tests walk these, so
// that no new route escapes the checks of roles, forgery and the OpenAPI documents.
func (s *Server) Handlers() (portal, admin http.Handler) { return s.portalSite.Root, s.adminSite.Root }

// SetupLink returns a new link that creates the first admin, or "" if there is
// an admin already.
func (s *Server) SetupLink(ctx context.Context) (string, error) { return s.panel.SetupLink(ctx) }

// Serve answers on both listeners and runs the background jobs until ctx ends. It
// closes the listeners, and returns nil unless one of them failed.
func (s *Server) Serve(ctx context.Context, portal, admin net.Listener) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return serve(ctx, s.portalSite, s.tls, portal) })
	group.Go(func() error { return serve(ctx, s.adminSite, s.tls, admin) })
	group.Go(func() error { s.portal.Run(ctx); return nil })
	group.Go(func() error { s.panel.Run(ctx); return nil })
	return group.Wait()
}

// ServeProbes is the admin port of a process that runs only a game server: it has
// /healthz, /readyz, /metrics and pprof. It needs no Bus, Catalog or PortalURL.
func ServeProbes(ctx context.Context, cfg Config, listener net.Listener) error {
	tlsConfig, err := cfg.TLS.Config(cfg.Pool, cfg.Log)
	if err != nil {
		return err
	}
	site, err := newSite(cfg, account.AdminPort, "", views.Site{})
	if err != nil {
		return err
	}
	admin.MountDiagnostics(site, cfg.Metrics, cfg.MetricsAccess)
	return serve(ctx, site, tlsConfig, listener)
}

func serve(ctx context.Context, site *frame.Site, tlsConfig *tls.Config, listener net.Listener) error {
	// In serve, the plugins' queries would otherwise take the game's connections.
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		site.Root.ServeHTTP(w, r.WithContext(postgres.WithDB(r.Context(), site.Pool)))
	})
	return httpd.Server{
		Handler: handler, Limits: httpd.DefaultLimits, Log: site.Log, TLS: tlsConfig,
		Trusted: func(addr netip.Addr) bool { return clientip.Trusted(site.TrustedProxies, addr) },
	}.Serve(ctx, listener)
}
