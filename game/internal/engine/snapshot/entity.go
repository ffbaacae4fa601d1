package snapshot

import (
	"bytes"
	"fmt"

	"github.com/waystone-mmo/waystone/game/internal/engine/grid"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// The components that the engine gives its entities. Kinds up to 15 are kept for
// it, and the rest are for plugins.
const (
	// KindName is the name over an entity, in UTF-8.
	KindName = 0
	// KindLook is a player's look, as a little-endian int32. Only players have it.
	KindLook = 1
)

// An Entity is something in a [World] that players can see.
type Entity struct {
	world      *World // nil once it is removed
	index      int32  // of its record
	id         uint32
	born       uint32 // the first tick that has it
	cell       grid.Cell
	components []component

	// Owner is for the zone to find its own entity from this one.
	Owner any
}

// A component stays after it is removed, so that viewers can be told.
type component struct {
	kind    uint8
	removed bool
	changed uint32
	data    []byte
}

// ID returns the number by which clients know e.
func (e *Entity) ID() uint32 { return e.id }

// Move puts e where b is, which must be finite. It is cheap when nothing differs.
func (e *Entity) Move(b movement.Body) {
	w := e.world
	if w == nil {
		return
	}
	r, x, z := &w.records[e.index], float32(b.X), float32(b.Z)
	jumped := r.distanceSquared(x, z) > teleport*teleport
	r.x, r.z = x, z
	if jumped {
		w.teleported.next = append(w.teleported.next, e.index)
	}
	if pose := packPose(&b); pose != r.pose || jumped {
		r.pose, r.moved = pose, w.tick+1
	}
	if cell := w.grid.Cell(b.X, b.Z); cell != e.cell {
		w.grid.Remove(e.cell, e.index)
		w.grid.Add(cell, e.index)
		e.cell = cell
	}
}

// Remove takes e out of its world for good. Later calls on it do nothing.
func (e *Entity) Remove() {
	w := e.world
	if w == nil {
		return
	}
	w.grid.Remove(e.cell, e.index)
	w.entities[e.index], w.records[e.index] = nil, nowhere
	w.freeIndexes = append(w.freeIndexes, freeIndex{e.index, w.tick + FarInterval})
	e.world, e.Owner = nil, nil
}

// Set gives e a copy of data as its component of this kind. Those who see e are
// sent it only if it differs from what was there.
func (e *Entity) Set(kind uint8, data []byte) error {
	c := e.component(kind)
	if e.world == nil || c != nil && !c.removed && bytes.Equal(c.data, data) {
		return nil
	}
	if len(data) > MaxComponentSize {
		return fmt.Errorf("component %d has %d bytes, and the most is %d", kind, len(data), MaxComponentSize)
	}
	size := e.sizeSince(0) + len(data) + 2
	if c != nil {
		size -= len(c.data) + 2
	}
	if size > MaxEntitySize {
		return fmt.Errorf("component %d brings its entity to %d bytes, and the most is %d", kind, size, MaxEntitySize)
	}
	if c == nil {
		e.components = append(e.components, component{kind: kind})
		c = &e.components[len(e.components)-1]
	}
	c.data, c.removed = append(c.data[:0], data...), false
	e.touch(c)
	return nil
}

// Unset removes e's component of this kind, if it has one.
func (e *Entity) Unset(kind uint8) {
	if c := e.component(kind); c != nil && !c.removed && e.world != nil {
		c.data, c.removed = c.data[:0], true
		e.touch(c)
	}
}

// touch notes that c has changed.
func (e *Entity) touch(c *component) {
	c.changed = e.world.tick + 1
	e.world.records[e.index].changed = c.changed
	e.encodeNotices()
}

func (e *Entity) component(kind uint8) *component {
	for i := range e.components {
		if e.components[i].kind == kind {
			return &e.components[i]
		}
	}
	return nil
}
