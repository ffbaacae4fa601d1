package level

import (
	"math"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
)

// bounds is a box in the file's units.
type bounds struct{ min, max Point }

// surround makes b the least bounds that hold a box.
func (b *bounds) surround(box *geom.Box) {
	down := func(v float64) int32 { return clampUnits(math.Floor(v * UnitsPerMetre)) }
	up := func(v float64) int32 { return clampUnits(math.Ceil(v * UnitsPerMetre)) }
	b.min[0], b.min[1], b.min[2] = down(box.Min.X), down(box.Min.Y), down(box.Min.Z)
	b.max[0], b.max[1], b.max[2] = up(box.Max.X), up(box.Max.Y), up(box.Max.Z)
}

func clampUnits(v float64) int32 {
	const beyond = 2 * maxCoordinate
	switch {
	case v > beyond:
		return beyond
	case v > -beyond:
		return int32(v)
	}
	return -beyond
}

func (b *bounds) metres() geom.Box { return geom.Box{Min: b.min.Vec(), Max: b.max.Vec()} }

// overlaps has one branch in place of six, since none of them could be predicted.
func (b *bounds) overlaps(c *bounds) bool {
	return (c.max[0]-b.min[0])|(b.max[0]-c.min[0])|(c.max[1]-b.min[1])|(b.max[1]-c.min[1])|
		(c.max[2]-b.min[2])|(b.max[2]-c.min[2]) >= 0
}

func (b *bounds) holds(c *bounds) bool {
	return b.min[0] <= c.min[0] && b.min[1] <= c.min[1] && b.min[2] <= c.min[2] &&
		b.max[0] >= c.max[0] && b.max[1] >= c.max[1] && b.max[2] >= c.max[2]
}

func (t *Triangle) bounds() bounds {
	return bounds{
		Point{min(t.A[0], t.B[0], t.C[0]), min(t.A[1], t.B[1], t.C[1]), min(t.A[2], t.B[2], t.C[2])},
		Point{max(t.A[0], t.B[0], t.C[0]), max(t.A[1], t.B[1], t.C[1]), max(t.A[2], t.B[2], t.C[2])},
	}
}

// A node of the index is a leaf with count triangles from link on, or, with a
// count of 0, a branch whose descendants end before the node at link.
type node struct {
	bounds
	count, link int32
}

// after returns where a search goes on when it misses n, which is node i.
func (n *node) after(i int) int {
	if n.count == 0 {
		return int(n.link)
	}
	return i + 1
}

// readIndex checks all that a search relies on, so that it ends, stays in range
// and misses no triangle.
func (l *Level) readIndex(data []byte) error {
	l.nodes = make([]node, len(data)/32)
	var ancestors []*node
	covered := 0
	for i := range l.nodes {
		n := &l.nodes[i]
		*n = node{bounds{pointAt(data, 8*i), pointAt(data, 8*i+3)}, int32At(data, 8*i+6), int32At(data, 8*i+7)}
		for len(ancestors) > 0 && int(ancestors[len(ancestors)-1].link) == i {
			ancestors = ancestors[:len(ancestors)-1]
		}
		var fits bool
		if i == 0 {
			fits = n.min.check() == nil && n.max.check() == nil && n.after(i) == len(l.nodes)
		} else {
			parent := ancestors[len(ancestors)-1]
			fits = parent.holds(&n.bounds) && n.after(i) <= int(parent.link)
		}
		if n.count == 0 {
			fits = fits && int(n.link) > i+1
			ancestors = append(ancestors, n)
		} else {
			fits = fits && int(n.link) == covered && l.leafHoldsItsTriangles(n)
			covered += int(n.count)
		}
		if !fits {
			return damaged("node %d of its index is wrong", i)
		}
	}
	if covered != len(l.Triangles) {
		return damaged("its index has %d of its %d triangles", covered, len(l.Triangles))
	}
	return nil
}

func (l *Level) leafHoldsItsTriangles(n *node) bool {
	if n.count < 0 || int(n.count) > len(l.Triangles)-int(n.link) {
		return false
	}
	for i := range n.count {
		if b := l.Triangles[n.link+i].bounds(); !n.holds(&b) {
			return false
		}
	}
	return true
}

// Overlapping appends to found the index of each triangle that touches box, and of
// some that only come near, in rising order. It leaves out open doors. It is
// quickest for a box that is at most a metre wide.
func (l *Level) Overlapping(found []int32, box geom.Box, open *DoorSet) []int32 {
	var want bounds
	want.surround(&box)
	if found, ok := l.searchGrid(found, &want, open); ok {
		return found
	}
	return l.search(found, &want, open)
}

// search appends each triangle whose box touches want, by way of the index.
func (l *Level) search(found []int32, want *bounds, open *DoorSet) []int32 {
	for i := 0; i < len(l.nodes); {
		n := &l.nodes[i]
		if !n.overlaps(want) {
			i = n.after(i)
			continue
		}
		for j := n.link; j < n.link+n.count; j++ {
			if t := &l.Triangles[j]; t.spans(0, want) && t.spans(2, want) && t.spans(1, want) && !open.Has(int(t.Shape)) {
				found = append(found, j)
			}
		}
		i++
	}
	return found
}

// spans reports whether t and b overlap along one axis.
func (t *Triangle) spans(axis int, b *bounds) bool {
	return (max(t.A[axis], t.B[axis], t.C[axis])-b.min[axis])|(b.max[axis]-min(t.A[axis], t.B[axis], t.C[axis])) >= 0
}
