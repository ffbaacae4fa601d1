package cli

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/waystone-mmo/waystone/cli/config"
	"github.com/waystone-mmo/waystone/game/server"
	"github.com/waystone-mmo/waystone/internal/bus"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/web"
)

// readyWait is how long the addresses are held back for the game server to
// become ready.
const readyWait = 15 * time.Second

// processSettings are those that serve, web and game have in common.
type processSettings struct {
	config.Database `group:"Database:"`
	config.Content  `group:"Process:"`
	config.Process  `group:"Process:"`
	config.HTTPS    `group:"HTTPS:"`
}

// A process is a running serve, web or game.
type process struct {
	app           *app
	settings      processSettings
	game          *server.Game
	theme         *web.Theme  // nil for the stock look
	webExport     *web.Export // nil if the game is not played in the browser
	portal, admin *port
	db            *database
	bus           *bus.Relay
	site          *web.Server    // nil in game
	node          *server.Server // nil in web
	reaper        *cluster.Reaper
	metrics       *prometheus.Registry
	parts         *supervisor

	addresses, setupLink string // to print
}

// runProcess runs the web side, a game node or both, until ctx ends. What needs
// no database is checked first, so that a mistake is reported at once.
func (a *app) runProcess(ctx context.Context, settings processSettings, site *config.Web, node *config.Game) (err error) {
	p := &process{app: a, settings: settings, metrics: prometheus.NewRegistry()}
	p.parts = newSupervisor(a.log, p.metrics)
	source, err := a.findContent(settings.Content)
	if err != nil {
		return err
	}
	if p.game, err = a.loadGame(source); err != nil {
		return err
	}
	if site != nil {
		if p.theme, err = a.loadTheme(site.ThemeDir); err != nil {
			return err
		}
		if p.webExport, err = openWebExport(site.WebExportDir); err != nil {
			return err
		}
	}
	for _, name := range a.env.Unknown() {
		a.log.Warn("unknown setting, which is ignored: check its spelling", "name", name)
	}
	if node != nil {
		if node.PublicAddr, err = findPublicAddr(ctx, *node); err != nil {
			return err
		}
	}
	if p.admin, err = bind(settings.AdminAddr, "WAYSTONE_ADMIN_ADDR"); err != nil {
		return err
	}
	if site != nil {
		if p.portal, err = bind(site.PortalAddr, "WAYSTONE_PORTAL_ADDR"); err != nil {
			return err
		}
	}

	if p.db, err = a.openDatabase(ctx, settings.Database); err != nil {
		return err
	}
	defer p.db.close()
	if _, err := a.migratePlugins(ctx, p.db); err != nil {
		return err
	}
	a.recordChoice(ctx, settings.Database, p.db)
	p.db.divide(site != nil, node != nil)
	if err := source.checkDatabase(ctx, p.db.pool, p.game.Zones()); err != nil {
		return err
	}
	disconnect, err := p.openBus(ctx, site != nil && node != nil)
	if err != nil {
		return err
	}
	defer disconnect()
	if site != nil {
		err = p.openWeb(ctx, *site)
	} else {
		err = p.openProbes()
	}
	if err != nil {
		return err
	}
	if node != nil {
		if err := p.openNode(ctx, *node); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, p.node.Close()) }()
	}

	a.log.Info("starting", "version", version(), "database", p.db.name, "content", source.name, "content_hash", p.game.Hash())
	p.startParts()
	p.announce(ctx)
	<-ctx.Done()
	a.log.Info("stopping")
	return p.parts.stop()
}

// openBus connects the bus. A process that is whole, with both the web side and
// a node, can do without one that reaches others.
func (p *process) openBus(ctx context.Context, whole bool) (disconnect func(), err error) {
	if err := postgres.CheckListen(ctx, p.db.pool); errors.Is(err, postgres.ErrNoListen) && (whole || p.settings.NATSURL != "") {
		p.app.log.Warn("commands are found by polling, and other processes are reached only through NATS", "cause", err)
	} else if errors.Is(err, postgres.ErrNoListen) {
		return nil, fmt.Errorf("%w: connect directly or in session mode, or set WAYSTONE_NATS_URL", err)
	} else if err != nil {
		return nil, err
	}
	if p.settings.NATSURL == "" {
		p.bus = bus.NewNotify(p.db.gamePool, p.app.log)
		return func() {}, nil
	}
	deployment, err := postgres.EnsureSecret(ctx, p.db.pool, "deployment", func() ([]byte, error) { return []byte(rand.Text()), nil })
	if err != nil {
		return nil, err
	}
	p.bus, disconnect, err = bus.NewNATS(p.settings.NATSURL, string(deployment), p.app.log)
	return disconnect, err
}

// startParts starts the game server last, so that it stops first, while all
// that it needs to hand over and save its players still runs.
func (p *process) startParts() {
	p.reaper = &cluster.Reaper{Pool: p.db.gamePool, Log: p.app.log, Lease: time.Duration(p.settings.Lease), After: command.FinishAnswered}
	p.registerMetrics()
	if p.db.private != nil {
		p.parts.start("postgres", p.db.private.Serve)
	}
	p.parts.start("bus", p.bus.Serve)
	p.parts.start("reaper", p.reaper.Serve)
	p.parts.start("web", p.serveHTTP)
	if p.node != nil {
		p.parts.start("game", p.serveGame)
	}
}

// ready is this process's part of /readyz.
func (p *process) ready(context.Context) error {
	if !p.reaper.DatabaseUp() {
		return errors.New("the database is not taking writes")
	}
	if p.node != nil && !p.node.Ready() {
		return errors.New("the game server is not taking players")
	}
	return nil
}

func (p *process) show(label, value string) {
	p.addresses += fmt.Sprintf("  %-8s%s\n", label+":", value)
}

// announce prints the addresses once they work. They go to standard output and
// not the log, which must not hold the link.
func (p *process) announce(ctx context.Context) {
	for deadline := time.Now().Add(readyWait); p.ready(ctx) != nil && time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if ctx.Err() != nil {
			return
		}
	}
	if dir, err := p.settings.Folder(); p.db.private != nil && err == nil {
		p.show("Data", dir)
	}
	text := fmt.Sprintf("\nWaystone %s is running.\n\n%s\n", version(), p.addresses)
	if p.setupLink != "" {
		text += "Create the first admin with this link, which works once:\n  " + p.setupLink + "\n\n"
	}
	fmt.Fprint(p.app.stdout, text+"Press Ctrl-C to stop.\n\n")
}
