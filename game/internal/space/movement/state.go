package movement

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
)

const (
	// MaxModifiers is the most speed modifiers on one body.
	MaxModifiers = 16
	// MaxPercent bounds one modifier, and the product of them all.
	MaxPercent = 400
	// MaxState is the most bytes that [State.Append] appends.
	MaxState = 3 + 4*8 + 2*8 + 2*pushSize + 4 + 1 + MaxModifiers*6 + MaxProfileMoves*MoveStateSize*8

	pushSize = 3*8 + 2
)

// A State is everything that a step depends on, besides its input and the ground.
// Timers count steps and not ticks, so that a client predicts their ends exactly.
type State struct {
	Body
	Profile *Profile
	// StrideX and StrideZ are the last step's, for a profile that takes time to
	// change speed.
	StrideX, StrideZ float64
	// Push is the dash or knockback under way, and NextPush one that is to come.
	Push, NextPush Push
	// DashWait is the steps until the body may dash again.
	DashWait uint16
	// AirJumps is how many it has made since it stood.
	AirJumps uint8
	// JumpHeld makes each jump in the air need a press of its own.
	JumpHeld bool
	// FromWater is set from leaving the water until landing, so that hopping is no
	// faster than swimming.
	FromWater bool
	// Teleports counts them, by which a client tells one from an error to ease away.
	Teleports uint8
	Modifiers []Modifier
	// Own is the state of each of the profile's Moves.
	Own [][MoveStateSize]float64
}

// A Push moves a body at a fixed velocity, whatever its input says.
type Push struct {
	// X, Y and Z are in metres a second. Y only launches a body that has weight.
	X, Y, Z float64
	// Steps is 0 if there is no push. Wait is the steps until it begins.
	Steps, Wait uint8
}

// A Modifier scales a body's speed.
type Modifier struct {
	// Name stays on the server.
	Name    string
	Percent uint16
	// Steps is how many are left, or 0 if it has no end.
	Steps uint32
}

// Halt ends all motion that would carry on by itself.
func (s *State) Halt() {
	s.Push, s.NextPush, s.StrideX, s.StrideZ, s.FromWater = Push{}, Push{}, 0, 0, false
}

// SetProfile changes the profile, and starts its own moves afresh.
func (s *State) SetProfile(p *Profile) {
	if p != s.Profile {
		s.Profile, s.Own = p, make([][MoveStateSize]float64, len(p.Moves))
	}
}

// Percent returns the body's speed as a percentage of its profile's.
func (s *State) Percent() float64 {
	percent := 100.0
	for i := range s.Modifiers {
		percent = percent * float64(s.Modifiers[i].Percent) / 100
	}
	return min(percent, MaxPercent)
}

// Modify adds m, in place of any modifier of its name. It reports false if the
// body has too many.
func (s *State) Modify(m Modifier) bool {
	if s.Restore(m.Name); len(s.Modifiers) == MaxModifiers {
		return false
	}
	s.Modifiers = append(s.Modifiers, m)
	return true
}

// Restore removes the modifier with this name, and reports whether there was one.
func (s *State) Restore(name string) bool {
	before := len(s.Modifiers)
	s.Modifiers = slices.DeleteFunc(s.Modifiers, func(m Modifier) bool { return m.Name == name })
	return len(s.Modifiers) < before
}

// CountDown takes a step off each timer.
func (s *State) CountDown() {
	if s.DashWait > 0 {
		s.DashWait--
	}
	for i := range slices.Backward(s.Modifiers) {
		if m := &s.Modifiers[i]; m.Steps == 1 {
			s.Modifiers = slices.Delete(s.Modifiers, i, i+1)
		} else if m.Steps > 1 {
			m.Steps--
		}
	}
}

// Pushed reports whether a push is under way or to come.
func (s *State) Pushed() bool { return s.Push.Steps > 0 || s.NextPush.Steps > 0 }

// Timed reports whether a timer is running.
func (s *State) Timed() bool {
	return s.DashWait > 0 || slices.ContainsFunc(s.Modifiers, func(m Modifier) bool { return m.Steps > 0 })
}

// Resting reports whether a step with no input would change nothing.
func (s *State) Resting() bool {
	return !s.Airborne && !s.Pushed() && !s.Timed() && s.StrideX == 0 && s.StrideZ == 0 &&
		!slices.ContainsFunc(s.Own, func(own [MoveStateSize]float64) bool { return own != [MoveStateSize]float64{} })
}

// The first byte of an encoded state. docs/inputs.md has the layout.
const (
	isAirborne = 1 << iota
	isCarried
	isJumpHeld
	hasStride
	hasPush
	hasNextPush
	hasCounters
	hasModifiers
)

