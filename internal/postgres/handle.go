package postgres

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/store"
)

// A DB is a pool or a transaction.
type DB interface {
	store.DBTX
	CopyFrom(ctx context.Context, table pgx.Identifier, columns []string, rows pgx.CopyFromSource) (int64, error)
	SendBatch(ctx context.Context, batch *pgx.Batch) pgx.BatchResults
	Begin(ctx context.Context) (pgx.Tx, error)
}

// ErrNoDatabase is what a [Handle] answers before it has a pool.
var ErrNoDatabase = errors.New("there is no database: a plugin has none during Setup, and in gametest only with Config.Database")

type dbKey struct{}

// WithDB returns a context whose queries through any [Handle] go to db. A web
// request thus stays in the web side's pool, and code that runs in a transaction
// never waits for a second connection.
func WithDB(ctx context.Context, db DB) context.Context { return context.WithValue(ctx, dbKey{}, db) }

// A Handle is a [DB] that can be given out before there is a connection.
type Handle struct {
	pool atomic.Pointer[pgxpool.Pool]
}

// Set gives the handle the pool for contexts that do not come from [WithDB].
func (h *Handle) Set(pool *pgxpool.Pool) { h.pool.Store(pool) }

// For returns where the queries of ctx go.
func (h *Handle) For(ctx context.Context) DB {
	if db, ok := ctx.Value(dbKey{}).(DB); ok {
		return db
	}
	if pool := h.pool.Load(); pool != nil {
		return pool
	}
	return noDB{}
}

// Exec implements [DB].
func (h *Handle) Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	return h.For(ctx).Exec(ctx, sql, args...)
}

// Query implements [DB].
func (h *Handle) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	return h.For(ctx).Query(ctx, sql, args...)
}

// QueryRow implements [DB].
func (h *Handle) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	return h.For(ctx).QueryRow(ctx, sql, args...)
}

// CopyFrom implements [DB].
func (h *Handle) CopyFrom(ctx context.Context, table pgx.Identifier, columns []string, rows pgx.CopyFromSource) (int64, error) {
	return h.For(ctx).CopyFrom(ctx, table, columns, rows)
}

// SendBatch implements [DB].
func (h *Handle) SendBatch(ctx context.Context, batch *pgx.Batch) pgx.BatchResults {
	return h.For(ctx).SendBatch(ctx, batch)
}

// Begin implements [DB].
func (h *Handle) Begin(ctx context.Context) (pgx.Tx, error) {
	return watching{h.For(ctx)}.Begin(ctx)
}

// noDB fails every query with ErrNoDatabase. As pgx's own do, its results carry the
// error too, since callers may look only there.
type (
	noDB      struct{}
	noResults struct{ pgx.BatchResults }
	noRows    struct{ pgx.Rows }
)

func (noDB) Exec(context.Context, string, ...any) (pgconn.CommandTag, error) {
	return noResults{}.Exec()
}
func (noDB) Query(context.Context, string, ...any) (pgx.Rows, error) { return noResults{}.Query() }
func (noDB) QueryRow(context.Context, string, ...any) pgx.Row        { return noRows{} }
func (noDB) SendBatch(context.Context, *pgx.Batch) pgx.BatchResults  { return noResults{} }
func (noDB) Begin(context.Context) (pgx.Tx, error)                   { return nil, ErrNoDatabase }
func (noDB) CopyFrom(context.Context, pgx.Identifier, []string, pgx.CopyFromSource) (int64, error) {
	return 0, ErrNoDatabase
}

func (noResults) Exec() (pgconn.CommandTag, error) { return pgconn.CommandTag{}, ErrNoDatabase }
func (noResults) Query() (pgx.Rows, error)         { return noRows{}, ErrNoDatabase }
func (noResults) QueryRow() pgx.Row                { return noRows{} }
func (noResults) Close() error                     { return ErrNoDatabase }

func (noRows) Next() bool                    { return false }
func (noRows) Scan(...any) error             { return ErrNoDatabase }
func (noRows) Err() error                    { return ErrNoDatabase }
func (noRows) CommandTag() pgconn.CommandTag { return pgconn.CommandTag{} }
func (noRows) Close()                        {}
