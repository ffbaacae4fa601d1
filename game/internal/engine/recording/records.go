package recording

import (
	"encoding/binary"
	"math"

	"github.com/waystone-mmo/waystone/internal/moderation/clip"
)

// A record begins with a varint that has its tag in the low bits. The rest of it is the slot
// of the record's entity, unless the tag says otherwise.
const (
	tagTime     = iota // in place of a slot, the milliseconds since the last time; no more
	tagDescribe        // id, kind, name, character, account, and the pose as from the origin
	tagMove            // the pose, as from the one before
	tagValue           // name, value, limit
	tagEvent           // kind, the target's slot plus one, text
	tagRemove          // no more
	tagLine            // no slot; channel, speaker, text, character, account, listener
	tagPause           // no slot; the zone is empty, and what was known of its entities is void
	tagBits     = 3
)

const (
	// A position is kept in steps of 5 cm, so that a walker's move takes a byte for each axis.
	stepsPerMetre = 20
	// A yaw is kept in 64ths of a turn, and shares a byte with two flags.
	yawSteps, stateBits = 64, 2
	// A value is kept in hundredths, up to where those are exact.
	valueScale, maxValue = 100, 1 << 53
)

// A Pose is where an entity is, in metres and radians.
type Pose struct {
	X, Y, Z, Yaw     float64
	Airborne, Hidden bool
}

// A packedPose is a [Pose] as records have it.
type packedPose struct {
	x, y, z     int32
	yawAndState uint8
}

func (p Pose) pack() packedPose {
	var state clip.State
	if p.Airborne {
		state |= clip.Airborne
	}
	if p.Hidden {
		state |= clip.Hidden
	}
	steps := func(metres float64) int32 { return int32(math.Floor(metres*stepsPerMetre + 0.5)) }
	yaw := int64(math.Floor(p.Yaw*(yawSteps/(2*math.Pi)) + 0.5))
	return packedPose{steps(p.X), steps(p.Y), steps(p.Z), uint8(yaw<<stateBits) | uint8(state)}
}

func (p packedPose) unpack(at int32) clip.Pose {
	const centimetres = 100 / stepsPerMetre
	return clip.Pose{
		At: at, X: p.x * centimetres, Y: p.y * centimetres, Z: p.z * centimetres,
		Yaw: int32(p.yawAndState>>stateBits) * 360 / yawSteps, State: clip.State(p.yawAndState % (1 << stateBits)),
	}
}

// A writer appends the parts of records to one block.
type writer struct {
	data []byte
	// texts numbers the strings that the block has, so that each is spelled out once.
	texts map[string]uint64
}

func (w *writer) uint(n uint64) { w.data = binary.AppendUvarint(w.data, n) }
func (w *writer) int(n int64)   { w.data = binary.AppendVarint(w.data, n) }

func (w *writer) head(tag, slot int) { w.uint(uint64(slot)<<tagBits | uint64(tag)) }

func (w *writer) text(s string) {
	if number, known := w.texts[s]; known {
		w.uint(number<<1 | 1)
		return
	}
	w.texts[s] = uint64(len(w.texts))
	w.uint(uint64(len(s)) << 1)
	w.data = append(w.data, s...)
}

func (w *writer) pose(from, to packedPose) {
	w.int(int64(to.x - from.x))
	w.int(int64(to.y - from.y))
	w.int(int64(to.z - from.z))
	w.data = append(w.data, to.yawAndState)
}

// A reader takes from one block what a [writer] put there.
type reader struct {
	data  []byte
	texts []string
	// clean is applied to each string once. The tick has no time for it.
	clean func(string) string
}

func (r *reader) uint() uint64 {
	n, size := binary.Uvarint(r.data)
	r.data = r.data[size:]
	return n
}

func (r *reader) int() int64 {
	n, size := binary.Varint(r.data)
	r.data = r.data[size:]
	return n
}

func (r *reader) head() (tag, slot int) {
	n := r.uint()
	return int(n % (1 << tagBits)), int(n >> tagBits)
}

func (r *reader) text() string {
	n := r.uint()
	if n&1 == 1 {
		return r.texts[n>>1]
	}
	s := r.clean(string(r.data[:n>>1]))
	r.data, r.texts = r.data[n>>1:], append(r.texts, s)
	return s
}

func (r *reader) pose(from packedPose) packedPose {
	to := packedPose{x: from.x + int32(r.int()), y: from.y + int32(r.int()), z: from.z + int32(r.int())}
	to.yawAndState, r.data = r.data[0], r.data[1:]
	return to
}
