package snapshot

import "math/bits"

// longGap is the ticks between two poses past which a slot's history is too short to
// keep the first until the second has been acknowledged.
const longGap = 8

// base returns the tick of the newest pose in s that is known to have arrived. The
// client has that one or a later one.
func (s *slot) base(ackedThrough uint32) (tick uint32, ok bool) {
	unresolved := min(max(s.posed, ackedThrough)-ackedThrough, historyLength)
	arrived := uint32(s.history) >> unresolved
	return s.posed - unresolved - uint32(bits.TrailingZeros32(arrived)), arrived != 0
}

// notePose records that a pose is sent in tick.
func (s *slot) notePose(tick uint32) {
	s.history, s.posed = s.history<<min(tick-s.posed, historyLength)|1, tick
}

// writePose writes the pose of s in the shortest form that its client can follow.
func (v *Viewer) writePose(w *bitWriter, s *slot) {
	e, r := v.world.entities[s.index], &v.world.records[s.index]
	if v.tick-s.posed > longGap && s.history&1 != 0 && s.posed <= v.ackedThrough {
		// It has stood still, so the pose that arrived is as good as a recent one.
		s.posed, s.history = e.trail.stillUntil(s.posed, v.ackedThrough), 1
	}
	w.write(uint64(s.number), uint(v.slotBits))
	switch base, ok := s.base(v.ackedThrough); {
	case ok && base >= r.stepSince:
		w.write(r.common%(1<<stepBits), stepBits)
	case ok && base >= r.turnSince:
		w.write(r.common>>stepBits, turnBits)
	case ok && base >= e.trail.since(formTilt):
		e.pose.writeRare(w, formTilt)
	default:
		e.pose.writeRare(w, formWhole)
	}
	s.notePose(v.tick)
}

// writePoses writes those of due that have no pose in this snapshot yet, until w has
// room bytes. It reports whether they all fitted.
func (v *Viewer) writePoses(w *bitWriter, due []*slot, room int) bool {
	for {
		due = due[v.writeCommon(w, due[:min(len(due), max(room*8-int(w.bits), 0)/(maxSlotBits+turnBits))]):]
		switch {
		case len(due) == 0:
			return true
		case due[0].posed == v.tick:
		case len(w.bytes())+maxPoseSize > room:
			return false
		default:
			v.writePose(w, due[0])
		}
		due = due[1:]
	}
}

// writeCommon is writePose for a run of slots, until it comes to one that needs more
// than formStep or formTurn. It returns how many it has written.
//
// Like scanCommon, it calls nothing and has no branch that is hard to predict.
func (v *Viewer) writeCommon(w *bitWriter, due []*slot) int {
	records, tick, ackedThrough, slotBits := v.world.records, v.tick, v.ackedThrough, uint(v.slotBits)%16
	at, partial := w.bits, w.partial
	for i, s := range due {
		r := &records[s.index]
		base, ok := s.base(ackedThrough)
		if !ok || base < r.turnSince || tick-s.posed-1 >= longGap {
			w.bits, w.partial = at, partial
			return i
		}
		form, length := r.common%(1<<stepBits), uint(stepBits)
		if turn := r.common >> stepBits; base < r.stepSince {
			form, length = turn, turnBits
		}
		at, partial = w.writeAt(at, partial, uint64(s.number)|form<<slotBits, slotBits+length)
		s.history, s.posed = s.history<<((tick-s.posed)%historyLength)|1, tick
	}
	w.bits, w.partial = at, partial
	return len(due)
}
