package admin

import (
	"context"
	_ "embed"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/bus"
	"github.com/waystone-mmo/waystone/internal/catalog"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/monitor"
	"github.com/waystone-mmo/waystone/views"
	"github.com/waystone-mmo/waystone/web/internal/frame"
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
	Catalog *catalog.Catalog
	// PortalURL begins the password reset links that admins issue.
	PortalURL string
}

// A Panel is the admin panel of one web process.
type Panel struct {
	site      *frame.Site
	content   *catalog.Catalog
	portalURL string
	monitor   *monitor.Monitor
	streams   *streams
	// checking is set while the ledger is being checked.
	checking atomic.Bool
}

// Look returns what the pages have in common, in the panel of the game called title.
func Look(title string) views.Site {
	return views.Site{
		Name:    title + " Admin",
		Sidebar: true,
		Styles:  []string{"lib/uplot.min.css", "admin.css", "admin-icons.css"},
		Scripts: []string{"lib/hx-sse.min.js", "lib/uplot.min.js", "admin.js", "charts.js"},
		Nav: []views.Link{
			{Label: "Dashboard", Path: "/", Role: account.Viewer},
			{Label: "Online", Path: "/players", Role: account.Viewer},
			{Label: "Accounts", Path: "/accounts", Role: account.Viewer},
			{Label: "Characters", Path: "/characters", Role: account.Viewer},
			{Label: "Sanctions", Path: "/sanctions", Role: account.Viewer},
			{Label: "Chat", Path: "/chat", Role: account.Viewer},
			{Label: "Ledger", Path: "/ledger", Role: account.Viewer},
			{Label: "Servers", Path: "/servers", Role: account.Viewer},
			{Label: "Plugins", Path: "/plugins", Role: account.Viewer},
			{Label: "Console", Path: "/console", Role: account.Moderator},
			{Label: "Audit log", Path: "/audit", Role: account.Viewer},
			{Label: "Settings", Path: "/settings", Role: account.Admin},
		},
	}
}

// New adds the panel's routes to site. Its figures stay at zero until
// [Panel.Run] runs.
func New(site *frame.Site, cfg Config) *Panel {
	p := &Panel{
		site:      site,
		content:   cfg.Catalog,
		portalURL: cfg.PortalURL,
		monitor:   monitor.New(site.Pool, cfg.Bus, site.Log),
		streams:   newStreams(site),
	}
	p.routePages(site.Pages)
	p.routeAPI(site.API)
	return p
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
		err := errors.Join(moderation.Sweep(ctx, p.site.Pool), monitor.Sweep(ctx, p.site.Pool))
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
