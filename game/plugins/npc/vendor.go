package npc

import (
	"fmt"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
)

// maxSale is the most of an item in one sale. At the highest price that content
// allows, the total is still within [game.MaxCount].
const maxSale = 10_000

// Sale is the action of a player buying from a vendor, or selling to one. It is
// emitted once it has committed.
type Sale struct {
	Player game.Player
	NPC    string
	// Buying is true if the player gets the items and gives the gold.
	Buying bool
	Item   string
	Count  int64
	Gold   int64
	// Unique is set if the player sells a unique item, which fetches the plain item's worth.
	Unique *game.Unique
}

// vendorFor returns the vendor that p is talking to.
func vendorFor(p game.Player, count int64) (*character, error) {
	c := game.Get[conversation](p)
	switch {
	case c == nil || c.closed || len(c.with.Sells) == 0:
		return nil, game.Deny("You are not talking to a vendor.")
	case count < 1 || count > maxSale:
		return nil, game.Deny("The count must be from 1 to %d.", maxSale)
	}
	return c.with, c.checkRange(p)
}

func (c *Service) buy(p game.Player, id string, count int64) error {
	vendor, err := vendorFor(p, count)
	if err != nil {
		return err
	}
	if !slices.Contains(vendor.Sells, id) {
		return game.Deny("%s does not sell that.", vendor.Name)
	}
	item, _ := c.items.Item(id)
	c.conclude(&Sale{Player: p, NPC: vendor.id, Buying: true, Item: id, Count: count, Gold: item.Price * count})
	return nil
}

func (c *Service) sell(p game.Player, id string, count int64) error {
	vendor, err := vendorFor(p, count)
	if err != nil {
		return err
	}
	item, _ := c.items.Item(id)
	if item.Worth == 0 || id == game.Gold {
		return game.Deny("%s will not buy that.", vendor.Name)
	}
	sold := inventory.Move(p, nil, id, count)
	c.conclude(&Sale{Player: p, NPC: vendor.id, Item: sold.Item, Unique: sold.Unique, Count: count, Gold: item.Worth * count})
	return nil
}

func (c *Service) conclude(sale *Sale) {
	p, z := sale.Player, sale.Player.Zone()
	given := game.Move{From: p, Item: sale.Item, Count: sale.Count, Unique: sale.Unique}
	got := game.Move{To: p, Item: game.Gold, Count: sale.Gold}
	verb, reason := "sell", "sell to "
	if sale.Buying {
		given.Item, given.Count, got.Item, got.Count = got.Item, got.Count, given.Item, given.Count
		verb, reason = "buy", "buy from "
	}
	z.Transfer(game.Transfer{
		Reason: reason + sale.NPC,
		Moves:  []game.Move{given, got},
		Check: func() error {
			if sale.Buying && p.Holding(game.Gold) < sale.Gold {
				return game.Deny("That costs %d gold, and you have %d.", sale.Gold, p.Holding(game.Gold))
			}
			key := given.Item
			if given.Unique != nil {
				key = inventory.Key(*given.Unique)
			}
			if err := c.items.CheckSpare(p, key, given.Count); err != nil {
				return err
			}
			return z.Allow(sale)
		},
	}, func(err error) {
		if err != nil {
			p.TellError(err)
			return
		}
		p.Tell(fmt.Sprintf("You %s %s for %d gold.", verb, c.items.Describe(sale.Item, sale.Count), sale.Gold))
		z.Emit(sale)
	})
}
