package movement

import (
	"math"
	"sync"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
)

const (
	// skin is the gap that a body keeps from a wall or a ceiling, so that it does
	// not catch on the seams between their triangles.
	skin = 1.0 / 1024
	// sameHeight is how far apart two heights can be by rounding alone.
	sameHeight = 1.0 / (1 << 20)
	// maxPushes bounds the walls that one stride is pushed out of.
	maxPushes = 5
)

// A spot is a free place for a body's feet.
type spot struct {
	x, y, z float64
	// floor is the height that the feet would drop to, or -Inf if that is far.
	floor float64
	// firm is whether a body could stand there without slipping off.
	firm bool
}

// A capsule tests one body against the triangles near it, for one step.
type capsule struct {
	*Profile
	level *Level
	// maxStride is the furthest that the body moves between two tests for overlap. It
	// is under the radius, so the body's axis never gets to the far side of a wall.
	maxStride float64
	// stepUp is the profile's, or the least that a round foot rides over.
	stepUp float64
	// dives is whether water is no floor.
	dives bool
	// depth is how far under the feet a floor is looked for.
	depth float64
	// minUp is the least Y of a walkable face's normal. On such a face, the capsule
	// touches the ground lip over its feet.
	minUp, lip float64
	// lifted is whether the last fit tried to step up.
	lifted bool

	faces   []face
	numbers []int32
}

var capsules = sync.Pool{New: func() any { return new(capsule) }}

func newCapsule(l *Level, p *Profile, depth float64) *capsule {
	c := capsules.Get().(*capsule)
	c.Profile, c.level, c.depth, c.dives = p, l, depth, false
	// Vertices are rounded, so a ramp built at the limit can be a little over it.
	c.minUp = 1/math.Sqrt(1+float64(p.MaxSlope*p.MaxSlope)) - 1.0/256
	c.lip = float64(p.Radius * (1 - c.minUp))
	// Going up a slope is a small step at each stride, so low steps take short strides.
	c.stepUp = max(p.StepUp, c.lip+float64(p.MaxSlope*p.Radius*0.125))
	c.maxStride = min(float64(0.75*p.Radius), (c.stepUp-c.lip)/p.MaxSlope)
	return c
}

func (c *capsule) release() {
	c.level = nil
	capsules.Put(c)
}

// gather loads the faces that may be within the body's radius of X and Z, between
// two heights. Loading more would change no result, so the twin keeps its own.
func (c *capsule) gather(x, z, bottom, top float64) {
	file := c.level.File
	box := geom.Box{Min: geom.Vec{X: x - c.Radius, Y: bottom, Z: z - c.Radius}, Max: geom.Vec{X: x + c.Radius, Y: top, Z: z + c.Radius}}
	c.numbers = file.Overlapping(c.numbers[:0], box, &c.level.Open)
	if cap(c.faces) < len(c.numbers) {
		c.faces = make([]face, 2*len(c.numbers))
	}
	c.faces = c.faces[:len(c.numbers)]
	count := 0
	for _, number := range c.numbers {
		if c.faces[count].load(&file.Triangles[number]) {
			count++
		}
	}
	c.faces = c.faces[:count]
}

// fit moves a body by (dx, dz), and then out of the walls that it overlaps. It
// follows the floor by at most up and down. It fails if it finds no free place
// within reach of where it began.
func (c *capsule) fit(from spot, dx, dz, up, down, reach float64) (spot, bool) {
	c.lifted = false
	x, z := from.x+dx, from.z+dz
	var lastX, lastZ float64 // the direction of the last push
	for range maxPushes + 1 {
		if file := c.level.File; file.Is2D() {
			x, z = min(max(x, file.Bounds.Min.X), file.Bounds.Max.X), min(max(z, file.Bounds.Min.Z), file.Bounds.Max.Z)
		}
		at := c.findFloor(x, from.y, z, up)
		if at.y-at.floor <= down {
			c.lifted = c.lifted || at.floor > at.y+sameHeight
			at.y = at.floor
		}
		wall, blocked := c.deepestWall(at)
		if !blocked {
			dx, dz = x-from.x, z-from.z
			return at, float64(dx*dx)+float64(dz*dz) <= reach*reach
		}
		outX, outZ, distance := wall.push(c.Radius)
		if distance > 2*c.Radius {
			break
		}
		alongX, alongZ := outX, outZ
		if float64(outX*lastX)+float64(outZ*lastZ) < 0 {
			// In a sharp corner each wall pushes into the other, so follow the last
			// one to where they meet.
			sine := float64(outZ*lastX) - float64(outX*lastZ)
			if distance > 2*c.Radius*math.Abs(sine) {
				break
			}
			alongX, alongZ = -lastZ/sine, lastX/sine
		}
		x, z = x+float64(alongX*distance), z+float64(alongZ*distance)
		lastX, lastZ = outX, outZ
	}
	return from, false
}