var le = binary.LittleEndian

func bitIf(bit byte, set bool) byte {
	if set {
		return bit
	}
	return 0
}

// appendFloats adds 0 to each, which makes -0 into 0: Go and GDScript do not always
// agree on the sign of a zero, and no step depends on it.
func appendFloats(dst []byte, values ...float64) []byte {
	for _, value := range values {
		dst = le.AppendUint64(dst, math.Float64bits(value+0))
	}
	return dst
}

// Append appends all of s that a client needs: not its yaw, which the client decides.
func (s *State) Append(dst []byte) []byte {
	flags := bitIf(isAirborne, s.Airborne) | bitIf(isCarried, s.Carried) | bitIf(isJumpHeld, s.JumpHeld) |
		bitIf(hasStride, s.StrideX != 0 || s.StrideZ != 0) | bitIf(hasPush, s.Push.Steps > 0) | bitIf(hasNextPush, s.NextPush.Steps > 0) |
		bitIf(hasCounters, s.DashWait > 0 || s.AirJumps > 0 || s.FromWater) | bitIf(hasModifiers, len(s.Modifiers) > 0)
	dst = appendFloats(append(dst, flags, s.Profile.Index, s.Teleports), s.X, s.Y, s.Z)
	if flags&isAirborne != 0 {
		dst = appendFloats(dst, s.VY)
	}
	if flags&hasStride != 0 {
		dst = appendFloats(dst, s.StrideX, s.StrideZ)
	}
	for _, p := range [...]*Push{&s.Push, &s.NextPush} {
		if p.Steps > 0 {
			dst = append(appendFloats(dst, p.X, p.Y, p.Z), p.Steps, p.Wait)
		}
	}
	if flags&hasCounters != 0 {
		dst = append(le.AppendUint16(dst, s.DashWait), s.AirJumps, bitIf(1, s.FromWater))
	}
	if flags&hasModifiers != 0 {
		dst = append(dst, byte(len(s.Modifiers)))
		for _, m := range s.Modifiers {
			dst = le.AppendUint32(le.AppendUint16(dst, m.Percent), m.Steps)
		}
	}
	for i := range s.Own {
		dst = appendFloats(dst, s.Own[i][:]...)
	}
	return dst
}

// Checksum is how a client says what it predicted. If two states collide, their
// next steps will not.
func (s *State) Checksum() uint16 {
	const multiplier = 0x2545f4914f6cdd1d
	var buffer [64]byte
	var sum uint64
	for data := append(s.Append(buffer[:0]), 0, 0, 0, 0, 0, 0, 0); len(data) >= 8; data = data[8:] {
		// A product never carries a difference downward, so the top is brought down.
		sum = (sum + sum>>48 + le.Uint64(data)) * multiplier
	}
	return uint16(sum >> 48)
}

var errState = errors.New("the player's state is malformed, or is of other content")

// ParseState is the inverse of [State.Append], for a game with these profiles.
func ParseState(data []byte, profiles []*Profile) (State, error) {
	r := reader{data: data}
	flags, index := r.byte(), int(r.byte())
	if index >= len(profiles) {
		return State{}, errState
	}
	s := State{Teleports: r.byte(), JumpHeld: flags&isJumpHeld != 0}
	s.SetProfile(profiles[index])
	s.Body = Body{X: r.float64(), Y: r.float64(), Z: r.float64(), Airborne: flags&isAirborne != 0, Carried: flags&isCarried != 0}
	if s.Airborne {
		s.VY = r.float64()
	}
	if flags&hasStride != 0 {
		s.StrideX, s.StrideZ = r.float64(), r.float64()
	}
	if flags&hasPush != 0 {
		s.Push = Push{r.float64(), r.float64(), r.float64(), r.byte(), r.byte()}
	}
	if flags&hasNextPush != 0 {
		s.NextPush = Push{r.float64(), r.float64(), r.float64(), r.byte(), r.byte()}
	}
	if flags&hasCounters != 0 {
		s.DashWait, s.AirJumps, s.FromWater = r.uint16(), r.byte(), r.byte() != 0
	}
	if flags&hasModifiers != 0 {
		for range r.byte() {
			s.Modifiers = append(s.Modifiers, Modifier{Percent: r.uint16(), Steps: r.uint32()})
		}
	}
	for i := range s.Own {
		for j := range s.Own[i] {
			s.Own[i][j] = r.float64()
		}
	}
	if r.bad || len(r.data) > 0 || !s.Position().Sane() {
		return State{}, errState
	}
	return s, nil
}
