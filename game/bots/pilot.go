package bots

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/movement"
	"github.com/waystone-mmo/waystone/game/internal/snapshot"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// turnSteps is how long a bot walks one way: two seconds.
const turnSteps = 2 * movement.TickRate

var smallTalk = []string{"Hello there.", "Has anyone seen the portal?", "Nice weather on the island today.", "Which way is north?"}

// An area is the square that bots keep to.
type area struct{ x, z, side float64 }

// spot returns the ith of a sequence of points that covers the area evenly,
// however many are taken.
func (a area) spot(i int) (x, z float64) {
	const plastic = 1.324717957244746 // the golden ratio's counterpart in two dimensions
	_, u := math.Modf(0.5 + float64(i)/plastic)
	_, v := math.Modf(0.5 + float64(i)/(plastic*plastic))
	return a.x + u*a.side, a.z + v*a.side
}

// A pilot plays one bot of a crowd.
type pilot struct {
	plan   *Plan
	area   area
	meter  *meter
	steps  int
	dx, dz float64

	prey      sighting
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
		c.input = p.wander(view)
	}
	if p.plan.Chat > 0 && rand.Float64()*60*movement.TickRate < p.plan.Chat {
		_ = c.call(rpc.Chat, "say", "local", smallTalk[rand.IntN(len(smallTalk))]) // a dead link ends the client
	}
}

func (p *pilot) turn() { p.dx, p.dz = math.Sincos(rand.Float64() * 2 * math.Pi) }

func (p *pilot) wander(view *snapshot.View) movement.Input {
	if p.steps%turnSteps == 0 {
		p.turn()
	}
	// Bouncing off the edges, unlike turning away from them, keeps the spread even.
	p.dx = bounce(p.dx, view.Own.X-p.area.x, p.area.side)
	p.dz = bounce(p.dz, view.Own.Z-p.area.z, p.area.side)
	return movement.Toward(p.dx, p.dz)
}

func bounce(heading, at, side float64) float64 {
	if at < 0 && heading < 0 || at > side && heading > 0 {
		return -heading
	}
	return heading
}
