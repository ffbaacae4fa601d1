package combat

import (
	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// countsWrap keeps the counts of swings and hits in one byte each. They are counts, and no
// events, so that a lost snapshot cannot hide one.
const countsWrap = 64

func (v *Service) showVitals(f *fighter) {
	f.vitals.Health, f.vitals.Level = v.share(f), int64(f.sheet.Level())
	if f.dead && f.monster != nil { // whatever has been done to the corpse
		f.vitals.Health = 0
	}
	// This fails only where other plugins have left no room, and the fight must go on.
	_ = rpc.VitalsComponent.Set(f.entity, f.vitals)
	if f.player != nil {
		v.sendStats(f)
	}
}

func (v *Service) showSwing(f *fighter) {
	f.vitals.Swings = (f.vitals.Swings + 1) % countsWrap
	f.entity.RecordEvent("ability", nil, "Attack")
	v.showVitals(f)
}

func (v *Service) sendStats(f *fighter) {
	if f == nil {
		return
	}
	p, stats := f.player, f.player.Stats()
	numbers := [...]int64{int64(stats.Health), int64(f.sheet.Max(v.health)), int64(stats.Level), stats.Experience}
	if numbers != p.sentStats && p.Has(rpc.Combat) {
		p.sentStats = numbers
		rpc.CombatStats(p.Player, numbers[0], numbers[1], numbers[2], numbers[3])
	}
}

// announce makes a call on those of two entities who are players and see both.
func announce(call func(p game.Player, from, to, amount int64), from, to game.Entity, amount int) {
	for i, e := range [...]game.Entity{from, to} {
		p, isPlayer := e.(game.Player)
		if isPlayer && (i == 0 || from != to) && p.Has(rpc.Combat) && !from.HiddenFrom(p) && !to.HiddenFrom(p) {
			call(p, int64(from.ID()), int64(to.ID()), int64(amount))
		}
	}
}
