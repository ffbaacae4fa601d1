package lookup

import (
	"context"
	"fmt"
	"net/netip"
	"time"

	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
)

// A Character is as it was last saved, which for one online is seconds ago.
type Character struct {
	ID        int64  `json:"id,string"`
	Name      string `json:"character"`
	AccountID int64  `json:"account_id,string"`
	Account   string `json:"account"`
	World     string `json:"world"`
	// Zone is empty for the start zone.
	Zone   string `json:"zone"`
	Online bool   `json:"online"`
	Node   string `json:"node"`
	// Placed is false if the character will enter at the zone's spawn point.
	Placed     bool               `json:"placed"`
	Position   character.Position `json:"position"`
	Level      int32              `json:"level"`
	Experience int64              `json:"experience"`
	Health     int32              `json:"health"`
	// Choices and Stats are as stored, until they are fitted to the game's catalog.
	Choices map[string]string `json:"choices"`
	Stats   rules.Readings    `json:"stats"`
	// Address is where the character last played from.
	Address   netip.Addr `json:"address,omitzero"`
	CreatedAt time.Time  `json:"created_at"`
	PlayedAt  *time.Time `json:"played_at,omitempty"`
	DeletedAt *time.Time `json:"deleted_at,omitempty"`
}

// Characters lists characters, newest first. A search is the start of a name.
func Characters(ctx context.Context, db store.DBTX, query Query) ([]Character, error) {
	q, key := store.New(db), text.Key(query.Search)
	return typedOnly(query, func(query Query) (_ []Character, err error) {
		var ids []int64
		if key == "" {
			ids, err = q.NewestCharacters(ctx, query.Before(), query.Limit)
		} else {
			ids, err = q.CharactersByName(ctx, store.CharactersByNameParams{Prefix: key, After: query.After, RowLimit: query.Limit})
		}
		if err != nil {
			return nil, fmt.Errorf("search characters: %w", err)
		}
		return describeCharacters(ctx, q, ids, query.Reader)
	})
}

// Online lists who is playing on any node, newest character first. A search is
// any part of a name.
func Online(ctx context.Context, db store.DBTX, query Query) ([]Character, error) {
	q := store.New(db)
	return typedOnly(query, func(query Query) ([]Character, error) {
		ids, err := q.OnlineCharacters(ctx, store.OnlineCharactersParams{
			Search: text.Key(query.Search), Before: query.Before(), RowLimit: query.Limit,
		})
		if err != nil {
			return nil, fmt.Errorf("list players: %w", err)
		}
		return describeCharacters(ctx, q, ids, query.Reader)
	})
}

// CharactersOf lists all of an account's characters, the deleted ones too.
func CharactersOf(ctx context.Context, db store.DBTX, accountID int64, reader rules.Role) ([]Character, error) {
	q := store.New(db)
	ids, err := q.CharacterIDsOfAccount(ctx, accountID)
	if err != nil {
		return nil, fmt.Errorf("list the characters of account %d: %w", accountID, err)
	}
	return describeCharacters(ctx, q, ids, reader)
}

// CharacterByID returns one character, or [character.ErrNoSuchName].
func CharacterByID(ctx context.Context, db store.DBTX, id int64, reader rules.Role) (Character, error) {
	characters, err := describeCharacters(ctx, store.New(db), []int64{id}, reader)
	if err != nil {
		return Character{}, err
	} else if len(characters) == 0 {
		return Character{}, character.ErrNoSuchName
	}
	return characters[0], nil
}

// CharacterByName returns one character without its address, or [character.ErrNoSuchName].
func CharacterByName(ctx context.Context, db store.DBTX, name string) (Character, error) {
	named, err := character.ByName(ctx, db, name)
	if err != nil {
		return Character{}, err
	}
	return CharacterByID(ctx, db, named.ID, rules.Viewer)
}

func describeCharacters(ctx context.Context, q *store.Queries, ids []int64, reader rules.Role) ([]Character, error) {
	rows, err := q.DescribeCharacters(ctx, ids)
	if err != nil {
		return nil, fmt.Errorf("read characters: %w", err)
	}
	characters := make([]Character, len(rows))
	for i, row := range rows {
		c := Character{
			ID: row.ID, Name: row.Name, AccountID: row.AccountID, Account: row.Username,
			World: row.World, Zone: row.Zone, Online: row.Node != "", Node: row.Node,
			Level: row.Level, Experience: row.Experience, Health: row.Health, Choices: row.Choices, Stats: row.Readings,
			CreatedAt: row.CreatedAt, PlayedAt: row.PlayedAt, DeletedAt: row.DeletedAt,
		}
		c.Position, c.Placed = character.StoredPosition(row.Placed, row.X, row.Y, row.Z)
		if row.Address != nil && reader.AtLeast(PersonalDataRole) {
			c.Address = *row.Address
		}
		characters[i] = c
	}
	return characters, nil
}
