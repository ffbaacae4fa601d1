package abilities

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// Why a cast ends early.
const (
	errMoved       game.Denial = "You moved."
	errInterrupted game.Denial = "You were interrupted."
)

const (
	// castSway is how far a caster may move along the ground, in metres.
	castSway = 0.5
	// castLeeway is how far out of range a target may get during a cast, in metres.
	castLeeway = 2
	// releaseWait is how long a player's cone or projectile waits for [ReleaseAction], before it
	// goes off with the aim that it began with.
	releaseWait = 250 * time.Millisecond
)

// A cast is an attempt that takes time.
type cast struct {
	*attempt
	from   game.Vec3
	endsAt time.Duration
}

// casts are those under way in a zone, and those that have ended in this tick.
type casts []*cast

func (v *Service) startCast(try *attempt) {
	u, z := try.user, try.User.Zone()
	u.cast = &cast{attempt: try, from: try.User.Position(), endsAt: max(u.freeAt, z.Now()+u.wait(try.ability)) + try.ability.Cast}
	try.outlastAction()
	all := game.Local[casts](z)
	*all = append(*all, u.cast)
	u.show(try.ability, try.centre, false)
}

func (c *cast) nearlyDone() bool { return c.User.Zone().Now() >= c.endsAt-c.user.grace() }

func (c *cast) awaitsRelease() bool {
	return c.user.player != nil && (c.ability.Aim == aimCone || c.ability.Aim == aimProjectile)
}

func (c *cast) hasMoved() bool {
	way := c.User.Position().Sub(c.from)
	return !c.ability.Moving && math.Hypot(way.X, way.Z) > castSway
}

func (v *Service) stepCasts(z game.Zone) {
	all := game.Local[casts](z)
	for _, c := range *all { // those that hooks begin wait for the next tick
		dueAt := c.endsAt
		if c.awaitsRelease() {
			dueAt += releaseWait
		}
		switch {
		case c.user.cast != c:
		case !c.User.Present():
			c.user.cast = nil
		case v.combat.CanAct(c.User) != nil:
			v.Interrupt(c.User)
		case z.Now() >= dueAt:
			v.finish(c)
		case c.hasMoved() && !c.nearlyDone():
			v.stop(c, errMoved)
		}
	}
	*all = slices.DeleteFunc(*all, func(c *cast) bool { return c.user.cast != c })
}

// released handles [ReleaseAction].
func (v *Service) released(p game.Player, action *game.InputAction) error {
	c := v.userOf(p).cast
	if c == nil || c.ability.id != string(action.Data) || !c.awaitsRelease() || !c.nearlyDone() {
		return game.ErrRefused
	}
	c.takeAim(action)
	v.finish(c)
	return nil
}

// finish has a cast go off. A place on the ground stays where it was shown, and so does a
// monster's cone, so that both can be dodged.
func (v *Service) finish(c *cast) {
	u := c.user
	u.cast, u.freeAt = nil, c.endsAt
	err := v.check(c.attempt)
	if locked := c.ability.Aim == aimGround || c.ability.Aim == aimCone && u.player == nil; err == nil && !locked {
		err = v.aim(c.attempt, castLeeway)
	}
	if err != nil {
		v.stop(c, err)
		return
	}
	v.goOff(c.attempt)
}

// Interrupt ends e's cast, and reports whether there was one. The ability's cooldown begins, and
// its cost is not paid.
func (v *Service) Interrupt(e game.Entity) bool {
	u := game.Get[user](e)
	if u == nil || u.cast == nil {
		return false
	}
	v.startCooldown(u, u.cast.ability)
	v.stop(u.cast, errInterrupted)
	return true
}

func (v *Service) stop(c *cast, why error) {
	u := c.user
	u.cast = nil
	u.show(c.ability, c.centre, false)
	if u.player != nil && u.player.Has(rpc.Abilities) {
		denial, _ := errors.AsType[game.Denial](why)
		rpc.AbilitiesStopped(u.player, c.ability.id, string(denial))
		v.sendKnown(u)
	}
	c.User.Zone().Emit(&Interrupted{User: c.User, Ability: c.ability.id})
}
