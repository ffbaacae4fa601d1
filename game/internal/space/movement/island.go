package movement

import (
	"math"

	"github.com/waystone-mmo/waystone/game/internal/space/terrain"
)

// An Island moves bodies over generated terrain.
type Island struct{ Terrain *terrain.Terrain }

// PlaceXZ returns a body that stands at a point, or beside the tree that grows
// there. It reports false for a point off the terrain, NaN and infinity included.
func (i Island) PlaceXZ(x, z float64) (Body, bool) {
	if !i.Terrain.Contains(x, z) {
		return Body{}, false
	}
	at := reach(x, z, i.Terrain)
	return Body{X: at.x, Y: at.y, Z: at.z}, true
}

// Move returns b one step later.
func (i Island) Move(b Body, in Input) Body {
	b.Yaw = UnpackYaw(in.Yaw)
	dx, dz := stride(in, b.Haste)
	at := walk(b, dx, dz, i.Terrain)
	b.X, b.Z = at.x, at.z

	// No jumping off a cliff face, or hopping would climb it.
	if jumps(b, in) && !at.steep() {
		b.Airborne, b.VY = true, JumpSpeed
	}
	if b.Airborne || b.Y-at.y > StepDown {
		b.VY -= Gravity / TickRate
		b.Y += b.VY / TickRate
		b.Airborne = b.Y > at.y
	}
	if !b.Airborne {
		b.Y, b.VY = at.y, 0
	}
	return b
}

// Slide moves b by (dx, dz) along the ground, around trees and cliffs. It is for
// bodies that the server steers, which need no prediction and never jump.
func (i Island) Slide(b Body, dx, dz float64) Body {
	const longest = 0.4 // a longer stride could pass through a tree
	dx, dz, length := limitSlide(dx, dz)
	strides := max(math.Ceil(length/longest), 1)
	for range int(strides) {
		at := walk(b, dx/strides, dz/strides, i.Terrain)
		b.X, b.Y, b.Z, b.VY, b.Airborne = at.x, at.y, at.z, 0, false
	}
	return b
}

// walk returns where b gets to when it tries to go (dx, dz).
func walk(b Body, dx, dz float64, ground *terrain.Terrain) footing {
	at := reach(b.X+dx, b.Z+dz, ground)
	if !at.blocks(b) {
		return at
	}
	// Go along the cliff, with the part of the stride that does not climb it.
	uphill := (float64(dx*at.slopeX) + float64(dz*at.slopeZ)) / at.slopeSquared()
	at = reach(b.X+dx-float64(uphill*at.slopeX), b.Z+dz-float64(uphill*at.slopeZ), ground)
	if !at.blocks(b) {
		return at
	}
	return reach(b.X, b.Z, ground)
}

// A footing is a place where a body can be, and the floor there.
type footing struct {
	x, y, z        float64
	slopeX, slopeZ float64
}

// reach returns the footing nearest to a point: on the square, outside any tree,
// and afloat where the sea is deep.
func reach(x, z float64, ground *terrain.Terrain) footing {
	at := footing{x: min(max(x, 0), ground.Size()), z: min(max(z, 0), ground.Size())}
	if tree, ok := ground.TreeNear(at.x, at.z); ok {
		dx, dz := at.x-tree.X, at.z-tree.Z
		clearance := tree.Radius + BodyRadius
		switch distance := math.Sqrt(float64(dx*dx) + float64(dz*dz)); {
		case distance == 0:
			at.x += clearance
		case distance < clearance:
			at.x, at.z = tree.X+dx*clearance/distance, tree.Z+dz*clearance/distance
		}
	}
	at.y, at.slopeX, at.slopeZ = ground.Surface(at.x, at.z)
	if afloat := ground.Water() - WadeDepth; at.y < afloat {
		at.y, at.slopeX, at.slopeZ = afloat, 0, 0
	}
	return at
}

func (f footing) slopeSquared() float64 {
	return float64(f.slopeX*f.slopeX) + float64(f.slopeZ*f.slopeZ)
}

func (f footing) steep() bool { return f.slopeSquared() > MaxSlope*MaxSlope }

// blocks reports whether b would have to climb a cliff to stand here.
func (f footing) blocks(b Body) bool {
	const level = 1e-6 // walking along a cliff gains no height but by rounding
	return f.y > b.Y+level && f.steep()
}
