package effects

import (
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// shownBytes is the room for ids and stacks in the component. Effects past it are not shown.
const shownBytes = 240

// runningCount is a zone's share of the metric.
type runningCount int

func (v *Service) step(z game.Zone) {
	now, running := z.Now(), 0
	for _, b := range game.All[bearer](z) {
		if now >= b.dueAt {
			v.advance(z, b)
		}
		if b.changed {
			b.changed = false
			b.show(now)
		}
		running += len(b.instances)
	}
	v.count(z, running)
}

func (v *Service) count(z game.Zone, running int) {
	counted := game.Local[runningCount](z)
	v.running.Add(float64(running - int(*counted)))
	*counted = runningCount(running)
}

// advance runs the ticks that are due, and then the ends, so that 3 s of poison ticks three times.
func (v *Service) advance(z game.Zone, b *bearer) {
	now := z.Now()
	b.dueAt = never
	for _, on := range append(make([]*instance, 0, 8), b.instances...) { // hooks may change the list
		if !on.ended && on.tickAt <= min(now, on.endsAt) {
			on.tickAt += on.Every
			v.tick(z, b, on)
		}
		if now >= on.endsAt {
			v.end(b, on, true)
		} else if !on.ended {
			b.dueAt = min(b.dueAt, on.endsAt, on.tickAt)
		}
	}
}

// tick goes on past a refusal: a hook may spare the target once, and not the next time.
func (v *Service) tick(z game.Zone, b *bearer, on *instance) {
	if on.source != nil && !on.source.Present() {
		on.source = nil
	}
	if on.Damage > 0 {
		_, _ = v.combat.Damage(combat.Hit{Attacker: on.source, Target: b.entity, Damage: on.amount(on.Damage), Cause: on.id, Pierces: true})
	}
	if on.Heal > 0 {
		_, _ = v.combat.Heal(combat.Heal{Healer: on.source, Target: b.entity, Amount: on.amount(on.Heal), Cause: on.id})
	}
	if !on.ended {
		z.Emit(&Ticked{Source: on.source, Target: b.entity, Effect: on.id, Stacks: on.stacks})
	}
}

// show tells everyone which effects b has, and its own player how long they last. So renewing
// one costs onlookers nothing.
func (b *bearer) show(now time.Duration) {
	shown := rpc.Affected{Effects: make([]string, 0, len(b.instances)), Stacks: make([]int64, 0, len(b.instances))}
	size := 0
	for _, on := range b.instances {
		if size += len(on.id) + 3; size <= shownBytes { // its length, and two bytes of stacks
			shown.Effects, shown.Stacks = append(shown.Effects, on.id), append(shown.Stacks, int64(on.stacks))
		}
	}
	if len(b.instances) == 0 {
		rpc.AffectedComponent.Unset(b.entity)
	} else {
		_ = rpc.AffectedComponent.Set(b.entity, shown) // where other plugins have left no room, the effects still count
	}

	if p, isPlayer := b.entity.(game.Player); isPlayer && p.Has(rpc.Effects) {
		ids, left := make([]string, len(b.instances)), make([]int64, len(b.instances))
		for i, on := range b.instances {
			ids[i], left[i] = on.id, on.left(now).Milliseconds()
		}
		rpc.EffectsTimes(p, ids, left)
	}
}
