package snapshot

import "slices"

// maxRank bounds ranks. It is reached only after seconds of waiting.
const maxRank = 255

// fit cuts what survey returned down to what fits in room.
func (v *Viewer) fit(s *scratch, due, noticed []uint16, x, z float32, room int) (_, _ []uint16) {
	size := len(due) * poseSize
	for _, i := range noticed {
		s.sizes[i] = uint16(v.world.noticeSize(&v.slots[i]))
		size += int(s.sizes[i])
	}
	if size > room {
		due = v.prioritise(s, due, x, z, room)
	}
	return due, slices.DeleteFunc(noticed, func(i uint16) bool {
		dropped := s.sizes[i] == 0
		s.sizes[i] = 0
		return dropped
	})
}

// prioritise returns the part of due that ranks highest and fits in room, in order.
// It clears the size of each notice that does not.
//
// An entity's rank is how long it has waited, weighted by nearness. Those passed
// over rank higher next time, so none starves. Counting bytes by rank finds the
// cut without sorting.
func (v *Viewer) prioritise(s *scratch, due []uint16, x, z float32, room int) []uint16 {
	const armsReach = 8

	var bytesAt [maxRank + 1]int32
	slots, records, tick := v.slots, v.world.records, v.tick
	for _, i := range due {
		distance := records[slots[i].index].distanceSquared(x, z)
		weight := 1 + bit(distance <= NearRange*NearRange) + 2*bit(distance <= armsReach*armsReach)
		rank := uint8(min(int(tick-slots[i].posed)*weight, maxRank))
		s.ranks[i] = rank
		bytesAt[rank] += poseSize + int32(s.sizes[i])
	}
	cut := maxRank
	for ; cut > 0 && int(bytesAt[cut]) <= room; cut-- {
		room -= int(bytesAt[cut])
	}

	// Everything above the cut fits, and room is what is left for those at it.
	kept := 0
	for _, i := range due {
		rank, size := int(s.ranks[i]), poseSize+int(s.sizes[i])
		squeezed := bit(rank == cut) & bit(size <= room)
		room -= squeezed * size
		due[kept] = i
		keep := bit(rank > cut) | squeezed
		s.sizes[i] *= uint16(keep)
		kept += keep
	}
	return due[:kept]
}
