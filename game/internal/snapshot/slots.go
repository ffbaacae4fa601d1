package snapshot

import "math/bits"

// marks have a bit for each slot.
type marks struct {
	used    uint64 // it holds an entity
	watched uint64 // it is looked at in every tick: it is near, or has a notice to send
	leaving uint64 // the client has yet to be told that it is empty
	taken   uint64 // the client does not know it to be empty
}

// mark returns the marks of slot i, and its bit in them.
func (v *Viewer) mark(i int) (*marks, uint64) { return &v.marks[i/64], 1 << (i % 64) }

// words returns the marks of the slots that there are.
func (v *Viewer) words() []marks { return v.marks[:(len(v.slots)+63)/64] }

// A slot is what a client has been sent of one entity.
type slot struct {
	index int32  // of its record; 0 if the slot is empty
	posed uint32 // the tick of the last pose sent
	told  uint32 // the tick of the last components sent; 0 before it has entered
}

// admit gives an entity the lowest free slot, if there is one. That lets the
// table shrink after a crowd has gone.
func (v *Viewer) admit(index int32) bool {
	for word := range v.marks {
		i := word*64 + bits.TrailingZeros64(^v.marks[word].taken)
		if i == (word+1)*64 {
			continue
		}
		if i == len(v.slots) {
			v.slots = append(v.slots, slot{})
		}
		v.slots[i] = slot{index: index, posed: v.tick - min(v.tick, FarInterval)}
		m, own := v.mark(i)
		m.taken, m.used, m.watched = m.taken|own, m.used|own, m.watched|own
		v.known.add(index)
		return true
	}
	return false
}

func (v *Viewer) vacate(i int) {
	v.known.remove(v.slots[i].index)
	v.slots[i] = slot{}
	m, own := v.mark(i)
	m.used, m.leaving = m.used&^own, m.leaving|own
}

// vacateReused is for a viewer that has missed ticks, in which an entity's index
// may have passed to another.
func (v *Viewer) vacateReused() {
	for i, sent := range v.slots {
		if e := v.world.entities[sent.index]; i != ownSlot && e != nil && e.born > v.surveyed {
			v.vacate(i)
		}
	}
}

// release lets a slot be used again, now that the client knows it to be empty.
func (v *Viewer) release(i int) {
	m, own := v.mark(i)
	m.taken &^= own
	for len(v.slots) > 0 {
		if m, own := v.mark(len(v.slots) - 1); m.taken&own != 0 {
			break
		}
		v.slots = v.slots[:len(v.slots)-1]
	}
}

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
