package game

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// A DB runs SQL through pgx. The code that sqlc writes for "pgx/v5" accepts one, and
// so does [pgx.BeginFunc]. A query whose context has no deadline gets 10 seconds.
//
// Beside its own tables, a plugin may read the columns that tables.sql in this folder
// lists, such as a character's name, account and world. Those stay in every release.
type DB interface {
	Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
	CopyFrom(ctx context.Context, table pgx.Identifier, columns []string, rows pgx.CopyFromSource) (int64, error)
	SendBatch(ctx context.Context, batch *pgx.Batch) pgx.BatchResults
	Begin(ctx context.Context) (pgx.Tx, error)
}
