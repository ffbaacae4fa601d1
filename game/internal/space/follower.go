package space

import (
	"math"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

const (
	// A body has reached a point when it is this near, in metres. It need not come
	// so near to a corner that it cannot get to.
	nearPoint, nearCorner = 0.05, 0.6
	// sameStorey is the most that a body and a point that it has reached differ in height.
	sameStorey = 1.25

	// A body that gets no nearer for blockedSteps tries to step aside, and after
	// stuckSteps it gives up.
	blockedSteps, stuckSteps = 3, 2 * movement.TickRate
)

// A Follower steers one body along a path. Call Target or Input once a tick.
type Follower struct {
	points []geom.Vec
	// nearest is the least distance to the next point so far, and waited is the
	// number of ticks since then.
	nearest float64
	waited  int
}

// NewFollower returns a follower at the start of a path.
func NewFollower(path Path) *Follower { return &Follower{points: path.Points, nearest: math.Inf(1)} }

// Arrived reports whether the body has reached the end of the path.
func (f *Follower) Arrived() bool { return len(f.points) == 0 }

// Stuck reports whether the body has got no nearer for two seconds, as when a door
// has closed or it has fallen off the path. It then needs a new one.
func (f *Follower) Stuck() bool { return f.waited >= stuckSteps }

// Target returns the point that a body should head straight for, without going
// past it. It reports false once the body has arrived or is stuck.
func (f *Follower) Target(b movement.Body) (geom.Vec, bool) {
	at := b.Position()
	for !f.Arrived() && f.reached(at) {
		f.points, f.nearest, f.waited = f.points[1:], math.Inf(1), 0
	}
	if f.Arrived() || f.Stuck() {
		return at, false
	}
	target := f.points[0]
	way := target.Sub(at).Flat()
	const progress = 0.01
	if f.waited++; way.Length() < f.nearest-progress {
		f.nearest, f.waited = way.Length(), 0
	}
	if f.waited < blockedSteps || way.Length() == 0 {
		return target, true
	}

	// Something is square in the way, such as a tree. Try each side in turn, for a
	// third of the time, and then straight on.
	const period = 12
	way = way.Scale(1 / way.Length())
	switch tried := f.waited - blockedSteps; {
	case tried%period >= period/3:
		return target, true
	case tried/period%2 == 0:
		return at.Add(geom.Vec{X: way.X/2 - way.Z, Z: way.Z/2 + way.X}), true
	}
	return at.Add(geom.Vec{X: way.X/2 + way.Z, Z: way.Z/2 - way.X}), true
}

func (f *Follower) reached(at geom.Vec) bool {
	near := nearPoint
	if len(f.points) > 1 && f.waited > 0 {
		near = nearCorner
	}
	way := f.points[0].Sub(at)
	return way.Flat().Length() <= near && math.Abs(way.Y) <= sameStorey
}

// Input is [Follower.Target] for a player's body: it returns the input that walks
// there. It reports false once the body has arrived or is stuck.
func (f *Follower) Input(b movement.Body, speed float64) (movement.Input, bool) {
	target, ok := f.Target(b)
	if !ok {
		return movement.Input{Yaw: movement.PackYaw(b.Yaw)}, false
	}
	way := target.Sub(b.Position()).Flat()
	if len(f.points) == 1 && way.Length() > nearPoint {
		// The goal may be on the very edge of a drop, and an input is not exact.
		way = way.Scale(1 - nearPoint/2/way.Length())
	}
	in := movement.Approach(speed, way.X, way.Z)
	if f.waited == stuckSteps/2 {
		in.Buttons = movement.Jump // the mesh is not exact, and may have missed a bump
	}
	return in, true
}

// Walk finds a path and follows it with a player's step. It returns where the body
// ends, which is where it began if there is no path. It takes as long as it needs,
// so it is for tools and tests.
func Walk(s Space, b movement.Body, to geom.Vec) (end movement.Body, arrived bool) {
	const plans = 6
	speed := s.Walker().WalkSpeed
	for range plans {
		path, err := s.Path(b.Position(), to, math.MaxInt)
		if err != nil {
			break
		}
		f := NewFollower(path)
		for in, ok := f.Input(b, speed); (ok || b.Airborne) && !s.Fell(b); in, ok = f.Input(b, speed) {
			b = s.Move(b, in)
		}
		if f.Arrived() {
			return b, true
		}
	}
	return b, false
}
