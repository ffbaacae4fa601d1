package snapshot

import (
	"fmt"
	"slices"

	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// What a player is promised, in metres along the ground and in ticks.
const (
	// SightRange is the distance within which a player sees everything, unless the
	// zone sets another.
	SightRange = 64
	// NearRange is the distance within which whatever moves is sent every tick.
	NearRange = 24
	// FarInterval is the most ticks between the poses of anything else that moves.
	FarInterval = 4
)

const (
	// The grid is searched for newcomers once in searchInterval ticks, and far
	// enough out that two sprinters cannot come within sight in between.
	searchInterval = 4
	sprintSpeed    = 8 // metres a second; anything faster may be found a few ticks late
	maxStride      = 1.05 * sprintSpeed / movement.TickRate
	approach       = 2 * maxStride * (searchInterval - 1)
	watchRange     = NearRange + approach
	// An entity leaves this much farther out than it entered, so that one on the
	// boundary does not flicker.
	leaveMargin = 3
	// A move this long in one tick is a teleport, and is searched for at once. The
	// fastest step is not, nor the few that a player takes after a gap in their inputs.
	teleport = 3
)

// discover gives slots to the entities that have come into sight. It reports
// whether those that have slots may be anywhere, so that all need a look.
func (v *Viewer) discover(x, z float32) (checkAll bool) {
	w, limit := v.world, v.sight*v.sight
	inSight := func(index int32) bool {
		return w.records[index].distanceSquared(x, z) <= limit && !v.mayNotSee(index)
	}
	checkAll = v.scanned+1 != v.tick // as it is at first
	hidden, shown := v.rechecks(x, z)
	if checkAll || hidden {
		v.freeStale()
	}
	// Past this many arrivals, searching is cheaper than going through them.
	const many = 256
	checkAll = checkAll || len(w.teleported.last) > many || slices.ContainsFunc(w.teleported.last, inSight)
	if checkAll || shown || v.searchesAt(v.tick) || len(w.added.last) > many {
		v.search(x, z)
		return checkAll
	}
	for _, index := range w.added.last {
		if inSight(index) && !v.known.has(index) {
			v.assignSlot(index) // with none free, a search deals with it
		}
	}
	return false
}

// rechecks reports whether any entity in sight has just been hidden from v, and whether
// any may just have been shown.
func (v *Viewer) rechecks(x, z float32) (hidden, shown bool) {
	for _, index := range v.world.rechecked.last {
		switch e := v.world.entities[index]; {
		case e == nil:
		case v.known.has(index):
			hidden = hidden || e.HiddenFrom(v.entity)
		case !shown:
			sight := max(v.sight, e.enterRange())
			shown = v.world.records[index].distanceSquared(x, z) <= sight*sight && !e.HiddenFrom(v.entity)
		}
	}
	return hidden, shown
}

func (v *Viewer) searchesAt(tick uint32) bool { return (tick+v.phase)%searchInterval == 0 }

// search gives a slot to each entity in sight that has none.
func (v *Viewer) search(x, z float32) {
	w, seen := v.world, 1 // its own
	for list := range v.lists() {
		seen += len(*list)
	}

	limit, crowded := v.sight*v.sight, false
	admit := func(index int32) {
		if !v.mayNotSee(index) {
			crowded = !v.assignSlot(index) || crowded
			seen++
		}
	}
	for _, e := range w.longSighted {
		if !v.known.has(e.index) && w.records[e.index].distanceSquared(x, z) <= e.enterRange()*e.enterRange() {
			admit(e.index)
		}
	}
	for from, to := range w.grid.PackedAround(float64(x), float64(z), float64(v.sight)) {
		for rest := w.points[from:to]; ; rest = rest[1:] {
			if rest = skipToNewcomer(rest, v.known, x, z, limit); len(rest) == 0 {
				break
			}
			admit(rest[0].index)
		}
	}

	// In a crowd too large for the slots, the nearest should have them.
	switch {
	case crowded && seen > MaxVisible:
		v.sight = max(v.sight*0.9, 1)
	case seen < MaxVisible*3/4:
		v.sight = min(v.sight*1.1, w.enterRange)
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

// MaxLongSighted is the most entities in a world that have a sight of their own. Every
// search goes through them all.
const MaxLongSighted = 256

// SetSight has e seen from this many metres away, if that is farther than the world's
// sight. It is not lost from view in a crowd either. Zero ends that.
func (e *Entity) SetSight(metres float64) error {
	switch w := e.world; {
	case w == nil || metres == 0 && e.sight == 0:
		return nil
	case metres == 0:
		w.longSighted, e.sight = slices.DeleteFunc(w.longSighted, func(other *Entity) bool { return other == e }), 0
		return nil
	case e.sight != 0:
	case len(w.longSighted) == MaxLongSighted:
		return fmt.Errorf("the zone has %d entities with a sight of their own, which is the limit", MaxLongSighted)
	default:
		w.longSighted = append(w.longSighted, e)
	}
	e.sight = metres
	e.world.rechecked.note(e.index)
	return nil
}

// Sight returns what [Entity.SetSight] was last given.
func (e *Entity) Sight() float64 { return e.sight }

// enterRange is like the world's, or 0 if e has no sight of its own.
func (e *Entity) enterRange() float32 { return float32(e.sight+approach) * float32(bit(e.sight != 0)) }

// keepsInSight reports whether an entity's own sight keeps it in the view of one who is
// at this squared distance.
func (w *World) keepsInSight(index int32, distance float32) bool {
	if len(w.longSighted) == 0 {
		return false
	}
	e := w.entities[index]
	return e != nil && e.sight != 0 && distance <= (e.enterRange()+leaveMargin)*(e.enterRange()+leaveMargin)
}
