package ledger

import (
	"fmt"
	"maps"
	"slices"

	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
)

// A Move passes Count of an item from one holder to another.
type Move struct {
	Item  string
	Count int64
	// From and To are characters, or the [World].
	From, To int64
	// FromVault and ToVault name a vault that stands in for the World.
	FromVault, ToVault string
	// Unique, if not nil, is the one that moves, and Count is 1. One that comes from
	// the world is made by the move, and has no id until then.
	Unique *Unique
}

// MoveOf returns a move between two holders.
func MoveOf(from, to Holder, item string, count int64, unique *Unique) Move {
	return Move{item, count, from.CharacterID, to.CharacterID, from.Vault, to.Vault, unique}
}

// Moves returns the moves that pass all of goods between two holders.
func (g Goods) Moves(from, to Holder) (moves []Move) {
	for _, item := range slices.Sorted(maps.Keys(g.Items)) {
		moves = append(moves, MoveOf(from, to, item, g.Items[item], nil))
	}
	for _, u := range g.Uniques {
		moves = append(moves, MoveOf(from, to, u.Item, 1, &u))
	}
	return moves
}

func (m Move) giver() Holder     { return Holder{m.From, m.FromVault} }
func (m Move) taker() Holder     { return Holder{m.To, m.ToVault} }
func (m Move) makesUnique() bool { return m.Unique != nil && m.giver() == Holder{} }

func (m Move) validate() error {
	sound := func(h Holder) bool { return h.Vault == "" || h.CharacterID == World && Storable(h.Vault) }
	switch {
	case !Storable(m.Item):
		return fmt.Errorf("an item's id must be 1 to %d bytes of text", maxText)
	case m.Count < 1 || m.Count > rules.MaxCount:
		return fmt.Errorf("the count of %s is %d, not 1 to %d", m.Item, m.Count, int64(rules.MaxCount))
	case m.giver() == m.taker():
		return fmt.Errorf("%s would come from where it goes", m.Item)
	case !sound(m.giver()) || !sound(m.taker()):
		return fmt.Errorf("each side of a move is a character or a vault, whose name is at most %d bytes of text", maxText)
	case m.Unique != nil && (m.Count != 1 || m.Item != m.Unique.Item):
		return fmt.Errorf("a move of a unique %s moves that one alone", m.Unique.Item)
	case m.makesUnique() && m.Unique.ID != 0:
		return fmt.Errorf("the unique item %d cannot be made again", m.Unique.ID)
	}
	return nil
}

// prepare returns a checked copy of moves, with an id for each item that they make.
func prepare(moves []Move, nextID func() (int64, error)) ([]Move, error) {
	moves = slices.Clone(moves)
	for i, move := range moves {
		if err := move.validate(); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrInvalid, err)
		}
		if !move.makesUnique() {
			continue
		}
		properties, err := rules.CheckProperties(move.Unique.Properties)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrInvalid, err)
		}
		id, err := nextID()
		if err != nil {
			return nil, fmt.Errorf("number a unique %s: %w", move.Item, err)
		}
		moves[i].Unique = &Unique{id, move.Item, properties}
	}
	return moves, nil
}

// post replaces the goods in held with what the moves leave, unless it refuses them, and
// returns the entries that record them. It puts the stored unique items into moves.
func post(moves []Move, held map[Holder]Goods) (record store.RecordEntriesParams, _ error) {
	changed := map[Holder]Goods{}
	for i := range moves {
		move := &moves[i]
		for _, side := range [...]struct {
			Holder
			other  Holder
			change int64
		}{{move.giver(), move.taker(), -move.Count}, {move.taker(), move.giver(), move.Count}} {
			if side.Holder == (Holder{}) {
				continue
			}
			goods, copied := changed[side.Holder]
			if !copied {
				goods = held[side.Holder].clone()
			}
			balance, err := goods.add(move, side.change)
			if err != nil {
				return record, err
			}
			changed[side.Holder] = goods

			var uniqueID int64
			if move.Unique != nil {
				uniqueID = move.Unique.ID
			}
			record.CharacterIds, record.Vaults = append(record.CharacterIds, side.CharacterID), append(record.Vaults, side.Vault)
			record.OtherIds, record.OtherVaults = append(record.OtherIds, side.other.CharacterID), append(record.OtherVaults, side.other.Vault)
			record.Items, record.UniqueIds = append(record.Items, move.Item), append(record.UniqueIds, uniqueID)
			record.Changes, record.Balances = append(record.Changes, side.change), append(record.Balances, balance)
		}
	}
	maps.Copy(held, changed)
	return record, nil
}

// add applies one side of a move, and returns how many of its item g then has.
func (g *Goods) add(move *Move, change int64) (balance int64, _ error) {
	if move.Unique != nil {
		return max(change, 0), g.addUnique(move, change)
	}
	before := g.Items[move.Item]
	switch balance = before + change; {
	case balance < 0:
		return 0, fmt.Errorf("%w %s: the holder has %d, not %d", ErrInsufficient, move.Item, before, move.Count)
	case balance > rules.MaxCount:
		return 0, fmt.Errorf("%w: the most is %d %s", ErrTooMuch, int64(rules.MaxCount), move.Item)
	case balance == 0:
		delete(g.Items, move.Item)
	default:
		g.Items[move.Item] = balance
	}
	return balance, nil
}

func (g *Goods) addUnique(move *Move, change int64) error {
	switch at, found := g.Find(move.Unique.ID); {
	case change > 0 && len(g.Uniques) >= rules.MaxUniques:
		return fmt.Errorf("%w: the most is %d unique items", ErrTooMuch, rules.MaxUniques)
	case change > 0:
		g.Uniques = slices.Insert(g.Uniques, at, *move.Unique)
	case !found || g.Uniques[at].Item != move.Item:
		return fmt.Errorf("%w: the holder lacks the unique %s %d", ErrInsufficient, move.Item, move.Unique.ID)
	default:
		move.Unique = new(g.Uniques[at])
		g.Uniques = slices.Delete(g.Uniques, at, at+1)
	}
	return nil
}
