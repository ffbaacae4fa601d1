package snapshot

import (
	"math"
	"math/bits"
	"slices"

	"github.com/waystone-mmo/waystone/game/internal/movement"
)

// What a player is promised, in metres along the ground and in ticks.
const (
	// SightRange is the distance within which a player sees everything.
	SightRange = 64
	// NearRange is the distance within which whatever moves is sent every tick.
	NearRange = 24
	// FarInterval is the most ticks between the poses of anything else that moves.
	FarInterval = 4
)

const (
	// The grid is searched for newcomers once in searchInterval ticks, and far
	// enough out that two sprinters cannot come within SightRange in between.
	searchInterval = 4
	maxStride      = 1.05 * movement.SprintSpeed / movement.TickRate
	approach       = 2 * maxStride * (searchInterval - 1)
	enterRange     = SightRange + approach
	watchRange     = NearRange + approach
	// An entity leaves this much farther out than it entered, so that one on the
	// boundary does not flicker.
	leaveMargin = 3
	// A move this long in one tick is a teleport, and is searched for at once. The
	// two or three steps that a player takes after a gap in their inputs are not.
	teleport = 2
)

func (v *Viewer) searchIsDue(x, z float32) bool {
	// Past this many arrivals, searching is cheaper than asking whether to.
	const many = 128
	if (v.tick+v.phase)%searchInterval == 0 || len(v.world.arrived) > many {
		return true
	}
	for _, index := range v.world.arrived {
		if v.world.records[index].distanceSquared(x, z) <= v.sight*v.sight {
			return true
		}
	}
	return false
}

// search gives a slot to each entity in sight that has none.
func (v *Viewer) search(s *scratch, x, z float32) {
	records := v.world.records
	s.known = append(s.known[:0], make([]uint64, len(records)/64+1)...)
	known, seen := s.known, 0
	for _, sent := range v.slots {
		known[sent.index>>6] |= 1 << (sent.index & 63)
		seen += bit(sent.index != 0)
	}

	limit, crowded := v.sight*v.sight, false
	for row := range v.world.grid.PackedAround(float64(x), float64(z), float64(v.sight)) {
		for _, index := range row {
			// One test, which almost always fails, costs less than two that are
			// hard to predict.
			if bit(records[index].distanceSquared(x, z) <= limit)&^int(known[index>>6]>>(index&63)) != 0 {
				crowded = !v.admit(index) || crowded
				seen++
			}
		}
	}

	// In a crowd too large for the slots, the nearest should have them.
	switch {
	case crowded && seen > MaxVisible:
		v.sight = max(v.sight*0.9, 1)
	case seen < MaxVisible*3/4:
		v.sight = min(v.sight*1.1, enterRange)
	}
}

func (v *Viewer) admit(index int32) bool {
	fresh := slot{index: index, posed: v.tick - min(v.tick, FarInterval)}
	switch last := len(v.free) - 1; {
	case last >= 0:
		v.slots[v.free[last]], v.free = fresh, v.free[:last]
	case len(v.slots) < MaxVisible:
		v.slots = append(v.slots, fresh)
	default:
		return false
	}
	return true
}

// survey empties the slots of entities that have gone out of sight. It returns
// those that should be sent a pose, and those of them that need a notice too.
// Unless it is thorough, it looks at a distant entity only on that entity's turn.
//
// This is the server's innermost loop. Whether a pose is due is as good as random
// to the processor, so it is worked out without branching.
func (v *Viewer) survey(s *scratch, x, z float32, thorough, thin bool) (due, noticed []uint16) {
	// Distant entities take turns by slot, which keeps snapshots even in size.
	interval, turns := uint32(FarInterval), uint64(math.MaxUint64/(1<<FarInterval-1))
	if thin {
		interval, turns = 2*FarInterval, math.MaxUint64/(1<<(2*FarInterval)-1)
	}
	tick, leave := v.tick, (v.sight+leaveMargin)*(v.sight+leaveMargin)
	turns <<= tick % interval
	v.surveyed = tick

	records, poses, notices := v.world.records, 0, 0
	for first := 0; first < len(v.slots); first += 64 {
		look, watched := v.watched[first/64]|turns, uint64(0)
		if thorough {
			look = math.MaxUint64
		}
		for look &= 1<<(len(v.slots)-first) - 1; look != 0; look &= look - 1 {
			at := bits.TrailingZeros64(look) & 63
			sent := &v.slots[first+at]
			// An empty slot has the record of nowhere, which never moves or changes.
			r := &records[sent.index]
			distance := r.distanceSquared(x, z)
			if bit(distance > leave)&bit(sent.index != 0) != 0 {
				v.vacate(first + at)
				continue
			}
			s.due[uint(poses)%MaxVisible] = uint16(first + at)
			if r.changed > sent.told {
				s.noticed[notices] = uint16(first + at)
				notices++
				poses++
				watched |= 1 << at
				continue
			}
			turn := int(turns>>at&1) | bit(tick-sent.posed > interval)
			poses += bit(r.moved > sent.posed) & (bit(distance <= NearRange*NearRange) | turn)
			watched |= uint64(bit(distance <= watchRange*watchRange)) << at
		}
		v.watched[first/64] = watched
	}
	return s.due[:poses], s.noticed[:notices]
}

func (v *Viewer) vacate(i int) {
	v.slots[i] = slot{}
	v.leaving = append(v.leaving, uint16(i))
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
func (v *Viewer) release(i uint16) {
	// Handing out the lowest first lets the table shrink after a crowd has gone.
	at, _ := slices.BinarySearchFunc(v.free, i, func(a, b uint16) int { return int(b) - int(a) })
	v.free = slices.Insert(v.free, at, i)
	for len(v.free) > 0 && int(v.free[0]) == len(v.slots)-1 {
		v.free, v.slots = slices.Delete(v.free, 0, 1), v.slots[:len(v.slots)-1]
	}
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
