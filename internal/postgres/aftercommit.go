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
