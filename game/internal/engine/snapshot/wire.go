package snapshot

import (
	"encoding/binary"
	"math"

	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// Limits of the format.
const (
	// MaxVisible is the most entities that one client sees, its own included.
	// In a larger crowd it sees less far.
	MaxVisible = 1 << slotBits
	// MaxComponentSize is the most bytes in one component.
	MaxComponentSize = removedLength - 1
	// MaxEntitySize is the most bytes in all of an entity's components, counting
	// two more for each. It lets any entity be introduced in one datagram.
	MaxEntitySize = 512
)

// The header: epoch, tick, time made, last input applied, flags, haste, number
// of poses, and the player's own position, with VY after it while airborne.
const (
	atEpoch, atTick, atMade, atApplied, atFlags, atHaste, atPoses, atPosition = 0, 1, 5, 7, 11, 12, 13, 14

	headerSize   = atPosition + 3*8
	flagAirborne = 1
)

// Notices follow the header. Each begins with 16 bits: a slot, which is the
// client's short name for an entity, and above it one of these.
const (
	noticeChange = iota << slotBits // then components
	noticeEnter                     // then the entity's id and all its components
	noticeLeave

	// removedLength in place of a component's length means that it is gone.
	removedLength = 255
)

// Poses end the snapshot. Each is 64 bits: slot, X, Z, Y, yaw, airborne. Only the
// low bits of a coordinate are sent, since it is near the player's own.
const (
	poseSize = 8

	slotBits, planeBits, heightBits, yawBits = 10, 14, 16, 9

	shiftX        = slotBits
	shiftZ        = shiftX + planeBits
	shiftY        = shiftZ + planeBits
	shiftYaw      = shiftY + heightBits
	shiftAirborne = shiftYaw + yawBits

	// At 64 units a metre, a position is at most 1.4 cm out.
	unitsPerMetre = 64
)

var le = binary.LittleEndian

// packPose leaves the slot's bits clear, so that every viewer can use the result.
func packPose(b *movement.Body) uint64 {
	const halfUnit = 1 << (16 - yawBits - 1)
	pose := packCoordinate(b.X, planeBits)<<shiftX |
		packCoordinate(b.Z, planeBits)<<shiftZ |
		packCoordinate(b.Y, heightBits)<<shiftY |
		uint64((movement.PackYaw(b.Yaw)+halfUnit)>>(16-yawBits))<<shiftYaw
	if b.Airborne {
		pose |= 1 << shiftAirborne
	}
	return pose
}

func units(metres float64) int64 { return int64(math.Floor(metres*unitsPerMetre + 0.5)) }

func packCoordinate(metres float64, bits int) uint64 {
	return uint64(units(metres)) & (1<<bits - 1)
}

// unpackCoordinate returns the coordinate nearest to own, in units, that has the
// same low bits as packed.
func unpackCoordinate(packed uint64, bits int, own int64) float64 {
	offset := (int64(packed) - own) << (64 - bits) >> (64 - bits)
	return float64(own+offset) / unitsPerMetre
}
