package snapshot

import (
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
	enterRange     = SightRange + 2*maxStride*(searchInterval-1)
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
	for _, e := range v.world.arrived {
		if e.distanceSquared(x, z) <= v.sight*v.sight {
			return true
		}
	}
	return false
}

// search gives a slot to each entity in sight that has none.
func (v *Viewer) search(s *scratch, x, z float32) {
	if len(s.known) < len(v.world.entities) {
		s.known = make([]bool, 2*len(v.world.entities))
	}
	known := s.known[:len(v.world.entities)]
	clear(known)
	seen := 0
	for i := range v.slots {
		if e := v.slots[i].entity; e != nil && e.world != nil {
			known[e.index] = true
			seen++
		}
	}

	limit, crowded := v.sight*v.sight, false
	for cell := range v.world.grid.Around(float64(x), float64(z), float64(v.sight)) {
		for _, e := range cell {
			// One test, which almost always fails, costs less than two that are
			// hard to predict.
			if bit(e.distanceSquared(x, z) <= limit)&^bit(known[e.index]) != 0 {
				crowded = !v.admit(e) || crowded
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

func (v *Viewer) admit(e *Entity) bool {
	fresh := slot{entity: e, posed: v.tick - min(v.tick, FarInterval)}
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
//
// This is the server's innermost loop. Whether a pose is due is as good as random
// to the processor, so it is worked out without branching.
func (v *Viewer) survey(s *scratch, x, z float32, thin bool) (due, noticed []uint16) {
	interval := uint32(FarInterval)
	if thin {
		interval *= 2
	}
	tick, leave := v.tick, (v.sight+leaveMargin)*(v.sight+leaveMargin)
	poses, notices := 0, 0
	for i, sent := range v.slots {
		e := sent.entity
		if e == nil {
			continue
		}
		distance := e.distanceSquared(x, z)
		if distance > leave && i != ownSlot {
			v.slots[i] = slot{}
			v.leaving = append(v.leaving, uint16(i))
			continue
		}
		s.due[poses%MaxVisible] = uint16(i)
		if e.changed > sent.told {
			s.noticed[notices] = uint16(i)
			notices++
			poses++
			continue
		}
		// Distant entities take turns by slot, which keeps snapshots even in size.
		turn := bit((tick+uint32(i))&(interval-1) == 0) | bit(tick-sent.posed > interval)
		poses += bit(e.moved > sent.posed) & (bit(distance <= NearRange*NearRange) | turn)
	}
	return s.due[:poses], s.noticed[:notices]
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
