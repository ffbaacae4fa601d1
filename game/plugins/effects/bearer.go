package effects

import (
	"math"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
)

// never is the end of an effect that has none.
const never = time.Duration(math.MaxInt64)

// A bearer is the component of a fighter that has had effects.
type bearer struct {
	entity    game.Entity
	instances []*instance // oldest first
	// dueAt is no later than the next tick or end of any of them.
	dueAt time.Duration
	// changed is set until clients have been told.
	changed bool
}

// An instance is an effect on one fighter.
type instance struct {
	*effect
	source         game.Entity
	stacks         int
	endsAt, tickAt time.Duration
	// bonus is what the source's attributes added when it was last applied.
	bonus float64
	// shield is the damage that it can still absorb.
	shield int
	ended  bool
}

// bearerOf loads a player's effects on first use, which may be in an earlier plugin's hook
// for their joining.
func (v *Service) bearerOf(e game.Entity) *bearer {
	if !e.Present() {
		return &bearer{entity: e}
	}
	b := game.Get[bearer](e)
	if b == nil {
		b = game.Set(e, bearer{entity: e})
		if p, isPlayer := e.(game.Player); isPlayer {
			v.load(p, b)
		}
	}
	return b
}

func (b *bearer) find(e *effect) *instance {
	for _, on := range b.instances {
		if on.effect == e {
			return on
		}
	}
	return nil
}

// prolong sets the end of an effect that is being applied. It never comes sooner for that.
func (on *instance) prolong(now, duration time.Duration) {
	switch again := on.stacks > 0; {
	case again && (on.Again == againKeep || on.endsAt == never):
	case duration == 0:
		on.endsAt = never
	case again && on.Again == againExtend:
		on.endsAt = min(on.endsAt+min(duration, maxDuration), now+maxDuration)
	default:
		on.endsAt = max(on.endsAt, now+min(duration, maxDuration))
	}
}

// left returns the time to its end, or 0 if it has none.
func (on *instance) left(now time.Duration) time.Duration {
	if on.endsAt == never {
		return 0
	}
	return max(on.endsAt-now, game.Tick)
}

// amount returns what one of the content's numbers comes to, with the bonus and the stacks.
func (on *instance) amount(base int) int {
	if base == 0 {
		return 0
	}
	return int(math.Round(min(max(float64(base)+on.bonus, 0)*float64(on.stacks), math.MaxInt32)))
}

// impose makes an instance count, as it is now.
func (v *Service) impose(b *bearer, on *instance) {
	b.dueAt, b.changed = min(b.dueAt, on.endsAt, on.tickAt), true
	if on.Stun {
		v.combat.SetStunned(b.entity, true)
	}
	if on.Stun || on.Speed != 1 {
		const fastest = 4
		factor := min(math.Pow(on.Speed, float64(on.stacks)), fastest)
		if on.Stun {
			factor = 0
		}
		// It has its own time, so that the player's client predicts the end.
		if err := b.entity.ModifySpeed(on.modifier, factor, on.left(b.entity.Zone().Now())); err != nil {
			v.log.Error("change a speed", "effect", on.id, "error", err)
		}
	}
	if len(on.modifiers) > 0 { // last, since hooks hear of it
		v.attributes.Of(b.entity).ModifyTimes(on.modifier, on.stacks, on.modifiers...)
	}
}

func (v *Service) end(b *bearer, on *instance, expired bool) {
	if on.ended || !b.entity.Present() {
		return
	}
	on.ended, b.changed = true, true
	b.instances = slices.DeleteFunc(b.instances, func(other *instance) bool { return other == on })
	b.entity.RestoreSpeed(on.modifier)
	if on.Stun {
		v.combat.SetStunned(b.entity, slices.ContainsFunc(b.instances, func(other *instance) bool { return other.Stun }))
	}
	if len(on.modifiers) > 0 {
		v.attributes.Of(b.entity).Unmodify(on.modifier)
	}
	b.entity.Zone().Emit(&Ended{Target: b.entity, Effect: on.id, Expired: expired})
}

// absorb spends the target's shields on a hit, oldest first.
func (v *Service) absorb(hit *combat.Hit) (absorbed int) {
	b := v.bearerOf(hit.Target)
	var spent []*instance
	for _, on := range b.instances {
		if taken := min(on.shield, hit.Damage-absorbed); taken > 0 {
			absorbed += taken
			if on.shield -= taken; on.shield == 0 {
				spent = append(spent, on)
			}
		}
	}
	for _, on := range spent {
		v.end(b, on, false)
	}
	return absorbed
}
