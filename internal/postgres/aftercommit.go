package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/store"
)

// AfterCommit runs fn once what was written through db is there for others to read. For
// a transaction that cannot say when that is, it runs fn at once.
func AfterCommit(ctx context.Context, db store.DBTX, fn func()) {
	if handle, ok := db.(*Handle); ok {
		db = handle.For(ctx)
	}
	if tx, ok := db.(interface{ AfterCommit(func()) }); ok {
		tx.AfterCommit(fn)
	} else {
		fn()
	}
}

// watching begins transactions that are watchedTxs.
type watching struct{ db DB }

func (w watching) Begin(ctx context.Context) (pgx.Tx, error) {
	tx, err := w.db.Begin(ctx)
	if err != nil {
		return nil, err
	}
	return &watchedTx{Tx: tx, outer: w.db}, nil
}

// A watchedTx is a transaction that can say when it has committed.
type watchedTx struct {
	pgx.Tx
	outer     DB // the pool, or the transaction in which this is a savepoint
	committed []func()
}

func (tx *watchedTx) AfterCommit(fn func()) { tx.committed = append(tx.committed, fn) }

func (tx *watchedTx) Commit(ctx context.Context) error {
	if err := tx.Tx.Commit(ctx); err != nil {
		return err
	}
	for _, fn := range tx.committed {
		AfterCommit(ctx, tx.outer, fn)
	}
	return nil
}

// maxTries is how often [Transact] runs work that others keep getting in the way of.
const maxTries = 4

// Transact runs work in a transaction that [AfterCommit] can wait for, and again if that
// is [Contended].
func Transact(ctx context.Context, db DB, work func(pgx.Tx) error) error {
	for try := 1; ; try++ {
		if err := pgx.BeginFunc(ctx, watching{db}, work); !Contended(err) || try == maxTries {
			return err
		}
	}
}
