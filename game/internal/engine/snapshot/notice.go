package snapshot

import (
	"unsafe"

	"github.com/waystone-mmo/waystone/game/internal/prefetch"
)

// A cachedNotices value has an entity's usual notices, without their slot. They are encoded once
// for all who see it.
type cachedNotices struct {
	enter []byte
	// change is the latest, for a client that was told everything up to since.
	change []byte
	since  uint32
	// ruled is set if the notices differ from one viewer to the next, so these are of no use.
	ruled bool
	// latest has the components that changed last, newest first. In a battle many notices
	// wait for room, and each is measured at every tick: this spares a look at the entity.
	latest [4]change
}

// A change is a component's last. size is what it takes in a notice.
type change struct {
	tick uint32
	size uint16
}

// encodeNotices follows each change to the components of e that are for everyone.
func (e *Entity) encodeNotices() {
	d, latest := &e.world.notices[e.index], e.world.records[e.index].changed
	d.since, d.latest = 1, [len(d.latest)]change{}
	for i := range e.components {
		c := &e.components[i]
		if c.audience != everyone {
			continue
		}
		if c.changed < latest {
			d.since = max(d.since, c.changed)
		}
		next := change{c.changed, uint16(2 + len(c.data))}
		for j, other := range d.latest {
			if next.tick > other.tick {
				d.latest[j], next = next, other
			}
		}
	}
	d.enter = e.appendComponents(le.AppendUint32(d.enter[:0], e.id), nil, 0)
	d.change = e.appendComponents(d.change[:0], nil, d.since)
}

// prefetchEntry starts to load what an entity's entry into a view will need.
func (w *World) prefetchEntry(index int32) {
	prefetch.Part(w.entities[index], 0, unsafe.Offsetof(Entity{}.trail))
	prefetch.Slice(w.notices[index].enter)
}

// cachedNotice returns what follows the slot in the notice for s, or nil if that must
// be encoded for this viewer.
func (v *Viewer) cachedNotice(s *slot) []byte {
	switch d := &v.world.notices[s.index]; {
	case d.ruled || s.number == ownSlot:
	case s.told == 0:
		return d.enter
	case s.told >= d.since:
		return d.change
	}
	return nil
}

// noticeSize returns the length of what appendNotice appends.
func (v *Viewer) noticeSize(s *slot) int {
	if cached := v.cachedNotice(s); cached != nil {
		return 2 + len(cached)
	}
	if d := &v.world.notices[s.index]; !d.ruled && s.number != ownSlot {
		size := 2 + 2
		for _, c := range d.latest {
			if c.tick <= s.told {
				return size
			}
			size += int(c.size)
		}
	}
	return 2 + 4*bit(s.told == 0) + 2 + v.world.entities[s.index].sizeSince(v, s.told)
}

// skipEmptyNotice reports whether all that has changed of the components in s is for
// other viewers, and if so counts it as told.
func (v *Viewer) skipEmptyNotice(s *slot) bool {
	if s.told == 0 || !v.world.notices[s.index].ruled || v.world.entities[s.index].sizeSince(v, s.told) > 0 {
		return false
	}
	s.told = v.tick
	return true
}

// appendNotice introduces the entity in s, or updates its components.
func (v *Viewer) appendNotice(dst []byte, s *slot) []byte {
	entering := s.told == 0
	dst = le.AppendUint16(dst, s.number|uint16(bit(entering))*noticeEnter)
	if cached := v.cachedNotice(s); cached != nil {
		dst = append(dst, cached...)
	} else if e := v.world.entities[s.index]; entering {
		dst = e.appendComponents(le.AppendUint32(dst, e.id), v, 0)
	} else {
		dst = e.appendComponents(dst, v, s.told)
	}
	v.inFlight = append(v.inFlight, notice{tick: v.tick, slot: s.number, toldBefore: s.told})
	if s.told = v.tick; entering {
		s.history = 0 // the client has ignored any poses so far
	}
	return dst
}

// sizeSince returns the bytes taken by the components that have changed for v after told.
func (e *Entity) sizeSince(v *Viewer, told uint32) int {
	size := 0
	for i := range e.components {
		c := &e.components[i]
		if present, changed := c.stateFor(v, e); changed > told && (present || told != 0) {
			size += 2 + bit(present)*len(c.data)
		}
	}
	return size
}

// appendComponents appends that size, and those components.
func (e *Entity) appendComponents(dst []byte, v *Viewer, told uint32) []byte {
	start := len(dst)
	dst = append(dst, 0, 0)
	for i := range e.components {
		c := &e.components[i]
		switch present, changed := c.stateFor(v, e); {
		case changed <= told:
		case present:
			dst = append(append(dst, c.kind, byte(len(c.data))), c.data...)
		case told != 0:
			dst = append(dst, c.kind, removedLength)
		}
	}
	le.PutUint16(dst[start:], uint16(len(dst)-start-2))
	return dst
}
