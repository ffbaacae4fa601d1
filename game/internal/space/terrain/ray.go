package terrain

import (
	"math"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
)

// treeHeight is how far over the ground a trunk stops rays, in metres.
const treeHeight = 6

// Ray returns where the line between two points first goes into the ground or a
// trunk, and the normal there. Water does not stop it.
func (t *Terrain) Ray(from, to geom.Vec) (point, normal geom.Vec, hit bool) {
	if !from.Sane() || !to.Sane() {
		return point, normal, false
	}
	way := to.Sub(from)
	at, end := 0.0, 1.0
	for _, axis := range [2][2]float64{{from.X, way.X}, {from.Z, way.Z}} {
		if start, length := axis[0], axis[1]; length != 0 {
			a, b := -start/length, (t.Size()-start)/length
			at, end = max(at, min(a, b)), min(end, max(a, b))
		} else if start < 0 || start > t.Size() {
			return point, normal, false
		}
	}

	// The ground is flat between the lines where X, Z or X+Z is a multiple of Spacing.
	over := func(part float64) float64 {
		p := from.Lerp(to, part)
		return p.Y - t.Height(p.X, p.Z)
	}
	for before := over(at); at < end; {
		next := min(end, nextLine(from.X, way.X, at), nextLine(from.Z, way.Z, at), nextLine(from.X+from.Z, way.X+way.Z, at))
		middle, after := from.Lerp(to, (at+next)/2), over(next)
		first := math.Inf(1)
		if before >= 0 && after < 0 {
			_, slopeX, slopeZ := t.Surface(middle.X, middle.Z)
			first, normal = at+(next-at)*before/(before-after), geom.Vec{X: -slopeX, Y: 1, Z: -slopeZ}
		}
		if tree, ok := t.TreeNear(middle.X, middle.Z); ok {
			if part := tree.entry(from, way); part >= at && part <= min(next, first) && over(part) >= 0 && over(part) <= treeHeight {
				first, normal = part, from.Lerp(to, part).Sub(geom.Vec{X: tree.X, Z: tree.Z}).Flat()
			}
		}
		if first <= next {
			return from.Lerp(to, first), normal.Scale(1 / normal.Length()), true
		}
		at, before = next, after
	}
	return point, normal, false
}

// nextLine returns the first part of a ray after at, where a coordinate that goes
// from start by length is a multiple of Spacing.
func nextLine(start, length, at float64) float64 {
	if length == 0 {
		return math.Inf(1)
	}
	if length < 0 {
		start, length = -start, -length
	}
	const past = 1e-6 // so that rounding cannot give the same line again
	return ((math.Floor((start+at*length)/Spacing+past)+1)*Spacing - start) / length
}

// entry returns the part of a ray at which it enters the trunk's circle, or NaN.
func (k Tree) entry(from, way geom.Vec) float64 {
	way, off := way.Flat(), from.Sub(geom.Vec{X: k.X, Z: k.Z}).Flat()
	a, b, c := way.Dot(way), way.Dot(off), off.Dot(off)-k.Radius*k.Radius
	return (-b - math.Sqrt(b*b-a*c)) / a
}
