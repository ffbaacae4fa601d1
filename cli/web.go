package cli

import (
	"cmp"
	"context"

	"github.com/waystone-mmo/waystone/cli/config"
	"github.com/waystone-mmo/waystone/web"
)

type webCommand struct {
	processSettings
	config.Web `group:"Portal and admin panel:"`
}

func (c *webCommand) Run(ctx context.Context, app *app) error {
	return app.runProcess(ctx, c.processSettings, &c.Web, nil)
}

// openWeb prepares the portal and the admin panel.
func (p *process) openWeb(ctx context.Context, settings config.Web) (err error) {
	cfg := p.webConfig()
	cfg.Title, cfg.Theme, cfg.Export, cfg.OwnNode = settings.Title, p.theme, p.webExport, p.ownNode
	cfg.Bus = p.bus
	cfg.Catalog = p.game.Catalog(p.db.pool, p.bus)
	cfg.PortalURL = cmp.Or(string(settings.PortalURL), p.portal.url(p.settings.HTTPS))
	cfg.AdminURL = cmp.Or(string(settings.AdminURL), p.admin.url(p.settings.HTTPS))
	cfg.SMTPURL, cfg.MailFrom = settings.SMTPURL, settings.MailFrom
	if p.site, err = web.New(ctx, cfg); err != nil {
		return err
	}
	if p.setupLink, err = p.site.SetupLink(ctx); err != nil {
		return err
	}
	p.show("Portal", cfg.PortalURL)
	p.show("Admin", cfg.AdminURL)
	return nil
}

// ownNode returns the name and the bound address of this process's game node, if it has one.
func (p *process) ownNode() (name, addr string) {
	if p.node == nil {
		return "", ""
	}
	return p.node.Name(), p.node.Addr().String()
}

// openProbes prepares the admin port of a process with no web side.
func (p *process) openProbes() error {
	p.show("Admin", p.admin.url(p.settings.HTTPS)+" (health, metrics and pprof only)")
	// A bad certificate should stop start-up, and not be retried for ever.
	_, err := p.webConfig().TLS.Config(p.db.pool, p.app.log)
	return err
}

// serveHTTP serves both ports, or where there is no web side only the probes.
func (p *process) serveHTTP(ctx context.Context) error {
	admin, err := p.admin.take()
	if err != nil {
		return err
	}
	defer admin.Close()
	if p.site == nil {
		return web.ServeProbes(ctx, p.webConfig(), admin)
	}
	portal, err := p.portal.take()
	if err != nil {
		return err
	}
	defer portal.Close()
	return p.site.Serve(ctx, portal, admin)
}

func (p *process) webConfig() web.Config {
	https := p.settings.HTTPS
	return web.Config{
		Pool: p.db.pool, Log: p.app.log, Metrics: p.metrics, Ready: p.ready, TrustedProxies: p.settings.TrustedProxies,
		MetricsAccess: web.MetricsAccess{Token: p.settings.MetricsToken, Exposed: !p.admin.addr.IP.IsLoopback()},
		TLS: web.TLS{
			CertFile: https.TLSCert, KeyFile: https.TLSKey,
			ACMEDomains: https.ACMEDomains, ACMEEmail: https.ACMEEmail, ACMEDirectory: https.ACMEDirectory,
		},
	}
}
