package snapshot

import (
	"math"
	"math/bits"
)

// survey empties the slots of entities that have gone out of sight. It returns
// those that should be sent a pose, and those of them that need a notice too.
//
// Unless it is thorough, it looks at a distant entity only on that entity's turn.
// They take turns by slot, which keeps snapshots even in size.
func (v *Viewer) survey(s *scratch, x, z float32, thorough, thin bool) (due, noticed []uint16) {
	turns := uint64(math.MaxUint64/(1<<FarInterval-1)) << (v.tick % FarInterval)
	extra := turns
	if thorough {
		extra = math.MaxUint64
	}
	if thin {
		turns = math.MaxUint64 / (1<<(2*FarInterval) - 1) << (v.tick % (2 * FarInterval))
	}
	v.surveyed = v.tick

	records, leave := v.world.records, (v.sight+leaveMargin)*(v.sight+leaveMargin)
	due, noticed = s.due[:0], s.noticed[:0]
	for word := range v.words() {
		m, first := &v.marks[word], word*64
		moved, near, watch, unusual := classify(v.slots[first:], records, (m.watched|extra)&m.used, x, z, leave)
		send := moved & (near | turns)
		for ; unusual != 0; unusual &= unusual - 1 {
			i, own := first+bits.TrailingZeros64(unusual), unusual&-unusual
			if records[v.slots[i].index].distanceSquared(x, z) > leave {
				v.vacate(i)
				send &^= own
			} else {
				noticed = append(noticed, uint16(i))
				send, watch = send|own, watch|own
			}
		}
		for ; send != 0; send &= send - 1 {
			due = append(due, uint16(first+bits.TrailingZeros64(send)))
		}
		m.watched = watch
	}
	return due, noticed
}

// classify sorts the slots whose bits are set in look. An unusual one is beyond
// the squared distance leave, or has components to send.
//
// This is the server's innermost loop. It calls nothing, so that all its values
// stay in registers, and its tests are simple enough to compile without branches.
func classify(slots []slot, records []record, look uint64, x, z, leave float32) (moved, near, watch, unusual uint64) {
	for ; look != 0; look &= look - 1 {
		sent, own := &slots[bits.TrailingZeros64(look)], look&-look
		r := &records[sent.index]
		distance := r.distanceSquared(x, z)
		if r.moved > sent.posed {
			moved |= own
		}
		if distance <= NearRange*NearRange {
			near |= own
		}
		if distance <= watchRange*watchRange {
			watch |= own
		}
		if distance > leave || r.changed > sent.told {
			unusual |= own
		}
	}
	return moved, near, watch, unusual
}
