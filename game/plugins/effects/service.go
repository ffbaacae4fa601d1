package effects

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
)

// ErrImmune means that the content makes a monster immune to an effect.
const ErrImmune game.Denial = "It is immune to that."

// Active describes an effect that a fighter has.
type Active struct {
	Effect string
	Stacks int
	// Left is 0 for one with no end.
	Left time.Duration
}

// Apply puts an effect on a living fighter, or adds a stack to it. It does not ask who is
// hostile to whom.
func (v *Service) Apply(a Apply) error {
	e := v.effects[a.Effect]
	switch {
	case e == nil:
		return v.checkID(a.Effect)
	case a.Duration < 0:
		return fmt.Errorf("the effect %s was given a negative duration", a.Effect)
	case !v.combat.Alive(a.Target):
		return combat.ErrNotAlive
	case slices.Contains(v.monsters[v.combat.MonsterID(a.Target)].Immune, a.Effect):
		return ErrImmune
	}
	z, target := a.Target.Zone(), a.Target
	a.Duration = cmp.Or(a.Duration, e.Duration)
	if err := z.Allow(&a); err != nil {
		return err
	}
	if !v.combat.Alive(target) { // a hook has killed or removed it
		return combat.ErrNotAlive
	}

	b, now := v.bearerOf(target), z.Now()
	on := b.find(e)
	if on == nil {
		on = &instance{effect: e, tickAt: now + e.Every}
		b.instances = append(b.instances, on)
	}
	on.prolong(now, max(a.Duration, 0))
	on.source, on.bonus = a.Source, 0
	if a.Source != nil && a.Source.Present() {
		on.bonus = e.bonus.Of(v.attributes.Of(a.Source))
	}
	on.stacks = min(on.stacks+1, e.Stacks)
	on.shield = on.amount(e.Absorb)
	v.impose(b, on)
	z.Emit(&a)
	return nil
}

func (v *Service) checkID(id string) error {
	if v.effects[id] == nil {
		return fmt.Errorf("the content has no [effects.%.64s]", id)
	}
	return nil
}

// Remove ends an effect with all its stacks, and reports whether target had it.
func (v *Service) Remove(target game.Entity, id string) bool {
	b := v.bearerOf(target)
	on := b.find(v.effects[id])
	if on != nil {
		v.end(b, on, false)
	}
	return on != nil
}

// Stacks returns how many stacks of an effect target has, or 0.
func (v *Service) Stacks(target game.Entity, id string) int {
	if on := v.bearerOf(target).find(v.effects[id]); on != nil {
		return on.stacks
	}
	return 0
}

// On returns target's effects, oldest first.
func (v *Service) On(target game.Entity) (active []Active) {
	for _, on := range v.bearerOf(target).instances {
		active = append(active, Active{on.id, on.stacks, on.left(target.Zone().Now())})
	}
	return active
}

func (v *Service) clear(target game.Entity) {
	b := v.bearerOf(target)
	for _, on := range slices.Clone(b.instances) {
		v.end(b, on, false)
	}
}
