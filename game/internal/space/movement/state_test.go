package movement

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/test/leveltest"
)

// busiest returns a state that has every part, and the profiles that it is of.
func busiest() (State, []*Profile) {
	p := Default
	p.Moves = make([]Move, MaxProfileMoves)
	s := State{
		Body: Body{X: 1, Y: 2, Z: 3, VY: 4, Airborne: true}, StrideX: 5, Push: Push{1, 2, 3, 4, 0}, NextPush: Push{5, 6, 7, 8, 2},
		DashWait: 9, Modifiers: slices.Repeat([]Modifier{{Percent: 100, Steps: 3}}, MaxModifiers),
	}
	s.SetProfile(&p)
	return s, []*Profile{&p}
}

func TestEachBitOfAStateShowsInItsChecksum(t *testing.T) {
	s, profiles := busiest()
	data, same := s.Append(nil), 0
	for bit := range 8 * len(data) {
		other := slices.Clone(data)
		other[bit/8] ^= 1 << (bit % 8)
		if parsed, err := ParseState(other, profiles); err == nil && parsed.Checksum() == s.Checksum() && bytes.Equal(parsed.Append(nil), other) {
			same++
		}
	}
	if len(data) != MaxState || same > 1 {
		t.Errorf("of %d bytes, %d bits do not show", len(data), same)
	}
}

func FuzzParseState(f *testing.F) {
	s, profiles := busiest()
	f.Add(s.Append(nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := ParseState(data, profiles)
		if err != nil {
			return
		}
		if again, err := ParseState(s.Append(nil), profiles); err != nil || again.Checksum() != s.Checksum() {
			t.Errorf("%+v came back as %+v: %v", s, again, err)
		}
	})
}

func TestNoBodyLeavesAWalledYardWhateverItsMoves(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	b := floor().Box(v(-9, 12, -9), v(9, 12.01, 9)).Water(v(-8, 0, -8), v(0, 5, 8)).Stairs(v(2, 0, -3), v(7, 3, 3), 8)
	for _, side := range []float64{-8, 8} {
		b.Shape(leveltest.Quad(v(side, 0, -9), v(side, 0, 9), v(side, 13, 9), v(side, 13, -9))...)
		b.Shape(leveltest.Quad(v(-9, 0, side), v(9, 0, side), v(9, 13, side), v(-9, 13, side))...)
	}
	l := load(t, b)
	for range 30 {
		p := Default
		p.Radius = 0.1 + 1.4*random.Float64()
		p.Height, p.StepUp, p.WalkSpeed = 2*p.Radius+3*random.Float64(), 2*random.Float64(), MaxSpeed*random.Float64()
		p.AirJumps, p.JumpSpeed, p.DashSpeed, p.Dive, p.FlySpeed = 3, MaxSpeed*random.Float64(), MaxSpeed, true, MaxSpeed*float64(random.IntN(2))
		s, in := State{Body: Body{X: 0, Y: 5, Z: 5, Airborne: true}, Profile: &p}, Input{}
		for step := range 400 {
			if step%5 == 0 {
				in = Input{X: int8(random.Int()), Y: int8(random.Int()), Z: int8(random.Int()), Buttons: Buttons(random.IntN(8))}
			}
			const slack = 1e-6
			if s.Advance(in, l); max(s.X, -s.X, s.Z, -s.Z) > 8-p.Radius+slack || s.Y < -slack || s.Y+p.Height > 12+slack {
				t.Fatalf("%+v is at %+v", p, s.Body)
			}
		}
	}
}

func TestABodyOfAnySizeClimbsItsSteepestSlope(t *testing.T) {
	l := load(t, floor().Ramp(v(2, 0, -9), v(12, 9, 9)))
	for _, radius := range []float64{0.1, 0.4, 1.5} {
		for _, stepUp := range []float64{0, 0.5, 2} {
			p := Default
			p.Radius, p.Height, p.StepUp = radius, 3, stepUp
			s := State{Profile: &p}
			for range 2 * TickRate {
				s.Advance(Input{X: 127}, l)
			}
			if math.Abs(s.X-10) > 0.01 || s.Y < 7 {
				t.Errorf("with a radius of %v and steps of %v, it got to %+v", radius, stepUp, s.Body)
			}
		}
	}
}
