package character

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
)

// Refusals that callers branch on.
var (
	ErrTaken      = refusal.Conflict("name", "That name is taken, or looks too much like one that is.")
	ErrNoSuchName = refusal.NotFound("There is no such character.")
)

var (
	errStaffName   = refusal.Conflict("name", "That name is reserved for staff.")
	errRetiredName = refusal.Conflict("name", "Staff have taken that name out of use. Choose a different one.")
)

// A Named is the character that a name belongs to, whoever owns it.
type Named struct {
	ID, AccountID     int64
	Name, World, Zone string
	Online, Deleted   bool
}

// ByName returns the character whose name was typed, in any case and never one
// that only looks like it, or else [ErrNoSuchName].
func ByName(ctx context.Context, db store.DBTX, name string) (Named, error) {
	rows, err := store.New(db).CharactersByKeys(ctx, text.Keys(name))
	if err != nil {
		return Named{}, fmt.Errorf("find a character by name: %w", err)
	}
	row, ok := text.Find(name, rows, func(row store.CharactersByKeysRow) string { return row.Name })
	if !ok {
		return Named{}, ErrNoSuchName
	}
	return Named(row), nil
}

// Rename changes a character's name, also while it is online.
func Rename(ctx context.Context, db DB, accountID, id int64, to string) error {
	name, err := parseName(to)
	if err != nil {
		return err
	}
	return change(ctx, db, accountID, id, func(tx pgx.Tx) (int64, error) {
		changed, err := setName(ctx, store.New(tx), accountID, id, name)
		if err != nil || changed == 0 {
			return 0, err
		}
		return changed, claimName(ctx, tx, accountID, name)
	})
}

// ForceRename is [Rename] for staff, who may give any free name. It retires the old
// one, which no player can then take. It is outside the owner's allowance of
// changes, which the owner could otherwise use up to keep an offensive name.
func ForceRename(ctx context.Context, tx pgx.Tx, accountID, id int64, to string) error {
	name, err := parseName(to)
	if err != nil {
		return err
	}
	return apply(ctx, tx, accountID, id, func(tx pgx.Tx) (int64, error) {
		q := store.New(tx)
		old, err := Get(ctx, tx, accountID, id)
		if err != nil {
			return 0, err
		}
		changed, err := setName(ctx, q, accountID, id, name)
		if err != nil {
			return 0, err
		}
		err = q.RetireName(ctx, store.RetireNameParams{NameKey: text.Key(old.Name), NameShape: text.Shape(old.Name), AccountID: &accountID})
		if err != nil {
			return 0, err
		}
		return changed, q.ReviveName(ctx, text.Key(name), text.Shape(name))
	})
}

func parseName(s string) (string, error) {
	name, err := text.Name(s)
	if err != nil {
		return "", refusal.Invalid("name", "The name "+err.Error()+".")
	}
	// In chat these would pass for the game itself.
	if text.Alike(name, "Server", "System") {
		return "", ErrTaken
	}
	return name, nil
}

func setName(ctx context.Context, q *store.Queries, accountID, id int64, name string) (changed int64, err error) {
	changed, err = q.RenameOwnCharacter(ctx, store.RenameOwnCharacterParams{
		AccountID: accountID, ID: id, Name: name, NameKey: text.Key(name), NameShape: new(text.Shape(name)),
	})
	if postgres.Duplicate(err) {
		return 0, ErrTaken
	}
	return changed, err
}

// claimName refuses a name that a player may not choose. Call it after writing the
// name: that write waits for a [ForceRename] that is freeing it.
func claimName(ctx context.Context, tx pgx.Tx, accountID int64, name string) error {
	key := text.Key(name)
	row, err := store.New(tx).CheckName(ctx, store.CheckNameParams{AccountID: accountID, NameKey: key, NameShape: text.Shape(name)})
	switch {
	case err != nil:
		return fmt.Errorf("check the name %q: %w", name, err)
	case row.Retired:
		return errRetiredName
	case !row.Staff && text.PassesForStaff(name):
		return errStaffName
	}
	return inheritIgnores(ctx, tx, accountID, key)
}
