package bots

import (
	"context"
	"math"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// closeEnough is how near to its goal a walk ends, in metres.
const closeEnough = 0.3

// Walk keeps the client walking along (dx, dz), or standing if both are 0.
func (c *Client) Walk(dx, dz float64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.input, c.goal = movement.Toward(dx, dz), nil
}

// WalkTo sprints straight for a point, and returns once the client stands there or
// has entered another zone. It gets round trees, but not cliffs.
func (c *Client) WalkTo(ctx context.Context, x, z float64) error {
	goal := &game.Vec3{X: x, Z: z}
	c.mu.Lock()
	c.goal = goal
	c.mu.Unlock()
	defer c.Walk(0, 0)
	return c.Until(ctx, func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		return c.goal != goal
	})
}

// steer sets the input that leads to the goal. It needs mu to be held.
func (c *Client) steer() {
	if c.goal == nil {
		return
	}
	view := c.view()
	if view == nil {
		c.input = movement.Input{}
		return
	}
	dx, dz := c.goal.X-view.Own.X, c.goal.Z-view.Own.Z
	distance := math.Hypot(dx, dz)
	if distance <= closeEnough && c.link.outbox.Resting() {
		c.input, c.goal = movement.Input{}, nil
		return
	}
	// The position is behind by the inputs in flight, so slow down for those.
	stride := movement.Default.SprintSpeed / movement.TickRate
	tilt := min(distance/(stride*float64(c.link.outbox.Pending()+2)), 1)
	if distance <= closeEnough {
		tilt = 0
	}
	c.input = movement.Toward(dx, dz)
	c.input.X, c.input.Z = int8(float64(c.input.X)*tilt), int8(float64(c.input.Z)*tilt)
	c.input.Buttons = movement.Sprint
}
