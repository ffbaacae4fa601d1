package abilities

import (
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
)

// Why an ability cannot be used.
const (
	ErrUnknown  game.Denial = "You do not know that ability."
	ErrNotReady game.Denial = "That is not ready yet."
	ErrCasting  game.Denial = "You are casting already."
	ErrRooted   game.Denial = "You cannot move."
)

// Use has a fighter use an ability, or begin its cast, whether or not they know it. All the
// other rules hold.
func (v *Service) Use(use Use) error {
	a, err := v.find(use.Ability)
	if err != nil {
		return err
	}
	if err := v.combat.CanAct(use.User); err != nil {
		return err
	}
	return v.begin(&attempt{Use: use, ability: a, user: v.userOf(use.User)})
}

// pressed handles [UseAction].
func (v *Service) pressed(p game.Player, action *game.InputAction) error {
	a := v.abilities[string(action.Data)]
	if a == nil || !v.hasLearned(p, a) && !slices.Contains(v.granted.Get(p), a.id) {
		return ErrUnknown
	}
	u := v.userOf(p)
	if u.cast != nil && u.cast.nearlyDone() { // the client has seen it end
		v.finish(u.cast)
	}
	try := &attempt{Use: Use{User: p, Ability: a.id}, ability: a, user: u}
	try.takeAim(action)
	return v.begin(try)
}

func (v *Service) begin(try *attempt) error {
	if err := v.check(try); err != nil {
		return err
	}
	if err := v.aim(try, 0); err != nil {
		return err
	}
	asked := try.Use // hooks may change none of it
	if err := try.User.Zone().Allow(&asked); err != nil {
		return err
	}
	if err := v.check(try); err != nil { // a hook may have done anything
		return err
	}
	if try.user.player == nil {
		try.User.Face(try.User.Position().Add(try.way))
	}
	if try.ability.Cast > 0 {
		v.startCast(try)
	} else {
		v.goOff(try)
	}
	return nil
}

// check returns why the user cannot use the ability now, wherever they aim.
func (v *Service) check(try *attempt) error {
	u, a := try.user, try.ability
	switch err := v.combat.CanAct(u.entity); {
	case err != nil:
		return err
	case u.cast != nil:
		return ErrCasting
	case u.wait(a) > u.grace():
		return ErrNotReady
	case a.Dash != 0 && u.entity.Speed() == 0:
		return ErrRooted
	}
	return v.checkCost(u, a)
}

// goOff pays for an ability that has passed every check, and carries it out.
func (v *Service) goOff(try *attempt) {
	u, a := try.user, try.ability
	v.startCooldown(u, a)
	v.pay(u, a.costs) // first, or a hook could spend the same points again
	v.uses.Add(1)
	u.show(a, try.centre, true)
	u.entity.RecordEvent("ability", try.Target, a.Name)
	u.entity.Zone().Emit(new(try.Use))

	v.applyEffects(u.entity, u.entity, a.OwnEffects)
	v.dash(try)
	if a.Aim == aimProjectile {
		v.launch(try)
	} else {
		v.land(try, v.reached(try))
	}
	v.pay(u, a.healthCosts) // last, since they may kill
}

// beforeAction keeps a caster from swinging.
func (v *Service) beforeAction(_ game.Zone, action *game.InputAction) error {
	if c := v.userOf(action.Player).cast; c != nil && action.Name == combat.AttackAction && !c.nearlyDone() {
		return game.ErrRefused
	}
	return nil
}
