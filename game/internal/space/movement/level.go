package movement

import (
	"math"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
)

// minSlip is the least that a body slips down a steep face in a step.
const minSlip = 1.0 / 128

// A Level moves bodies among the triangles of a baked level.
//
// A body is an upright capsule, which never overlaps a triangle. It moves sideways in short strides, each of
// which ends at a free place or is not taken, and then up or down, as far as the
// first triangle in its way. So no speed takes it through a wall.
type Level struct {
	File *level.Level
	// Open holds the doors that are open.
	Open level.DoorSet
	// Profile is that of the bodies that are placed and slid, or nil for [Default].
	Profile *Profile
}

// Move returns b one step later, if it has no [State] besides.
func (l *Level) Move(b Body, in Input) Body { return move(b, in, l, l.Profile) }

// Slide moves b by (dx, dz), along walls and up stairs. It is for bodies that the
// server steers, which never jump. One that goes over an edge is left airborne, and
// falls for one step's time in each call.
func (l *Level) Slide(b Body, dx, dz float64) Body {
	p := orDefault(l.Profile)
	dx, dz, _ = limit(dx, dz, maxSlide)
	l.carry(&b, motion{dx: dx, dz: dz, vy: b.VY, gravity: p.Gravity}, p)
	return b
}

func (l *Level) carry(b *Body, m motion, p *Profile) (firm bool) {
	dx, dz, vy := m.dx, m.dz, m.vy-m.gravity/TickRate
	c := newCapsule(l, p, max(p.StepDown, -vy/TickRate))
	defer c.release()
	c.dives = m.dives

	strides := max(math.Ceil(math.Sqrt(float64(dx*dx)+float64(dz*dz))/c.maxStride), 1)
	at, walking := spot{x: b.X, y: b.Y, z: b.Z}, !b.Airborne
	for range int(strides) {
		at = c.advance(at, dx/strides, dz/strides, walking)
		walking = walking && at.y == at.floor
	}

	landed := false
	switch {
	case vy > 0:
		at, vy = c.rise(at, vy)
	case walking && at.firm:
		landed = true
	default:
		at, vy, landed = c.fall(at, vy)
	}
	if landed {
		vy = 0
	}
	b.X, b.Y, b.Z, b.VY, b.Airborne = at.x, at.y, at.z, vy, !landed
	return landed
}

func (l *Level) water(b *Body, p *Profile) float64 { return l.waterSurface(b.X, b.Y+p.StepUp, b.Z) }

func (l *Level) flat() bool { return l.File.Is2D() }

func (l *Level) extent() geom.Box { return l.File.Bounds }

// jumpSpeed is greater in water, so that a jump gets as far over the surface as it
// would over land. Otherwise the lowest bank would trap a body that floats.
func (l *Level) jumpSpeed(b *Body, p *Profile) float64 {
	depth := min(max(l.water(b, p)-b.Y, 0), p.WadeDepth)
	return math.Sqrt(float64(p.JumpSpeed*p.JumpSpeed) + float64(2*p.Gravity*depth))
}

// detours are what to try when pushing finds no free place for a stride, as where a
// push out of a steep face also changes the height of the floor. Each is a part of
// the stride ahead, and a part to the side.
var detours = [...][2]float64{{0.5, 0}, {0.75, 0.4375}, {0.75, -0.4375}, {0.25, 0.4375}, {0.25, -0.4375}}

// advance takes one stride, or as much of it as there is room for.
func (c *capsule) advance(from spot, dx, dz float64, walking bool) spot {
	up, down := c.lip, 0.0
	if walking {
		up, down = c.stepUp, c.StepDown
	}
	// Going round a corner takes a little more than the stride.
	reach := float64(1.25*math.Sqrt(float64(dx*dx)+float64(dz*dz))) + 4*skin
	at, ok := c.fit(from, dx, dz, up, down, reach)
	if !ok && c.lifted {
		// There is no headroom on the step, so it is a wall.
		at, ok = c.fit(from, dx, dz, 0, down, reach)
	}
	if ok {
		return at
	}
	for i := 0; i < len(detours) && (dx != 0 || dz != 0); i++ {
		ahead, aside := detours[i][0], detours[i][1]
		at, ok = c.fit(from, float64(dx*ahead)-float64(dz*aside), float64(dz*ahead)+float64(dx*aside), up, down, reach)
		if ok && float64((at.x-from.x)*dx)+float64((at.z-from.z)*dz) > 0 {
			return at
		}
	}
	// Staying needs a push only if a door has closed on the body.
	if at, ok := c.fit(from, 0, 0, 0, down, c.Radius+4*skin); ok {
		return at
	}
	from.floor, from.firm = from.y, true
	return from
}

// rise moves a body up for one step, and returns the speed that it keeps.
func (c *capsule) rise(at spot, vy float64) (spot, float64) {
	target := at.y + vy/TickRate
	ceiling, steep := c.ceiling(at, target)
	if ceiling >= target {
		at.y = target
		return at, vy
	}
	at.y = max(at.y, ceiling-skin)
	if steep {
		// A wall that leans over a little must not cut a jump short.
		higher := at
		higher.y = min(target, at.y+c.maxStride)
		if slid, ok := c.fit(higher, 0, 0, 0, 0, c.maxStride); ok {
			return slid, vy
		}
	}
	return at, 0
}

// fall moves a body down for one step, and returns the speed that it keeps.
func (c *capsule) fall(at spot, vy float64) (_ spot, _ float64, landed bool) {
	target := at.y + vy/TickRate
	if target > at.floor {
		at.y = target
		return at, vy, false
	}
	at.y = at.floor
	if at.firm {
		return at, 0, true
	}
	slip := min(max(at.y-target, minSlip), c.maxStride)
	for range 2 {
		lower := at
		lower.y -= slip
		if slid, ok := c.fit(lower, 0, 0, slip+c.lip, 0, float64(1.25*slip)+4*skin); ok && slid.y < at.y {
			return slid, max(vy, float64(-c.maxStride*TickRate)), slid.y == slid.floor && slid.firm
		}
		slip = float64(slip * 0.25)
	}
	// It is wedged between steep faces, and must be able to jump out.
	return at, 0, true
}
