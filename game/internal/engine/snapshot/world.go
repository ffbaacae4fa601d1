package snapshot

import (
	"iter"
	"math"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/engine/grid"
	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// A World is what can be seen in one copy of a zone.
//
// Each tick the zone changes it, calls [World.Commit], and then has every
// [Viewer] encode a snapshot. Different viewers may encode at the same time, as
// long as nothing changes the world until they have finished.
type World struct {
	tick       uint32
	made       uint16
	viewers    uint32  // ever made
	enterRange float32 // a little more than its sight

	// An entity has one index in these three. Index 0 is never used.
	records  []record
	entities []*Entity
	notices  []cachedNotices
	grid     *grid.Grid[int32]
	points   []point // in the order of the packed grid

	freeIndexes []freeIndex // oldest first

	// Viewers search for newcomers only every few ticks, but learn of these at once.
	added, teleported, rechecked arrivals
	hidable                      bitset // the entities that have a hiding
	longSighted                  []*Entity

	audiences [256]audience // by kind
	rules     map[uint8]Rule
	ruled     []ruled
	asked     []*Entity // scratch for applyRules
}

// A record is what viewers read of each entity in each tick. A whole zone's lie
// side by side, and so stay in the processor's cache.
type record struct {
	x, z    float32
	moved   uint32 // the first tick that has this pose
	changed uint32 // the first tick that has these components
	// common is the pose in formStep and formTurn, and these are their [trail.ages] in the
	// tick moved. Where moved is not that of the last move, or there has been none, they are 0.
	common             uint64
	stepAges, turnAges uint32
}

// A point is what a search reads of an entity.
type point struct {
	x, z  float32
	index int32
}

// arrivals lists the indexes of entities, for the last commit and for the next.
type arrivals struct{ last, next []int32 }

func (a *arrivals) note(index int32) { a.next = append(a.next, index) }

func (a *arrivals) commit() { a.last, a.next = a.next, a.last[:0] }

// A freeIndex is the index of a removed entity. It is not used again until every
// viewer has had time to find it empty.
type freeIndex struct {
	index int32
	until uint32
}

// nowhere is the record of no entity, which is out of everybody's sight.
var nowhere = record{x: float32(math.Inf(1))}

func (r *record) distanceSquared(x, z float32) float32 {
	dx, dz := r.x-x, r.z-z
	return dx*dx + dz*dz
}

// NewWorld returns an empty world whose entities are mostly within bounds, and in
// which players see all that is within sight metres.
func NewWorld(bounds geom.Box, sight float64) *World {
	return &World{
		enterRange: float32(sight + approach), grid: grid.New[int32](bounds), rules: map[uint8]Rule{},
		records: []record{nowhere}, entities: []*Entity{nil}, notices: []cachedNotices{{}},
	}
}

// Tick returns the number of the last tick that was committed, as its snapshots have it.
func (w *World) Tick() uint32 { return w.tick }

// Add puts an entity where b is. No other in the world may have its id.
func (w *World) Add(id uint32, b movement.Body) *Entity {
	e := &Entity{world: w, index: int32(len(w.records)), id: id, born: w.tick + 1, cell: w.grid.Cell(b.X, b.Z), pose: poseOf(&b, 0)}
	e.trail.moves[0].tick = e.born
	if len(w.freeIndexes) > 0 && w.freeIndexes[0].until <= w.tick {
		e.index, w.freeIndexes = w.freeIndexes[0].index, w.freeIndexes[1:]
	} else {
		w.records, w.entities, w.notices = append(w.records, nowhere), append(w.entities, nil), append(w.notices, cachedNotices{})
	}
	w.entities[e.index] = e
	w.records[e.index] = record{x: float32(b.X), z: float32(b.Z), moved: e.born, changed: e.born, common: e.pose.common()}
	w.notices[e.index].ruled = false
	e.encodeNotices()
	w.added.note(e.index)
	w.grid.Add(e.cell, e.index)
	return e
}

// Commit ends a tick's changes. Its snapshots say that they were made at now.
func (w *World) Commit(now time.Time) {
	w.applyRules()
	w.tick++
	w.made = uint16(now.UnixMilli())
	w.points = w.points[:0]
	for _, index := range w.grid.Pack() {
		w.points = append(w.points, point{w.records[index].x, w.records[index].z, index})
	}
	w.added.commit()
	w.teleported.commit()
	w.rechecked.commit()
}

// Near yields the entities within radius of a point, whatever their height. No
// entity may be added, moved or removed meanwhile.
func (w *World) Near(x, z, radius float64) iter.Seq[*Entity] {
	return func(yield func(*Entity) bool) {
		limit := float32(radius * radius)
		for cell := range w.grid.Around(x, z, radius) {
			for _, index := range cell {
				if w.records[index].distanceSquared(float32(x), float32(z)) <= limit && !yield(w.entities[index]) {
					return
				}
			}
		}
	}
}
