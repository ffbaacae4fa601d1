package abilities

import (
	"math"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
)

// Why an aim is refused.
const (
	ErrNoTarget game.Denial = "You need a target."
	ErrTooFar   game.Denial = "That is too far away."
	ErrNotSeen  game.Denial = "Something is in the way."
)

const (
	// chestHeight is the part of its height from which a fighter shoots, and at which it is shot.
	chestHeight = 0.6
	// groundLeeway, in metres, allows for a client that draws its player between two steps.
	groundLeeway = 1
)

// An attempt is one use of an ability, from its aiming to its landing.
type attempt struct {
	Use
	ability *ability
	user    *user

	// seen says where a player saw others, and age and farAge how long ago that was for the near
	// and the distant. A monster sees the present.
	seen        func(game.Entity) game.Vec3
	age, farAge time.Duration

	// way leads from the user to what is aimed at, and is never zero.
	way game.Vec3
	// centre is that of the area, once it is known.
	centre game.Vec3
}

// takeAim reads what a player's client has sent.
func (try *attempt) takeAim(action *game.InputAction) {
	p := action.Player
	try.Target, try.Aim = action.Target, action.Aim
	try.age, try.farAge = min(action.Age, combat.MaxRewind), min(action.FarAge, combat.MaxRewind)
	try.seen = func(e game.Entity) game.Vec3 { return p.Saw(e, combat.MaxRewind) }

	// A shot or a dash toward someone out of sight would show the way to them.
	if e, a := try.Target, try.ability; e != nil && a.Aim != aimTarget && groundDistance(p, e) > max(e.Sight(), a.Range) {
		try.Target = nil
	}
}

// outlastAction is for an attempt that goes on after its action, when [game.Player.Saw] answers no more.
func (try *attempt) outlastAction() {
	if try.seen == nil {
		return
	}
	try.seen = func(e game.Entity) game.Vec3 {
		if groundDistance(try.User, e) > game.NearRange {
			return e.PositionAgo(try.farAge)
		}
		return e.PositionAgo(try.age)
	}
}

func groundDistance(a, b game.Entity) float64 {
	way := a.Position().Sub(b.Position())
	return math.Hypot(way.X, way.Z)
}

func (try *attempt) positionOf(e game.Entity) game.Vec3 {
	if try.seen == nil || e == try.User {
		return e.Position()
	}
	return try.seen(e)
}

func chestOf(e game.Entity, feet game.Vec3) game.Vec3 {
	return feet.Add(game.Vec3{Y: e.Hitbox().Height * chestHeight})
}

// aim works out the way and the centre, or says why the aim is no good. leeway adds to the range.
func (v *Service) aim(try *attempt, leeway float64) error {
	a, from := try.ability, try.User.Position()
	if try.Target != nil && !try.Target.Present() {
		try.Target = nil
	}
	if a.Aim == aimTarget {
		if err := v.checkTarget(try, leeway); err != nil {
			return err
		}
	}

	try.way, try.centre = try.Aim, from
	switch {
	case try.Target == nil:
	case a.Aim == aimProjectile:
		try.way = chestOf(try.Target, try.positionOf(try.Target)).Sub(chestOf(try.User, from))
	case try.way == game.Vec3{}:
		try.way = try.positionOf(try.Target).Sub(from)
	}
	var err error
	switch a.Aim {
	case aimTarget:
		try.centre = try.positionOf(try.Target)
	case aimGround:
		try.centre, err = groundAt(try.User, from.Add(try.way), a.Range+groundLeeway)
	}
	if !(try.way.Length() > 1e-6) {
		try.way = game.Heading(try.User.Yaw())
	}
	return err
}

// checkTarget makes the user the target of what is for allies, unless an ally is named.
func (v *Service) checkTarget(try *attempt, leeway float64) error {
	user, a := try.User, try.ability
	switch {
	case a.Affects == allies && (try.Target == user || !v.combat.Allied(user, try.Target)):
		try.Target = user
		return nil
	case try.Target == nil:
		return ErrNoTarget
	case a.Affects == enemies && !v.combat.Hostile(user, try.Target):
		return combat.ErrNotHostile
	}
	inRange := combat.Area{Centre: user.Position(), Radius: a.Range + leeway, Seen: try.seen}
	switch distance, covered := inRange.Covers(try.Target); {
	case !covered && distance > inRange.Radius:
		return ErrTooFar
	case !covered:
		return ErrNotSeen
	case a.Affects == enemies:
		return v.combat.CanAttack(user, try.Target)
	}
	return nil
}

// groundAt returns the floor at a point, if user has it within reach and in sight.
func groundAt(user game.Entity, point game.Vec3, reach float64) (game.Vec3, error) {
	from := user.Position()
	if !(point.Distance(from) <= reach) {
		return point, ErrTooFar
	}
	const above, below = 0.25, 3
	if floor, found := user.Zone().Ray(point.Add(game.Vec3{Y: above}), point.Sub(game.Vec3{Y: below})); found {
		point = floor
	}
	if !combat.Visible(user.Zone(), from, point) {
		return point, ErrNotSeen
	}
	return point, nil
}

// reached returns those whom an ability reaches at its centre: any one that it struck first,
// and then the nearest.
func (v *Service) reached(try *attempt) (targets []game.Entity) {
	a := try.ability
	area := combat.Area{Centre: try.centre, Radius: a.Radius, InAir: a.Aim == aimProjectile, Seen: try.seen}
	switch {
	case a.Aim == aimCone:
		area.Radius, area.Angle, area.Yaw = a.Range, a.Angle, try.way.Yaw()
	case a.Aim == aimSelf && a.Radius == 0:
		return []game.Entity{try.User}
	case a.Aim == aimTarget, a.Aim == aimProjectile && try.Target != nil:
		targets = append(targets, try.Target)
	}
	if area.Radius > 0 {
		struck := len(targets)
		for _, e := range v.combat.Within(try.User.Zone(), area) {
			if !slices.Contains(targets[:struck], e) && v.affects(try, e) {
				targets = append(targets, e)
			}
		}
	}
	return targets
}

func (v *Service) affects(try *attempt, e game.Entity) bool {
	if try.ability.Affects == allies {
		return v.combat.Allied(try.User, e)
	}
	return v.combat.CanAttack(try.User, e) == nil
}
