package snapshot

import "math"

// longGap is the ticks between two poses past which a slot's history is too short to
// keep the first until the second has been acknowledged.
const longGap = 8

// acked has bit n set if the fate of the snapshot of n ticks ago is known.
func (v *Viewer) acked() uint32 { return math.MaxUint32 << (v.tick - v.ackedThrough) }

// writePose writes the pose of s in the shortest form that its client can follow.
// That takes one pose that is known to have arrived, and is recent enough for the form:
// the client has that one or a later one.
func (v *Viewer) writePose(w *bitWriter, s *slot) {
	r := &v.world.records[s.index]
	if v.tick-s.posed > longGap && s.history&1 != 0 && s.posed <= v.ackedThrough {
		// It has stood still, so the pose that arrived is as good as a recent one.
		s.posed, s.history = v.world.stillUntil(s.index, s.posed, v.ackedThrough), 1
	}
	sent := uint32(s.history) << (v.tick - s.posed)
	s.history, s.posed = uint16(sent)|1, v.tick

	w.write(uint64(s.number), uint(v.slotBits))
	stepAges, turnAges := v.world.ages(s.index)
	switch arrived, e := sent&v.acked(), v.world.entities[s.index]; {
	case arrived&stepAges != 0:
		w.write(r.common%(1<<stepBits), stepBits)
	case arrived&turnAges != 0:
		w.write(r.common>>stepBits, turnBits)
	case arrived != 0 && arrived&e.trail.ages(formTilt, v.tick) != 0:
		e.pose.writeRare(w, formTilt)
	default:
		e.pose.writeRare(w, formWhole)
	}
}

// ages returns an entity's [trail.ages] of formStep and formTurn in this tick. Like
// stillUntil, it reads only the record if it can, since that is in the cache.
func (w *World) ages(index int32) (step, turn uint32) {
	if r := &w.records[index]; r.turnAges != 0 {
		still := w.tick - r.moved
		return (r.stepAges+1)<<still - 1, (r.turnAges+1)<<still - 1
	}
	t := &w.entities[index].trail
	return t.ages(formStep, w.tick), t.ages(formTurn, w.tick)
}

// stillUntil is an entity's [trail.stillUntil], for a tick that is no later than limit.
func (w *World) stillUntil(index int32, tick, limit uint32) uint32 {
	if r := &w.records[index]; r.turnAges != 0 && r.moved <= tick {
		return limit
	}
	return w.entities[index].trail.stillUntil(tick, limit)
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
	records, tick, acked := v.world.records, v.tick, v.acked()
	// A product shifts the form past the slot, and unlike a shift can use any register.
	pastSlot, slotBits := uint64(1)<<v.slotBits, uint(v.slotBits)
	for i, s := range due {
		r, gap := &records[s.index], tick-s.posed
		sent := uint32(s.history) << (gap % 32)
		if gap-1 >= longGap || sent&acked&r.turnAges == 0 {
			return i
		}
		s.history, s.posed = uint16(sent)|1, tick
		form, length := r.common%(1<<stepBits), uint(stepBits)
		if turn := r.common >> stepBits; sent&acked&r.stepAges == 0 {
			form, length = turn, turnBits
		}
		w.write(form*pastSlot|uint64(s.number), slotBits+length)
	}
	return len(due)
}
