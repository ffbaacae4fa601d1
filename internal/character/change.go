package character

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
)

const (
	// MaxActive is how many characters an account may have.
	MaxActive = 20
	// MaxTotal includes the deleted ones, since they still hold their names.
	MaxTotal = 50
	// RestoreWindow is how long a deleted character can be restored.
	RestoreWindow = 30 * 24 * time.Hour
)

var (
	errTooMany = refusal.Conflict("", fmt.Sprintf("You have %d characters, which is the most. Delete one first.", MaxActive))

	// Without a wait, this would be a way to travel.
	unstickLimit = refusal.RateLimit{Name: "unstick", Count: 1, Window: 5 * time.Minute, Message: "This character was moved a moment ago."}
	// Each change makes every game server do some work.
	changes = refusal.RateLimit{Name: "character", Count: 60, Window: time.Hour, Message: "That is a lot of changes to your characters."}
)

// A DB is a pool or a transaction.
type DB = postgres.DB

// New describes a character to [Create].
type New struct {
	AccountID int64  `json:"-"`
	Name      string `json:"name"`
	// World may be empty for one that is running.
	World string `json:"world"`
	// Look is a number that the client turns into an appearance.
	Look int32 `json:"look"`
	// Choices gives an option for each of the game's choices that is not to have its default.
	Choices map[string]string `json:"choices"`
	// Game says what there is to choose, and what a character starts with. It may be nil.
	Game *gameinfo.Catalog `json:"-"`
	// Health, unless it is 0, replaces what Game gives.
	Health int32 `json:"-"`
}

// Create makes a character, which will enter at the start zone's spawn point.
func Create(ctx context.Context, db DB, n New) (c Character, err error) {
	name, err := parseName(n.Name)
	if err != nil {
		return c, err
	}
	if n.Look < 0 {
		return c, refusal.Invalid("look", "The look must not be negative.")
	}
	start, err := cmp.Or(n.Game, new(gameinfo.Catalog)).NewCharacter(n.Choices)
	if err != nil {
		return c, err
	}
	err = pgx.BeginFunc(ctx, db, func(tx pgx.Tx) error {
		q := store.New(tx)
		count, err := lockAndCount(ctx, q, n.AccountID)
		switch {
		case err != nil:
			return err
		case count.Active >= MaxActive:
			return errTooMany
		case count.Total >= MaxTotal:
			return refusal.Conflict("", "You have too many deleted characters. Restore and rename one, or wait until they are gone.")
		}
		world, err := q.ChooseWorld(ctx, text.Clean(n.World))
		if errors.Is(err, pgx.ErrNoRows) {
			return refusal.Invalid("world", "There is no such world.")
		} else if err != nil {
			return fmt.Errorf("choose a world: %w", err)
		}
		id, err := q.InsertCharacter(ctx, store.InsertCharacterParams{
			AccountID: n.AccountID, World: world, Look: n.Look,
			Health: cmp.Or(n.Health, start.Health), Choices: start.Choices, Readings: start.Readings,
			Name: name, NameKey: text.Key(name), NameShape: new(text.Shape(name)),
		})
		if errors.Is(err, pgx.ErrNoRows) {
			return ErrTaken
		} else if err != nil {
			return fmt.Errorf("create character %q: %w", name, err)
		}
		if err := q.InsertCharacterScores(ctx, id); err != nil {
			return fmt.Errorf("rank character %q: %w", name, err)
		}
		if err := claimName(ctx, tx, n.AccountID, name); err != nil {
			return err
		}
		c, err = Get(ctx, tx, n.AccountID, id)
		return err
	})
	return c, err
}

// lockAndCount makes an account's creations and restorations take turns, so that
// several at once cannot pass the limit together.
func lockAndCount(ctx context.Context, q *store.Queries, accountID int64) (count store.CountOwnCharactersRow, err error) {
	if _, err = q.LockCharacterOwner(ctx, accountID); err == nil {
		count, err = q.CountOwnCharacters(ctx, accountID)
	}
	if err != nil {
		return count, fmt.Errorf("count the characters of account %d: %w", accountID, err)
	}
	return count, nil
}

// Restore undoes [Delete].
func Restore(ctx context.Context, db DB, accountID, id int64) error {
	return change(ctx, db, accountID, id, func(tx pgx.Tx) (int64, error) {
		q := store.New(tx)
		if count, err := lockAndCount(ctx, q, accountID); err != nil {
			return 0, err
		} else if count.Active >= MaxActive {
			return 0, errTooMany
		}
		return q.RestoreOwnCharacter(ctx, accountID, id)
	})
}

// change is [apply] in a transaction that counts as one of the owner's changes.
func change(ctx context.Context, db DB, accountID, id int64, update func(pgx.Tx) (int64, error)) error {
	return postgres.Transact(ctx, db, func(tx pgx.Tx) error {
		if err := changes.Take(ctx, tx, accountID); err != nil {
			return err
		}
		return apply(ctx, tx, accountID, id, update)
	})
}

// apply runs update, which returns how many rows it changed, and tells the game
// if the character is in it.
func apply(ctx context.Context, tx pgx.Tx, accountID, id int64, update func(pgx.Tx) (int64, error)) error {
	if changed, err := update(tx); err != nil {
		return fmt.Errorf("change character %d: %w", id, err)
	} else if changed == 0 {
		return ErrNotFound
	}
	// The update holds the row, so no join can slip in between.
	if c, err := Get(ctx, tx, accountID, id); err != nil || !c.Online {
		return err
	}
	_, err := command.Queue(ctx, tx, command.Recheck{AccountID: accountID})
	return err
}

// Unstick moves a character to its zone's spawn point, and returns the command
// that does it.
func Unstick(ctx context.Context, db DB, accountID, id int64) (commandID int64, err error) {
	err = pgx.BeginFunc(ctx, db, func(tx pgx.Tx) error {
		if c, err := Get(ctx, tx, accountID, id); err != nil {
			return err
		} else if c.RestoreBy != nil {
			return ErrNotFound
		}
		if err := unstickLimit.Take(ctx, tx, id); err != nil {
			return err
		}
		commandID, err = command.Queue(ctx, tx, command.Edit{CharacterID: id, Place: &command.Place{Spawn: true}})
		return err
	})
	return commandID, err
}
