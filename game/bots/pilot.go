package bots

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/engine/snapshot"
	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// turnSteps is how long a bot walks one way: two seconds.
const turnSteps = 2 * movement.TickRate

var smallTalk = []string{"Hello there.", "Has anyone seen the portal?", "Nice weather on the island today.", "Which way is north?"}

// A pilot plays one bot of a crowd.
type pilot struct {
	plan   *Plan
	area   area
	meter  *meter
	steps  int
	dx, dz float64
	// checkedAt is where the bot was at the last look ahead.
	checkedAt geom.Vec

	target    monsterPosition
	nextSwing int
}

func newPilot(plan *Plan, within area, m *meter) *pilot {
	p := &pilot{plan: plan, area: within, meter: m, steps: rand.IntN(turnSteps)}
	p.turn()
	return p
}

func (p *pilot) step(c *Client, now time.Time) {
	view := c.view()
	if view == nil {
		return
	}
	p.steps++
	p.meter.sample(view, now, p.steps%movement.TickRate == 0)
	if !p.plan.Fight || !p.fight(c, view) {
		c.input = p.wander(c, view)
	}
	if p.plan.Chat > 0 && rand.Float64()*60*movement.TickRate < p.plan.Chat {
		_ = c.call(rpc.Chat, "say", "local", smallTalk[rand.IntN(len(smallTalk))]) // a dead link ends the client
	}
}

func (p *pilot) turn() { p.dx, p.dz = math.Sincos(rand.Float64() * 2 * math.Pi) }

func (p *pilot) wander(c *Client, view *snapshot.View) movement.Input {
	if p.steps%turnSteps == 0 {
		p.turn()
	}
	// Bouncing off the edges, unlike turning away from them, keeps the spread even.
	p.dx = bounce(p.dx, view.Own.X-p.area.x, p.area.width)
	p.dz = bounce(p.dz, view.Own.Z-p.area.z, p.area.depth)
	if p.area.zone.Level != nil && c.state.Zone == p.area.zone.ID {
		p.avoidObstacles(view.Own.Position())
	}
	return movement.Toward(p.dx, p.dz)
}

// avoidObstacles turns a bot in a level away from walls, ledges and portals.
func (p *pilot) avoidObstacles(at geom.Vec) {
	const lookSteps, tries, leastProgress = 4, 8, 0.2
	if p.steps%lookSteps != 0 {
		return
	}
	if at.Distance(p.checkedAt) < leastProgress {
		p.turn()
	}
	p.checkedAt = at
	for i := 0; i < tries && !p.area.safeAhead(at, geom.Vec{X: p.dx, Z: p.dz}); i++ {
		p.turn()
	}
}

func bounce(heading, at, side float64) float64 {
	if at < 0 && heading < 0 || at > side && heading > 0 {
		return -heading
	}
	return heading
}
