package snapshot

import (
	"errors"
	"iter"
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
	// Own has the position, yaw and Airborne of the player's own entity, rounded as
	// any other's are.
	Own movement.Body
	// State is the player's own state, if the newest snapshot had it.
	State []byte
	// Applied is the number of the last input that has moved the player.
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

// Self returns the player's own entity, or nil until it has entered.
func (v *View) Self() *Seen {
	if v.at(ownSlot) == nil {
		return nil
	}
	return new(v.slots[ownSlot].seen(&v.traits[ownSlot]))
}

// Len returns the number of other entities in view.
func (v *View) Len() int { return v.count - bit(v.at(ownSlot) != nil) }

// Others yields the other entities in view. Each is valid until the next Apply.
func (v *View) Others() iter.Seq[Seen] {
	return func(yield func(Seen) bool) {
		for i := ownSlot + 1; i < len(v.slots); i++ {
			if v.slots[i].present && !yield(v.slots[i].seen(&v.traits[i])) {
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
	flags, made, rest := data[atFlags], le.Uint16(data[atMade:]), data[headerSize:]
	tick, applied := uint32(le.Uint16(data[atTick:])), uint32(le.Uint16(data[atApplied:]))
	switch {
	case flags&flagHighBits == 0:
		tick, applied = uint32(nearest(int32(v.ack.Tick), uint64(tick), 16)), uint32(nearest(int32(v.Applied), uint64(applied), 16))
	case len(rest) < 4:
		return ErrMalformed
	default:
		tick, applied, rest = tick|uint32(le.Uint16(rest))<<16, applied|uint32(le.Uint16(rest[2:]))<<16, rest[4:]
	}
	if data[atEpoch] != v.ack.Epoch || tick <= v.ack.Tick || v.ack.Tick == 0 && flags&flagHighBits == 0 {
		return ErrStale
	}

	state, rest, stateOK := cutPart(rest, flags&flagState != 0)
	notices, rest, ok := cutPart(rest, flags&flagNotices != 0)
	for ok = ok && stateOK && flags&slotBitsMask <= maxSlotBits; ok && len(notices) > 0; {
		notices, ok = v.applyNotice(notices)
	}
	if !ok || !v.applyPoses(rest, uint(flags&slotBitsMask), tick) {
		return ErrMalformed
	}

	v.State, v.Applied, v.made = append(v.State[:0], state...), applied, made
	if v.ack.Tick != 0 {
		v.ack.Earlier = (v.ack.Earlier<<1 | 1) << (tick - v.ack.Tick - 1)
	}
	v.ack.Tick = tick
	if own := v.at(ownSlot); own != nil && own.tick == tick {
		seen := own.seen(nil)
		v.Own.X, v.Own.Y, v.Own.Z, v.Own.Yaw, v.Own.Airborne = float64(seen.X), float64(seen.Y), float64(seen.Z), seen.Yaw(), seen.Airborne
		v.Poses--
	}
	return nil
}

// cutPart takes a 16-bit length and that many bytes off data, if they are said to be present.
func cutPart(data []byte, present bool) (part, rest []byte, ok bool) {
	if !present {
		return nil, data, true
	}
	if len(data) < 2 || len(data) < 2+int(le.Uint16(data)) {
		return nil, nil, false
	}
	end := 2 + int(le.Uint16(data))
	return data[2:end], data[end:], true
}

// applyPoses reports whether data ends where a pose does.
func (v *View) applyPoses(data []byte, slotBits uint, tick uint32) bool {
	at, end := uint(0), uint(len(data))*8
	for at+8 <= end {
		s := v.at(int(readBits(data, at) % (1 << slotBits)))
		if s == nil { // its entry was lost, and will come again
			at = new(pose).read(data, at+slotBits)
			continue
		}
		at, s.tick = s.read(data, at+slotBits), tick
		v.Poses++
	}
	return at <= end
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
	components, rest, ok := cutPart(data, true)
	return rest, ok && (v.at(slot) == nil || v.traits[slot].update(components))
}

func (v *View) enter(slot int, id uint32) {
	// If its leaving was lost, the entity is still in another slot.
	for i := range v.slots {
		if v.slots[i].id == id {
			v.leave(i)
		}
	}
	v.leave(slot)
	if more := slot + 1 - len(v.slots); more > 0 {
		v.slots, v.traits = append(v.slots, make([]place, more)...), append(v.traits, make([]traits, more)...)
	}
	v.slots[slot] = place{id: id, present: true}
	v.count++
}

func (v *View) leave(slot int) {
	if s := v.at(slot); s != nil {
		*s, v.traits[slot] = place{}, traits{}
		v.count--
	}
}
