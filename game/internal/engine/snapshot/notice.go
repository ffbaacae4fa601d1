package snapshot

// A cachedNotices value has an entity's usual notices, without their slot. They are encoded once
// for all who see it.
type cachedNotices struct {
	enter []byte
	// change is the latest, for a client that was told everything up to since.
	change []byte
	since  uint32
}

// encodeNotices follows each change to e's components.
func (e *Entity) encodeNotices() {
	d, latest := &e.world.notices[e.index], e.world.records[e.index].changed
	d.since = 1
	for i := range e.components {
		if changed := e.components[i].changed; changed < latest {
			d.since = max(d.since, changed)
		}
	}
	d.enter = e.appendComponents(le.AppendUint32(d.enter[:0], e.id), 0)
	d.change = e.appendComponents(d.change[:0], d.since)
}

// noticeSize returns the length of what appendNotice appends.
func (w *World) noticeSize(s *slot) int {
	switch d := &w.notices[s.index]; {
	case s.told == 0:
		return 2 + len(d.enter)
	case s.told >= d.since:
		return 2 + len(d.change)
	}
	return 2 + 2 + w.entities[s.index].sizeSince(s.told)
}

// appendNotice introduces the entity in s, or updates its components.
func (w *World) appendNotice(dst []byte, s *slot) []byte {
	switch d := &w.notices[s.index]; {
	case s.told == 0:
		return append(le.AppendUint16(dst, s.number|noticeEnter), d.enter...)
	case s.told >= d.since:
		return append(le.AppendUint16(dst, s.number|noticeChange), d.change...)
	}
	return w.entities[s.index].appendComponents(le.AppendUint16(dst, s.number|noticeChange), s.told)
}

// sizeSince returns the bytes taken by the components that changed after tick.
func (e *Entity) sizeSince(tick uint32) int {
	size := 0
	for i := range e.components {
		if c := &e.components[i]; c.changed > tick {
			size += 2 + len(c.data)
		}
	}
	return size
}

// appendComponents appends the size and the bytes of those that changed after told.
func (e *Entity) appendComponents(dst []byte, told uint32) []byte {
	dst = le.AppendUint16(dst, uint16(e.sizeSince(told)))
	for i := range e.components {
		switch c := &e.components[i]; {
		case c.changed <= told:
		case c.removed:
			dst = append(dst, c.kind, removedLength)
		default:
			dst = append(append(dst, c.kind, byte(len(c.data))), c.data...)
		}
	}
	return dst
}
