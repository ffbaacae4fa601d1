package snapshot

import (
	"iter"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/grid"
	"github.com/waystone-mmo/waystone/game/internal/movement"
)

// A World is what can be seen in one copy of a zone.
//
// Each tick the zone changes it, calls [World.Commit], and then has every
// [Viewer] encode a snapshot. Different viewers may encode at the same time, as
// long as nothing changes the world until they have finished.
type World struct {
	grid     *grid.Grid[*Entity]
	entities []*Entity
	tick     uint32
	made     uint16
	viewers  uint32 // ever made

	// Entities that were added or teleported since the last commit, and in the
	// tick before it. Viewers look for newcomers only every few ticks, unless one
	// of these is near.
	arriving, arrived []*Entity
}

// NewWorld returns an empty world on the square from 0 to size.
func NewWorld(size float64) *World {
	return &World{grid: grid.New[*Entity](size)}
}

// Add puts an entity where b is. No other in the world may have its id.
func (w *World) Add(id uint32, b movement.Body) *Entity {
	e := &Entity{
		x: float32(b.X), z: float32(b.Z), pose: packPose(&b),
		moved: w.tick + 1, changed: w.tick + 1,
		index: int32(len(w.entities)), id: id,
		cell: w.grid.Cell(b.X, b.Z), world: w,
	}
	w.entities = append(w.entities, e)
	w.arriving = append(w.arriving, e)
	w.grid.Add(e.cell, e)
	return e
}

// Commit ends a tick's changes. Its snapshots say that they were made at now.
func (w *World) Commit(now time.Time) {
	w.tick++
	w.made = uint16(now.UnixMilli())
	clear(w.arrived)
	w.arriving, w.arrived = w.arrived[:0], w.arriving
}

// Near yields the entities within radius of a point, whatever their height. No
// entity may be added, moved or removed meanwhile.
func (w *World) Near(x, z, radius float64) iter.Seq[*Entity] {
	return func(yield func(*Entity) bool) {
		limit := float32(radius * radius)
		for cell := range w.grid.Around(x, z, radius) {
			for _, e := range cell {
				if e.distanceSquared(float32(x), float32(z)) <= limit && !yield(e) {
					return
				}
			}
		}
	}
}
