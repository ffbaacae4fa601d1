package postgres

import (
	"context"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"
)

// With these, serve opens 13 connections, and a web and a game together 15, which
// is all that the smallest rented databases allow.
const (
	// defaultPoolSize applies unless the URL has pool_max_conns.
	defaultPoolSize = 4
	// processConnections are outside the pools in every process: the reaper's, and
	// the one on which the bus listens.
	processConnections = 2
	// nodeConnections are those that a game node adds: for heartbeats, for saves, and
	// to listen for commands.
	nodeConnections = 3
)

// Divide returns new pools, set up like pool, for a process that runs the web
// side, a game node or both. Unless it runs both, the two are the same. The URL's
// pool_max_conns is the limit for the whole process, so the pools share what
// [Reserve] and [Listen] leave of it.
func Divide(pool *pgxpool.Pool, web, game bool) (webPool, gamePool *pgxpool.Pool) {
	config := pool.Config()
	if hasLimit(config) {
		config.MaxConns -= processConnections
		if game {
			config.MaxConns -= nodeConnections
		}
		if web && game {
			config.MaxConns /= 2
		}
		config.MaxConns = max(1, config.MaxConns)
	}
	if webPool = newPool(config); web && game {
		return webPool, newPool(config.Copy())
	}
	return webPool, webPool
}

// Reserve returns a pool of one connection, set up like pool, for work that must
// never wait for other work. The connection is opened now and kept, so a database
// that later has too many clients does not refuse it. The caller closes it.
func Reserve(pool *pgxpool.Pool) *pgxpool.Pool {
	config := pool.Config()
	config.MaxConns, config.MinConns, config.MinIdleConns, config.MaxConnLifetime = 1, 1, 0, 0
	return newPool(config)
}

func newPool(config *pgxpool.Config) *pgxpool.Pool {
	pool, err := pgxpool.NewWithConfig(context.Background(), config)
	if err != nil {
		panic(err) // it connects in the background, and refuses only a size below 1
	}
	return pool
}

func hasLimit(config *pgxpool.Config) bool {
	return strings.Contains(config.ConnString(), "pool_max_conns")
}
