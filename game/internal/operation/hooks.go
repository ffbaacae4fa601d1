package operation

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/store"
)

// A DeletionHook is a plugin's part in deleting a character or an account.
type DeletionHook struct {
	Plugin Plugin
	// Name is the reason that the ledger gives for its moves.
	Name string
}

// Run calls hook within the deleting transaction. characterID is 0 for an account.
func (h DeletionHook) Run(ctx context.Context, db pgx.Tx, characterID int64, hook func(context.Context, game.Tx) error) (err error) {
	t := &tx{DB: db, plugin: h.Plugin, book: ledger.NewBook(db, rand.Text(), h.Name)}
	if characterID != 0 {
		t.character, _, err = lockCharacter(ctx, store.New(db), characterID)
	}
	if err == nil {
		err = t.run(ctx, func(ctx context.Context) error { return hook(ctx, t) })
	}
	if denial, denied := errors.AsType[game.Denial](err); denied {
		return refusal.Conflict("", string(denial))
	} else if err != nil {
		return fmt.Errorf("%s: %w", h.Name, err)
	}
	postgres.AfterCommit(ctx, db, Outcome{afterCommit: t.afterCommit}.Committed)
	return nil
}

// SavedStates returns the value under key of each of an account's characters, by id.
func SavedStates(ctx context.Context, db store.DBTX, accountID int64, key string) (map[string]json.RawMessage, error) {
	rows, err := store.New(db).ListOwnCharacterStates(ctx, accountID)
	if err != nil {
		return nil, err
	}
	values := map[string]json.RawMessage{}
	for _, row := range rows {
		var state map[string]json.RawMessage
		if err := json.Unmarshal(row.State, &state); err != nil {
			return nil, fmt.Errorf("read the state of character %d: %w", row.ID, err)
		}
		if value, has := state[key]; has {
			values[strconv.FormatInt(row.ID, 10)] = value
		}
	}
	return values, nil
}
