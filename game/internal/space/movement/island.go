package movement

import (
	"math"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/terrain"
)

// An Island moves bodies over generated terrain.
type Island struct {
	Terrain *terrain.Terrain
	// Profile is that of the bodies that are placed and slid, or nil for [Default].
	Profile *Profile
}

// PlaceXZ returns a body that stands at a point, or beside the tree that grows
// there. It reports false for a point off the terrain, NaN and infinity included.
func (i Island) PlaceXZ(x, z float64) (Body, bool) {
	if !i.Terrain.Contains(x, z) {
		return Body{}, false
	}
	at := walker{i.Terrain, orDefault(i.Profile), false}.reach(x, z)
	return Body{X: at.x, Y: at.y, Z: at.z}, true
}

// Fit returns b, pushed out of any tree that it overlaps.
func (i Island) Fit(b Body) (Body, bool) {
	at := walker{i.Terrain, orDefault(i.Profile), true}.reach(b.X, b.Z)
	b.X, b.Y, b.Z = at.x, max(b.Y, at.y), at.z
	return b, true
}

// Move returns b one step later, if it has no [State] besides.
func (i Island) Move(b Body, in Input) Body { return move(b, in, i, i.Profile) }

func (i Island) carry(b *Body, m motion, p *Profile) (firm bool) {
	w := walker{i.Terrain, p, m.dives}
	strides := w.strides(m.dx, m.dz)
	var at footing
	for left := int(strides); left > 0; left-- {
		at = w.walk(b, m.dx/strides, m.dz/strides)
		b.X, b.Z = at.x, at.z
		if left > 1 && (at.y > b.Y || !b.Airborne && b.Y-at.y <= p.StepDown) {
			b.Y = at.y
		}
	}

	// No jumping off a cliff face, or hopping would climb it.
	if m.jump && at.steep {
		m.vy = 0
	}
	if b.Airborne || m.vy > 0 || b.Y-at.y > p.StepDown {
		b.VY = m.vy - m.gravity/TickRate
		b.Y += b.VY / TickRate
		b.Airborne = b.Y > at.y
	}
	if !b.Airborne {
		b.Y, b.VY = at.y, 0
	}
	return !b.Airborne && !at.steep
}

func (i Island) water(*Body, *Profile) float64 { return i.Terrain.Water() }

func (i Island) jumpSpeed(_ *Body, p *Profile) float64 { return p.JumpSpeed }

func (i Island) flat() bool { return false }

func (i Island) extent() geom.Box {
	return geom.Box{Max: geom.Vec{X: i.Terrain.Size(), Y: i.Terrain.Params().Height, Z: i.Terrain.Size()}}
}

// Slide moves b by (dx, dz) along the ground, around trees and cliffs. It is for
// bodies that the server steers, which never jump. One that has been thrown falls
// for one step's time in each call.
func (i Island) Slide(b Body, dx, dz float64) Body {
	w := walker{i.Terrain, orDefault(i.Profile), false}
	dx, dz, _ = limit(dx, dz, maxSlide)
	if b.Airborne {
		i.carry(&b, motion{dx: dx, dz: dz, vy: b.VY, gravity: w.Gravity}, w.Profile)
		return b
	}
	strides := w.strides(dx, dz)
	for range int(strides) {
		at := w.walk(&b, dx/strides, dz/strides)
		b.X, b.Y, b.Z = at.x, at.y, at.z
	}
	return b
}

// A walker tests one body against the terrain.
type walker struct {
	ground *terrain.Terrain
	*Profile
	// dives is whether water is no floor.
	dives bool
}

// strides returns into how many parts (dx, dz) must be cut, so that none passes
// the middle of the thinnest tree.
func (w walker) strides(dx, dz float64) float64 {
	squared, longest := float64(dx*dx)+float64(dz*dz), w.Radius+0.2
	if squared <= longest*longest {
		return 1
	}
	return math.Ceil(math.Sqrt(squared) / longest)
}

// walk returns where b gets to when it tries to go (dx, dz).
func (w walker) walk(b *Body, dx, dz float64) footing {
	at := w.reach(b.X+dx, b.Z+dz)
	if !at.blocks(b) {
		return at
	}
	// Go along the cliff, with the part of the stride that does not climb it.
	uphill := (float64(dx*at.slopeX) + float64(dz*at.slopeZ)) / at.slopeSquared()
	at = w.reach(b.X+dx-float64(uphill*at.slopeX), b.Z+dz-float64(uphill*at.slopeZ))
	if !at.blocks(b) {
		return at
	}
	return w.reach(b.X, b.Z)
}

// A footing is a place where a body can be, and the floor there.
type footing struct {
	x, y, z        float64
	slopeX, slopeZ float64
	steep          bool
}

// reach returns the footing nearest to a point: on the square, outside any tree,
// and afloat where the sea is deep.
func (w walker) reach(x, z float64) footing {
	ground := w.ground
	at := footing{x: min(max(x, 0), ground.Size()), z: min(max(z, 0), ground.Size())}
	if tree, ok := ground.TreeNear(at.x, at.z); ok {
		dx, dz := at.x-tree.X, at.z-tree.Z
		clearance := tree.Radius + w.Radius
		switch distance := math.Sqrt(float64(dx*dx) + float64(dz*dz)); {
		case distance == 0:
			at.x += clearance
		case distance < clearance:
			at.x, at.z = tree.X+dx*clearance/distance, tree.Z+dz*clearance/distance
		}
	}
	at.y, at.slopeX, at.slopeZ = ground.Surface(at.x, at.z)
	if afloat := ground.Water() - w.WadeDepth; at.y < afloat && !w.dives {
		at.y, at.slopeX, at.slopeZ = afloat, 0, 0
	}
	at.steep = at.slopeSquared() > w.MaxSlope*w.MaxSlope
	return at
}

func (f *footing) slopeSquared() float64 {
	return float64(f.slopeX*f.slopeX) + float64(f.slopeZ*f.slopeZ)
}

// blocks reports whether b would have to climb a cliff to stand here.
func (f *footing) blocks(b *Body) bool {
	const level = 1e-6 // walking along a cliff gains no height but by rounding
	return f.y > b.Y+level && f.steep
}
