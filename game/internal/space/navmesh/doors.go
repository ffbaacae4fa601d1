package navmesh

import (
	"math"
	"slices"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
)

// FromLevel returns a level's navigation mesh, cut so that each door blocks only
// the polygons where a body of this size would touch it.
func FromLevel(l *level.Level, radius, height float64) *Mesh {
	corners := make([]geom.Vec, 0, 3*len(l.NavTriangles))
	polygons := make([]Polygon, len(l.NavTriangles))
	for i, t := range l.NavTriangles {
		corners = append(corners, l.NavVertices[t[0]], l.NavVertices[t[1]], l.NavVertices[t[2]])
		polygons[i].Corners = corners[3*i : 3*i+3 : 3*i+3]
	}
	boxes := make([]geom.Box, len(polygons))
	for i := range polygons {
		boxes[i] = polygons[i].box()
	}

	for door, points := range doorCorners(l) {
		if len(points) == 0 {
			continue
		}
		sides := footprint(points, radius)
		box := l.Doors[door].Box.Grow(2 * radius)
		box.Min.Y, box.Max.Y = l.Doors[door].Box.Min.Y-height+radius, l.Doors[door].Box.Max.Y
		for i := range polygons { // not those that this door adds
			if !boxes[i].Overlaps(box) {
				continue
			}
			blocked, rest := cut(polygons[i], sides)
			if math.Abs(signedArea(blocked.Corners)) < minArea || !blocked.box().Overlaps(box) {
				continue
			}
			blocked.Doors = append(slices.Clip(blocked.Doors), door)
			polygons[i] = blocked
			for _, p := range rest {
				polygons, boxes = append(polygons, p), append(boxes, p.box())
			}
		}
	}
	return New(polygons)
}

func doorCorners(l *level.Level) [][]geom.Vec {
	corners := make([][]geom.Vec, len(l.Doors))
	for i := range l.Triangles {
		if t := &l.Triangles[i]; int(t.Shape) < len(corners) {
			corners[t.Shape] = append(corners[t.Shape], t.A.Vec(), t.B.Vec(), t.C.Vec())
		}
	}
	return corners
}

// A side of a footprint has on its inside the points p with p·out <= limit.
type side struct {
	out   geom.Vec
	limit float64
}

// footprint returns a tight rectangle round points, seen from above, with a margin.
func footprint(points []geom.Vec, margin float64) (best [4]side) {
	const tries = 64
	least := math.Inf(1)
	for i := range min(len(points), tries) {
		out := geom.Vec{X: 1}
		if i > 0 {
			out = points[i].Sub(points[i-1]).Flat()
		}
		if out.Length() == 0 {
			continue
		}
		out = out.Scale(1 / out.Length())
		var sides [4]side
		for s := range sides {
			sides[s] = side{out, math.Inf(-1)}
			for _, p := range points {
				sides[s].limit = max(sides[s].limit, p.Dot(out)+margin)
			}
			out = geom.Vec{X: -out.Z, Z: out.X}
		}
		if area := (sides[0].limit + sides[2].limit) * (sides[1].limit + sides[3].limit); area < least {
			best, least = sides, area
		}
	}
	return best
}

// cut returns the part of p that is inside every side, and the other parts.
func cut(p Polygon, sides [4]side) (inside Polygon, rest []Polygon) {
	for _, s := range sides {
		var in, out []geom.Vec
		for i := range p.Corners {
			a, b := p.edge(i)
			beyondA, beyondB := a.Dot(s.out)-s.limit, b.Dot(s.out)-s.limit
			if beyondA <= 0 {
				in = append(in, a)
			}
			if beyondA >= 0 {
				out = append(out, a)
			}
			if beyondA*beyondB < 0 {
				crossing := a.Lerp(b, beyondA/(beyondA-beyondB))
				in, out = append(in, crossing), append(out, crossing)
			}
		}
		if len(out) >= 3 {
			rest = append(rest, Polygon{out, p.Doors})
		}
		p.Corners = in
	}
	return p, rest
}
