package snapshot

// A scan is one viewer's look at the world in one tick. It empties the slots of
// entities that have gone out of sight, and lists those that should be sent.
//
// Its due and noticed point into the viewer's lists. So until the snapshot is
// encoded, no slot that has been looked at may move, nor may its list grow.
type scan struct {
	x, z float32
	// A distant entity's turn comes when these bits of its slot's number match turn.
	// Taking turns keeps snapshots even in size.
	turnBits, turn uint16

	dueCount int
	due      [MaxVisible]*slot // need a pose
	noticed  []*slot           // need a notice too
}

// scan looks at the watched entities and at the distant ones whose turn it is,
// or, if it is thorough, at all of them.
func (v *Viewer) scan(s *scan, x, z float32, thorough, overloaded bool) {
	s.x, s.z = x, z
	s.turnBits = FarInterval<<bit(overloaded) - 1
	s.turn = uint16(v.tick) & s.turnBits
	v.scanned = v.tick

	leave := (v.sight + leaveMargin) * (v.sight + leaveMargin)
	// The distant go first, since that adds to the watched.
	for i := range v.distant {
		if thorough || i == int(v.tick%FarInterval) {
			v.distant[i] = v.scanDistant(s, v.distant[i], leave)
		}
	}
	v.scanWatched(s, leave, thorough)
}

// scanDistant returns those of slots that are still distant. Sight ends at the
// squared distance leave.
func (v *Viewer) scanDistant(s *scan, slots []slot, leave float32) []slot {
	for i := 0; ; {
		if i += s.scanCommon(slots[i:], v.world.records, watchRange*watchRange, leave); i == len(slots) {
			return slots
		}
		sent := &slots[i]
		r := &v.world.records[sent.index]
		switch distance := r.distanceSquared(s.x, s.z); {
		case distance > leave && !v.world.keepsInSight(sent.index, distance):
			v.freeSlot(sent)
		case distance < watchRange*watchRange || r.changed > sent.told:
			v.watched = append(v.watched, *sent)
		default:
			s.add(sent, bit(r.moved > sent.posed)&s.hasTurn(sent))
			i++
			continue
		}
		slots = swapOut(slots, i)
	}
}

// scanWatched also moves to the distant lists those that need watching no more.
func (v *Viewer) scanWatched(s *scan, leave float32, thorough bool) {
	for i := 0; ; {
		if i += s.scanCommon(v.watched[i:], v.world.records, 0, min(watchRange*watchRange, leave)); i == len(v.watched) {
			return
		}
		sent := &v.watched[i]
		r, turn := &v.world.records[sent.index], sent.number%FarInterval
		switch distance := r.distanceSquared(s.x, s.z); {
		case distance > leave && !v.world.keepsInSight(sent.index, distance):
			v.freeSlot(sent)
			v.watched = swapOut(v.watched, i)
			continue
		case r.changed > sent.told && !v.skipEmptyNotice(sent):
			s.noticed = append(s.noticed, sent)
			s.add(sent, 1)
		case distance <= watchRange*watchRange:
			s.add(sent, bit(r.moved > sent.posed)&(bit(distance <= NearRange*NearRange)|s.hasTurn(sent)))
		case thorough || turn == s.turn%FarInterval:
			// Its distant list has been looked at and may not grow, so it stays a tick longer.
			s.add(sent, bit(r.moved > sent.posed)&s.hasTurn(sent))
		default:
			v.distant[turn] = append(v.distant[turn], *sent)
			v.watched = swapOut(v.watched, i)
			continue
		}
		i++
	}
}

// scanCommon lists the slots that need a pose, until it comes to an unusual one: its
// squared distance is not between from and to, or it has components to send. It
// returns how many it has passed.
//
// This is the server's innermost loop. All that it calls is inlined, and the tests
// that are hard to predict compile without branches.
func (s *scan) scanCommon(slots []slot, records []record, from, to float32) int {
	count := s.dueCount
	for i := range slots {
		sent := &slots[i]
		r := &records[sent.index]
		distance := r.distanceSquared(s.x, s.z)
		if distance < from || distance > to || r.changed > sent.told {
			s.dueCount = count
			return i
		}
		s.due[uint(count)%MaxVisible] = sent
		count += bit(r.moved > sent.posed) & (bit(distance <= NearRange*NearRange) | s.hasTurn(sent))
	}
	s.dueCount = count
	return len(slots)
}

// add lists a slot as due if wanted is 1, and not if it is 0.
func (s *scan) add(sent *slot, wanted int) {
	s.due[uint(s.dueCount)%MaxVisible] = sent
	s.dueCount += wanted
}

func (s *scan) hasTurn(sent *slot) int { return bit(sent.number&s.turnBits == s.turn) }
