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

// freeReused is for a viewer that has missed ticks, in which an entity's index
// may have passed to another.
func (v *Viewer) freeReused() {
	for list := range v.lists() {
		*list = slices.DeleteFunc(*list, func(s slot) bool {
			e := v.world.entities[s.index]
			reused := s.number != ownSlot && e != nil && e.born > v.scanned
			if reused {
				v.freeSlot(&s)
			}
			return reused
		})
	}
}

// release lets a slot be used again, now that the client knows it to be empty.
func (v *Viewer) release(number uint16) { v.taken[number/64] &^= 1 << (number % 64) }

// A bitset holds indexes of records.
type bitset []uint64

// grow makes room for the indexes below n.
func (b *bitset) grow(n int) {
	if more := (n+63)/64 - len(*b); more > 0 {
		*b = append(*b, make(bitset, more)...)
	}
}

func (b *bitset) add(index int32) {
	b.grow(int(index) + 1)
	(*b)[index/64] |= 1 << (index % 64)
}

func (b bitset) remove(index int32) { b[index/64] &^= 1 << (index % 64) }

func (b bitset) has(index int32) bool { return b[uint32(index)/64]>>(uint32(index)%64)&1 != 0 }
