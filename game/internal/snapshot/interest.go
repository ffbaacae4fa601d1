package snapshot

import (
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

// discover gives slots to the entities that have come into sight. It reports
// whether those that have slots may be anywhere, so that all need a look.
func (v *Viewer) discover(s *scratch, x, z float32) (unsettled bool) {
	w, limit := v.world, v.sight*v.sight
	inSight := func(index int32) bool { return w.records[index].distanceSquared(x, z) <= limit }
	if unsettled = v.surveyed+1 != v.tick; unsettled { // as it is at first
		v.vacateReused()
	}
	// Past this many arrivals, searching is cheaper than going through them.
	const many = 256
	unsettled = unsettled || len(w.teleported.last) > many || slices.ContainsFunc(w.teleported.last, inSight)
	if unsettled || (v.tick+v.phase)%searchInterval == 0 || len(w.added.last) > many {
		v.search(s, x, z)
		return unsettled
	}
	for _, index := range w.added.last {
		if inSight(index) {
			v.admit(index) // it is too new to have a slot; with none free, a search deals with it
		}
	}
	return false
}

// search gives a slot to each entity in sight that has none.
func (v *Viewer) search(s *scratch, x, z float32) {
	records := v.world.records
	s.known = append(s.known[:0], make([]uint8, len(records))...)
	known, seen := s.known[:len(records)], 0
	for i := range v.slots {
		known[v.slots[i].index] = 1
	}
	for _, used := range v.used {
		seen += bits.OnesCount64(used)
	}

	limit, crowded := v.sight*v.sight, false
	for row := range v.world.grid.PackedAround(float64(x), float64(z), float64(v.sight)) {
		for _, index := range row {
			// One test, which almost always fails, costs less than two that are
			// hard to predict.
			if bit(records[index].distanceSquared(x, z) <= limit) > int(known[index]) {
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
	i := len(v.slots)
	switch last := len(v.free) - 1; {
	case last >= 0:
		i, v.free = int(v.free[last]), v.free[:last]
	case i < MaxVisible:
		v.slots = append(v.slots, slot{})
	default:
		return false
	}
	v.slots[i] = slot{index: index, posed: v.tick - min(v.tick, FarInterval)}
	v.used[i/64] |= 1 << (i % 64)
	v.watched[i/64] |= 1 << (i % 64)
	return true
}

func (v *Viewer) vacate(i int) {
	v.slots[i] = slot{}
	v.used[i/64] &^= 1 << (i % 64)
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
