package movement

import "math"

const (
	// surfaceGap is how near to the height at which it floats a body is afloat.
	surfaceGap = 1.0 / 1024
	// sky is how far over the highest ground a body can fly, in metres.
	sky = 50
	// blocked is the square of the part of a stride under which a body has run into
	// something, and loses the speed.
	blocked = 0.9
)

// A medium is what a body is in for one step.
type medium struct {
	swimming bool
	// free is whether the body chooses its height, as it does flying or diving.
	free, dives bool
	// headroom is how far a free body may rise.
	headroom float64
}

// Advance takes one step.
func (s *State) Advance(in Input, ground Ground) {
	s.Yaw = UnpackYaw(in.Yaw)
	if s.Carried {
		s.Halt()
		s.CountDown()
		return
	}
	p, percent := s.Profile, s.Percent()
	rise := int(in.Y)
	if in.Buttons&Jump != 0 {
		rise = math.MaxInt8
	}
	within := s.medium(rise, ground)
	m := s.steer(in, rise, percent, within)
	s.accelerate(&m, rise, percent, within)
	if percent > 0 && !within.free && s.Push.Steps == 0 && !ground.flat() {
		s.jump(&m, in, ground)
	}
	s.JumpHeld = p.AirJumps > 0 && in.Buttons&Jump != 0
	if percent > 0 {
		s.dash(in)
	}
	pushed := s.push(&m, within)
	if len(p.Moves) > 0 {
		s.runMoves(&m, in, percent, within, pushed)
	}
	s.confine(&m, within, ground)

	fromX, fromZ := s.X, s.Z
	if ground.carry(&s.Body, m, p) {
		s.AirJumps = 0
	}
	if within.free {
		s.VY = 0
	}
	s.FromWater = s.Airborne && s.swims(within)
	if s.StrideX != 0 || s.StrideZ != 0 {
		dx, dz := s.X-fromX, s.Z-fromZ
		if float64(dx*dx)+float64(dz*dz) < blocked*(float64(s.StrideX*s.StrideX)+float64(s.StrideZ*s.StrideZ)) {
			s.StrideX, s.StrideZ = dx, dz
		}
	}
	s.CountDown()
}

func (s *State) medium(rise int, ground Ground) medium {
	p := s.Profile
	if p.SwimSpeed == 0 && !p.Dive && p.FlySpeed == 0 && len(p.Moves) == 0 {
		return medium{} // nothing below would matter
	}
	surface := ground.water(&s.Body, p)
	if ground.flat() {
		return medium{swimming: !math.IsInf(surface, -1)}
	}
	depth := surface - p.WadeDepth - s.Y
	within := medium{swimming: depth >= -surfaceGap}
	switch {
	case within.swimming && p.Dive && (depth > surfaceGap || rise < 0):
		within.free, within.dives, within.headroom = true, true, depth
	case p.FlySpeed > 0:
		within.free, within.headroom = true, ground.extent().Max.Y+sky-s.Y
	}
	return within
}

// swims reports whether the body goes at its speed for water.
func (s *State) swims(within medium) bool {
	return s.Profile.SwimSpeed > 0 && (within.swimming || s.FromWater && !within.free)
}

// speed returns the profile's for where the body is, before modifiers.
func (s *State) speed(sprints bool, rise int, within medium) float64 {
	switch p := s.Profile; {
	case s.swims(within):
		return p.SwimSpeed
	case within.free && !within.dives && (s.Airborne || rise > 0):
		return p.FlySpeed
	case sprints:
		return p.SprintSpeed
	default:
		return p.WalkSpeed
	}
}

// steer returns the motion that the input's direction asks for.
func (s *State) steer(in Input, rise int, percent float64, within medium) motion {
	p, speed := s.Profile, s.speed(in.Buttons&Sprint != 0, rise, within)
	if !within.free || rise < 0 && !s.Airborne && !within.dives {
		rise = 0
	}
	x, z := int(in.X), int(in.Z)
	scale := speed * percent / (100 * TickRate) / math.Sqrt(float64(max(x*x+rise*rise+z*z, fullTilt*fullTilt)))
	m := motion{dx: float64(float64(x) * scale), dz: float64(float64(z) * scale), vy: s.VY, gravity: p.Gravity, dives: within.dives}
	if within.free {
		m.vy, m.gravity = float64(float64(rise)*scale*TickRate), 0
		if within.dives && m.vy == 0 {
			m.vy = p.FloatSpeed
		}
	}
	return m
}

