package combat

import (
	"errors"
	"time"

	"github.com/waystone-mmo/waystone/game"
)

const (
	// AttackAction is the name of the input action by which a player swings.
	AttackAction = "attack"
	// EarlyGrace lets an action arrive early when the one before was delayed. The
	// next is due no sooner for it, so the rate of actions cannot be raised.
	EarlyGrace = 150 * time.Millisecond

	// swingRewind is less than [MaxRewind], since all that a swing hits is near.
	swingRewind = 500 * time.Millisecond
	swingAngle  = 120
)

// attack is a player's swing. The client says only which way, and the
// server decides what is hit.
func (v *Service) attack(p game.Player, swing *game.InputAction) error {
	z, f := p.Zone(), v.fighterOf(p)
	if !v.alive(f) || z.Now() < f.readyAt-EarlyGrace {
		return game.ErrRefused
	}
	f.readyAt = max(f.readyAt, z.Now()) + v.rules.Cooldown
	v.showSwing(f)

	area := Area{
		Centre: p.Position(), Radius: v.rules.Reach, Angle: swingAngle, Yaw: p.Yaw(),
		Seen: func(e game.Entity) game.Vec3 { return p.Saw(e, swingRewind) },
	}
	if swing.Aim.X != 0 || swing.Aim.Z != 0 {
		area.Yaw = swing.Aim.Yaw()
	}
	for _, e := range v.Within(z, area) {
		if err := v.CanAttack(p, e); err == nil {
			return v.strike(f, e)
		} else if !errors.Is(err, ErrNotHostile) {
			return err
		}
	}
	return nil
}

// strike is the basic attack of a player or a monster landing.
func (v *Service) strike(f *fighter, target game.Entity) error {
	damage := v.Vary(target.Zone(), f.sheet.Get(v.damage))
	_, err := v.Damage(Hit{Attacker: f.entity, Target: target, Damage: damage, Cause: AttackAction})
	return err
}
