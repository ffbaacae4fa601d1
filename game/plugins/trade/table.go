package trade

import (
	"maps"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// maxOffered is the most kinds of item on one side of a trade.
const maxOffered = 16

// A table is an open trade.
type table struct {
	sides    [2]side
	revision int64
	// committing is set from the second acceptance until the transfer ends.
	// Nothing can change or cancel the trade then.
	committing bool
	// abandoned is why the trade is to close if that transfer fails.
	abandoned string
}

type side struct {
	player   game.Player
	offer    map[string]int64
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

func open(first, second game.Player) {
	tb := new(table)
	for i, p := range [...]game.Player{first, second} {
		tb.sides[i] = side{player: p, offer: map[string]int64{}}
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
		theirs := tb.sides[1-i]
		rpc.TradeState(mine.player, theirs.player.Name(), tb.revision, mine.shown(), theirs.shown(), mine.accepted, theirs.accepted)
	}
}

func (s side) shown() map[string]any {
	offer := make(map[string]any, len(s.offer))
	for item, count := range s.offer {
		offer[item] = count
	}
	return offer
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
	s := game.Get[seat](p)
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
		delete(s.side.offer, item)
	case s.side.offer[item] == 0 && len(s.side.offer) == maxOffered:
		return game.Deny("You can offer at most %d kinds of item.", maxOffered)
	default:
		if err := t.items.CheckSpare(p, item, count); err != nil {
			return err
		}
		s.side.offer[item] = count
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
	exchange := &Exchange{first.player, second.player, maps.Clone(first.offer), maps.Clone(second.offer)}
	var moves []game.Move
	for i, giver := range tb.sides {
		for _, item := range slices.Sorted(maps.Keys(giver.offer)) {
			moves = append(moves, game.Move{From: giver.player, To: tb.sides[1-i].player, Item: item, Count: giver.offer[item]})
		}
	}
	check := func() error {
		// Offers are not held in escrow, so they may have been used or sold since.
		for _, move := range moves {
			if t.items.CheckSpare(move.From, move.Item, move.Count) != nil {
				return game.Deny("%s can no longer give %s.", move.From.Name(), t.items.Describe(move.Item, move.Count))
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
