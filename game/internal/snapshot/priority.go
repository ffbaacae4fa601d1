package snapshot

// maxRank bounds ranks. It is reached only after seconds of waiting.
const maxRank = 255

// size returns the most bytes that these poses and notices take.
func (v *Viewer) size(due, noticed []uint16) int {
	size := len(due) * poseSize
	for _, i := range noticed {
		size += v.world.entities[v.slots[i].index].noticeSize(v.slots[i].told)
	}
	return size
}

// prioritise cuts due down to what fits in room, and returns it as survey does.
//
// An entity's rank is how long it has waited, weighted by nearness. Those passed
// over rank higher next time, so none starves. Counting bytes by rank finds the
// cut without sorting.
func (v *Viewer) prioritise(s *scratch, due []uint16, x, z float32, room int) (kept, noticed []uint16) {
	const armsReach = 8

	var bytesAt [maxRank + 1]int32
	for _, i := range due {
		sent := &v.slots[i]
		distance := v.world.records[sent.index].distanceSquared(x, z)
		weight := 1 + bit(distance <= NearRange*NearRange) + 2*bit(distance <= armsReach*armsReach)
		rank := uint8(min(int(min(v.tick-sent.posed, maxRank))*weight, maxRank))
		s.ranks[i] = rank
		bytesAt[rank] += int32(sent.size(v.world))
	}
	cut := maxRank
	for ; cut > 0 && int(bytesAt[cut]) <= room; cut-- {
		room -= int(bytesAt[cut])
	}

	// Everything above the cut fits, and room is what is left for those at it.
	kept, noticed = due[:0], s.noticed[:0]
	for _, i := range due {
		sent := &v.slots[i]
		switch rank := int(s.ranks[i]); {
		case rank < cut:
			continue
		case rank == cut:
			if sent.size(v.world) > room {
				continue
			}
			room -= sent.size(v.world)
		}
		kept = append(kept, i)
		if v.world.records[sent.index].changed > sent.told {
			noticed = append(noticed, i)
		}
	}
	return kept, noticed
}

// size returns the bytes needed to bring the slot up to date.
func (s *slot) size(w *World) int {
	if w.records[s.index].changed > s.told {
		return poseSize + w.entities[s.index].noticeSize(s.told)
	}
	return poseSize
}
