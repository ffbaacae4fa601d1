package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Transact runs work in a transaction that PostgreSQL ends if this process
// stalls in it. Otherwise a frozen node could hold a character's row locked,
// and keep the others from taking over, for as long as it stayed frozen.
func Transact(ctx context.Context, pool *pgxpool.Pool, work func(pgx.Tx) error) error {
	return pgx.BeginTxFunc(ctx, pool, pgx.TxOptions{BeginQuery: begin}, work)
}

const begin = "BEGIN; SET LOCAL idle_in_transaction_session_timeout = '3s'"

// ErrLocked means that another transaction holds a row or a table. The database is up,
// so other writes are worth trying.
var ErrLocked = errors.New("another transaction holds a lock")

// lockNotAvailable is PostgreSQL's code for a lock timeout.
const lockNotAvailable = "55P03"

// TryTransact is like [Transact], but soon gives up on a row or a table that somebody
// else has locked, since each wait takes a connection from everyone. It then fails
// with [ErrLocked].
func TryTransact(ctx context.Context, pool *pgxpool.Pool, work func(pgx.Tx) error) error {
	return transactWithin(ctx, pool, 500*time.Millisecond, work)
}

func transactWithin(ctx context.Context, pool *pgxpool.Pool, lockWait time.Duration, work func(pgx.Tx) error) error {
	options := pgx.TxOptions{BeginQuery: fmt.Sprintf("%s; SET LOCAL lock_timeout = %d", begin, lockWait.Milliseconds())}
	err := pgx.BeginTxFunc(ctx, pool, options, work)
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && failure.Code == lockNotAvailable {
		return fmt.Errorf("%w: %w", ErrLocked, err)
	}
	return err
}
