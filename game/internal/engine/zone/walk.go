package zone

import (
	"math"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

const (
	// maxSpeed bounds the work of one Walk, in metres a second.
	maxSpeed = 100
	// minProgress is the part of its stride below which a walker counts as stuck.
	minProgress = 0.05
)

// Walk implements game.Entity.
func (e *entity) Walk(toward game.Vec3, speed float64) bool {
	dx, dz := toward.X-e.body.X, toward.Z-e.body.Z
	distance := math.Sqrt(dx*dx + dz*dz)
	stride := min(min(speed*e.Speed(), maxSpeed)*game.Tick.Seconds(), distance)
	if !e.movesFreely() || e.held() || !finite(distance) || !finite(stride) || stride < 1e-6 {
		return false
	}
	from := e.body
	from.Yaw = game.Vec3{X: dx, Z: dz}.Yaw()
	to := e.ground().Slide(from, dx*stride/distance, dz*stride/distance)
	e.stepTo(to)
	if to.Airborne {
		e.startFalling()
	}
	return math.Hypot(to.X-from.X, to.Z-from.Z) > stride*minProgress
}

// stepTo moves e to the end of a step, unless that is out of the world.
func (e *entity) stepTo(body movement.Body) {
	z := e.zone
	if !body.Airborne || !z.space.Fell(body) {
		e.moveTo(body)
		return
	}
	if e.Teleport(e.lastStood) != nil {
		_ = e.Teleport(z.SpawnPoint())
	}
	z.Emit(&game.Fell{Entity: e.self})
}

// startFalling has gravity move e until it stands, whether or not a plugin walks
// it. A player falls by their own steps.
func (e *entity) startFalling() {
	if _, isPlayer := e.self.(*Player); !isPlayer && !e.falling {
		e.falling, e.zone.falling = true, append(e.zone.falling, e)
	}
}

// applyGravity moves the falling entities that nothing has moved in this tick.
func (z *Zone) applyGravity() {
	falling := z.falling
	z.falling = nil // a handler of game.Fell may add to it
	for _, e := range falling {
		if e.movesFreely() && e.movedAt != z.tick {
			e.stepTo(e.ground().Slide(e.body, 0, 0))
		}
		if e.falling = e.present && e.body.Airborne; e.falling {
			z.falling = append(z.falling, e)
		}
	}
}
