package snapshot

import (
	"iter"
	"math/bits"
	"slices"
)

// A slot is what a client has been sent of one entity.
type slot struct {
	index  int32  // of its record
	posed  uint32 // the tick of the last pose sent
	told   uint32 // the tick of the last components sent; 0 before it has entered
	number uint16 // the client's short name for it
	// history has bit n set if a pose was sent in the tick posed-n, and is not known
	// to have been lost.
	history uint16
}

// lists yields the viewer's lists of slots.
func (v *Viewer) lists() iter.Seq[*[]slot] {
	return func(yield func(*[]slot) bool) {
		for i := range v.distant {
			if !yield(&v.distant[i]) {
				return
			}
		}
		yield(&v.watched)
	}
}

// swapOut removes slots[i], and moves only the last.
func swapOut(slots []slot, i int) []slot {
	slots[i] = slots[len(slots)-1]
	return slots[:len(slots)-1]
}

// assignSlot gives an entity the lowest free slot, if there is one. That keeps the
// distant lists about as long as each other.
func (v *Viewer) assignSlot(index int32) bool {
	for word := range v.taken {
		if free := ^v.taken[word]; free != 0 {
			v.taken[word] |= free & -free
			number := uint16(word*64 + bits.TrailingZeros64(free))
			v.watched = append(v.watched, slot{index: index, number: number, posed: v.tick - min(v.tick, FarInterval)})
			v.known.add(index)
			v.world.prefetchEntry(index)
			v.slotBits = max(v.slotBits, uint8(bits.Len16(number)))
			return true
		}
	}
	return false
}

// freeSlot is for a slot that the caller takes out of its list.
func (v *Viewer) freeSlot(s *slot) {
	v.known.remove(s.index)
	v.leaving = append(v.leaving, s.number)
}

// freeStale empties the slots of hidden entities. For a viewer that has missed ticks,
// it also empties those whose index has passed to another entity meanwhile.
func (v *Viewer) freeStale() {
	for list := range v.lists() {
		*list = slices.DeleteFunc(*list, func(s slot) bool {
			e := v.world.entities[s.index]
			stale := e != nil && (e.born > v.scanned || e.HiddenFrom(v.entity))
			if stale {
				v.freeSlot(&s)
			}
			return stale
		})
	}
}

// release lets a slot be used again, now that the client knows it to be empty.
func (v *Viewer) release(number uint16) {
	v.taken[number/64] &^= 1 << (number % 64)
	if bits.Len16(number) == int(v.slotBits) {
		word := (1<<v.slotBits - 1) / 64
		for v.taken[word] == 0 { // ownSlot ends it
			word--
		}
		v.slotBits = uint8(bits.Len(uint(word*64 + bits.Len64(v.taken[word]) - 1)))
	}
}
