package inventory

import (
	"iter"
	"maps"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// ErrFull is the refusal of something that does not fit in a player's bag.
const ErrFull game.Denial = "Your bag is full."

// Worn yields the items that p is wearing, in no particular order. A unique item's
// properties "damage" and "armor" are added to its Damage and Armor.
func (v *Service) Worn(p game.Player) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		for _, id := range v.bags.Get(p).Worn {
			if _, unique, _ := held(p, id); !yield(v.item(id).withBonuses(unique)) {
				return
			}
		}
	}
}

// CheckSpare returns a [game.Denial] unless p can part with count of an item
// without taking it off. Call it from [game.Transfer.Check].
func (v *Service) CheckSpare(p game.Player, id string, count int64) error {
	switch _, _, holding := held(p, id); {
	case count < 1:
		return game.Deny("The count must be at least 1.")
	case count > holding:
		return game.ErrNotEnough
	case count == holding && v.bags.Get(p).Worn[v.item(id).Slot] == id:
		return game.Deny("%s is being worn.", v.item(id).Name)
	}
	return nil
}

// bagOf returns a copy of p's bag, to change and give to [Service.store].
func (v *Service) bagOf(p game.Player) (b bag, waiting map[string]int64) {
	return v.arrange(v.bags.Get(p), holdingsOf(p))
}

func (v *Service) refresh(p game.Player) { p.TellError(v.store(p, v.bags.Get(p))) }

// store fits b to p's holdings, saves it, and shows it.
func (v *Service) store(p game.Player, b bag) error {
	b, waiting := v.arrange(b, holdingsOf(p))
	old := v.bags.Get(p)
	if packed := b.packed(); !packed.equal(old) {
		if err := v.bags.Set(p, packed); err != nil {
			return err
		}
	}
	if p.Has(rpc.Bag) {
		b.send(p, waiting)
	}
	v.wear(p, b.Worn)
	v.announceRemoved(p, old.Worn, b.Worn)
	return nil
}

func (b bag) send(p game.Player, waiting map[string]int64) {
	sendProperties(p, p.Uniques())
	items, counts := make([]string, len(b.Slots)), make([]int64, len(b.Slots))
	for i, s := range b.Slots {
		items[i], counts[i] = shownKey(p, s.Item), s.Count
	}
	worn, kinds := map[string]any{}, map[string]int64{}
	for slot, key := range b.Worn {
		worn[slot] = shownKey(p, key)
	}
	for key, count := range waiting {
		item, _ := parseKey(key)
		kinds[item] += count
	}
	rpc.BagContents(p, p.Holding(game.Gold), items, counts, worn, dictionary(nextInLine(kinds)))
}

// maxWaitingShown keeps the fullest bag, with the longest ids, within one RPC.
const maxWaitingShown = 500

// nextInLine returns as many of the waiting items as a client is shown: those
// that get room first.
func nextInLine(waiting map[string]int64) map[string]int64 {
	if len(waiting) > maxWaitingShown {
		for _, id := range slices.Sorted(maps.Keys(waiting))[maxWaitingShown:] {
			delete(waiting, id)
		}
	}
	return waiting
}

func dictionary[V any](m map[string]V) map[string]any {
	d := make(map[string]any, len(m))
	for key, value := range m {
		d[key] = value
	}
	return d
}

// checkRoom refuses a transfer that would not fit in somebody's bag.
func (v *Service) checkRoom(_ game.Zone, t *game.Transfer) error {
	checked := map[game.Player]bool{nil: true}
	for _, move := range t.Moves {
		if checked[move.To] || !v.takesRoom(move.Item) {
			continue
		}
		checked[move.To] = true
		switch {
		case v.fits(move.To, changes(t, move.To)):
		case move.From == nil:
			return ErrFull
		default: // Both sides will read it.
			return game.Deny("%s's bag is full.", move.To.Name())
		}
	}
	return nil
}

// checkDeposits keeps what is worn out of vaults, so that nobody mails or sells it by
// mistake, also from the portal.
func (v *Service) checkDeposits(_ game.Zone, t *game.Transfer) error {
	for _, move := range t.Moves {
		if key := keyOf(move); move.From != nil && move.Vault != "" {
			if loss := -changes(t, move.From)[key]; loss > 0 {
				if err := v.CheckSpare(move.From, key, loss); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// changes is t.Net with the unique items too. Those that are yet to be made share a key.
func changes(t *game.Transfer, p game.Player) map[string]int64 {
	net := map[string]int64{}
	for _, move := range t.Moves {
		if move.From == p {
			net[keyOf(move)] -= move.Count
		} else if move.To == p {
			net[keyOf(move)] += move.Count
		}
	}
	return net
}

func keyOf(move game.Move) string {
	if move.Unique != nil {
		return Key(*move.Unique)
	}
	return move.Item
}

// fits reports whether all that p would gain by changes would find a slot.
func (v *Service) fits(p game.Player, changes map[string]int64) bool {
	holdings := holdingsOf(p)
	for id, change := range changes {
		holdings[id] += change
	}
	_, waiting := v.arrange(v.bags.Get(p), holdings)
	for id := range waiting {
		if changes[id] > 0 {
			return false
		}
	}
	return true
}

// room returns how many of count more of an item would find a slot, after other changes.
func (v *Service) room(p game.Player, changes map[string]int64, id string, count int64) int64 {
	holdings := holdingsOf(p)
	for other, change := range changes {
		holdings[other] += change
	}
	b, _ := v.arrange(v.bags.Get(p), holdings)
	holdings[id] += count
	_, waiting := v.arrange(b, holdings)
	return max(count-waiting[id], 0)
}

// holdingsOf counts all that p has, by id or [Key].
func holdingsOf(p game.Player) map[string]int64 {
	holdings := maps.Collect(p.Holdings())
	for u := range p.Uniques() {
		holdings[Key(u)] = 1
	}
	return holdings
}
