package space

import (
	"math"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/game/internal/space/navmesh"
)

const (
	// meshReach is how far from the mesh a path may start or end, in metres. A mesh
	// keeps clear of walls and ledges, where bodies do not.
	meshReach = 3.0
	// meshTries is how many places on the mesh are tried for each end of a path.
	meshTries = 6
	// What locating both ends, and one step of a body, count for in [Path.Work].
	locateWork, stepWork = 30, 4
)

// nearPlace is how far aside an end of a path may be moved, to stand a body there.
func nearPlace(s Space) float64 { return 2 * s.Walker().Radius }

// A meshed is a space that has a navigation mesh.
type meshed interface {
	Space
	// placeNear is Place, but need not look further aside than nearPlace.
	placeNear(geom.Vec) (movement.Body, bool)
	// toMesh returns about where the mesh would be, for a point on the floor.
	toMesh(geom.Vec) geom.Vec
	// toFloor returns the point on the floor for one on the mesh.
	toFloor(geom.Vec) geom.Vec
}

// A planner finds one path.
type planner struct {
	space meshed
	mesh  *navmesh.Mesh
	open  *level.DoorSet
	work  int
}

func (p *planner) plan(from, to geom.Vec, budget int) (Path, error) {
	p.work = locateWork
	start, ok := p.space.placeNear(from)
	goal, ok2 := p.space.placeNear(to)
	if !ok || !ok2 || !p.standsFor(goal.Position(), to) {
		return Path{Work: p.work}, ErrUnreachable
	}
	from, to = start.Position(), goal.Position()

	first, last, ok := p.ends(from, to)
	if !ok {
		// The mesh leaves out narrow places, in which a short way may still be clear.
		if from.Distance(to) <= 2*meshReach && p.walks(from, to, false) {
			return Path{[]geom.Vec{to}, p.work}, nil
		}
		return Path{Work: p.work}, ErrUnreachable
	}
	corners, work, arrived := p.mesh.Path(first, last, p.open, max(budget-p.work, 1))

	points := make([]geom.Vec, 0, len(corners)+2)
	if !sameXZ(first.Point, from) {
		points = append(points, p.space.toFloor(first.Point))
	}
	for _, corner := range corners {
		points = append(points, p.space.toFloor(corner))
	}
	path := Path{points, p.work + work + stepWork*len(points)}
	switch {
	case !arrived:
		return path, ErrBudget
	case sameXZ(last.Point, to):
		points[len(points)-1] = to
	default:
		path.Points = append(path.Points, to)
	}
	return path, nil
}

// standsFor reports whether a body at a place is as good as at a point. It is if the
// point is over it, under it or against a wall, but not in the wall or off the world.
func (p *planner) standsFor(place, point geom.Vec) bool {
	aside := place.Sub(point).Flat()
	eye := place.Up(p.space.Walker().Height / 2)
	return aside == geom.Vec{} || aside.Length() <= nearPlace(p.space) && p.space.Visible(eye, eye.Sub(aside.Scale(0.99)))
}

func sameXZ(a, b geom.Vec) bool { return a.X == b.X && a.Z == b.Z }

// ends returns two connected places on the mesh: one that a body can walk to from
// the start, and one from which it can walk to the goal. The nearest ones might be
// behind a wall, or at the foot of the ledge that the goal is on.
func (p *planner) ends(from, to geom.Vec) (first, last navmesh.Place, ok bool) {
	// Nearly always, both ends are well inside the mesh.
	for _, reach := range [...]float64{0.75, meshReach} {
		starts := p.mesh.Near(p.space.toMesh(from), reach, meshTries, p.open)
		goals := p.mesh.Near(p.space.toMesh(to), reach, meshTries, p.open)
		leaves := tester{test: func(place geom.Vec) bool { return p.walks(from, p.space.toFloor(place), true) }}
		arrives := tester{test: func(place geom.Vec) bool { return p.walks(p.space.toFloor(place), to, false) }}
		for _, first := range starts {
			for _, last := range goals {
				if p.mesh.Connected(first, last, p.open) && leaves.passes(first) && arrives.passes(last) {
					return first, last, true
				}
			}
		}
	}
	return first, last, false
}

// A tester tests each place once, and fails all after the first few.
type tester struct {
	test    func(geom.Vec) bool
	count   int
	places  [meshTries]navmesh.Place
	results [meshTries]bool
}

func (t *tester) passes(place navmesh.Place) bool {
	for i := range t.count {
		if t.places[i] == place {
			return t.results[i]
		}
	}
	if t.count == meshTries {
		return false
	}
	t.places[t.count], t.results[t.count] = place, t.test(place.Point)
	t.count++
	return t.results[t.count-1]
}

// walks reports whether a body that heads straight for a near point gets there.
// Where a fall ends depends on the speed, so only the way onto the mesh may have one.
func (p *planner) walks(from, to geom.Vec, mayFall bool) bool {
	// A long stride can cross a gap by luck.
	const stride, near, longestFall = 0.125, 0.1, movement.TickRate
	b := movement.Body{X: from.X, Y: from.Y, Z: from.Z}
	for range 2*int(from.Distance(to)/stride) + longestFall {
		way := to.Sub(b.Position()).Flat()
		left := way.Length()
		if left <= near && !b.Airborne {
			return math.Abs(b.Y-to.Y) <= p.space.Walker().StepUp
		}
		way = way.Scale(stride / max(left, stride))
		b = p.space.Slide(b, way.X, way.Z)
		p.work += stepWork
		if b.Airborne && !mayFall || !b.Airborne && to.Sub(b.Position()).Flat().Length() > max(left-stride/10, near) {
			return false
		}
	}
	return false
}
