package trade

import (
	"maps"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// maxOffered is the most kinds of item on one side of a trade.
const maxOffered = 16

// A table is an open trade.
type table struct {
	items    *inventory.Service
	sides    [2]side
	revision int64
	// committing is set from the second acceptance until the transfer ends.
	// Nothing can change or cancel the trade then.
	committing bool
	// abandoned is why the trade is to close if that transfer fails.
	abandoned string
}

type side struct {
	player game.Player
	// offer has counts by id or inventory.Key.
	offer map[string]int64
	// uniques has the properties of those on offer, which the player may since have parted with.
	uniques  map[int64]game.Unique
	accepted bool
}

// A seat is the component of a player who is trading.
type seat struct {
	table *table
	side  *side
}

// revisions numbers the revisions of all of a zone's trades in one sequence, so
// that an acceptance still on its way cannot match a later trade.
type revisions struct{ last int64 }

func (t *trader) open(first, second game.Player) {
	tb := &table{items: t.items}
	for i, p := range [...]game.Player{first, second} {
		tb.sides[i] = side{player: p, offer: map[string]int64{}, uniques: map[int64]game.Unique{}}
		game.Unset[invitation](p)
		game.Set(p, seat{tb, &tb.sides[i]})
	}
	tb.revise()
}

// revise clears the acceptances, and shows both players a new revision.
func (tb *table) revise() {
	numbers := game.Local[revisions](tb.sides[0].player.Zone())
	numbers.last++
	tb.revision = numbers.last
	tb.sides[0].accepted, tb.sides[1].accepted = false, false
	tb.show()
}

func (tb *table) show() {
	for i, mine := range tb.sides {
		p, theirs := mine.player, tb.sides[1-i]
		rpc.TradeState(p, theirs.player.Name(), tb.revision, tb.items.Show(p, mine.goods()), tb.items.Show(p, theirs.goods()), mine.accepted, theirs.accepted)
	}
}

// goods returns a copy of the offer.
func (s side) goods() game.Goods {
	goods := inventory.GoodsOf(s.offer)
	for i, u := range goods.Uniques {
		goods.Uniques[i] = s.uniques[u.ID]
	}
	return goods
}

func (tb *table) close(completed bool, message string) {
	for _, s := range tb.sides {
		game.Unset[seat](s.player)
		rpc.TradeEnded(s.player, completed, message)
	}
}

// abandon ends p's trade, if they have one and it is not too late.
func abandon(p game.Player, message string) {
	switch s := game.Get[seat](p); {
	case s == nil:
	case s.table.committing:
		s.table.abandoned = message
	default:
		s.table.close(false, message)
	}
}

// offer sets how many of an item p puts on the table. 0 takes it back.
func (t *trader) offer(p game.Player, item string, count int64) error {
	s, unique := game.Get[seat](p), inventory.Move(p, nil, item, count).Unique
	switch {
	case s == nil:
		return game.Deny("You are not trading.")
	case s.table.committing:
		return game.Deny("The trade has been agreed.")
	case count == s.side.offer[item]:
		return nil
	case s.table.sides[0].player.Behind() || s.table.sides[1].player.Behind():
		return game.Deny("The connection is too slow to change the offer. Wait a moment.")
	case count == 0:
		if delete(s.side.offer, item); unique != nil {
			delete(s.side.uniques, unique.ID)
		}
	case unique != nil && !(s.table.sides[0].player.Has(rpc.Uniques) && s.table.sides[1].player.Has(rpc.Uniques)):
		return game.Deny("One of your games cannot show a unique item's properties, and needs an update.")
	case s.side.offer[item] == 0 && len(s.side.offer) == maxOffered:
		return game.Deny("You can offer at most %d kinds of item.", maxOffered)
	default:
		if err := t.items.CheckSpare(p, item, count); err != nil {
			return err
		}
		if s.side.offer[item] = count; unique != nil {
			s.side.uniques[unique.ID] = *unique
		}
	}
	s.table.revise()
	return nil
}

func (t *trader) accept(p game.Player, revision int64) error {
	s := game.Get[seat](p)
	if s == nil || s.side.accepted {
		return nil // a repeated click
	}
	tb := s.table
	switch {
	case revision != tb.revision:
		return game.Deny("The offer has changed. Look at it again.")
	case len(tb.sides[0].offer)+len(tb.sides[1].offer) == 0:
		return game.Deny("Nothing is on offer yet.")
	}
	s.side.accepted = true
	tb.show()
	if tb.sides[0].accepted && tb.sides[1].accepted {
		t.commit(p.Zone(), tb)
	}
	return nil
}

func (t *trader) commit(z game.Zone, tb *table) {
	first, second := tb.sides[0], tb.sides[1]
	a, b := first.goods(), second.goods()
	exchange := &Exchange{first.player, second.player, a.Items, b.Items, a.Uniques, b.Uniques}
	var moves []game.Move
	for i, giver := range tb.sides {
		for _, item := range slices.Sorted(maps.Keys(giver.offer)) {
			moves = append(moves, inventory.Move(giver.player, tb.sides[1-i].player, item, giver.offer[item]))
		}
	}
	check := func() error {
		// Offers are not held in escrow, so they may have been used or sold since.
		for _, giver := range tb.sides {
			for _, item := range slices.Sorted(maps.Keys(giver.offer)) {
				if count := giver.offer[item]; t.items.CheckSpare(giver.player, item, count) != nil {
					return game.Deny("%s can no longer give %s.", giver.player.Name(), t.items.Describe(item, count))
				}
			}
		}
		if err := t.checkRange(first.player, second.player); err != nil {
			return err
		}
		return z.Allow(exchange)
	}

	tb.committing = true
	z.Transfer(game.Transfer{Reason: "trade", Moves: moves, Check: check}, func(err error) {
		tb.committing = false
		switch {
		case err == nil:
			tb.close(true, "The trade is complete.")
			t.exchanges.Add(1)
			z.Emit(exchange)
		case tb.abandoned != "":
			tb.close(false, tb.abandoned)
		default: // They can put it right, and accept again.
			first.player.TellError(err)
			second.player.TellError(err)
			tb.revise()
		}
	})
}
