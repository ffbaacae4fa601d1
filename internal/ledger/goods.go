package ledger

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/store"
)

// A Holder is a character or a vault. The zero Holder is the world.
type Holder struct {
	CharacterID int64
	Vault       string
}

// Goods are all that one holder has.
type Goods struct {
	// Items counts the stacks by item, and has no zeros.
	Items map[string]int64
	// Uniques are sorted by id, and are not counted in Items.
	Uniques []Unique
}

func (g Goods) empty() bool { return len(g.Items) == 0 && len(g.Uniques) == 0 }

func (g Goods) clone() Goods {
	items := make(map[string]int64, len(g.Items))
	maps.Copy(items, g.Items)
	return Goods{items, slices.Clone(g.Uniques)}
}

// Read returns the goods of each holder, and locks nothing. No Items is nil.
func Read(ctx context.Context, db store.DBTX, holders ...Holder) (map[Holder]Goods, error) {
	held := make(map[Holder]Goods, len(holders))
	var characters []int64
	var vaults []string
	for _, h := range holders {
		held[h] = Goods{Items: map[string]int64{}}
		if h.Vault != "" {
			vaults = append(vaults, h.Vault)
		} else {
			characters = append(characters, h.CharacterID)
		}
	}
	rows, err := store.New(db).ListGoods(ctx, characters, vaults)
	if err != nil {
		return nil, fmt.Errorf("read what is held: %w", err)
	}
	for _, row := range rows {
		h := Holder{row.CharacterID, row.Vault}
		goods := held[h]
		if row.UniqueID == 0 {
			goods.Items[row.Item] = row.Count
			continue
		}
		unique, err := decodeUnique(row.UniqueID, row.Item, row.Properties)
		if err != nil {
			return nil, err
		}
		goods.Uniques = append(goods.Uniques, unique)
		held[h] = goods
	}
	return held, nil
}

// Bag returns what a character holds.
func Bag(ctx context.Context, db store.DBTX, characterID int64) (Goods, error) {
	held, err := Read(ctx, db, Holder{CharacterID: characterID})
	return held[Holder{CharacterID: characterID}], err
}

// Holdings returns the Items of a character's [Bag].
func Holdings(ctx context.Context, db store.DBTX, characterID int64) (map[string]int64, error) {
	bag, err := Bag(ctx, db, characterID)
	return bag.Items, err
}

// A Located is a unique item with its holder, which is the world once it is destroyed.
type Located struct {
	Unique
	Holder
	CharacterName string
}

// Locate finds a unique item by its id.
func Locate(ctx context.Context, db store.DBTX, id int64) (Located, error) {
	row, err := store.New(db).GetUnique(ctx, id)
	if errors.Is(err, pgx.ErrNoRows) {
		return Located{}, refusal.NotFound("There is no such unique item.")
	} else if err != nil {
		return Located{}, fmt.Errorf("read unique item %d: %w", id, err)
	}
	unique, err := decodeUnique(row.ID, row.Item, row.Properties)
	return Located{unique, Holder{row.CharacterID, row.Vault}, row.CharacterName}, err
}
