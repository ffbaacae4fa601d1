package bots

import (
	"math"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/snapshot"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// What a client needs to know of the stock combat plugin.
const (
	swingSteps = int(700 * time.Millisecond / movement.Step)
	swingReach = 2.5
)

// fight goes for the nearest living monster and swings at it. It reports false if
// none is in view.
func (p *pilot) fight(c *Client, view *snapshot.View) bool {
	const lookSteps = 4
	if p.steps%lookSteps == 0 {
		p.target = nearestMonster(view, c.link.kinds)
	}
	if !p.target.found {
		return false
	}
	dx, dz := p.target.x-view.Own.X, p.target.z-view.Own.Z
	c.input = movement.Toward(dx, dz)
	if math.Hypot(dx, dz) > swingReach {
		return true
	}
	c.input.X, c.input.Z = 0, 0
	if p.steps >= p.nextSwing {
		p.nextSwing = p.steps + swingSteps
		_, _ = c.act(Action{Name: "attack", Aim: game.Vec3{X: dx, Z: dz}}) // with the link stalled, it misses a swing
	}
	return true
}

// A monsterPosition is where a monster was last seen.
type monsterPosition struct {
	x, z  float64
	found bool
}

func nearestMonster(view *snapshot.View, kinds kinds) (nearest monsterPosition) {
	monsterKind, served := kinds[rpc.MonsterComponent.Name]
	if !served {
		return nearest
	}
	best := math.Inf(1)
	for seen := range view.Others() {
		x, z := float64(seen.X), float64(seen.Z)
		distance := (x-view.Own.X)*(x-view.Own.X) + (z-view.Own.Z)*(z-view.Own.Z)
		if distance >= best || !seen.Has(monsterKind) {
			continue
		}
		if vitals, _ := rpc.VitalsComponent.Decode(seen.Component(kinds[rpc.VitalsComponent.Name])); vitals.Health > 0 {
			nearest, best = monsterPosition{x, z, true}, distance
		}
	}
	return nearest
}
