package abilities

import (
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

const (
	// missileRadius, in metres, lets a level shot hit a low monster.
	missileRadius = 0.3
	// wallGap keeps a burst on this side of the wall that it struck, in metres.
	wallGap = 0.1
)

// launch sends a projectile on its way. It meets others where its player sees them, since the
// client draws it from the moment of the action.
func (v *Service) launch(try *attempt) {
	a, user := try.ability, try.User
	direction := try.way.Scale(1 / try.way.Length())
	missile, err := user.Zone().Launch(game.Projectile{
		Owner: user, From: chestOf(user, user.Position()), Velocity: direction.Scale(a.Speed), Radius: missileRadius,
		Lifetime: max(time.Duration(a.Range/a.Speed*float64(time.Second)), game.Tick), Rewind: try.age, FarRewind: try.farAge,
		Hits: func(e game.Entity) bool {
			if a.Affects == allies {
				return v.combat.Allied(user, e)
			}
			return v.combat.Hostile(user, e)
		},
		Done: func(impact *game.Impact) { v.burst(try, impact.Position.Sub(direction.Scale(wallGap)), impact.Target) },
	})
	if err == nil {
		err = rpc.MissileComponent.Set(missile, rpc.Missile{Ability: a.id, Owner: int64(user.ID())})
	}
	if err != nil {
		v.log.Error("launch a projectile", "ability", a.id, "error", err)
	}
}

// burst lands a projectile at a point, where it may have struck someone.
func (v *Service) burst(try *attempt, at game.Vec3, struck game.Entity) {
	try.Target, try.centre = struck, at
	try.outlastAction()
	if struck != nil && try.ability.Affects == enemies {
		if err := v.combat.CanAttack(try.User, struck); err != nil {
			if try.Target = nil; try.user.player != nil {
				try.user.player.TellError(err)
			}
		}
	}
	v.land(try, v.reached(try))
}
