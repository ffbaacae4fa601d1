package navmesh

import (
	"math"
	"slices"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
)

// Edges that share no corners still meet if they are this near, in metres. Tiles
// that were baked apart disagree about heights much more than about X and Z.
const (
	sideGap   = 0.01
	heightGap = 0.5
)

func (m *Mesh) link() {
	type side struct{ polygon, edge int32 }
	// Whole numbers make a much quicker key than floating-point ones.
	key := func(a, b geom.Vec) [6]int32 {
		units := func(v float64) int32 { return int32(v * level.UnitsPerMetre) }
		return [6]int32{units(a.X), units(a.Y), units(a.Z), units(b.X), units(b.Y), units(b.Z)}
	}
	single := map[[6]int32]side{}
	unmatched := make([][]bool, len(m.polygons))
	for i := range m.polygons {
		p := &m.polygons[i]
		p.links = make([]link, 0, len(p.Corners))
		unmatched[i] = make([]bool, len(p.Corners))
		for e := range p.Corners {
			a, b := p.edge(e)
			if other, ok := single[key(b, a)]; ok {
				delete(single, key(b, a))
				unmatched[other.polygon][other.edge] = false
				m.join(int32(i), other.polygon, a, b)
			} else {
				single[key(a, b)], unmatched[i][e] = side{int32(i), int32(e)}, true
			}
		}
	}

	for i := range m.polygons {
		for e, alone := range unmatched[i] {
			if alone {
				m.linkOverlaps(int32(i), e, unmatched)
			}
		}
	}
	m.packLinks()
}

// packLinks moves all links into one array, so that each garbage collection has one
// object to mark and not one for each polygon.
func (m *Mesh) packLinks() {
	count := 0
	for i := range m.polygons {
		count += len(m.polygons[i].links)
	}
	all := make([]link, 0, count)
	for i := range m.polygons {
		p := &m.polygons[i]
		all = append(all, p.links...)
		p.links = slices.Clip(all[len(all)-len(p.links):])
	}
}

// linkOverlaps links an edge to each unmatched edge of a later polygon that runs
// back along a part of it.
func (m *Mesh) linkOverlaps(i int32, edge int, unmatched [][]bool) {
	a, b := m.polygons[i].edge(edge)
	length := b.Sub(a).Flat().Length()
	box := geom.BoxOf(a, b).Grow(sideGap)
	box.Min.Y, box.Max.Y = box.Min.Y-heightGap, box.Max.Y+heightGap
	for j := range m.tree.overlapping(box) {
		for e, alone := range unmatched[j] {
			if j <= i || !alone {
				continue
			}
			c, d := m.polygons[j].edge(e)
			start, end := max(along(a, b, d), 0), min(along(a, b, c), 1)
			if (end-start)*length < sideGap {
				continue
			}
			if from, to := a.Lerp(b, start), a.Lerp(b, end); onEdge(c, d, from) && onEdge(c, d, to) {
				m.join(i, j, from, to)
			}
		}
	}
}

func onEdge(a, b, p geom.Vec) bool {
	gap := a.Lerp(b, along(a, b, p)).Sub(p)
	return gap.Flat().Length() <= sideGap && math.Abs(gap.Y) <= heightGap
}

func (m *Mesh) join(i, j int32, a, b geom.Vec) {
	m.polygons[i].links = append(m.polygons[i].links, link{j, a, b})
	m.polygons[j].links = append(m.polygons[j].links, link{i, b, a})
}

// A region is linked polygons that need the same doors. There are few, so they
// show at once that a place cannot be reached.
type region struct {
	first      int32 // one of its polygons
	neighbours []int32
}

func (m *Mesh) findRegions() {
	for i := range m.polygons {
		m.polygons[i].region = -1
	}
	var todo []int32
	for i := range m.polygons {
		if m.polygons[i].region >= 0 {
			continue
		}
		number, r := int32(len(m.regions)), region{first: int32(i)}
		m.polygons[i].region = number
		for todo = append(todo, int32(i)); len(todo) > 0; {
			p := &m.polygons[todo[len(todo)-1]]
			todo = todo[:len(todo)-1]
			for _, l := range p.links {
				switch next := &m.polygons[l.to]; {
				case next.region < 0 && slices.Equal(next.Doors, p.Doors):
					next.region, todo = number, append(todo, l.to)
				case next.region >= 0 && next.region != number && !slices.Contains(r.neighbours, next.region):
					r.neighbours = append(r.neighbours, next.region)
					m.regions[next.region].neighbours = append(m.regions[next.region].neighbours, number)
				}
			}
		}
		m.regions = append(m.regions, r)
	}
}

// Connected reports whether there is a path between two places.
func (m *Mesh) Connected(from, to Place, open *level.DoorSet) bool {
	start, goal := m.polygons[from.polygon].region, m.polygons[to.polygon].region
	if start == goal || len(m.regions[start].neighbours) == 0 || len(m.regions[goal].neighbours) == 0 {
		return start == goal
	}
	seen := map[int32]bool{start: true}
	for todo := []int32{start}; len(todo) > 0 && !seen[goal]; todo = todo[1:] {
		for _, next := range m.regions[todo[0]].neighbours {
			if !seen[next] && m.polygons[m.regions[next].first].passable(open) {
				seen[next], todo = true, append(todo, next)
			}
		}
	}
	return seen[goal]
}
