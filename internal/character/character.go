package character

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
)

// ErrNotFound means that the account has no such character.
var ErrNotFound = refusal.NotFound("You have no such character.")

// A Character is as it was last saved, which for one online is seconds ago.
type Character struct {
	ID         int64  `json:"id,string"`
	Name       string `json:"name"`
	World      string `json:"world"`
	Look       int32  `json:"look"`
	Level      int32  `json:"level"`
	Experience int64  `json:"experience"`
	Health     int32  `json:"health"`
	// Choices and Stats are as stored, until they are fitted to the game's catalog.
	Choices map[string]string `json:"choices"`
	Stats   rules.Readings    `json:"stats"`
	Online  bool              `json:"online"`
	// Zone is empty for the start zone.
	Zone     string   `json:"zone"`
	Position Position `json:"position"`
	// Placed is false if the character will enter at the zone's spawn point.
	Placed    bool       `json:"placed"`
	CreatedAt time.Time  `json:"created_at"`
	PlayedAt  *time.Time `json:"played_at,omitempty"`
	// RestoreBy is set on a deleted character: when it goes for good.
	RestoreBy *time.Time `json:"restore_by,omitempty"`
}

// A Position is in metres from the zone's corner, with Y up.
type Position struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
	Z float64 `json:"z"`
}

// Get returns one of an account's characters, deleted or not.
func Get(ctx context.Context, db store.DBTX, accountID, id int64) (Character, error) {
	row, err := store.New(db).GetOwnCharacter(ctx, accountID, id)
	if errors.Is(err, pgx.ErrNoRows) {
		return Character{}, ErrNotFound
	} else if err != nil {
		return Character{}, fmt.Errorf("read character %d: %w", id, err)
	}
	return fromRow(row), nil
}

// A Filter chooses among an account's characters.
type Filter struct {
	// Deleted chooses the deleted ones in place of the others.
	Deleted bool
	// Search is a part of the name.
	Search string
	// After is an id that the list begins after.
	After int64
	Limit int32
}

// List returns an account's characters, oldest first.
func List(ctx context.Context, db store.DBTX, accountID int64, f Filter) ([]Character, error) {
	rows, err := store.New(db).ListOwnCharacters(ctx, store.ListOwnCharactersParams{
		AccountID: accountID, Deleted: f.Deleted, After: f.After,
	})
	if err != nil {
		return nil, fmt.Errorf("list the characters of account %d: %w", accountID, err)
	}
	characters := []Character{}
	for _, row := range rows { // at most MaxTotal
		if len(characters) < int(f.Limit) && text.NameContains(row.Name, f.Search) {
			characters = append(characters, fromRow(row))
		}
	}
	return characters, nil
}

func fromRow(row store.CharacterDetail) Character {
	c := Character{
		ID: row.ID, Name: row.Name, World: row.World, Look: row.Look,
		Level: row.Level, Experience: row.Experience, Health: row.Health, Choices: row.Choices, Stats: row.Readings,
		Online: row.Online, Zone: row.Zone, CreatedAt: row.CreatedAt, PlayedAt: row.PlayedAt,
	}
	c.Position, c.Placed = StoredPosition(row.Placed, row.X, row.Y, row.Z)
	if row.DeletedAt != nil {
		c.RestoreBy = new(row.DeletedAt.Add(RestoreWindow))
	}
	return c
}

// StoredPosition returns a saved position, or false if the character will enter
// at the spawn point. The game does that with a damaged one, and JSON has no NaN.
func StoredPosition(placed bool, x, y, z float64) (Position, bool) {
	if sum := x + y + z; !placed || math.IsNaN(sum) || math.IsInf(sum, 0) {
		return Position{}, false
	}
	return Position{X: x, Y: y, Z: z}, true
}
