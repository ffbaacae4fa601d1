package snapshot

import (
	"bytes"
	"fmt"
)

// The components that the engine gives its entities. Kinds up to 15 are kept for
// it, and the rest are for plugins.
const (
	// KindName is the name over an entity, in UTF-8.
	KindName = 0
	// KindLook is a player's look, as a little-endian int32. Only players have it.
	KindLook = 1
)

// A component stays after it is removed, so that viewers can be told.
type component struct {
	kind     uint8
	audience audience
	removed  bool
	changed  uint32
	data     []byte
	grants   map[*Viewer]grant // if it is shown by a rule
}

// Set gives e a copy of data as its component of this kind. Its audience is sent
// it only if it differs from what was there.
func (e *Entity) Set(kind uint8, data []byte) error {
	c := e.component(kind)
	if e.world == nil || c != nil && !c.removed && bytes.Equal(c.data, data) {
		return nil
	}
	if len(data) > MaxComponentSize {
		return fmt.Errorf("component %d has %d bytes, and the most is %d", kind, len(data), MaxComponentSize)
	}
	size := e.size() + len(data) + 2
	if c != nil {
		size -= len(c.data) + 2
	}
	if size > MaxEntitySize {
		return fmt.Errorf("component %d brings its entity to %d bytes, and the most is %d", kind, size, MaxEntitySize)
	}
	if c == nil {
		c = e.addComponent(kind)
	}
	c.data, c.removed = append(c.data[:0], data...), false
	e.touch(c)
	return nil
}

func (e *Entity) addComponent(kind uint8) *component {
	w := e.world
	e.components = append(e.components, component{kind: kind, audience: w.audiences[kind]})
	if cached := &w.notices[e.index]; w.audiences[kind] == byRule && !cached.ruled {
		cached.ruled, w.ruled = true, append(w.ruled, ruled{Entity: e})
	}
	return &e.components[len(e.components)-1]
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
	e.alert(c)
	if c.audience == everyone {
		e.encodeNotices()
	}
}

// alert has the viewers that may be sent c look at e's components.
func (e *Entity) alert(c *component) {
	tick := e.world.tick + 1
	if e.viewer != nil {
		e.viewer.ownChanged = tick
	}
	if c.audience != owner {
		e.world.records[e.index].changed = tick
	}
}

func (e *Entity) component(kind uint8) *component {
	for i := range e.components {
		if e.components[i].kind == kind {
			return &e.components[i]
		}
	}
	return nil
}

// size returns the most bytes that e's components can take in a notice.
func (e *Entity) size() int {
	size := 0
	for i := range e.components {
		size += 2 + len(e.components[i].data)
	}
	return size
}
