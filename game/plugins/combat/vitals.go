package combat

import (
	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// swingsWrap keeps the count of swings in one byte. It is a count, and no event, so
// that a lost snapshot cannot hide one.
const swingsWrap = 64

func showHealth(e game.Entity, health, full, level int) {
	updateVitals(e, func(v *rpc.Vitals) { v.Health, v.Level = float64(health)/float64(full), int64(level) })
}

func showSwing(e game.Entity) {
	updateVitals(e, func(v *rpc.Vitals) { v.Swings = (v.Swings + 1) % swingsWrap })
}

func updateVitals(e game.Entity, change func(*rpc.Vitals)) {
	// This fails only where other plugins have left no room, and the fight must go on.
	_ = rpc.VitalsComponent.Update(e, change)
}
