package abilities

import (
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
)

const (
	// thinkEvery is how often a monster looks for an ability to use, and thinkPause how long it
	// waits after one, so that they come one at a time.
	thinkEvery, thinkPause = 4 * game.Tick, time.Second
	// wounded is the part of its health below which a monster is worth healing.
	wounded = 0.6
)

// tactic has a monster use the first of its abilities that is ready and would do something.
func (v *Service) tactic(monster, target game.Entity, ids []string) (busy bool) {
	u, now := v.userOf(monster), monster.Zone().Now()
	if u.cast != nil || now < u.thinkAt {
		return u.cast != nil
	}
	u.thinkAt = now + thinkEvery
	for _, id := range ids {
		a := v.abilities[id]
		if u.wait(a) > 0 {
			continue
		}
		try := &attempt{Use: Use{User: monster, Ability: id, Target: v.choose(monster, target, a)}, ability: a, user: u}
		if try.Target != nil && v.begin(try) == nil {
			u.thinkAt = now + a.Cast + thinkPause
			return true
		}
	}
	return false
}

// choose returns at whom a monster should aim an ability, or nil if it is of no use now.
func (v *Service) choose(monster, target game.Entity, a *ability) game.Entity {
	reach := combat.Area{Centre: monster.Position(), Radius: a.Range}
	if a.Aim == aimSelf {
		reach.Radius = a.Radius
	}
	switch {
	case a.Affects == enemies:
		if _, covered := reach.Covers(target); covered {
			return target
		}
	case a.Heal == 0:
		return monster
	default:
		near := v.combat.Within(monster.Zone(), reach)
		if i := slices.IndexFunc(near, func(e game.Entity) bool { return v.combat.Health(e) < wounded && v.combat.Allied(monster, e) }); i >= 0 {
			return near[i]
		}
	}
	return nil
}

// gaveUp makes a monster's next fight begin as its first did.
func (v *Service) gaveUp(_ game.Zone, e *combat.GaveUp) {
	if u := game.Get[user](e.Entity); u != nil {
		v.Interrupt(e.Entity)
		clear(u.readyAt)
	}
}
