package combat

import (
	"math"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

const (
	// AttackAction is the name of the input action by which a player swings.
	AttackAction = "attack"

	// maxRewind bounds what a slow link, real or faked, can gain.
	maxRewind = 500 * time.Millisecond
	// earlyGrace lets a swing arrive early when the one before was delayed. The
	// next is due no sooner for it, so the rate of swings cannot be raised.
	earlyGrace = 150 * time.Millisecond
	// A swing covers 60 degrees to each side, and all round within touching
	// distance, where the bearing changes too fast to aim at.
	swingCosine = 0.5
	touching    = 0.8
)

// attack is a player's swing. The client says only which way, and the
// server decides what is hit.
func (c *combat) attack(p game.Player, swing *game.InputAction) error {
	z, f := p.Zone(), fighterOf(p)
	if p.Stats().Health == 0 || z.Now() < f.readyAt-earlyGrace {
		return game.ErrRefused
	}
	f.readyAt = max(f.readyAt, z.Now()) + c.rules.Cooldown
	showSwing(p)

	yaw := p.Yaw()
	if swing.Aim.X != 0 || swing.Aim.Z != 0 {
		yaw = swing.Aim.Yaw()
	}
	m := c.aim(z, p, game.Heading(yaw))
	if m == nil {
		return nil
	}
	if !m.canFightBack(z, p) {
		return game.Deny("%s cannot get to you, so you cannot hurt it from here.", m.species.Name)
	}
	damage := c.rules.Damage + c.rules.DamagePerLevel*(p.Stats().Level-1)
	for item := range c.items.Worn(p) {
		damage += item.Damage
	}
	hit := &Hit{Attacker: p, Target: m.entity, Damage: vary(z, damage)}
	if err := z.Allow(hit); err != nil {
		return err
	}
	announce(p, hit)
	c.wound(z, m, p, hit)
	return nil
}

// aim returns the nearest monster within a swing, or nil. Each is tried where
// the player saw it, and where it is now:
// a lagging player hits what was under their blade, and what is biting them.
func (c *combat) aim(z game.Zone, p game.Player, facing game.Vec3) (nearest *monster) {
	from, best := p.Position(), math.Inf(1)
	pop := game.Local[population](z)
	pop.entities = z.Near(from, c.rules.Reach+pop.searchMargin(maxRewind), pop.entities[:0])
	for _, e := range pop.entities {
		m := game.Get[monster](e)
		if m == nil || m.state == dead || m.state == returning || m.unawareOf(p) {
			continue
		}
		for _, at := range [...]game.Vec3{p.Saw(e, maxRewind), e.Position()} {
			way := at.Sub(from)
			distance, level := way.Length(), math.Hypot(way.X, way.Z)
			ahead := level <= touching || way.X*facing.X+way.Z*facing.Z >= swingCosine*level
			if ahead && distance <= c.rules.Reach+m.species.Size/2 && distance < best && visible(z, from, at) {
				nearest, best = m, distance
			}
		}
	}
	return nearest
}

// strike is a monster's blow landing on a player.
func (c *combat) strike(z game.Zone, m *monster, p game.Player) {
	// Armor has diminishing returns, and halves damage at this much.
	const halving = 50
	armor := 0
	for item := range c.items.Worn(p) {
		armor += item.Armor
	}
	damage := int(math.Ceil(float64(m.species.Damage) * halving / float64(halving+armor)))
	hit := &Hit{Attacker: m.entity, Target: p, Damage: vary(z, damage)}
	if z.Allow(hit) != nil {
		return
	}
	announce(p, hit)
	changeHealth(p, -hit.Damage)
	z.Emit(hit)
}

// announce tells p of a hit that hooks have had their say on.
func announce(p game.Player, hit *Hit) {
	hit.Damage = max(hit.Damage, 0)
	if p.Has(rpc.Combat) && !hit.Attacker.HiddenFrom(p) && !hit.Target.HiddenFrom(p) {
		rpc.CombatHit(p, int64(hit.Attacker.ID()), int64(hit.Target.ID()), int64(hit.Damage))
	}
}

// vary returns damage, give or take a fifth.
func vary(z game.Zone, damage int) int {
	spread := damage / 5
	return damage - spread + z.Rand().IntN(2*spread+1)
}
