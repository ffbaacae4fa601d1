package snapshot

import (
	"errors"
	"iter"
	"math"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

var (
	// ErrStale is a snapshot of another epoch, or one that a later snapshot has
	// overtaken. It is normal on a real network.
	ErrStale = errors.New("stale snapshot")
	// ErrMalformed is a snapshot that breaks the format.
	ErrMalformed = errors.New("malformed snapshot")
)

// A View is a client's picture of the world, built from the snapshots of one epoch.
type View struct {
	// Own is the player's body, exactly as the server has it but for its yaw,
	// which the client decides.
	Own movement.Body
	// Applied is the number of the last input that has moved Own.
	Applied uint32
	// Poses counts the positions of others that have been decoded.
	Poses uint64

	ack   movement.Ack
	made  uint16
	count int
	// These are by slot. Kept apart, a crowd of bots' places fit in the cache.
	slots  []place
	traits []traits
}

// NewView returns an empty view that takes the snapshots of one epoch.
func NewView(epoch uint8) *View { return &View{ack: movement.Ack{Epoch: epoch}} }

// Ack returns what the client should send with its next input.
func (v *View) Ack() movement.Ack { return v.ack }

// Tick returns the tick of the newest snapshot, or 0 before the first.
func (v *View) Tick() uint32 { return v.ack.Tick }

// Age returns the time from the making of the newest snapshot to now. It relies
// on the server's clock agreeing with this one, and wraps after half a minute.
func (v *View) Age(now time.Time) time.Duration {
	return time.Duration(int16(uint16(now.UnixMilli())-v.made)) * time.Millisecond
}

// Self returns the player's own entity, for its id and components, or nil until
// it has entered. Its position is in Own.
func (v *View) Self() *Seen {
	if v.at(ownSlot) == nil {
		return nil
	}
	return &Seen{v.slots[ownSlot], &v.traits[ownSlot]}
}

// Len returns the number of other entities in view.
func (v *View) Len() int { return v.count - bit(v.at(ownSlot) != nil) }

// Others yields the other entities in view. Each is valid until the next Apply.
func (v *View) Others() iter.Seq[Seen] {
	return func(yield func(Seen) bool) {
		for i := ownSlot + 1; i < len(v.slots); i++ {
			if v.slots[i].present && !yield(Seen{v.slots[i], &v.traits[i]}) {
				return
			}
		}
	}
}

// Apply updates the view from a snapshot, and keeps no part of data. A snapshot
// that gives an error is not acknowledged.
func (v *View) Apply(data []byte) error {
	if len(data) < headerSize {
		return ErrMalformed
	}
	tick := le.Uint32(data[atTick:])
	if data[atEpoch] != v.ack.Epoch || tick <= v.ack.Tick {
		return ErrStale
	}
	float := func(at int) float64 { return math.Float64frombits(le.Uint64(data[at:])) }
	own := movement.Body{
		X: float(atPosition), Y: float(atPosition + 8), Z: float(atPosition + 16),
		Airborne: data[atFlags]&flagAirborne != 0, Haste: int8(data[atHaste]),
	}
	notices, poses := headerSize+8*bit(own.Airborne), len(data)-int(data[atPoses])*poseSize
	if notices > poses {
		return ErrMalformed
	}
	if own.Airborne {
		own.VY = float(headerSize)
	}
	if sum := own.X + own.Y + own.Z + own.VY; math.IsNaN(sum) || math.IsInf(sum, 0) {
		return ErrMalformed
	}
	for rest := data[notices:poses]; len(rest) > 0; {
		var ok bool
		if rest, ok = v.applyNotice(rest); !ok {
			return ErrMalformed
		}
	}

	v.Own, v.Applied, v.made = own, le.Uint32(data[atApplied:]), le.Uint16(data[atMade:])
	if v.ack.Tick != 0 {
		v.ack.Earlier = (v.ack.Earlier<<1 | 1) << (tick - v.ack.Tick - 1)
	}
	v.ack.Tick = tick
	v.applyPoses(data[poses:])
	return nil
}

func (v *View) applyPoses(data []byte) {
	x, y, z := units(v.Own.X), units(v.Own.Y), units(v.Own.Z)
	for ; len(data) >= poseSize; data = data[poseSize:] {
		pose := le.Uint64(data)
		s := v.at(int(pose % MaxVisible))
		if s == nil {
			continue // its entry was lost, and will come again
		}
		s.X = float32(unpackCoordinate(pose>>shiftX, planeBits, x))
		s.Y = float32(unpackCoordinate(pose>>shiftY, heightBits, y))
		s.Z = float32(unpackCoordinate(pose>>shiftZ, planeBits, z))
		s.yaw, s.Airborne = uint16(pose>>shiftYaw)<<(16-yawBits), pose>>shiftAirborne != 0
		s.Tick = v.ack.Tick
		v.Poses++
	}
}

func (v *View) at(slot int) *place {
	if slot >= len(v.slots) || !v.slots[slot].present {
		return nil
	}
	return &v.slots[slot]
}

// applyNotice applies the notice at the start of data, and returns what follows.
func (v *View) applyNotice(data []byte) (rest []byte, ok bool) {
	if len(data) < 2 {
		return nil, false
	}
	head, data := le.Uint16(data), data[2:]
	slot := int(head % MaxVisible)
	switch kind := head - uint16(slot); {
	case kind == noticeLeave:
		v.leave(slot)
		return data, true
	case kind == noticeEnter && len(data) >= 4:
		v.enter(slot, le.Uint32(data))
		data = data[4:]
	case kind != noticeChange:
		return nil, false
	}
	if len(data) < 2 || len(data) < 2+int(le.Uint16(data)) {
		return nil, false
	}
	end := 2 + int(le.Uint16(data))
	if v.at(slot) != nil {
		return data[end:], v.traits[slot].update(data[2:end])
	}
	return data[end:], true
}

func (v *View) enter(slot int, id uint32) {
	// If its leaving was lost, the entity is still in another slot.
	for i := range v.slots {
		if v.slots[i].ID == id {
			v.leave(i)
		}
	}
	v.leave(slot)
	if more := slot + 1 - len(v.slots); more > 0 {
		v.slots, v.traits = append(v.slots, make([]place, more)...), append(v.traits, make([]traits, more)...)
	}
	v.slots[slot] = place{ID: id, present: true}
	v.count++
}

func (v *View) leave(slot int) {
	if s := v.at(slot); s != nil {
		*s, v.traits[slot] = place{}, traits{}
		v.count--
	}
}
