package movement

import (
	"math"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
)

const (
	// TickRate is the number of steps in a second.
	TickRate = 20
	// Step is the time that one call of [State.Advance] covers.
	Step = time.Second / TickRate
	// MaxSpeed bounds a player's speed along the ground, whatever adds to it, in
	// metres a second.
	MaxSpeed = 50
)

// A Body is where something is. What else a player's step depends on is in [State].
type Body struct {
	// X, Y and Z are where the feet are.
	X, Y, Z float64
	// VY is the upward speed while Airborne.
	VY float64
	// Yaw is in radians: see [PackYaw].
	Yaw      float64
	Airborne bool
	// Carried is set while something else places the body. A step only turns it.
	Carried bool
}

// Position returns where b's feet are.
func (b Body) Position() geom.Vec { return geom.Vec{X: b.X, Y: b.Y, Z: b.Z} }

// A motion is what the moves ask of the ground in one step.
type motion struct {
	dx, dz float64
	// vy is the upward speed, before gravity.
	vy, gravity float64
	// jump is whether vy comes of pushing off from the ground, which may be too steep.
	jump bool
	// dives is whether the body may be under the depth at which it floats.
	dives bool
}

// A Ground is what bodies move on: an [Island] or a [Level].
type Ground interface {
	// carry moves b as far as m takes it. It reports whether b ends on ground that
	// it could jump from.
	carry(b *Body, m motion, p *Profile) (firm bool)
	// water returns the height of the surface over or under b, or -Inf.
	water(b *Body, p *Profile) float64
	// jumpSpeed returns how fast b leaves the ground.
	jumpSpeed(b *Body, p *Profile) float64
	// flat reports whether the game is 2D, where nothing leaves the ground.
	flat() bool
	// extent returns the box round all that can be stood on.
	extent() geom.Box
}

// move returns b one step later, for a body with no past: no timer, push or speed.
func move(b Body, in Input, ground Ground, p *Profile) Body {
	s := State{Body: b, Profile: orDefault(p)}
	s.Advance(in, ground)
	return s.Body
}

// maxSlide bounds the work of one slide, in metres.
const maxSlide = 16

// limit shortens (dx, dz) to most, and what is not a number to nothing.
func limit(dx, dz, most float64) (x, z, length float64) {
	length = math.Sqrt(float64(dx*dx) + float64(dz*dz))
	switch {
	case length <= most:
		return dx, dz, length
	case length <= math.MaxFloat64:
		return dx * most / length, dz * most / length, most
	}
	return 0, 0, 0
}
