package abilities

import (
	"math"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
	"github.com/waystone-mmo/waystone/game/plugins/effects"
)

const (
	// pushTime is how long a push or a dash takes. The client has the same, to predict a dash.
	pushTime = 250 * time.Millisecond
	// armsLength is how far short of a target a dash stops, and of its user a pull, in metres.
	armsLength = 1.5
)

// land does an ability's work on those whom it has reached.
func (v *Service) land(try *attempt, targets []game.Entity) {
	a, user := try.ability, try.User
	bonus := 0.0
	if user.Present() {
		bonus = a.bonus.Of(v.attributes.Of(user))
	}
	affected := targets[:0]
	for _, target := range targets {
		if v.hurtOrHeal(try, target, bonus) != nil { // a hook that spares one spares it the rest too
			continue
		}
		affected = append(affected, target)
		if a.Interrupts {
			v.Interrupt(target)
		}
		v.applyEffects(user, target, a.Effects)
		v.push(try, target)
	}
	user.Zone().Emit(&Landed{User: user, Ability: a.id, Position: try.centre, Targets: affected})
}

func (v *Service) hurtOrHeal(try *attempt, target game.Entity, bonus float64) (err error) {
	a, z := try.ability, target.Zone()
	switch {
	case a.Damage > 0:
		_, err = v.combat.Damage(combat.Hit{Attacker: try.User, Target: target, Damage: v.combat.Vary(z, float64(a.Damage)+bonus), Cause: a.id})
	case a.Heal > 0:
		_, err = v.combat.Heal(combat.Heal{Healer: try.User, Target: target, Amount: v.combat.Vary(z, float64(a.Heal)+bonus), Cause: a.id})
	}
	if err == nil && a.Affects == enemies {
		v.combat.Provoke(try.User, target, a.Threat)
	}
	return err
}

func (v *Service) applyEffects(source, target game.Entity, ids []string) {
	for _, id := range ids {
		_ = v.effects.Apply(effects.Apply{Source: source, Target: target, Effect: id}) // it may be dead, or immune
	}
}

// push moves target away from a place on the ground, or else from the user.
func (v *Service) push(try *attempt, target game.Entity) {
	a, from := try.ability, try.User.Position()
	if a.Push == 0 || !v.combat.Alive(target) {
		return
	}
	if a.Aim == aimGround {
		from = try.centre
	}
	away := target.Position().Sub(from)
	v.shove(target, away, max(a.Push, -max(math.Hypot(away.X, away.Z)-armsLength, 0)))
}

// dash moves the user along their aim, and not past what they aim at.
func (v *Service) dash(try *attempt) {
	distance, room := try.ability.Dash, math.Hypot(try.way.X, try.way.Z)
	switch try.ability.Aim {
	case aimTarget:
		distance = min(distance, max(room-armsLength, 0))
	case aimGround:
		distance = min(distance, room)
	}
	v.shove(try.User, try.way, distance)
}

// shove moves e a distance along the ground, which if negative is against the way.
func (v *Service) shove(e game.Entity, way game.Vec3, distance float64) {
	length := math.Sqrt(float64(way.X*way.X) + float64(way.Z*way.Z))
	if distance == 0 || length < 1e-6 {
		return
	}
	factor := distance / pushTime.Seconds() / length
	if err := e.Push(game.Vec3{X: way.X * factor, Z: way.Z * factor}, pushTime); err != nil {
		v.log.Error("push a fighter", "error", err)
	}
}
