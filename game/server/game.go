package server

import (
	"io/fs"
	"log/slog"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/node/jobs"
	"github.com/waystone-mmo/waystone/game/internal/node/messages"
	"github.com/waystone-mmo/waystone/game/internal/node/presence"
	"github.com/waystone-mmo/waystone/internal/bus"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/postgres"
)

// A Source is what a game is made of, and what its plugins get from the process.
type Source struct {
	Plugins []game.Plugin
	Content fs.FS
	// Getenv looks up the plugins' settings.
	Getenv func(name string) string
	Log    *slog.Logger
}

// A Game is plugins and content, loaded and checked. Loading starts nothing, so
// a process that serves only the web can have one too.
type Game struct {
	runtime *zone.Runtime
}

// Load sets the plugins up and reads the content. Its error lists every mistake
// in the content, one a line.
func Load(source Source) (*Game, error) {
	runtime, err := zone.Load(source.Plugins, zone.Options{Content: source.Content, Setting: source.Getenv, Log: source.Log})
	if err != nil {
		return nil, err
	}
	return &Game{runtime: runtime}, nil
}

// Migrations returns the plugins' migrations in the order to run them. It needs no content.
func Migrations(plugins []game.Plugin) ([]postgres.PluginMigration, error) {
	return zone.Migrations(plugins)
}

// Hash identifies the part of the content that clients have.
func (g *Game) Hash() string { return g.runtime.Catalog().Hash }

// Zones returns the ids of the content's zones.
func (g *Game) Zones() (ids []string) {
	for _, z := range g.runtime.Catalog().Zones {
		ids = append(ids, z.ID)
	}
	return ids
}

// Catalog describes the content and the plugins' pages to the web side, and gives
// those pages the database and the bus. In a process that has a game server too,
// call it before [New].
func (g *Game) Catalog(pool *pgxpool.Pool, b bus.Bus) *gameinfo.Catalog {
	g.connect("", "", pool, b)
	return g.runtime.Catalog()
}

func (g *Game) connect(node, world string, pool *pgxpool.Pool, b bus.Bus) {
	g.runtime.SQL().Set(pool)
	g.runtime.Connect(zone.Process{
		Node: node, World: world, DB: stdlib.OpenDBFromPool(pool), Bus: b,
		Directory: g.directory(b), Outbox: g.outbox(b), Scheduler: g.jobs(),
	})
}

func (g *Game) directory(b bus.Bus) presence.Directory {
	return presence.Directory{DB: g.runtime.SQL(), Bus: b, StartZone: g.runtime.Catalog().Zones[0].ID}
}

func (g *Game) outbox(b bus.Bus) messages.Outbox { return messages.Outbox{DB: g.runtime.SQL(), Bus: b} }

func (g *Game) jobs() jobs.Queue { return jobs.Queue{DB: g.runtime.SQL(), Kinds: g.runtime.Jobs()} }
