package snapshot

// noticeSize returns the length of what appendNotice appends.
func (w *World) noticeSize(s *slot) int {
	if s.told == 0 {
		return 2 + len(w.intros[s.index])
	}
	return 2 + 2 + w.entities[s.index].sizeSince(s.told)
}

// appendNotice introduces the entity in slot i, or updates its components.
func (w *World) appendNotice(dst []byte, i uint16, s *slot) []byte {
	if s.told == 0 {
		return append(le.AppendUint16(dst, i|noticeEnter), w.intros[s.index]...)
	}
	return w.entities[s.index].appendComponents(le.AppendUint16(dst, i|noticeChange), s.told)
}

// introduce encodes e's introduction once, for all who will come to see it.
func (e *Entity) introduce() {
	intro := &e.world.intros[e.index]
	*intro = e.appendComponents(le.AppendUint32((*intro)[:0], e.id), 0)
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
