package snapshot

import "encoding/binary"

// Limits of the format.
const (
	// MaxVisible is the most entities that one client sees, its own included.
	// In a larger crowd it sees less far.
	MaxVisible = 1 << maxSlotBits
	// MaxComponentSize is the most bytes in one component.
	MaxComponentSize = removedLength - 1
	// MaxEntitySize is the most bytes in all of an entity's components, counting
	// two more for each. It lets any entity be introduced in one datagram.
	MaxEntitySize = 640
	// MaxState is the most bytes in a player's own state.
	MaxState = 400

	maxSlotBits = 10
	maxSnapshot = 1500
)

// The header: epoch, flags, and the low 16 bits of the time made, of the tick and
// of the last input applied.
const (
	atEpoch, atFlags, atMade, atTick, atApplied = 0, 1, 2, 4, 6

	headerSize = 8
)

// The flags give the width of a slot in the poses, and say which parts come between
// the header and the poses, in this order.
const (
	slotBitsMask = 0x0f
	flagHighBits = 0x10 // of the tick and of the input, 16 each
	flagState    = 0x20 // a 16-bit length, and the player's own state
	flagNotices  = 0x40 // a 16-bit length, and notices
)

// A notice begins with 16 bits: a slot, which is the client's short name for an
// entity, and above it one of these.
const (
	noticeChange = iota << maxSlotBits // then components
	noticeEnter                        // then the entity's id and all its components
	noticeLeave

	// removedLength in place of a component's length means that it is gone.
	removedLength = 255
)

var le = binary.LittleEndian