// findFloor returns the spot at a point, with the highest floor that is under the
// feet or at most a step of up over them. It notes where each face would hold the
// body, for deepestWall.
func (c *capsule) findFloor(x, y, z, up float64) spot {
	c.gather(x, z, y-c.depth-c.stepUp, y+c.stepUp+c.Height)
	tread := math.Inf(-1) // the highest walkable ground within a step
	for i := range c.faces {
		f := &c.faces[i]
		if f.minY > y+c.stepUp {
			f.feet, f.touch = math.Inf(1), math.Inf(1)
			continue
		}
		f.feet, f.touch = f.sweep(x, z, 1, c.Radius)
		f.feet -= c.Radius
		if f.ny >= c.minUp && f.touch <= y+up && f.touch > tread {
			tread = f.touch
		}
	}

	// A steep face lifts the body only on its way to a tread, as a kerb's side does,
	// or if it is too low to trip over.
	at := spot{x: x, y: y, z: z, floor: math.Inf(-1)}
	touch, low := 0.0, y+min(up, c.lip)
	for i := range c.faces {
		f := &c.faces[i]
		if f.feet > at.floor && (f.feet <= y+sameHeight || f.touch <= tread+sameHeight || f.maxY <= low) {
			at.floor, touch = f.feet, f.touch
		}
	}
	if afloat := min(c.afloat(x, y, z), y+up); afloat > at.floor {
		at.floor, touch = afloat, afloat
	}
	at.firm = touch-at.floor <= c.lip || c.onStair(at.floor, touch)
	return at
}

// onStair reports whether a body that hangs on an edge is between two steps. If
// there is no step below, it is going over a ledge.
func (c *capsule) onStair(feet, touch float64) bool {
	var above, below bool
	for i := range c.faces {
		if f := &c.faces[i]; f.ny >= c.minUp {
			above = above || f.touch >= touch-sameHeight && f.touch <= feet+c.stepUp
			below = below || f.touch >= feet-c.stepUp && f.touch <= feet+c.lip
		}
	}
	return above && below
}

// deepestWall returns the overlap nearest to the axis of a body that is at the X
// and Z of the last findFloor.
func (c *capsule) deepestWall(at spot) (deepest overlap, found bool) {
	touching, axisLength := c.Radius-1.0/(1<<30), c.Height-float64(2*c.Radius)
	deepest.squared = float64(touching * touching)
	for i := range c.faces {
		f := &c.faces[i]
		if f.feet > at.y+sameHeight && f.minY < at.y+c.Height && f.approach(at.x, at.y+c.Radius, at.z, axisLength, &deepest) {
			found = true
		}
	}
	return deepest, found
}

// ceiling returns how high the feet can rise, if that is under target, and
// whether what stops them is more wall than ceiling.
func (c *capsule) ceiling(at spot, target float64) (feet float64, steep bool) {
	c.gather(at.x, at.z, at.y+(c.Height-c.Radius), target+c.Height)
	feet = target
	for i := range c.faces {
		f := &c.faces[i]
		if f.maxY <= at.y+(c.Height-c.Radius) || f.minY >= feet+c.Height {
			continue
		}
		centre, touch := f.sweep(at.x, at.z, -1, c.Radius)
		if y := centre - (c.Height - c.Radius); y < feet && y >= at.y-sameHeight {
			feet, steep = y, touch-centre < c.Radius*c.minUp
		}
	}
	return feet, steep
}

// afloat returns the height at which the water at a point holds the feet, or -Inf.
// Nobody floats in a 2D level.
func (c *capsule) afloat(x, y, z float64) float64 {
	if c.dives || c.level.File.Is2D() {
		return math.Inf(-1)
	}
	return c.level.waterSurface(x, y+c.stepUp, z) - c.WadeDepth
}

// waterSurface returns the highest surface at X and Z of water whose bottom is
// not over Y, or -Inf.
func (l *Level) waterSurface(x, y, z float64) float64 {
	surface := math.Inf(-1)
	for i := range l.File.Water {
		if w := &l.File.Water[i]; w.Box.Min.Y <= y && w.Box.Max.Y > surface && w.Covers(x, z) {
			surface = w.Box.Max.Y
		}
	}
	return surface
}
