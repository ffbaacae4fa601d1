package snapshot

import (
	"slices"

	"github.com/waystone-mmo/waystone/game/internal/space/movement"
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
func (v *Viewer) discover(x, z float32) (checkAll bool) {
	w, limit := v.world, v.sight*v.sight
	inSight := func(index int32) bool { return w.records[index].distanceSquared(x, z) <= limit }
	if checkAll = v.scanned+1 != v.tick; checkAll { // as it is at first
		v.freeReused()
	}
	// Past this many arrivals, searching is cheaper than going through them.
	const many = 256
	checkAll = checkAll || len(w.teleported.last) > many || slices.ContainsFunc(w.teleported.last, inSight)
	if checkAll || v.searchesAt(v.tick) || len(w.added.last) > many {
		v.search(x, z)
		return checkAll
	}
	for _, index := range w.added.last {
		if inSight(index) {
			v.assignSlot(index) // it is too new to have a slot; with none free, a search deals with it
		}
	}
	return false
}

func (v *Viewer) searchesAt(tick uint32) bool { return (tick+v.phase)%searchInterval == 0 }

// search gives a slot to each entity in sight that has none.
func (v *Viewer) search(x, z float32) {
	w, seen := v.world, 0
	for list := range v.lists() {
		seen += len(*list)
	}
	v.known.grow(len(w.records))

	limit, crowded := v.sight*v.sight, false
	for from, to := range w.grid.PackedAround(float64(x), float64(z), float64(v.sight)) {
		for rest := w.points[from:to]; ; rest = rest[1:] {
			if rest = skipToNewcomer(rest, v.known, x, z, limit); len(rest) == 0 {
				break
			}
			crowded = !v.assignSlot(rest[0].index) || crowded
			seen++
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

// skipToNewcomer drops points until one is unknown and within the squared distance
// limit. It calls nothing, so that its values stay in registers.
func skipToNewcomer(points []point, known bitset, x, z, limit float32) []point {
	for i, p := range points {
		// One test, which almost always fails, costs less than two that are hard
		// to predict.
		if dx, dz := p.x-x, p.z-z; bit(dx*dx+dz*dz <= limit) > bit(known.has(p.index)) {
			return points[i:]
		}
	}
	return nil
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
