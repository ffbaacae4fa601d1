package snapshot

import "slices"

// hiding is who may not see an entity.
type hiding struct {
	fromAll bool
	// except has the keys of the players for whom it is the other way round.
	except   map[int64]struct{}
	parent   *Entity
	children []*Entity
}

func (e *Entity) hidingState() *hiding {
	if e.hiding == nil {
		e.hiding = new(hiding)
		e.world.hidable.add(e.index)
	}
	return e.hiding
}

// SetHidden hides e from every player but its own, or shows it to them all.
func (e *Entity) SetHidden(hidden bool) {
	if e.world == nil || e.hiding == nil && !hidden {
		return
	}
	if h := e.hidingState(); h.fromAll != hidden || len(h.except) > 0 {
		h.fromAll, h.except = hidden, nil
		e.recheck()
	}
}

// SetHiddenFrom is [Entity.SetHidden] for the player with this [Entity.Key] alone.
func (e *Entity) SetHiddenFrom(key int64, hidden bool) {
	if e.world == nil || e.hiding.hides(key) == hidden {
		return
	}
	switch h := e.hidingState(); {
	case hidden == h.fromAll:
		delete(h.except, key)
	case h.except == nil:
		h.except = map[int64]struct{}{key: {}}
	default:
		h.except[key] = struct{}{}
	}
	e.recheck()
}

// HideLike hides e from those whom other is hidden from now.
func (e *Entity) HideLike(other *Entity) {
	e.SetHidden(other.HiddenFrom(nil))
	for link := other; link != nil && link.hiding != nil; link = link.hiding.parent {
		for key := range link.hiding.except {
			e.SetHiddenFrom(key, other.HiddenFrom(&Entity{Key: key}))
		}
	}
	// Players see themselves and what they carry, whatever the exceptions say.
	for link := other; link != nil && link.hiding != nil; link = link.hiding.parent {
		if link.viewer != nil {
			e.SetHiddenFrom(link.Key, other.HiddenFrom(link))
		}
	}
}

func (h *hiding) hides(key int64) bool {
	if h == nil {
		return false
	}
	_, excepted := h.except[key]
	return h.fromAll != excepted
}

// HiddenFrom reports whether e is kept from the player whose entity is viewer. A nil
// viewer is one for whom no exception has been made. An entity that has been removed
// answers as it last did.
func (e *Entity) HiddenFrom(viewer *Entity) bool {
	for ; e != nil && e != viewer && e.hiding != nil; e = e.hiding.parent {
		if viewer == nil && e.hiding.fromAll || viewer != nil && e.hiding.hides(viewer.Key) {
			return true
		}
	}
	return false
}

// mayNotSee is [Entity.HiddenFrom], and seldom needs to load the entity.
func (v *Viewer) mayNotSee(index int32) bool {
	return v.world.hidable.has(index) && v.world.entities[index].HiddenFrom(v.entity)
}

// SetParent has e hidden from whoever parent is hidden from, until it is set to nil
// or parent is removed. The parent must not be e or one of its descendants.
func (e *Entity) SetParent(parent *Entity) {
	if e.world == nil || e.hiding == nil && parent == nil {
		return
	}
	h := e.hidingState()
	e.leaveParent()
	if h.parent = nil; parent != nil && parent.world != nil {
		h.parent, parent.hidingState().children = parent, append(parent.hidingState().children, e)
	}
	e.recheck()
}

func (e *Entity) leaveParent() {
	if parent := e.hiding.parent; parent != nil {
		parent.hiding.children = slices.DeleteFunc(parent.hiding.children, func(child *Entity) bool { return child == e })
	}
}

// detachAll is for an entity that is being removed.
func (e *Entity) detachAll() {
	if e.hiding == nil {
		return
	}
	e.world.hidable.remove(e.index)
	e.leaveParent()
	for _, child := range e.hiding.children {
		child.hiding.parent = nil
		child.recheck()
	}
	e.hiding.children = nil
}

// recheck has every viewer decide anew whether it sees e and its descendants.
func (e *Entity) recheck() {
	e.world.rechecked.note(e.index)
	if e.hiding != nil {
		for _, child := range e.hiding.children {
			child.recheck()
		}
	}
}
