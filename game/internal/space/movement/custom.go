package movement

import "math"

// Bounds on a game's own moves.
const (
	// MaxMoves is the most in one game.
	MaxMoves = 8
	// MaxProfileMoves is the most in one profile.
	MaxProfileMoves = 4
	// MoveStateSize is how many numbers each keeps from step to step.
	MoveStateSize = 4
)

// A Move is one of a game's own, as a profile has it.
type Move struct {
	Name string
	// Input is its index in [Input.Moves].
	Input int
	// Step is nil in a program that lacks the game's plugins, such as a bot.
	Step func(*MoveStep)
}

// A MoveStep converts to game.MoveStep, which explains it.
type MoveStep struct {
	Input                      int
	DirectionX, DirectionZ     float64
	Jump, Sprint               bool
	X, Y, Z                    float64
	Airborne, Swimming, Pushed bool
	Speed                      float64
	Settings                   map[string]float64

	VX, VY, VZ, Gravity float64
	State               [MoveStateSize]float64
}

// runMoves lets each of the profile's own moves change the motion. What a move
// leaves that is not finite is ignored.
func (s *State) runMoves(m *motion, in Input, percent float64, within medium, pushed bool) {
	const maxGravity = 200
	if percent == 0 { // or each move would have to remember the rooted and the dead
		in = Input{}
	}
	x, z := int(in.X), int(in.Z)
	tilt := math.Sqrt(float64(max(x*x+z*z, fullTilt*fullTilt)))
	for i, move := range s.Profile.Moves {
		if move.Step == nil {
			continue
		}
		before := MoveStep{
			Input: int(in.Moves[move.Input]), DirectionX: float64(x) / tilt, DirectionZ: float64(z) / tilt,
			Jump: in.Buttons&Jump != 0, Sprint: in.Buttons&Sprint != 0,
			X: s.X, Y: s.Y, Z: s.Z, Airborne: s.Airborne, Swimming: within.swimming, Pushed: pushed,
			Speed: percent / 100, Settings: s.Profile.Settings[move.Name],
			VX: float64(m.dx * TickRate), VY: m.vy, VZ: float64(m.dz * TickRate), Gravity: m.gravity, State: s.Own[i],
		}
		step := before
		move.Step(&step)
		if !isFinite(step.VX + step.VY + step.VZ + step.Gravity + step.State[0] + step.State[1] + step.State[2] + step.State[3]) {
			continue
		}
		if step.VX != before.VX || step.VZ != before.VZ {
			m.dx, m.dz = step.VX/TickRate, step.VZ/TickRate
		}
		if step.VY != before.VY {
			m.vy, m.jump = min(max(step.VY, -MaxSpeed), MaxSpeed), false
		}
		m.gravity, s.Own[i] = min(max(step.Gravity, 0), maxGravity), step.State
	}
}
