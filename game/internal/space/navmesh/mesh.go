// Package navmesh finds paths over a mesh of convex polygons: A* from polygon to
// polygon, and then the shortest line through those that it chose.
//
// A [Mesh] never changes, and any number of goroutines may search it.
package navmesh

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
)

// A Polygon is convex when seen from above.
type Polygon struct {
	Corners []geom.Vec
	// Doors must all be open for a body to be here.
	Doors []int
}

// A Mesh is polygons, and the ways between them.
type Mesh struct {
	polygons []polygon
	regions  []region
	tree     tree
	searches sync.Pool
}

type polygon struct {
	Polygon
	links  []link
	region int32
}

// A link leads out of a polygon, between two points on its edge. They are in the
// order of the polygon's corners.
type link struct {
	to   int32
	a, b geom.Vec
}

// New links polygons where their edges meet, and takes them over. It leaves out
// those with no area.
func New(polygons []Polygon) *Mesh {
	m := &Mesh{polygons: make([]polygon, 0, len(polygons))}
	boxes := make([]geom.Box, 0, len(polygons))
	for _, p := range polygons {
		area := signedArea(p.Corners)
		if math.Abs(area) < minArea {
			continue
		}
		if area < 0 {
			slices.Reverse(p.Corners)
		}
		m.polygons = append(m.polygons, polygon{Polygon: p})
		boxes = append(boxes, p.box())
	}
	m.tree = newTree(boxes)
	m.link()
	m.findRegions()
	m.searches.New = func() any { return &search{mesh: m, visits: make([]visit, len(m.polygons))} }
	return m
}

const minArea = 1e-8

func (p *Polygon) box() geom.Box { return geom.BoxOf(p.Corners[0], p.Corners[1:]...) }

// edge returns the corner i and the next.
func (p *Polygon) edge(i int) (a, b geom.Vec) { return p.Corners[i], p.Corners[(i+1)%len(p.Corners)] }

func (p *Polygon) passable(open *level.DoorSet) bool {
	for _, door := range p.Doors {
		if !open.Has(door) {
			return false
		}
	}
	return true
}

// turn is twice the area of a triangle seen from above. It is positive if c is on
// the inner side of a polygon's edge from a to b.
func turn(a, b, c geom.Vec) float64 { return (b.X-a.X)*(c.Z-a.Z) - (b.Z-a.Z)*(c.X-a.X) }

func signedArea(corners []geom.Vec) float64 {
	area := 0.0
	for i := 2; i < len(corners); i++ {
		area += turn(corners[0], corners[i-1], corners[i]) / 2
	}
	return area
}

// along returns how far p is along the line from a to b, seen from above, as a
// part of its length.
func along(a, b, p geom.Vec) float64 {
	way := b.Sub(a).Flat()
	if length := way.Dot(way); length > 0 {
		return p.Sub(a).Dot(way) / length
	}
	return 0
}

// nearest returns the point of p that is nearest to a point, seen from above.
func (p *Polygon) nearest(to geom.Vec) geom.Vec {
	var best geom.Vec
	distance := math.Inf(1)
	for i := range p.Corners {
		if a, b := p.edge(i); turn(a, b, to) < 0 {
			q := a.Lerp(b, min(max(along(a, b, to), 0), 1))
			if d := q.Sub(to).Flat().Length(); d < distance {
				best, distance = q, d
			}
		}
	}
	if !math.IsInf(distance, 1) {
		return best
	}
	var normal geom.Vec
	first := p.Corners[0]
	for i := 2; i < len(p.Corners); i++ {
		normal = normal.Add(p.Corners[i-1].Sub(first).Cross(p.Corners[i].Sub(first)))
	}
	return to.Up(-to.Sub(first).Dot(normal) / normal.Y)
}

// A Place is a point on the mesh.
type Place struct {
	Point   geom.Vec
	polygon int32
}

// Near returns places within reach of p that no closed door blocks, the nearest
// first. It gives at most each of them for one connected piece of the mesh.
func (m *Mesh) Near(p geom.Vec, reach float64, each int, open *level.DoorSet) []Place {
	var places []Place
	for i := range m.tree.overlapping(geom.BoxOf(p).Grow(reach)) {
		if polygon := &m.polygons[i]; polygon.passable(open) {
			if q := polygon.nearest(p); q.Distance(p) <= reach {
				places = append(places, Place{q, i})
			}
		}
	}
	// A mesh floats over the floor, so a difference in height counts for less.
	distance := func(q geom.Vec) float64 { return q.Sub(p).Flat().Length() + math.Abs(q.Y-p.Y)/4 }
	slices.SortFunc(places, func(a, b Place) int { return cmp.Compare(distance(a.Point), distance(b.Point)) })
	kept := places[:0]
	for _, place := range places {
		count := 0
		for _, other := range kept {
			if m.polygons[other.polygon].region == m.polygons[place.polygon].region {
				count++
			}
		}
		if count < each {
			kept = append(kept, place)
		}
	}
	return kept
}
