package zone

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/space"
	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

const maxPushTime = 5 * time.Second

func (e *entity) profileOfMovement() *movement.Profile {
	if e.motion == nil {
		return e.zone.space.Walker()
	}
	return e.motion.Profile
}

// ground returns the zone's space, for a body of e's size.
func (e *entity) ground() space.Space {
	z := e.zone
	if e.motion == nil || e.motion.Profile.Index == 0 {
		return z.space
	}
	if e.fitted.from != z.space || e.fitted.space.Walker() != e.motion.Profile {
		e.fitted = fitted{z.space, z.space.For(e.motion.Profile)}
	}
	return e.fitted.space
}

// fitted is a space for one profile, and the one that it was made from. A door's
// change makes another.
type fitted struct{ from, space space.Space }

// changeMotion returns e's state, for a change that its client could not predict.
func (e *entity) changeMotion() *movement.State {
	if p, isPlayer := e.self.(*Player); isPlayer {
		p.agreed = false
		return e.motion
	}
	if e.motion == nil {
		e.motion = new(movement.State)
		e.motion.SetProfile(e.zone.space.Walker())
	}
	if !e.stepping {
		e.stepping, e.zone.stepping = true, append(e.zone.stepping, e)
	}
	return e.motion
}

// Movement implements game.Mover.
func (e *entity) Movement() string { return e.profileOfMovement().Name }

// SetMovement implements game.Mover.
func (e *entity) SetMovement(name string) error {
	from, to := e.profileOfMovement(), e.zone.rt.content.Movement.Profile(name)
	if to == nil {
		return fmt.Errorf("the content has no [movement.profiles.%.64s]", name)
	}
	if !e.present || to == from {
		return nil
	}
	if (to.Radius > from.Radius || to.Height > from.Height) && !e.body.Carried {
		body, fits := e.zone.space.For(to).Fit(e.body)
		if !fits {
			return game.ErrNoRoom
		}
		e.moveTo(body)
	}
	e.changeMotion().SetProfile(to)
	if p, isPlayer := e.self.(*Player); isPlayer {
		p.coolDash()
	}
	return nil
}

// Speed implements game.Mover.
func (e *entity) Speed() float64 {
	if e.motion == nil {
		return 1
	}
	return e.motion.Percent() / 100
}

// ModifySpeed implements game.Mover.
func (e *entity) ModifySpeed(name string, factor float64, duration time.Duration) error {
	const longest = math.MaxUint32 * game.Tick
	switch {
	case name == "" || len(name) > maxNameLength:
		return fmt.Errorf("a speed modifier needs a name of up to %d bytes", maxNameLength)
	case math.IsNaN(factor) || factor < 0 || factor > movement.MaxPercent/100:
		return fmt.Errorf("the speed modifier %q has a factor of %g, which must be from 0 to %d", name, factor, movement.MaxPercent/100)
	case duration < 0:
		return fmt.Errorf("the speed modifier %q has a negative duration", name)
	case !e.present:
		return nil
	}
	m := movement.Modifier{Name: name, Percent: uint16(math.Round(100 * factor)), Steps: uint32(movement.Steps(min(duration, longest)))}
	if !e.changeMotion().Modify(m) {
		return fmt.Errorf("%s has %d speed modifiers, which is the limit", e.name, movement.MaxModifiers)
	}
	return nil
}

// RestoreSpeed implements game.Mover.
func (e *entity) RestoreSpeed(name string) {
	if e.present && e.motion != nil && e.motion.Restore(name) {
		e.changeMotion()
	}
}

// SetSpeed implements game.Player.
func (p *Player) SetSpeed(factor float64) {
	if factor == 1 {
		p.RestoreSpeed(game.SetSpeedModifier)
	} else if !math.IsNaN(factor) {
		p.TellError(p.ModifySpeed(game.SetSpeedModifier, min(max(factor, 0), 2), 0))
	}
}

// Push implements game.Mover.
func (e *entity) Push(velocity game.Vec3, duration time.Duration) error {
	const slack = 1e-6 // for a unit direction times the greatest speed
	switch {
	case !geom.Vec(velocity).Sane() || velocity.Length() > movement.MaxSpeed+slack:
		return fmt.Errorf("a push of %g m/s: the most is %d", velocity.Length(), movement.MaxSpeed)
	case duration <= 0 || duration > maxPushTime:
		return fmt.Errorf("a push of %v: it must last more than 0 s, and at most %v", duration, maxPushTime)
	case !e.present:
		return nil
	}
	push := movement.Push{X: velocity.X, Y: velocity.Y, Z: velocity.Z, Steps: uint8(movement.Steps(duration))}
	if p, isPlayer := e.self.(*Player); isPlayer {
		push.Wait = p.stepsAhead()
	}
	s := e.changeMotion()
	if s.NextPush.Steps > 0 { // or a rain of pushes would put each other off for ever
		push.Wait = min(push.Wait, s.NextPush.Wait)
	}
	s.NextPush = push
	return nil
}

// held reports whether e cannot walk: it is rooted, or is being pushed.
func (e *entity) held() bool {
	return e.motion != nil && (e.motion.Pushed() || e.motion.Percent() == 0)
}

// stopMotion is for a teleport, which no speed outlasts.
func (e *entity) stopMotion() {
	if e.motion != nil {
		s := e.changeMotion()
		s.Halt()
		s.Teleports++
	}
}

// stepOthers does for the entities with a push or a timer what a player's steps do.
func (z *Zone) stepOthers() {
	count := len(z.stepping) // a handler of game.Fell may add to it
	kept := 0
	for i := range count {
		e := z.stepping[i]
		s := e.motion
		if e.movesFreely() && s.Pushed() {
			s.Body = e.body
			s.Advance(movement.Input{}, z.space)
			s.Yaw = e.body.Yaw
			if e.stepTo(s.Body); e.body.Airborne {
				e.startFalling()
			}
		} else {
			s.CountDown()
		}
		if e.stepping = e.present && (s.Pushed() || s.Timed()); e.stepping {
			z.stepping[kept] = e
			kept++
		}
	}
	z.stepping = slices.Delete(z.stepping, kept, count)
}
