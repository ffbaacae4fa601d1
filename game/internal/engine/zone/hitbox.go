package zone

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
)

const (
	// maxHitbox is the greatest radius and height, in metres.
	maxHitbox = 64
	// rewindSpeed is how fast, in metres a second, a target may have moved and still be
	// found where a rewinding projectile is.
	rewindSpeed = 30
)

// Hitbox implements game.Entity.
func (e *entity) Hitbox() game.Hitbox {
	if e.bodyIsHitbox {
		profile := e.profileOfMovement()
		return game.Hitbox{Radius: profile.Radius, Height: profile.Height}
	}
	return e.hitbox
}

// widestBody returns the greatest radius that a player's body can have.
func (rt *Runtime) widestBody() (radius float64) {
	for _, profile := range rt.content.Movement.Profiles {
		radius = max(radius, profile.Radius)
	}
	return radius
}

// SetHitbox implements game.Entity.
func (e *entity) SetHitbox(box game.Hitbox) error {
	if !(box.Radius >= 0 && box.Radius <= maxHitbox && box.Height >= 0 && box.Height <= maxHitbox) {
		return fmt.Errorf("a hitbox's radius and height must be from 0 to %d m", maxHitbox)
	}
	if e.present {
		e.hitbox, e.bodyIsHitbox = box, false
		e.zone.widestHitbox = max(e.zone.widestHitbox, box.Radius)
	}
	return nil
}

// A crossing is where a projectile's step enters a hitbox.
type crossing struct {
	target *entity
	share  float64 // of the step
}

// firstTarget returns the entity that stops the projectile e on a step, if any does.
func (e *entity) firstTarget(from, to game.Vec3) (target *entity, share float64) {
	z, f := e.zone, e.flight
	for _, c := range e.crossings(from, to) {
		hits := f.Hits == nil
		if !hits && c.target.present && e.present {
			z.do(f.owner, func() { hits = f.Hits(c.target.self) })
		}
		if hits {
			return c.target, c.share
		}
		f.passed = append(f.passed, c.target)
	}
	return nil, 0
}

// crossings lists the entities in the way of a step, nearest first.
func (e *entity) crossings(from, to game.Vec3) (found []crossing) {
	z, f := e.zone, e.flight
	var spared *entity
	if f.Owner != nil {
		spared, _ = baseOf(f.Owner).root()
	}
	middle := from.Add(to).Scale(0.5)
	reach := math.Hypot(to.X-from.X, to.Z-from.Z)/2 + f.Radius + z.widestHitbox
	reach += rewindSpeed * f.rewindAt(middle, reach+rewindSpeed*f.FarRewind.Seconds()).Seconds()
	for seen := range z.world.Near(middle.X, middle.Z, reach) {
		other := baseOf(seen.Owner.(game.Entity))
		box := other.Hitbox()
		if box.Radius == 0 || other == e {
			continue
		}
		feet := other.PositionAgo(f.rewindAt(other.Position(), 0))
		share, crosses := enterCylinder(from.Sub(feet), to.Sub(from), box.Radius+f.Radius, -f.Radius, box.Height+f.Radius)
		if root, _ := other.root(); crosses && root != spared && !slices.Contains(f.passed, other) && f.finds(other) &&
			!z.walledOff(from.Add(to.Sub(from).Scale(share)), feet, box) {
			found = append(found, crossing{other, share})
		}
	}
	slices.SortFunc(found, func(a, b crossing) int {
		return cmp.Or(cmp.Compare(a.share, b.share), cmp.Compare(a.target.id, b.target.id))
	})
	return found
}

// rewindAt returns how far in the past the owner sees what is at a position, or up to margin
// metres further away.
func (f *flight) rewindAt(at game.Vec3, margin float64) time.Duration {
	if f.Owner != nil && f.FarRewind > f.Rewind {
		if way := at.Sub(f.Owner.Position()); math.Hypot(way.X, way.Z)+margin > game.NearRange {
			return f.FarRewind
		}
	}
	return f.Rewind
}

// finds reports whether the projectile may hit target, which gives away where that is.
func (f *flight) finds(target *entity) bool {
	if shooter, isPlayer := f.Owner.(*Player); isPlayer {
		return f.HitsHidden || !target.HiddenFrom(shooter)
	}
	return f.HitsHidden || !target.Hidden()
}

// walledOff reports whether a wall or a floor is between a point and the middle line of a
// hitbox. That can reach through a thin one, the more so when a projectile's radius widens it.
func (z *Zone) walledOff(point, feet game.Vec3, box game.Hitbox) bool {
	const inset = 0.1 // of its height, to stay clear of the floor and the ceiling
	if !z.HasLevel() {
		return false
	}
	feet.Y += min(max(point.Y-feet.Y, box.Height*inset), box.Height*(1-inset))
	_, blocked := z.Ray(point, feet)
	return blocked
}

// enterCylinder returns the share of a step at which it is first within an upright
// cylinder round the origin.
func enterCylinder(from, step game.Vec3, radius, bottom, top float64) (share float64, crosses bool) {
	enter, leave := 0.0, 1.0
	if step.Y != 0 {
		low, high := (bottom-from.Y)/step.Y, (top-from.Y)/step.Y
		enter, leave = max(enter, min(low, high)), min(leave, max(low, high))
	} else if from.Y < bottom || from.Y > top {
		return 0, false
	}
	a := step.X*step.X + step.Z*step.Z
	b := from.X*step.X + from.Z*step.Z
	c := from.X*from.X + from.Z*from.Z - radius*radius
	switch discriminant := b*b - a*c; {
	case a == 0 && c > 0, discriminant < 0:
		return 0, false
	case a > 0:
		root := math.Sqrt(discriminant)
		enter, leave = max(enter, (-b-root)/a), min(leave, (-b+root)/a)
	}
	return enter, enter <= leave
}
