package bots

import (
	"math"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/snapshot"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// What a client needs to know of the stock combat and abilities plugins.
const (
	swingSteps = int(700 * time.Millisecond / movement.Step)
	swingReach = 2.5
	// A bot uses the next of its abilities each second, on a monster within abilityReach.
	abilitySteps, abilityReach = movement.TickRate, 12
)

// fight goes for the nearest living monster, swings at it and uses its abilities on it.
// It reports false if none is in view.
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
	distance, known := math.Hypot(dx, dz), c.link.abilities
	if distance <= swingReach {
		c.input.X, c.input.Z = 0, 0
	}
	switch {
	case len(known) > 0 && p.steps%abilitySteps == 0 && distance <= abilityReach:
		id := known[p.steps/abilitySteps%len(known)]
		_, _ = c.act(Action{Name: "ability", Aim: game.Vec3{X: dx, Z: dz}, Target: p.target.id, Data: []byte(id)}) // or it misses a turn
	case distance <= swingReach && p.steps >= p.nextSwing:
		p.nextSwing = p.steps + swingSteps
		_, _ = c.act(Action{Name: "attack", Aim: game.Vec3{X: dx, Z: dz}}) // with the link stalled, it misses a swing
	}
	return true
}

// A monsterPosition is where a monster was last seen.
type monsterPosition struct {
	id    int64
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
			nearest, best = monsterPosition{int64(seen.ID), x, z, true}, distance
		}
	}
	return nearest
}

// learn notes which abilities the server says that the bot has.
func (l *link) learn(call Call) {
	if call.is(rpc.Abilities, "known") {
		l.abilities, _ = call.Args[0].([]string)
	}
}
