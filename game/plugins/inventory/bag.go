package inventory

import (
	"maps"
	"slices"

	"github.com/waystone-mmo/waystone/game"
)

// A bag is how a player has arranged their holdings. It is saved, but may be
// out of date: an admin can change holdings offline, and content can change
// under it. Read it through [Service.arrange].
type bag struct {
	Slots []stack `json:"slots"`
	// Worn gives the item in each slot of the body. It takes no room in Slots.
	Worn map[string]string `json:"worn,omitempty"`
}

// A stack is one slot of a bag. The zero stack is an empty slot. Here and in Worn, a
// unique item goes by its [Key].
type stack struct {
	Item  string `json:"item,omitempty"`
	Count int64  `json:"count,omitempty"`
}

// arrange returns a copy of old that holds exactly holdings, with as little
// moved as may be, and what is left waiting for lack of room. Gold and items
// that the content no longer has take no room.
func (v *Service) arrange(old bag, holdings map[string]int64) (b bag, waiting map[string]int64) {
	b = bag{Slots: make([]stack, v.rules.Slots), Worn: map[string]string{}}
	loose := maps.Clone(holdings) // what is neither worn nor in a slot; negative if too much is
	maps.DeleteFunc(loose, func(id string, _ int64) bool { return !v.takesRoom(id) })
	for slot, id := range old.Worn {
		if loose[id] > 0 && v.item(id).Slot == slot {
			b.Worn[slot] = id
			loose[id]--
		}
	}
	for i, s := range old.Slots[:min(len(old.Slots), len(b.Slots))] {
		if v.takesRoom(s.Item) && s.Count > 0 {
			b.Slots[i] = stack{s.Item, min(s.Count, v.item(s.Item).Stack)}
			loose[s.Item] -= b.Slots[i].Count
		}
	}

	// Losses first, since they may free the slots that gains need.
	ids := slices.Sorted(maps.Keys(loose))
	for _, id := range ids {
		b.take(id, -loose[id])
	}
	waiting = map[string]int64{}
	for _, id := range ids {
		if left := b.put(id, loose[id], v.item(id).Stack); left > 0 {
			waiting[id] = left
		}
	}
	return b, waiting
}

func (v *Service) takesRoom(id string) bool {
	_, known := v.Item(id)
	return known && id != game.Gold
}

// take removes count of an item, which the slots must hold. It prefers a stack
// of just that size, which is the one that the player will have chosen, and
// otherwise the smallest.
func (b bag) take(id string, count int64) {
	if i := slices.Index(b.Slots, stack{id, count}); i >= 0 {
		b.Slots[i] = stack{}
		return
	}
	for count > 0 {
		smallest := -1
		for i, s := range b.Slots {
			if s.Item == id && (smallest < 0 || s.Count <= b.Slots[smallest].Count) {
				smallest = i
			}
		}
		taken := min(count, b.Slots[smallest].Count)
		b.reduce(smallest, taken)
		count -= taken
	}
}

func (b bag) reduce(slot int, count int64) {
	if b.Slots[slot].Count -= count; b.Slots[slot].Count == 0 {
		b.Slots[slot] = stack{}
	}
}

// put adds count of an item, to its stacks and then to empty slots, and returns
// how many did not fit.
func (b bag) put(id string, count, perStack int64) int64 {
	for _, wanted := range [...]string{id, ""} {
		for i, s := range b.Slots {
			if count > 0 && s.Item == wanted {
				added := min(count, perStack-s.Count)
				b.Slots[i] = stack{id, s.Count + added}
				count -= added
			}
		}
	}
	return count
}

// packed returns b as it is saved: without the empty slots at its end.
func (b bag) packed() bag {
	for len(b.Slots) > 0 && b.Slots[len(b.Slots)-1] == (stack{}) {
		b.Slots = b.Slots[:len(b.Slots)-1]
	}
	return b
}

func (b bag) equal(other bag) bool {
	return slices.Equal(b.Slots, other.Slots) && maps.Equal(b.Worn, other.Worn)
}
