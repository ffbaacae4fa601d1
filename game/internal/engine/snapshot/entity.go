package snapshot

import (
	"unsafe"

	"github.com/waystone-mmo/waystone/game/internal/engine/grid"
	"github.com/waystone-mmo/waystone/game/internal/prefetch"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// An Entity is something in a [World] that players can see.
type Entity struct {
	world    *World // nil once it is removed
	index    int32  // of its record
	cell     grid.Cell
	pose     pose
	computed bool
	trail    trail

	id         uint32
	born       uint32  // the first tick that has it
	sight      float64 // 0 unless it is in World.longSighted
	components []component
	viewer     *Viewer // if it is a player's own
	hiding     *hiding // nil until it has been hidden or attached

	// Owner is for the zone to find its own entity from this one.
	Owner any
	// Key names a player to [Entity.SetHiddenFrom], and may outlast their entity.
	Key int64
}

// ID returns the number by which clients know e.
func (e *Entity) ID() uint32 { return e.id }

// Cell returns the square of the world that e is in. They are numbered row by row.
func (e *Entity) Cell() grid.Cell { return e.cell }

// Prefetch starts to load what Move will need.
func (e *Entity) Prefetch() { prefetch.Part(e, 0, unsafe.Offsetof(e.id)) }

// Move puts e where b is, which must be finite. It is cheap when nothing differs.
func (e *Entity) Move(b movement.Body) {
	w := e.world
	if w == nil {
		return
	}
	r, x, z := &w.records[e.index], float32(b.X), float32(b.Z)
	switch {
	case r.distanceSquared(x, z) <= teleport*teleport:
	case e.computed: // those who see it already need not look
		w.added.note(e.index)
	default:
		w.teleported.note(e.index)
	}
	r.x, r.z = x, z
	e.setPose(poseOf(&b, e.pose.pitch))
	if cell := w.grid.Cell(b.X, b.Z); cell != e.cell {
		w.grid.Remove(e.cell, e.index)
		w.grid.Add(cell, e.index)
		e.cell = cell
	}
}

// SetPitch tilts e up by a finite angle, as Godot's rotation.x does.
func (e *Entity) SetPitch(radians float64) {
	if tilted := e.pose; e.world != nil {
		tilted.pitch = packAngle(radians)
		e.setPose(tilted)
	}
}

func (e *Entity) setPose(to pose) {
	if to == e.pose {
		return
	}
	r, tick := &e.world.records[e.index], e.world.tick+1
	e.trail.add(tick, &e.pose, &to)
	e.pose, r.common = to, to.common()
	if !e.computed {
		r.moved, r.stepAges, r.turnAges = tick, e.trail.ages(formStep, tick), e.trail.ages(formTurn, tick)
	}
}

// SetComputed says whether clients work out for themselves where e is. While they
// do, its pose is sent only when it enters or its components change. It must still
// be moved, for the sake of who sees it.
func (e *Entity) SetComputed(computed bool) {
	if w := e.world; w != nil && computed != e.computed {
		r := &w.records[e.index]
		e.computed, r.moved, r.stepAges, r.turnAges = computed, w.tick+1, 0, 0
	}
}

// Remove takes e out of its world for good. Later calls on it do nothing.
func (e *Entity) Remove() {
	w := e.world
	if w == nil {
		return
	}
	_ = e.SetSight(0) // only a longer one can fail
	e.detachAll()
	if e.viewer != nil {
		e.viewer.own.index = 0
	}
	w.grid.Remove(e.cell, e.index)
	w.entities[e.index], w.records[e.index] = nil, nowhere
	w.freeIndexes = append(w.freeIndexes, freeIndex{e.index, w.tick + FarInterval})
	e.world, e.Owner = nil, nil
}
