package snapshot

// trailLength is how many of an entity's moves are remembered. A client that has
// acknowledged none of them is sent formWhole.
const trailLength = 16

// A trail is an entity's last moves. It knows how old a client's pose may be for
// each short form to give the new one.
type trail struct {
	// Moves are numbered, and kept by their number modulo trailLength.
	newest uint32
	oldest [formWhole]uint32 // the first move that each form can follow
	moves  [trailLength]struct{ tick, travelled uint32 }
}

// add notes a move in tick.
func (t *trail) add(tick uint32, from, to *pose) {
	const tooFar = 1 << tiltPlane
	apart := func(a, b int32) uint32 { return uint32(min(max(a-b, b-a), tooFar)) }
	step := max(apart(from.x, to.x), apart(from.z, to.z), apart(from.y, to.y)<<heightSaving)
	travelled := t.moves[t.newest%trailLength].travelled + step
	t.newest++
	move := &t.moves[t.newest%trailLength]
	move.tick, move.travelled = tick, travelled

	if from.pitch != to.pitch {
		t.oldest[formStep], t.oldest[formTurn] = t.newest, t.newest
	} else if from.yaw != to.yaw || from.airborne != to.airborne {
		t.oldest[formStep] = t.newest
	}
	for form, reach := range [...]uint32{1 << (stepPlane - 1), 1 << (turnPlane - 1), 1 << (tiltPlane - 1)} {
		oldest := t.oldest[form]
		if t.newest-oldest >= trailLength {
			oldest++
		}
		for travelled-t.moves[oldest%trailLength].travelled >= reach {
			oldest++
		}
		t.oldest[form] = oldest
	}
}

// ages has bit n set if, in tick, a form can follow the pose of n ticks before. Until the
// next move, that holds for later ticks too.
func (t *trail) ages(form int, tick uint32) uint32 {
	return 2<<(tick-t.moves[t.oldest[form]%trailLength].tick) - 1
}

// stillUntil returns the last tick, up to limit, in which the pose is known to have
// been what it was in tick.
func (t *trail) stillUntil(tick, limit uint32) uint32 {
	for back := range min(t.newest, trailLength-1) + 1 {
		moved := t.moves[(t.newest-back)%trailLength].tick
		if moved <= tick {
			return max(limit, tick)
		}
		limit = min(limit, moved-1)
	}
	return tick
}
