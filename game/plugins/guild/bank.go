package guild

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
	"github.com/waystone-mmo/waystone/game/plugins/guild/internal/store"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
)

// unlimited is the leader's allowance.
const unlimited = -1

// A lot is some of one item, or one unique item.
type lot struct {
	Item  string `json:"item" doc:"An item's id, or \"gold\", or a unique item's key, such as \"iron_sword#12\"."`
	Count int64  `json:"count,omitempty" doc:"Not needed for a unique item."`
}

// pick finds a lot among what a holder has. An item may be given by its name too, and a
// unique one by its number alone, as in "#12".
func (v *Service) pick(in lot, held game.Goods) (game.Goods, entry, error) {
	if _, number, unique := strings.Cut(in.Item, "#"); unique {
		at := slices.IndexFunc(held.Uniques, func(u game.Unique) bool { return strconv.FormatInt(u.ID, 10) == number })
		if at < 0 {
			return game.Goods{}, entry{}, game.ErrNotEnough
		}
		u := held.Uniques[at]
		return game.Goods{Uniques: []game.Unique{u}}, entry{Detail: u.Item, Count: 1, UniqueID: u.ID}, nil
	}
	if in.Count < 1 || in.Count > game.MaxCount {
		return game.Goods{}, entry{}, pages.Invalid("count", fmt.Sprintf("The count must be from 1 to %d.", int64(game.MaxCount)))
	}
	item := in.Item
	for _, id := range sortedItems(held) {
		if held.Items[item] == 0 && (game.SameName(id, in.Item) || game.SameName(v.catalog.Name(id), in.Item)) {
			item = id
		}
	}
	if held.Items[item] < in.Count {
		return game.Goods{}, entry{}, game.ErrNotEnough
	}
	return game.Stack(item, in.Count), entry{Detail: item, Count: in.Count}, nil
}

// move passes a lot between two holders, and returns the entry that describes it.
func (c *change) move(ctx context.Context, in lot, from, to game.Holder) (entry, error) {
	held, err := c.tx.Contents(ctx, from)
	if err != nil {
		return entry{}, err
	}
	goods, moved, err := c.pick(in, held)
	if err != nil {
		return entry{}, err
	}
	return moved, c.tx.Move(ctx, from, to, goods)
}

func slotsOf(goods game.Goods) int {
	slots := len(goods.Items) + len(goods.Uniques)
	if goods.Items[game.Gold] > 0 {
		slots--
	}
	return slots
}

func (c *change) deposit(ctx context.Context, in lot) (string, error) {
	if err := c.enter(ctx); err != nil {
		return "", err
	}
	bank := c.bank.Of(c.guild.ID)
	before, err := c.tx.Contents(ctx, bank)
	if err != nil {
		return "", err
	}
	moved, err := c.move(ctx, in, c.tx.Bag(), bank)
	if err != nil {
		return "", err
	}
	takesSlot := moved.UniqueID != 0 || moved.Detail != game.Gold && before.Items[moved.Detail] == 0
	if takesSlot && slotsOf(before) >= c.rules.BankSlots {
		return "", game.Deny("The guild's bank is full.")
	}
	moved.Kind = deposited
	return "You deposit " + c.describeLot(moved) + ".", c.record(ctx, moved)
}

// withdraw checks the rank and the day's allowance under the guild's lock, which a change of
// rank and every other withdrawal also take.
func (c *change) withdraw(ctx context.Context, in lot) (string, error) {
	if err := c.enter(ctx); err != nil {
		return "", err
	}
	left, err := c.allowance(ctx, c.guild.ID, c.actor.AccountID, c.own)
	if err != nil {
		return "", err
	}
	moved, err := c.move(ctx, in, c.bank.Of(c.guild.ID), c.tx.Bag())
	if err != nil {
		return "", err
	}
	taken := store.AddWithdrawnParams{GuildID: c.guild.ID, AccountID: c.actor.AccountID, Items: moved.Count}
	what, perDay, remaining := "items", c.own.ItemsPerDay, left.Items
	if moved.Detail == game.Gold {
		taken.Gold, taken.Items = moved.Count, 0
		what, perDay, remaining = "gold", c.own.GoldPerDay, left.Gold
	}
	switch {
	case remaining == unlimited:
	case perDay == 0:
		return "", pages.Forbidden("Your rank may not withdraw " + what + ".")
	case moved.Count > remaining:
		return "", pages.Forbidden(fmt.Sprintf("Your rank may withdraw %d %s a day, and you have %d left today.", perDay, what, remaining))
	}
	if err := c.queries.AddWithdrawn(ctx, taken); err != nil {
		return "", err
	}
	moved.Kind = withdrew
	return "You withdraw " + c.describeLot(moved) + ".", c.record(ctx, moved)
}

// An allowance is what a member may still withdraw today.
type allowance struct {
	Gold  int64 `json:"gold" doc:"-1 for no limit."`
	Items int64 `json:"items" doc:"-1 for no limit."`
}

func (v *Service) allowance(ctx context.Context, guildID, accountID int64, r rank) (allowance, error) {
	if r.leads() {
		return allowance{unlimited, unlimited}, nil
	}
	taken, err := v.queries.GetWithdrawn(ctx, guildID, accountID)
	return allowance{max(r.GoldPerDay-taken.Gold, 0), max(r.ItemsPerDay-taken.Items, 0)}, err
}

// collect takes from the oldest bank that the actor is the heir of.
func (c *change) collect(ctx context.Context, in lot) (string, error) {
	guilds, err := c.queries.ListRemains(ctx, c.actor.CharacterID)
	if err != nil {
		return "", err
	} else if len(guilds) == 0 {
		return "", errNothingLeft
	}
	vault := c.bank.Of(guilds[0])
	if in.Item == "" {
		held, err := c.tx.Contents(ctx, vault)
		if err != nil {
			return "", err
		}
		if lots := lotsOf(held); len(lots) > 0 {
			in = lots[0]
		}
	}
	moved, err := c.move(ctx, in, vault, c.tx.Bag())
	if err != nil {
		return "", err
	}
	said := "You collect " + c.describeLot(moved) + "."
	rest, err := c.tx.Contents(ctx, vault)
	if err == nil && rest.Empty() {
		err = c.queries.DeleteRemains(ctx, guilds[0])
	}
	if err != nil {
		return "", err
	}
	if !rest.Empty() || len(guilds) > 1 {
		said += " There is more."
	}
	return said, c.wakeActor(ctx)
}

const errNothingLeft game.Denial = "No guild has left you anything."

// sortedItems returns the ids of the stacks in goods, with gold first.
func sortedItems(goods game.Goods) []string {
	var ids []string
	for id := range goods.Items {
		if id != game.Gold {
			ids = append(ids, id)
		}
	}
	if slices.Sort(ids); goods.Items[game.Gold] > 0 {
		ids = slices.Insert(ids, 0, game.Gold)
	}
	return ids
}

// lotsOf returns all of goods, a stack or a unique item at a time.
func lotsOf(goods game.Goods) (lots []lot) {
	for _, id := range sortedItems(goods) {
		lots = append(lots, lot{id, goods.Items[id]})
	}
	for _, u := range goods.Uniques {
		lots = append(lots, lot{inventory.Key(u), 1})
	}
	return lots
}
