package zone

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/space"
	"github.com/waystone-mmo/waystone/game/internal/space/geom"
)

const (
	// pathWorkPerTick is a zone's budget for path-finding, in the units of
	// space.Path.Work: about 6 ms. A search that starts within it may overrun it.
	pathWorkPerTick = 30_000
	// pathWorkPerSearch bounds one search. A longer way is found in parts.
	pathWorkPerSearch = 15_000
	// replanTicks is the least time between two searches for one entity.
	replanTicks = 10
	// arrivalDistance is how near its goal an entity has arrived, along the ground.
	arrivalDistance = 0.1
)

// A route is the way that [entity.Navigate] follows.
type route struct {
	// goal is the newest that was asked for, and planned the one that the last
	// search was for.
	goal, planned geom.Vec
	plannedAt     int64
	// space is what was searched. A door's change makes another.
	space space.Space
	// follower is nil until the first search, and once it has run out.
	follower    *space.Follower
	complete    bool
	unreachable bool
	queued      bool
}

// pathfinder shares a zone's budget between those who want paths.
type pathfinder struct {
	spent int
	// waiting is served in order, so that nobody starves.
	waiting []*entity
}

// Path implements game.Space.
func (z *Zone) Path(from, to game.Vec3) ([]game.Vec3, error) {
	if z.paths.spent >= pathWorkPerTick {
		return nil, game.ErrBusy
	}
	path, err := z.search(geom.Vec(from), geom.Vec(to), pathWorkPerTick)
	if errors.Is(err, space.ErrBudget) {
		return nil, fmt.Errorf("the way is too long to find in one tick: %w", game.ErrNoPath)
	} else if err != nil {
		return nil, game.ErrNoPath
	}
	corners := make([]game.Vec3, len(path.Points))
	for i, point := range path.Points {
		corners[i] = game.Vec3(point)
	}
	return corners, nil
}

func (z *Zone) search(from, to geom.Vec, budget int) (space.Path, error) {
	path, err := z.space.Path(from, to, budget)
	z.paths.spent += path.Work
	return path, err
}

// findPaths begins a tick's budget, with the entities that had to wait.
func (z *Zone) findPaths() {
	p := &z.paths
	served := 0
	for p.spent = 0; served < len(p.waiting) && p.spent < pathWorkPerTick; served++ {
		if e := p.waiting[served]; e.present {
			e.plan()
		}
	}
	p.waiting = slices.Delete(p.waiting, 0, served)
}

func (e *entity) plan() {
	z, r := e.zone, e.route
	path, err := z.search(geom.Vec(e.Position()), r.goal, pathWorkPerSearch)
	*r = route{goal: r.goal, planned: r.goal, plannedAt: z.tick, space: z.space, complete: err == nil}
	if r.unreachable = err != nil && !errors.Is(err, space.ErrBudget); !r.unreachable {
		r.follower = space.NewFollower(path)
	}
}

// outdated reports whether the route needs another search.
func (r *route) outdated(e *entity) bool {
	if r.space == nil {
		return true
	}
	if e.zone.tick < r.plannedAt+replanTicks {
		return false
	}
	// From afar, a goal that has moved a little changes nothing about the way. With
	// no way, it may have come down from a ledge.
	leeway := 0.5
	if !r.unreachable {
		leeway = max(leeway, r.goal.Distance(geom.Vec(e.Position()))/5)
	}
	return r.space != e.zone.space || r.goal.Distance(r.planned) > leeway || r.follower == nil && !r.unreachable
}

// Navigate implements game.Entity.
func (e *entity) Navigate(goal game.Vec3, speed float64) game.Progress {
	z := e.zone
	if !e.movesFreely() || !geom.Vec(goal).Sane() {
		return game.Unreachable
	}
	if e.isAt(goal) {
		return game.Arrived
	}
	if e.held() {
		return game.Moving
	}
	if e.route == nil {
		e.route = new(route)
	}
	r := e.route
	r.goal = geom.Vec(goal)
	switch {
	case r.queued || !r.outdated(e):
	case z.paths.spent < pathWorkPerTick && len(z.paths.waiting) == 0:
		e.plan()
	default:
		r.queued, z.paths.waiting = true, append(z.paths.waiting, e)
	}

	if r.unreachable && r.goal.Distance(r.planned) <= 1 {
		return game.Unreachable
	}
	if r.follower != nil {
		if corner, more := r.follower.Target(e.body); more && !r.follower.Stuck() {
			e.Walk(game.Vec3(corner), speed)
			return game.Moving
		}
		r.complete, r.follower = r.complete && !r.follower.Stuck(), nil
	}
	// The path has ended beside the goal. If the last bit cannot be walked, as when
	// the goal touches a wall, this is as near as a body gets.
	if r.complete && r.goal.Distance(r.planned) <= 1 && !e.Walk(goal, speed) {
		return game.Arrived
	}
	return game.Moving
}

func (e *entity) isAt(goal game.Vec3) bool {
	way := geom.Vec(goal.Sub(e.Position()))
	return way.Flat().Length() <= arrivalDistance && (e.zone.def.Level == nil || math.Abs(way.Y) < e.profileOfMovement().Height)
}
