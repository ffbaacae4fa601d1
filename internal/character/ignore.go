package character

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/store"
)

// An Ignored is an entry in an account's ignore list. It names one character, as it
// was called then, and covers every character of the same account.
type Ignored struct {
	CharacterID int64
	// AccountID is 0 if that account has been deleted.
	AccountID int64
	Name      string
}

// IgnoreList returns whom an account ignores, by name.
func IgnoreList(ctx context.Context, db store.DBTX, accountID int64) ([]Ignored, error) {
	rows, err := store.New(db).ListIgnores(ctx, accountID)
	if err != nil {
		return nil, fmt.Errorf("read the ignore list of account %d: %w", accountID, err)
	}
	list := make([]Ignored, len(rows))
	for i, row := range rows {
		list[i] = Ignored(row)
	}
	return list, nil
}

// SetIgnored adds a character to an account's ignore list, or removes it. The
// account's characters that are online are told, except the one that asks.
func SetIgnored(ctx context.Context, db DB, accountID, askerID, characterID int64, ignored bool) error {
	err := pgx.BeginFunc(ctx, db, func(tx pgx.Tx) error {
		write := store.New(tx).DeleteIgnore
		if ignored {
			write = store.New(tx).InsertIgnore
		}
		if err := write(ctx, accountID, characterID); err != nil {
			return err
		}
		return reloadIgnores(ctx, tx, accountID, askerID)
	})
	if err != nil {
		return fmt.Errorf("change the ignore list of account %d: %w", accountID, err)
	}
	return nil
}

// inheritIgnores has those who ignored a deleted account by this name ignore the
// name's new owner. Deleting an account and making its character again would
// otherwise end every ignore.
func inheritIgnores(ctx context.Context, tx pgx.Tx, newOwner int64, nameKey string) error {
	ignorers, err := store.New(tx).InheritIgnores(ctx, newOwner, nameKey)
	for i := 0; err == nil && i < len(ignorers); i++ {
		err = reloadIgnores(ctx, tx, ignorers[i], 0)
	}
	if err != nil {
		return fmt.Errorf("pass ignores on to account %d: %w", newOwner, err)
	}
	return nil
}

func reloadIgnores(ctx context.Context, tx pgx.Tx, accountID, exceptCharacterID int64) error {
	if playing, err := store.New(tx).OtherCharacterIsOnline(ctx, accountID, exceptCharacterID); err != nil || !playing {
		return err
	}
	_, err := command.Queue(ctx, tx, command.Recheck{AccountID: accountID})
	return err
}
