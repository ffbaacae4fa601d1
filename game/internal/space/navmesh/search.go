package navmesh

import (
	"math"
	"slices"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
)

// Path returns the corners of a short way between two places, which end with to's
// point, and how many polygons it has looked at. After budget polygons it gives up,
// and returns the way to the one that came nearest.
func (m *Mesh) Path(from, to Place, open *level.DoorSet, budget int) (corners []geom.Vec, work int, arrived bool) {
	s := m.searches.Get().(*search)
	defer m.searches.Put(s)
	// A straight line may take half of the budget, so that A* is never left none.
	s.work, s.budget = 0, budget/2
	if s.straight(from, to, open) {
		return []geom.Vec{to.Point}, s.work, true
	}
	s.budget = budget
	last := s.run(from, to, open)
	end := to.Point
	if last != to.polygon {
		end = s.visits[last].entry
	}

	s.gates = append(s.gates[:0], link{last, end, end})
	for at := last; at != from.polygon; at = s.visits[at].parent {
		v := &s.visits[at]
		s.gates = append(s.gates, m.polygons[v.parent].links[v.link])
	}
	slices.Reverse(s.gates)
	corners = s.skipCorners(from, pullString(from.Point, s.gates), open)
	return corners, s.work, last == to.polygon
}

// A search holds the memory of A*, to be used again.
type search struct {
	mesh   *Mesh
	number uint64
	visits []visit // by polygon
	queue  queue
	gates  []link
	todo   []int32

	work, budget int
}

// A visit is the best way into a polygon so far.
type visit struct {
	search       uint64 // the rest is stale unless this is the search's number
	entry        geom.Vec
	cost         float64
	parent, link int32
	closed       bool
}

// run returns to's polygon, or else the one whose entry is nearest to it.
func (s *search) run(from, to Place, open *level.DoorSet) (last int32) {
	// Of paths that look equally long, this prefers the one that has come furthest,
	// which saves most of the work on open ground.
	const greed = 1.05

	s.number++
	s.visits[from.polygon] = visit{search: s.number, entry: from.Point}
	s.queue = append(s.queue[:0], queued{polygon: from.polygon})
	last, nearest := from.polygon, math.Inf(1)
	for len(s.queue) > 0 {
		at := s.queue.pop()
		v := &s.visits[at]
		if at == to.polygon {
			return at
		}
		if v.closed {
			continue
		}
		if s.work >= s.budget {
			break
		}
		v.closed = true
		s.work++
		if left := v.entry.Distance(to.Point); left < nearest {
			last, nearest = at, left
		}
		links := s.mesh.polygons[at].links
		for i := range links {
			l := &links[i]
			next := &s.visits[l.to]
			seen := next.search == s.number
			if seen && next.closed || !s.mesh.polygons[l.to].passable(open) {
				continue
			}
			entry := l.crossing(v.entry, to.Point)
			cost, left := v.cost+v.entry.Distance(entry), entry.Distance(to.Point)
			if !seen || cost+left < next.cost+next.entry.Distance(to.Point) {
				*next = visit{search: s.number, entry: entry, cost: cost, parent: at, link: int32(i)}
				s.queue.push(queued{cost + greed*left, l.to})
			}
		}
	}
	return last
}

// crossing returns the point of l on the shortest way between two points that
// touches it.
func (l *link) crossing(from, to geom.Vec) geom.Vec {
	t := along(l.a, l.b, from)
	if before, after := math.Abs(turn(l.a, l.b, from)), math.Abs(turn(l.a, l.b, to)); before > 0 {
		t += (along(l.a, l.b, to) - t) * before / (before + after)
	}
	return l.a.Lerp(l.b, min(max(t, 0), 1))
}

// A queue is a binary heap, with the least estimate first. That of container/heap
// would allocate for each entry.
type queue []queued

type queued struct {
	estimate float64
	polygon  int32
}

func (q *queue) push(entry queued) {
	*q = append(*q, entry)
	h := *q
	for i := len(h) - 1; i > 0 && h[i].estimate < h[(i-1)/2].estimate; i = (i - 1) / 2 {
		h[i], h[(i-1)/2] = h[(i-1)/2], h[i]
	}
}

func (q *queue) pop() int32 {
	h := *q
	first := h[0].polygon
	h[0] = h[len(h)-1]
	h = h[:len(h)-1]
	for i, child := 0, 1; child < len(h); i, child = child, 2*child+1 {
		if child+1 < len(h) && h[child+1].estimate < h[child].estimate {
			child++
		}
		if h[i].estimate <= h[child].estimate {
			break
		}
		h[i], h[child] = h[child], h[i]
	}
	*q = h
	return first
}
