package movement

import (
	"math"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
)

// Step is the time that one call of [Ground.Move] covers.
const Step = time.Second / TickRate

// A Body is everything that a step depends on, besides its input.
type Body struct {
	// X, Y and Z are where the feet are.
	X, Y, Z float64
	// VY is the upward speed while Airborne.
	VY float64
	// Yaw is in radians: see [PackYaw].
	Yaw      float64
	Airborne bool
	// Haste is the percentage added to the body's speed. At -100 it can only
	// turn and fall.
	Haste int8
}

// Position returns where b's feet are.
func (b Body) Position() geom.Vec { return geom.Vec{X: b.X, Y: b.Y, Z: b.Z} }

// A Ground is what bodies move on: an [Island] or a [Level].
type Ground interface {
	// Move returns b one step later.
	Move(b Body, in Input) Body
}

// rooted is the [Body.Haste] of a body that cannot walk or jump.
const rooted = -100

// jumps reports whether b, which the ground holds up, is told to jump.
func jumps(b Body, in Input) bool { return !b.Airborne && in.Buttons&Jump != 0 && b.Haste > rooted }

// stride returns how far an input asks to go in one step.
func stride(in Input, haste int8) (dx, dz float64) {
	speed := float64(WalkSpeed)
	if in.Buttons&Sprint != 0 {
		speed = SprintSpeed
	}
	x, z := int(in.X), int(in.Z)
	tilt := math.Sqrt(float64(max(x*x+z*z, fullTilt*fullTilt)))
	scale := speed * float64(max(100+int(haste), 0)) / (100 * TickRate) / tilt
	return float64(float64(x) * scale), float64(float64(z) * scale)
}

// maxSlide bounds the work of one slide, in metres.
const maxSlide = 16

// limitSlide shortens a slide to maxSlide, and one that is not a number to nothing.
func limitSlide(dx, dz float64) (x, z, length float64) {
	length = math.Sqrt(float64(dx*dx) + float64(dz*dz))
	switch {
	case length <= maxSlide:
		return dx, dz, length
	case length <= math.MaxFloat64:
		return dx * maxSlide / length, dz * maxSlide / length, maxSlide
	}
	return 0, 0, 0
}
