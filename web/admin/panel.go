package admin

import (
	"context"
	_ "embed"
	"errors"
	"sync"
	"time"

	"github.com/waystone-mmo/waystone/internal/bus"
	"github.com/waystone-mmo/waystone/internal/dashboard"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/views"
	"github.com/waystone-mmo/waystone/web/admin/action"
	"github.com/waystone-mmo/waystone/web/internal/frame"
	"github.com/waystone-mmo/waystone/web/internal/news"
	"github.com/waystone-mmo/waystone/web/internal/plugins"
)

// OpenAPI describes the admin port's own calls, in YAML.
//
//go:embed openapi.yaml
var OpenAPI []byte

// sweepEvery is how often what is past its retention is deleted.
const sweepEvery = 10 * time.Minute

// Config is what the panel needs beside its site.
type Config struct {
	Bus     bus.Bus
	Catalog *gameinfo.Catalog
	Plugins *plugins.Routes
	// PortalURL begins the password reset links that admins issue.
	PortalURL string
}

// A Panel is the admin panel of one web process.
type Panel struct {
	site    *frame.Site
	monitor *dashboard.Monitor
	streams *streams
}

// Look returns what the pages have in common, in the panel of the game called title.
func Look(title string) views.Site {
	return views.Site{
		Name:    title + " Admin",
		Sidebar: true,
		Styles:  []string{"lib/uplot.min.css", "admin.css", "admin-icons.css", "replay.css"},
		Scripts: []string{"lib/hx-sse.min.js", "lib/uplot.min.js", "admin.js", "charts.js"},
		Nav: []views.Link{
			{Label: "Dashboard", Path: "/", Role: rules.Viewer},
			{Label: "Online", Path: "/players", Role: rules.Viewer},
			{Label: "Accounts", Path: "/accounts", Role: rules.Viewer},
			{Label: "Invitations", Path: "/invitations", Role: rules.Moderator},
			{Label: "Characters", Path: "/characters", Role: rules.Viewer},
			{Label: "Reports", Path: "/reports", Role: rules.Moderator},
			{Label: "Sanctions", Path: "/sanctions", Role: rules.Viewer},
			{Label: "Chat", Path: "/chat", Role: rules.Viewer},
			{Label: "News", Path: "/news", Role: rules.Viewer},
			{Label: "Ledger", Path: "/ledger", Role: rules.Viewer},
			{Label: "Servers", Path: "/servers", Role: rules.Viewer},
			{Label: "Plugins", Path: "/plugins", Role: rules.Viewer},
			{Label: "Console", Path: "/console", Role: rules.Moderator},
			{Label: "Audit log", Path: "/audit", Role: rules.Viewer},
			{Label: "Settings", Path: "/settings", Role: rules.Admin},
		},
	}
}

// New adds the panel's routes to site. Its figures stay at zero until
// [Panel.Run] runs.
func New(site *frame.Site, cfg Config) (*Panel, error) {
	p := &Panel{site: site, monitor: dashboard.New(site.Pool, cfg.Bus, site.Log), streams: newStreams(site)}
	frame.Get(site.Pages, setupPath, p.setupPage)
	frame.Post(site.Pages, setupPath, p.createFirstAdmin)

	rt := router{site: site, streams: p.streams, pages: map[string]frame.Page{}}
	env := action.Env{Pool: site.Pool, Content: cfg.Catalog, PortalURL: cfg.PortalURL}
	accountPages{site.Pool, cfg.Catalog, cfg.Plugins}.route(rt)
	invitationPages{site.Pool}.route(rt)
	characterPages{site.Pool, cfg.Catalog, cfg.Plugins}.route(rt)
	clusterPages{site.Pool, cfg.Catalog, p.monitor}.route(rt)
	logPages{site.Pool, cfg.Catalog, site.Log, action.Names(cfg.Plugins.Actions()...)}.route(rt)
	(&ledgerPages{db: site.Pool, content: cfg.Catalog}).route(rt)
	newsPages{news.Store{DB: site.Pool, PortalURL: cfg.PortalURL}}.route(rt)
	reportPages{site.Pool}.route(rt)
	pluginPages{env, p.monitor}.route(rt)
	action.Mount(site, env, rt.pages)
	return p, cfg.Plugins.Mount(rt.pages, "/servers")
}

// Run watches the cluster and deletes what is past its retention, until ctx
// is done. Open streams end with it, so that they do not hold up a shutdown.
func (p *Panel) Run(ctx context.Context) {
	p.streams.stopped.Store(false)
	defer p.streams.stopped.Store(true)

	var jobs sync.WaitGroup
	jobs.Go(func() { p.monitor.Run(ctx) })
	jobs.Go(func() { p.sweep(ctx) })
	jobs.Wait()
}

func (p *Panel) sweep(ctx context.Context) {
	for {
		err := errors.Join(moderation.Sweep(ctx, p.site.Pool), moderation.SweepClips(ctx, p.site.Pool), dashboard.Sweep(ctx, p.site.Pool))
		if err != nil && ctx.Err() == nil {
			p.site.Log.Warn("cannot delete old logs", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(sweepEvery):
		}
	}
}
