package operation

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/store"
)

var vaultName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}\.[a-z][a-z0-9_]{0,39}:-?[0-9]{1,19}$`)

// Holder returns h as the ledger names it.
func Holder(h game.Holder) (ledger.Holder, error) {
	if h == game.World {
		return ledger.Holder{}, nil
	}
	if vaultName.MatchString(string(h)) {
		return ledger.Holder{Vault: string(h)}, nil
	}
	_, number, _ := strings.Cut(string(h), ":")
	if id, _ := strconv.ParseInt(number, 10, 64); id != 0 && h == game.Bag(id) {
		return ledger.Holder{CharacterID: id}, nil
	}
	return ledger.Holder{}, fmt.Errorf(`%.100q is not the world, a character's bag or a vault such as "mail.letter:12"`, h)
}

// Goods returns a copy of goods for a plugin.
func Goods(goods ledger.Goods) game.Goods {
	copied := game.Goods{Items: maps.Clone(goods.Items)}
	for _, u := range goods.Uniques {
		copied.Uniques = append(copied.Uniques, game.Unique(u))
	}
	return copied
}

// Contents implements that method of game.Server.
func Contents(ctx context.Context, db store.DBTX, holders []game.Holder) ([]game.Goods, error) {
	names := make([]ledger.Holder, len(holders))
	for i, h := range holders {
		var err error
		if names[i], err = Holder(h); err != nil {
			return nil, err
		}
	}
	held, err := ledger.Read(ctx, db, names...)
	if err != nil {
		return nil, err
	}
	contents := make([]game.Goods, len(names))
	for i, name := range names {
		contents[i] = Goods(held[name])
	}
	return contents, nil
}

// Items has the content's items by id. A game that defines none is free to choose its own.
type Items map[string]string

// Check returns a game.Denial for a move that no holdings could make right.
func (items Items) Check(move ledger.Move) error {
	_, known := items[move.Item]
	made := move.From == ledger.World && move.FromVault == ""
	switch {
	case move.Count < 1 || move.Count > game.MaxCount:
		return game.Deny("The count must be from 1 to %d.", int64(game.MaxCount))
	case !ledger.Storable(move.Item), made && !known && move.Item != game.Gold && len(items) > 0:
		return game.Deny("There is no item %.200q.", move.Item)
	case move.Unique != nil && move.Item == game.Gold:
		return game.Deny("Gold cannot be a unique item.")
	}
	return nil
}

// Denial returns what a player is told of a refusal by the ledger, or else err.
func Denial(err error) error {
	switch {
	case errors.Is(err, ledger.ErrInsufficient):
		return game.ErrNotEnough
	case errors.Is(err, ledger.ErrTooMuch):
		return game.ErrTooMuch
	}
	return err
}
