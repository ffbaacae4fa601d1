// Package geom has the points and boxes that the packages of space share.
package geom

import "math"

// A Vec is a point or a direction, in metres, with Y up. It converts to and from
// game.Vec3.
type Vec struct{ X, Y, Z float64 }

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns v times k.
func (v Vec) Scale(k float64) Vec { return Vec{v.X * k, v.Y * k, v.Z * k} }

// Lerp returns the point that is the part t of the way from v to w.
func (v Vec) Lerp(w Vec, t float64) Vec { return v.Add(w.Sub(v).Scale(t)) }

// Dot returns the dot product.
func (v Vec) Dot(w Vec) float64 { return v.X*w.X + v.Y*w.Y + v.Z*w.Z }

// Cross returns the cross product.
func (v Vec) Cross(w Vec) Vec {
	return Vec{v.Y*w.Z - v.Z*w.Y, v.Z*w.X - v.X*w.Z, v.X*w.Y - v.Y*w.X}
}

// Length returns the length of v.
func (v Vec) Length() float64 { return math.Sqrt(v.Dot(v)) }

// Distance returns how far w is from v.
func (v Vec) Distance(w Vec) float64 { return v.Sub(w).Length() }

// Flat returns v with a Y of 0.
func (v Vec) Flat() Vec { return Vec{X: v.X, Z: v.Z} }

// Up returns v raised by dy.
func (v Vec) Up(dy float64) Vec { return Vec{v.X, v.Y + dy, v.Z} }

// Sane reports whether v could be a position in some world. NaN, infinity and
// numbers that would overflow a grid's integers could not.
func (v Vec) Sane() bool {
	const far = 1e6
	return math.Abs(v.X) <= far && math.Abs(v.Y) <= far && math.Abs(v.Z) <= far
}

// A Box is aligned with the axes, and includes its faces.
type Box struct{ Min, Max Vec }

// BoxOf returns the least box that holds the points.
func BoxOf(first Vec, rest ...Vec) Box {
	b := Box{first, first}
	for _, p := range rest {
		b = b.With(p)
	}
	return b
}

// With returns the least box that holds b and p.
func (b Box) With(p Vec) Box {
	return Box{
		Vec{min(b.Min.X, p.X), min(b.Min.Y, p.Y), min(b.Min.Z, p.Z)},
		Vec{max(b.Max.X, p.X), max(b.Max.Y, p.Y), max(b.Max.Z, p.Z)},
	}
}

// Grow returns b with each face moved out by margin.
func (b Box) Grow(margin float64) Box {
	by := Vec{margin, margin, margin}
	return Box{b.Min.Sub(by), b.Max.Add(by)}
}

// Size returns the lengths of b's sides.
func (b Box) Size() Vec { return b.Max.Sub(b.Min) }

// Centre returns the middle of b.
func (b Box) Centre() Vec { return b.Min.Lerp(b.Max, 0.5) }

// Contains reports whether p is in b. NaN is not.
func (b Box) Contains(p Vec) bool { return b.Overlaps(Box{p, p}) }

// Overlaps reports whether b and c have a point in common.
func (b Box) Overlaps(c Box) bool {
	return c.Max.X >= b.Min.X && c.Min.X <= b.Max.X && c.Max.Z >= b.Min.Z && c.Min.Z <= b.Max.Z &&
		c.Max.Y >= b.Min.Y && c.Min.Y <= b.Max.Y
}
