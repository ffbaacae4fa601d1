package movement

import (
	"math"
	"slices"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
)

const (
	// placeRadius is how far to the side of a point Place looks, in metres.
	placeRadius = 32
	// fallDepth is how far under the lowest triangle the world ends.
	fallDepth = 20
)

// Place returns a body that stands at a point, or on the floor under it. If the
// point is in a wall or over nothing, the body stands at the nearest free place.
// It reports false if there is none within 32 m to the side.
func (l *Level) Place(at geom.Vec) (Body, bool) { return l.PlaceWithin(at, placeRadius) }

// PlaceWithin is [Level.Place] with a search that goes less far to the side, and
// so takes less time to fail.
func (l *Level) PlaceWithin(at geom.Vec, aside float64) (Body, bool) {
	if !at.Sane() {
		return Body{}, false
	}
	if l.File.Is2D() {
		at.Y = 0
	}
	c := l.placer()
	defer c.release()
	// Most points are on a floor already, which needs no look down the whole level.
	for _, depth := range [...]float64{c.StepDown, at.Y - l.File.Extent().Min.Y} {
		c.depth = max(depth, c.StepDown)
		if b, ok := c.stand(at, c.Radius+4*skin); ok {
			return b, true
		}
	}
	return c.nearest(at, aside)
}

// PlaceXZ is [Level.Place] for a point with no height. Of several storeys it takes
// the one nearest in height to the level's first spawn marker, or else to 0.
func (l *Level) PlaceXZ(x, z float64) (Body, bool) {
	at := geom.Vec{X: x, Z: z}
	if !at.Sane() {
		return Body{}, false
	}
	if i := slices.IndexFunc(l.File.Markers, func(m level.Marker) bool { return m.Kind == level.Spawn }); i >= 0 {
		at.Y = l.File.Markers[i].Position.Y
	}
	c := l.placer()
	defer c.release()
	if b, ok := c.standInColumn(x, z, at, math.Inf(1)); ok {
		return b, true
	}
	return c.nearest(at, placeRadius)
}

func (l *Level) placer() *capsule {
	p := orDefault(l.Profile)
	return newCapsule(l, p, p.StepDown)
}

// Fit returns b, pushed out of the walls that it overlaps, as it may once it has
// grown. It reports false if there is no room.
func (l *Level) Fit(b Body) (Body, bool) {
	c := l.placer()
	defer c.release()
	c.dives = true
	at, ok := c.fit(spot{x: b.X, y: b.Y, z: b.Z}, 0, 0, c.stepUp, 0, 2*c.Radius)
	b.X, b.Y, b.Z = at.x, at.y, at.z
	return b, ok
}

// Floor returns the height of the feet of a body that is let down from a point,
// by at most depth, with no regard for walls.
func (l *Level) Floor(at geom.Vec, depth float64) (y float64, ok bool) {
	c := newCapsule(l, orDefault(l.Profile), depth)
	defer c.release()
	y = c.findFloor(at.X, at.Y, at.Z, c.stepUp).floor
	return y, at.Y-y <= depth
}

// Dry reports whether b's feet are out of the water.
func (l *Level) Dry(b Body) bool {
	return !slices.ContainsFunc(l.File.Water, func(w level.Prism) bool { return w.Contains(b.Position()) })
}

// Fell reports whether b has fallen out of the world.
func (l *Level) Fell(b Body) bool { return b.Y < l.File.Extent().Min.Y-fallDepth }

// stand returns a body on the floor under a point, pushed aside by at most reach.
func (c *capsule) stand(p geom.Vec, reach float64) (Body, bool) {
	p.Y = max(p.Y, c.afloat(p.X, p.Y, p.Z))
	at, ok := c.fit(spot{x: p.X, y: p.Y, z: p.Z}, 0, 0, c.stepUp, c.depth, reach)
	if !ok || at.y != at.floor {
		return Body{}, false
	}
	if slipped, _, _ := c.fall(at, -c.Gravity/TickRate); slipped != at {
		return Body{}, false
	}
	b := Body{X: at.x, Y: at.y, Z: at.z}
	return b, !c.level.File.Inside(b.Position().Up(c.Radius), &c.level.Open)
}

// nearest searches ever wider rings for the place to stand that is nearest to a point.
func (c *capsule) nearest(to geom.Vec, aside float64) (best Body, found bool) {
	const spacing, mostInRing = 0.25, 48
	c.depth = c.StepDown
	distance := math.Inf(1)
	for ring := 0.0; ring < min(distance, aside); ring += max(spacing, ring/8) {
		count := min(1+int(2*math.Pi*ring/spacing), mostInRing)
		for i := range count {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(count))
			if b, ok := c.standInColumn(to.X+ring*cos, to.Z+ring*sin, to, distance); ok {
				best, found, distance = b, true, b.Position().Distance(to)
			}
		}
	}
	return best, found
}

// standInColumn returns the body, on any floor at X and Z, that is nearest to a
// point and less than within from it.
func (c *capsule) standInColumn(x, z float64, to geom.Vec, within float64) (best Body, found bool) {
	c.gather(x, z, to.Y-within, to.Y+within)
	var floors []float64
	for i := range c.faces {
		if f := &c.faces[i]; f.ny >= c.minUp {
			if centre, _ := f.sweep(x, z, 1, c.Radius); !math.IsInf(centre, 0) {
				floors = append(floors, centre-c.Radius)
			}
		}
	}
	slices.Sort(floors)
	tried := math.Inf(-1)
	for _, y := range floors {
		// A try steps up to any floor that is just over it. The tops of a 2D level's
		// walls are no floor.
		p := geom.Vec{X: x, Y: y, Z: z}
		if y < tried+c.lip || p.Distance(to) >= within || c.level.File.Is2D() && math.Abs(y) > c.stepUp {
			continue
		}
		tried = y
		if b, ok := c.stand(p, c.maxStride); ok && b.Position().Distance(to) < within {
			best, found, within = b, true, b.Position().Distance(to)
		}
	}
	return best, found
}
