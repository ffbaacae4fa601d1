package postgres

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/store"
)

const (
	// OldestVersion is the oldest major version of PostgreSQL that is accepted.
	OldestVersion = 14

	connectTimeout = 5 * time.Second

	// pingTimeout is how long a connection that has been idle gets to prove
	// that it still leads somewhere.
	pingTimeout = time.Second

	// idleTransactionTimeout has the server release the locks of a process
	// that froze, or was cut off, in the middle of a transaction.
	idleTransactionTimeout = 10 * time.Second
)

// Connect opens a pool and checks that the server can hold a Waystone database.
// Its errors name a remedy, and never the password.
func Connect(ctx context.Context, url string) (*pgxpool.Pool, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, explainParse(err)
	}
	// A stray @ or / puts part of the password in the host or the database's
	// name, which later messages quote.
	if strings.Contains(config.ConnConfig.Host+config.ConnConfig.Database, "@") {
		return nil, errURLSyntax
	}
	if !hasLimit(config) {
		config.MaxConns = defaultPoolSize
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	if config.ConnConfig.RuntimeParams["application_name"] == "" {
		config.ConnConfig.RuntimeParams["application_name"] = "waystone"
	}
	config.PingTimeout = pingTimeout
	config.ConnConfig.Tracer = deadlines{}
	// Behind a pooler, notifications meant for others would pile up unread.
	config.ConnConfig.OnNotification = func(*pgconn.PgConn, *pgconn.Notification) {}
	config.ConnConfig.OnPgError = keepAfterError
	config.AfterRelease = writable
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		q := store.New(conn)
		if err := q.DisableJIT(ctx); err != nil {
			return err
		}
		return q.LimitIdleTransactions(ctx, idleTransactionTimeout.Milliseconds(), false)
	}
	// pgx gives a broken connection 15 s to say goodbye, and keeps its place in
	// the pool meanwhile. A silenced one never will.
	config.BeforeClose = func(conn *pgx.Conn) {
		if conn.IsClosed() {
			conn.PgConn().Conn().Close()
		}
	}
	if err := inspect(ctx, config.ConnConfig); err != nil {
		return nil, err
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("open the connection pool: %w", err)
	}
	return pool, nil
}

// inspect makes a first connection, and fits config to what it finds.
func inspect(ctx context.Context, config *pgx.ConnConfig) error {
	probe := config.Copy()
	probe.DefaultQueryExecMode = pgx.QueryExecModeExec
	conn, err := pgx.ConnectConfig(ctx, probe)
	if err != nil {
		return explainConnect(&config.Config, err)
	}
	defer conn.Close(ctx)
	server, err := store.New(conn).DescribeConnection(ctx)
	if err != nil {
		return explainConnect(&config.Config, err)
	}
	if major := server.Version / 10000; major < OldestVersion {
		return fmt.Errorf("the database runs PostgreSQL %d: upgrade it to %d or later", major, OldestVersion)
	}
	if server.Encoding != "UTF8" {
		return fmt.Errorf("the database's encoding is %s, which cannot hold every player's name: create it with ENCODING 'UTF8'", server.Encoding)
	}
	// A pooler such as PgBouncer makes up the process id that it greets us
	// with. It may give each transaction another server connection, where our
	// named statements would not exist.
	pooled := server.Backend != int64(conn.PgConn().PID())
	if pooled && config.DefaultQueryExecMode == pgx.QueryExecModeCacheStatement {
		config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	return nil
}

// keepAfterError closes a connection that was refused a write. After a failover
// it leads to the former primary, and a new one may lead to the new.
func keepAfterError(_ *pgconn.PgConn, err *pgconn.PgError) bool {
	return err.Code != readOnlyTransaction && !strings.EqualFold(err.Severity, "FATAL")
}

// writable keeps read-only connections out of the pool. One that was opened while
// the database was read-only may stay so, and would fail a write long afterwards.
func writable(conn *pgx.Conn) bool {
	status := conn.PgConn().ParameterStatus
	return status("default_transaction_read_only") != "on" && status("in_hot_standby") != "on"
}
