package cli

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/cli/config"
	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/postgres/privatedb"
)

const closeTimeout = 5 * time.Second

// A database is a pool, with the private server behind it if there is one.
type database struct {
	pool *pgxpool.Pool
	// gamePool is another pool in serve, so that the portal cannot hold up the game.
	gamePool *pgxpool.Pool
	private  *privatedb.Server
	name     string // says which one it is, with no secret
	log      *slog.Logger
}

// requireDatabase is for a command that has no use for the new, empty database
// that a wrong data folder would be given.
func requireDatabase(settings config.Database) error {
	if dir, err := settings.Folder(); settings.DatabaseURL == "" && err == nil && !privatedb.Exists(dir) {
		return fmt.Errorf("there is no database in %s: set WAYSTONE_DATA_DIR or DATABASE_URL as the server has them", dir)
	}
	return nil
}

// openDatabase connects to the database that settings name and migrates it.
// The caller closes it.
func (a *app) openDatabase(ctx context.Context, settings config.Database) (*database, error) {
	db, err := a.connect(ctx, settings)
	if err != nil {
		return nil, err
	}
	from, to, err := postgres.Migrate(ctx, db.pool)
	if err != nil {
		db.close()
		return nil, err
	}
	if from != to {
		a.log.Info("migrated the database", "from", from, "to", to)
	}
	return db, nil
}

// connect is openDatabase without the migration.
func (a *app) connect(ctx context.Context, settings config.Database) (_ *database, err error) {
	defer func() {
		if err != nil && ctx.Err() != nil {
			err = ctx.Err() // and not advice about a database that has no fault
		}
	}()
	db := &database{log: a.log}
	url := settings.URL()
	if settings.DatabaseURL == "" {
		dir, err := settings.Folder()
		if err != nil {
			return nil, err
		}
		if successor, file, moved := privatedb.MovedTo(dir); moved {
			return nil, fmt.Errorf("the private database in %s is out of date, since the game has moved to %s: "+
				"set DATABASE_URL as the server has it, or delete %s if you do mean the private one", dir, successor, file)
		}
		db.private, err = privatedb.Open(ctx, privatedb.Options{Dir: dir, BinDir: settings.PostgresBin, Mirror: settings.PostgresMirror, Log: a.log})
		if err != nil {
			return nil, err
		}
		url, db.name = db.private.URL(), "the private database in "+dir
	}
	if db.pool, err = postgres.Connect(ctx, url); err != nil {
		db.close()
		return nil, err
	}
	db.gamePool = db.pool
	if c := db.pool.Config().ConnConfig; db.private == nil {
		db.name = fmt.Sprintf("the database %s at %s", cmp.Or(c.Database, c.User), net.JoinHostPort(c.Host, strconv.Itoa(int(c.Port))))
	}
	return db, nil
}

// recordChoice notes that the game now lives in db, if that is not the data folder's
// private database. Commands and servers that lack DATABASE_URL then refuse the one left behind.
func (a *app) recordChoice(ctx context.Context, settings config.Database, db *database) {
	if dir, err := settings.Folder(); err == nil && db.private == nil {
		if err := privatedb.MarkMoved(ctx, dir, db.name); err != nil {
			a.log.Warn("cannot mark the private database as out of date: move it away, so that no command uses it", "folder", dir, "error", err)
		}
	}
}

// divide replaces the pool with those of a process that runs the web side, a game
// node or both.
func (db *database) divide(web, game bool) {
	whole := db.pool
	defer whole.Close()
	db.pool, db.gamePool = postgres.Divide(whole, web, game)
}

// total returns a function that sums a figure over the pools.
func (db *database) total(figure func(*pgxpool.Stat) float64) func() float64 {
	return func() float64 {
		if db.gamePool == db.pool {
			return figure(db.pool.Stat())
		}
		return figure(db.pool.Stat()) + figure(db.gamePool.Stat())
	}
}

func (db *database) close() {
	if db.pool != nil {
		// Close waits for every connection, and a stuck part may have one.
		closed := make(chan struct{})
		go func() {
			db.pool.Close()
			db.gamePool.Close()
			close(closed)
		}()
		select {
		case <-closed:
		case <-time.After(closeTimeout):
		}
	}
	if db.private != nil {
		if err := db.private.Close(); err != nil {
			db.log.Error("leave the private database", "error", err)
		}
	}
}
