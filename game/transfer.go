package game

import "github.com/waystone-mmo/waystone/internal/rules"

// Gold is the item id of money.
const Gold = "gold"

// A Transfer moves items and gold: all of it or none, written to the ledger and
// committed before anyone is told. Holdings change only by one, or by an [Operation].
//
// Each player's transfers run one at a time, in the order asked. When a
// transfer's turn comes, Check runs, then the [Before] hooks for Transfer, and
// they see holdings and saved state that no other transfer is about to change.
// After the commit come [HoldingsChanged], the Transfer as an event, and the
// caller's done. A player who disconnects stays in the zone until then.
type Transfer struct {
	// Reason is written in the ledger, as in "loot" or "trade": at most 200 bytes.
	Reason string
	// Moves are made in order, and none may take more than its giver then holds.
	Moves []Move
	// Changes to saved state are committed with the moves, so that a quest's
	// reward and the record of it cannot come apart: see [State.Change].
	Changes []Change
	// Check, if not nil, can cancel the transfer when its turn comes.
	Check func() error
}

// A Move is one line of a [Transfer].
type Move struct {
	// From and To are players in the zone. A nil From creates the items, and a
	// nil To destroys them, unless there is a Vault.
	From, To Player
	// Vault, if not empty, stands for the side that is nil.
	Vault Holder
	Item  string
	// Count is from 1 to [MaxCount].
	Count int64
	// Unique, if not nil, is the one item that moves, and Item and Count may be left out.
	// Of one that a player gives, the ID is enough. One that is created has no ID until the
	// Transfer is emitted.
	Unique *Unique
}

// ErrTooMuch means that a holder would have over [MaxCount] of an item, or over
// [MaxUniques] unique items.
const ErrTooMuch Denial = "That is more than can be held."

// MaxCount is the most that one [Move] can move, and that a player can hold of
// one item: a million million.
const MaxCount = rules.MaxCount

// Net returns what t would add to p's holdings, by item. Losses are negative, and
// unique items are not counted.
func (t *Transfer) Net(p Player) map[string]int64 {
	net := map[string]int64{}
	for _, move := range t.Moves {
		if move.Unique != nil {
			continue
		}
		if move.From == p {
			net[move.Item] -= move.Count
		}
		if move.To == p {
			net[move.Item] += move.Count
		}
	}
	return net
}
