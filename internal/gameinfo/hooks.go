package gameinfo

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// A Tx is the transaction that deletes. It comes from postgres.Transact.
type Tx = pgx.Tx

// DataHooks are the plugins' part in deleting and exporting players' data. The zero
// value has none.
type DataHooks struct {
	// CharacterDeleted and AccountDeleted run in order, in the deleting transaction,
	// while the rows are still there.
	CharacterDeleted []func(ctx context.Context, tx Tx, characterID int64, permanent bool) error
	AccountDeleted   []func(ctx context.Context, tx Tx, accountID int64) error
	// Exports gives, by name, what returns a part of an account's export.
	Exports map[string]func(ctx context.Context, accountID int64) (any, error)
}