// accelerate makes the stride no more different from the last than the profile allows.
func (s *State) accelerate(m *motion, rise int, percent float64, within medium) {
	p := s.Profile
	if percent == 0 || p.Acceleration == 0 && p.AirControl == 1 {
		s.StrideX, s.StrideZ = 0, 0
		return
	}
	// A body with little control in the air would otherwise hop on at a speed that it has lost.
	fastest := max(s.speed(false, rise, within), s.speed(true, rise, within))
	s.StrideX, s.StrideZ, _ = limit(s.StrideX, s.StrideZ, fastest*percent/(100*TickRate))

	change := math.Inf(1)
	if p.Acceleration > 0 {
		change = p.Acceleration / (TickRate * TickRate)
	}
	if s.Airborne && !within.free && p.AirControl < 1 {
		change = float64(min(change, p.SprintSpeed/TickRate) * p.AirControl)
	}
	dx, dz := m.dx-s.StrideX, m.dz-s.StrideZ
	if length := math.Sqrt(float64(dx*dx) + float64(dz*dz)); length > change {
		m.dx, m.dz = s.StrideX+dx*change/length, s.StrideZ+dz*change/length
	}
	s.StrideX, s.StrideZ = m.dx, m.dz
}

func (s *State) jump(m *motion, in Input, ground Ground) {
	switch p := s.Profile; {
	case in.Buttons&Jump == 0 || p.JumpSpeed == 0:
	case !s.Airborne:
		m.vy, m.jump = ground.jumpSpeed(&s.Body, p), true
	case !s.JumpHeld && int(s.AirJumps) < p.AirJumps:
		m.vy = p.JumpSpeed
		s.AirJumps++
	}
}

// dash goes the way of the input. The way that the body faces would take a sine,
// which no two languages work out alike.
func (s *State) dash(in Input) {
	p := s.Profile
	x, z := int(in.X), int(in.Z)
	if in.Buttons&Dash == 0 || p.DashSpeed == 0 || s.DashWait > 0 || s.Push.Steps > 0 || x == 0 && z == 0 {
		return
	}
	scale := p.DashSpeed / math.Sqrt(float64(x*x+z*z))
	s.Push = Push{X: float64(float64(x) * scale), Z: float64(float64(z) * scale), Steps: uint8(Steps(p.DashTime))}
	s.DashWait = uint16(Steps(p.DashCooldown))
}

// push lets a dash or a knockback take the place of the input, and reports whether one did.
func (s *State) push(m *motion, within medium) bool {
	if next := &s.NextPush; next.Wait > 0 {
		next.Wait--
	} else if next.Steps > 0 {
		s.Push, *next = *next, Push{}
		if s.Push.Y != 0 {
			m.vy, m.jump = s.Push.Y, false
		}
	}
	if s.Push.Steps == 0 {
		return false
	}
	m.dx, m.dz = s.Push.X/TickRate, s.Push.Z/TickRate
	if within.free {
		m.vy = s.Push.Y
	}
	if s.Push.Steps--; s.Push.Steps == 0 {
		s.Push = Push{}
	}
	return true
}

// confine keeps a motion within what no profile may exceed.
func (s *State) confine(m *motion, within medium, ground Ground) {
	const longest = float64(MaxSpeed) / TickRate
	if math.Abs(m.dx)+math.Abs(m.dz) > longest {
		m.dx, m.dz, _ = limit(m.dx, m.dz, longest)
	}
	if ground.flat() {
		m.vy, m.gravity = s.VY, s.Profile.Gravity
	}
	if !within.free {
		return
	}
	m.vy = min(m.vy, float64(max(within.headroom, 0)*TickRate))
	// Nothing else would bring back a body that flies off the side of a level.
	box := ground.extent()
	m.dx = min(max(m.dx, min(box.Min.X-s.X, 0)), max(box.Max.X-s.X, 0))
	m.dz = min(max(m.dz, min(box.Min.Z-s.Z, 0)), max(box.Max.Z-s.Z, 0))
}
