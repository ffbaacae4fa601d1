package character

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/store"
)

// Delete takes a character out of the game. It keeps its name and its bag for
// [RestoreWindow].
func Delete(ctx context.Context, db DB, hooks gameinfo.DataHooks, accountID, id int64) error {
	return change(ctx, db, accountID, id, func(tx pgx.Tx) (int64, error) {
		q := store.New(tx)
		if _, err := q.LockOwnCharacters(ctx, accountID, id); err != nil {
			return 0, err
		}
		changed, err := q.DeleteOwnCharacter(ctx, accountID, id)
		if err != nil || changed == 0 {
			return 0, err
		}
		return changed, runHooks(ctx, tx, hooks, id, false)
	})
}

// PrepareRemoval does what must come before an account's characters are removed with it.
func PrepareRemoval(ctx context.Context, tx pgx.Tx, hooks gameinfo.DataHooks, accountID int64) error {
	q := store.New(tx)
	if _, err := q.LockCharacterOwner(ctx, accountID); err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return err
	}
	ids, err := q.LockOwnCharacters(ctx, accountID, 0)
	if err != nil {
		return err
	}
	// All are marked first, so that no hook passes anything to another of them.
	for _, id := range ids {
		if _, err := q.DeleteOwnCharacter(ctx, accountID, id); err != nil {
			return err
		}
	}
	for _, id := range ids {
		if err := release(ctx, tx, hooks, id); err != nil {
			return err
		}
	}
	return nil
}

// Purge removes for good the characters that can no longer be restored. One that
// cannot be removed does not hold up the others.
func Purge(ctx context.Context, db DB, hooks gameinfo.DataHooks) error {
	var firstFailure error
	for after := int64(0); ; {
		ids, err := store.New(db).ListCharactersToPurge(ctx, RestoreWindow.Seconds(), after)
		if err != nil {
			return fmt.Errorf("list the characters to purge: %w", err)
		} else if len(ids) == 0 {
			return firstFailure
		}
		for _, after = range ids {
			if err := purge(ctx, db, hooks, after); err != nil && firstFailure == nil {
				firstFailure = fmt.Errorf("purge character %d: %w", after, err)
			}
		}
	}
}

func purge(ctx context.Context, db DB, hooks gameinfo.DataHooks, id int64) error {
	return postgres.Transact(ctx, db, func(tx pgx.Tx) error {
		if due, err := store.New(tx).LockCharacterToPurge(ctx, id, RestoreWindow.Seconds()); err != nil || due == 0 {
			return err
		}
		if err := release(ctx, tx, hooks, id); err != nil {
			return err
		}
		return postgres.DeleteRow(ctx, tx, "characters", id)
	})
}

// release has the plugins and the ledger let go of a character for good.
func release(ctx context.Context, tx pgx.Tx, hooks gameinfo.DataHooks, id int64) error {
	if err := runHooks(ctx, tx, hooks, id, true); err != nil {
		return err
	}
	return ledger.Forfeit(ctx, tx, id)
}

func runHooks(ctx context.Context, tx pgx.Tx, hooks gameinfo.DataHooks, id int64, permanent bool) error {
	for _, hook := range hooks.CharacterDeleted {
		if err := hook(ctx, tx, id, permanent); err != nil {
			return err
		}
	}
	return nil
}
