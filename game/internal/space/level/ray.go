package level

import (
	"math"
	"slices"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
)

// A Hit is where a ray meets a surface.
type Hit struct {
	Point geom.Vec
	// Normal is the way that the surface faces, with a length of 1.
	Normal geom.Vec
}

// Ray returns the first front of a triangle between two points. As in Godot, a
// ray that starts inside a solid leaves it without a hit. One that runs along a
// floor is not stopped by the seams between its blocks.
func (l *Level) Ray(from, to geom.Vec, open *DoorSet) (Hit, bool) {
	var first *Triangle
	part := 0.0
	l.cast(from, to, open, func(t *Triangle, at float64, front bool) float64 {
		if !front || t.grazedAt(from.Lerp(to, at).Y) {
			return 1
		}
		first, part = t, at
		return at
	})
	if first == nil {
		return Hit{}, false
	}
	normal := first.Normal()
	return Hit{from.Lerp(to, part), normal.Scale(1 / normal.Length())}, true
}

// grazedAt reports whether a ray that meets t at height y only touches the top of
// a side, and so enters nothing.
func (t *Triangle) grazedAt(y float64) bool {
	const rounding = 1e-9
	return y >= max(t.A.Vec().Y, t.B.Vec().Y, t.C.Vec().Y)-rounding && t.Normal().Y == 0
}

// Visible reports whether no triangle, facing either way, lies between two points.
func (l *Level) Visible(from, to geom.Vec, open *DoorSet) bool {
	visible := from.Sane() && to.Sane()
	l.cast(from, to, open, func(*Triangle, float64, bool) float64 {
		visible = false
		return -1
	})
	return visible
}

// Inside reports whether a point is inside a solid: whether, upward and to each of
// four sides, a line from it leaves one shape more often than it enters. Downward
// does not count, since the mesh of a wall or a rock often has no bottom.
func (l *Level) Inside(p geom.Vec, open *DoorSet) bool {
	if !l.Extent().Contains(p) {
		return false
	}
	// Vertices are on a grid. These odd offsets keep the lines from passing along
	// an edge, where they would count both of its triangles.
	p = p.Add(geom.Vec{X: math.Pi * 1e-5, Y: math.E * 1e-5, Z: math.Sqrt2 * 1e-5})
	// Only a shape that is overhead, and whose box holds the point, can surround it.
	var suspects []int32
	l.cast(p, geom.Vec{X: p.X, Y: l.Extent().Max.Y + 1, Z: p.Z}, open, func(t *Triangle, _ float64, front bool) float64 {
		if !front && l.shapes[t.Shape].metres().Contains(p) && !slices.Contains(suspects, t.Shape) {
			suspects = append(suspects, t.Shape)
		}
		return 1
	})
	return slices.ContainsFunc(suspects, func(shape int32) bool { return l.surrounds(shape, p) })
}

func (l *Level) surrounds(shape int32, p geom.Vec) bool {
	box := l.shapes[shape].metres().Grow(0.01)
	high, low := box.Max.Sub(p), box.Min.Sub(p)
	for _, way := range [...]geom.Vec{{Y: high.Y}, {X: high.X}, {X: low.X}, {Z: high.Z}, {Z: low.Z}} {
		exits := 0
		l.cast(p, p.Add(way), nil, func(t *Triangle, _ float64, front bool) float64 {
			if t.Shape == shape && front {
				exits--
			} else if t.Shape == shape {
				exits++
			}
			return 1
		})
		if exits <= 0 {
			return false
		}
	}
	return true
}

// cast calls visit for the triangles that a segment crosses, in no order, with
// the part of the way at which it does. What visit returns is the part of the way
// beyond which it wants no more.
func (l *Level) cast(from, to geom.Vec, open *DoorSet, visit func(t *Triangle, at float64, front bool) float64) {
	if !from.Sane() || !to.Sane() {
		return
	}
	way := to.Sub(from)
	ray := newBoxRay(from, way)
	limit := 1.0
	for i := 0; i < len(l.nodes) && limit >= 0; {
		n := &l.nodes[i]
		if !ray.crosses(&n.bounds, limit) {
			i = n.after(i)
			continue
		}
		for j := n.link; j < n.link+n.count; j++ {
			t := &l.Triangles[j]
			if at, front, ok := t.crossing(from, way); ok && at <= limit && !open.Has(int(t.Shape)) {
				limit = min(limit, visit(t, at, front))
			}
		}
		i++
	}
}

// A boxRay is a ray in the file's units, ready to be tested against boxes.
type boxRay struct{ from, inverse [3]float64 }

func newBoxRay(from, way geom.Vec) boxRay {
	r := boxRay{from: [3]float64{from.X * UnitsPerMetre, from.Y * UnitsPerMetre, from.Z * UnitsPerMetre}}
	for axis, length := range [3]float64{way.X, way.Y, way.Z} {
		if math.Abs(length) < 1e-20 {
			length = 1e-20 // an infinite inverse could make NaN
		}
		r.inverse[axis] = 1 / (length * UnitsPerMetre)
	}
	return r
}

func (r *boxRay) crosses(b *bounds, limit float64) bool {
	enter, leave := 0.0, limit
	for axis := range 3 {
		// A unit of margin keeps rounding from missing a flat box.
		near := (float64(b.min[axis]-1) - r.from[axis]) * r.inverse[axis]
		far := (float64(b.max[axis]+1) - r.from[axis]) * r.inverse[axis]
		if near > far {
			near, far = far, near
		}
		if near > enter {
			enter = near
		}
		if far < leave {
			leave = far
		}
	}
	return enter <= leave
}

// crossing is the Möller-Trumbore test of a ray against t.
func (t *Triangle) crossing(from, way geom.Vec) (at float64, front, ok bool) {
	// Neighbours overlap by this part of their size, so no ray slips between them.
	const overlap = 1e-11

	a := t.A.Vec()
	ab, ac := t.B.Vec().Sub(a), t.C.Vec().Sub(a)
	normal := ab.Cross(ac)
	facing := -way.Dot(normal)
	if facing == 0 {
		return 0, false, false
	}
	start := from.Sub(a)
	turn := start.Cross(way)
	u, v := ac.Dot(turn)/facing, -ab.Dot(turn)/facing
	at = start.Dot(normal) / facing
	return at, facing > 0, u >= -overlap && v >= -overlap && u+v <= 1+overlap && at >= 0
}
