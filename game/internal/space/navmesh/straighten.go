package navmesh

import (
	"slices"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
)

// pullString returns the corners of the shortest line from start through each gate
// in turn. It narrows a funnel from the last corner, gate by gate, and turns a corner
// where one side of the funnel crosses the other.
func pullString(start geom.Vec, gates []link) []Place {
	var corners []Place
	apex, a, b := start, start, start
	var atA, atB int
	for i := 0; i < len(gates); i++ {
		gate := &gates[i]
		if a == apex && b == apex && gate.touches(apex) {
			continue // seen from on the gate, its ends are on neither side
		}
		corner := -1
		if turn(apex, a, gate.a) >= 0 {
			if turn(apex, b, gate.a) <= 0 {
				a, atA = gate.a, i
			} else {
				apex, corner = b, atB
			}
		}
		if corner < 0 && turn(apex, b, gate.b) <= 0 {
			if turn(apex, a, gate.b) >= 0 {
				b, atB = gate.b, i
			} else {
				apex, corner = a, atA
			}
		}
		if corner >= 0 {
			corners = append(corners, Place{apex, gates[corner].to})
			a, b, i = apex, apex, corner
		}
	}
	end := gates[len(gates)-1]
	return append(corners, Place{end.a, end.to})
}

func (l *link) touches(p geom.Vec) bool {
	return l.a.Lerp(l.b, min(max(along(l.a, l.b, p), 0), 1)).Sub(p).Flat().Length() < 1e-6
}

// skipCorners leaves out each corner that a straight line can pass by. A* only
// estimates lengths, so among long polygons it may choose some that are off the line.
func (s *search) skipCorners(from Place, corners []Place, open *level.DoorSet) []geom.Vec {
	points := make([]geom.Vec, 0, len(corners))
	for i, corner := range corners {
		if i == len(corners)-1 || !s.straight(from, corners[i+1], open) {
			from, points = corner, append(points, corner.Point)
		}
	}
	return slices.Compact(points)
}

// straight reports whether the line between two places stays on the mesh. It gives
// up when the search's budget is spent.
func (s *search) straight(from, to Place, open *level.DoorSet) bool {
	s.number++
	s.visits[from.polygon].search = s.number
	for s.todo = append(s.todo[:0], from.polygon); len(s.todo) > 0 && s.work < s.budget; s.work++ {
		at := s.todo[len(s.todo)-1]
		if s.todo = s.todo[:len(s.todo)-1]; at == to.polygon {
			return true
		}
		links := s.mesh.polygons[at].links
		for i := range links {
			l := &links[i]
			if l.meets(from.Point, to.Point) && s.visits[l.to].search != s.number && s.mesh.polygons[l.to].passable(open) {
				s.visits[l.to].search, s.todo = s.number, append(s.todo, l.to)
			}
		}
	}
	return false
}

// meets reports whether the line between two points crosses or touches l.
func (l *link) meets(from, to geom.Vec) bool {
	const rounding = 1e-7
	apart := func(p, q float64) bool { return p > rounding && q > rounding || p < -rounding && q < -rounding }
	return !apart(turn(from, to, l.a), turn(from, to, l.b)) && !apart(turn(l.a, l.b, from), turn(l.a, l.b, to))
}
