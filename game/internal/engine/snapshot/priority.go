package snapshot

import "slices"

const (
	// maxRank bounds ranks. It is reached only after seconds of waiting.
	maxRank = 255
	// plannedPose is the room that is set aside for a pose, in bytes. Most take half of
	// it, so this is what limits the poses in a crowd, and the client's time with them.
	plannedPose = 8
)

// fit returns as much of what the scan found as fits in room.
func (v *Viewer) fit(s *scratch, room int) (due, noticed []*slot) {
	due = s.due[:s.dueCount]
	poseSize := plannedPose
	if v.cramped { // or the same ones might be left over again
		poseSize = maxPoseSize
	}
	size := len(due) * poseSize
	if len(s.noticed) == 0 && size <= room {
		return due, nil
	}
	for _, sent := range s.noticed {
		// A notice never goes without its pose, however long that is.
		s.sizes[sent.number] = uint16(v.noticeSize(sent) + maxPoseSize - poseSize)
		size += int(s.sizes[sent.number])
	}
	if size > room {
		due = v.prioritise(s, due, poseSize, room)
	}
	return due, slices.DeleteFunc(s.noticed, func(sent *slot) bool {
		dropped := s.sizes[sent.number] == 0
		s.sizes[sent.number] = 0
		return dropped
	})
}

// prioritise returns the part of due that ranks highest and fits in room.
// It clears the size of each notice that does not.
//
// An entity's rank is how long it has waited, weighted by nearness. Those passed
// over rank higher next time, so none starves. Counting bytes by rank finds the
// cut without sorting.
func (v *Viewer) prioritise(s *scratch, due []*slot, poseSize, room int) []*slot {
	const armsReach = 8

	var bytesAt [maxRank + 1]int32
	records, tick := v.world.records, v.tick
	for _, sent := range due {
		i, distance := sent.number%MaxVisible, records[sent.index].distanceSquared(s.x, s.z)
		weight := 1 + bit(distance <= NearRange*NearRange) + 2*bit(distance <= armsReach*armsReach)
		rank := uint8(min(int(tick-sent.posed)*weight, maxRank))
		s.ranks[i] = rank
		bytesAt[rank] += int32(poseSize) + int32(s.sizes[i])
	}
	cut := maxRank
	for ; cut > 0 && int(bytesAt[cut]) <= room; cut-- {
		room -= int(bytesAt[cut])
	}

	// Everything above the cut fits, and room is what is left for those at it.
	// The watched should have it, and a scan lists them last.
	slices.Reverse(due)
	kept := 0
	for _, sent := range due {
		i := sent.number % MaxVisible
		rank, size := int(s.ranks[i]), poseSize+int(s.sizes[i])
		squeezed := bit(rank == cut) & bit(size <= room)
		room -= squeezed * size
		due[kept] = sent
		keep := bit(rank > cut) | squeezed
		s.sizes[i] *= uint16(keep)
		kept += keep
	}
	return due[:kept]
}
