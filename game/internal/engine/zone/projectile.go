package zone

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// These are stated in docs/limits.md.
const (
	maxProjectiles = 4096
	// maxFlightSpeed bounds a velocity in metres a second, and gravity in that a second.
	maxFlightSpeed  = 200
	maxFlightRadius = 16
	maxLifetime     = 30 * time.Second
	defaultLifetime = 5 * time.Second
)

// lingerTicks is how long a projectile stays where it has landed. It is longer than
// clients draw behind the server, and than a distant one's news takes.
const lingerTicks = 10

// A flight is the state of a projectile. The addon's flight.gd is its twin.
type flight struct {
	game.Projectile
	owner  owner  // the plugin that launched it
	start  uint32 // the world's tick that shows it at From
	landed uint32 // the world's tick of its impact, or 0
	passed []*entity
}

func (f *flight) positionAt(seconds float64) game.Vec3 {
	at := f.From.Add(f.Velocity.Scale(seconds))
	at.Y -= f.Gravity * seconds * seconds / 2
	return at
}

// Launch implements game.Zone.
func (z *Zone) Launch(p game.Projectile) (game.Entity, error) {
	switch {
	case !(p.Velocity.Length() <= maxFlightSpeed && math.Abs(p.Gravity) <= maxFlightSpeed):
		return nil, fmt.Errorf("a projectile's speed and gravity must be finite, and at most %d", maxFlightSpeed)
	case !(p.Radius >= 0 && p.Radius <= maxFlightRadius):
		return nil, fmt.Errorf("a projectile's radius must be from 0 to %d m", maxFlightRadius)
	case p.Lifetime < 0 || p.Lifetime > maxLifetime:
		return nil, fmt.Errorf("a projectile's lifetime must be from 0 to %v", maxLifetime)
	case len(z.projectiles) >= maxProjectiles:
		return nil, game.ErrBusy
	}
	p.Lifetime, p.Rewind = cmp.Or(p.Lifetime, defaultLifetime), min(max(p.Rewind, 0), game.MaxRewind)
	p.FarRewind = min(max(p.FarRewind, p.Rewind), game.MaxRewind)
	e, err := z.spawn(game.Spawn{
		Name: p.Name, Position: p.From, Exact: true,
		Yaw: p.Velocity.Yaw(), Pitch: math.Atan2(p.Velocity.Y, math.Hypot(p.Velocity.X, p.Velocity.Z)),
	})
	if err != nil {
		return nil, err
	}
	e.flight = &flight{Projectile: p, owner: z.caller("projectile"), start: z.world.Tick() + 1}
	data := binary.LittleEndian.AppendUint32(nil, e.flight.start)
	data = appendFloats(data, p.From.X, p.From.Y, p.From.Z, p.Velocity.X, p.Velocity.Y, p.Velocity.Z, p.Gravity)
	_ = e.seen.Set(kindFlight, data) // a new entity has room
	// This keeps room for the time of its impact, whatever plugins add.
	_ = e.seen.Set(kindImpact, appendFloats(nil, p.Lifetime.Seconds()))
	e.seen.SetComputed(true)
	if p.Owner != nil { // its flight says where they are
		e.seen.HideLike(baseOf(p.Owner).seen)
	}
	z.projectiles = append(z.projectiles, e)
	z.Emit(&game.Spawned{Entity: e})
	return e, nil
}

// moveProjectiles runs once their targets have moved.
func (z *Zone) moveProjectiles() {
	tick := z.world.Tick() + 1
	for _, e := range z.projectiles { // those that handlers launch wait for the next tick
		switch f := e.flight; {
		case !e.present || f.start == tick:
		case f.landed == 0:
			e.fly(tick)
		case tick-f.landed >= lingerTicks:
			e.Remove()
		}
	}
	z.projectiles = slices.DeleteFunc(z.projectiles, func(e *entity) bool { return !e.present })
}

// fly takes a projectile through one tick, along a straight line.
func (e *entity) fly(tick uint32) {
	z, f := e.zone, e.flight
	began := time.Duration(tick-1-f.start) * game.Tick
	ends := min(began+game.Tick, f.Lifetime)
	from, goal := f.positionAt(began.Seconds()), f.positionAt(ends.Seconds())

	to, blocked := z.Ray(from, goal)
	target, share := e.firstTarget(from, to)
	if !e.present { // the plugin has removed it when asked about a target
		return
	}
	if target != nil {
		to, blocked = from.Add(to.Sub(from).Scale(share)), false
	}
	e.moveTo(movement.Body{X: to.X, Y: to.Y, Z: to.Z, Yaw: e.body.Yaw, Airborne: true})
	if target == nil && !blocked && ends < f.Lifetime && z.canFlyAt(to) {
		return
	}

	f.landed = tick
	seconds := ends.Seconds()
	if whole := goal.Distance(from); whole > 0 {
		seconds = began.Seconds() + (ends-began).Seconds()*to.Distance(from)/whole
	}
	_ = e.seen.Set(kindImpact, appendFloats(nil, seconds)) // it has had one of this size
	impact := &game.Impact{Projectile: e, Owner: f.Owner, Position: to, Blocked: blocked}
	if target != nil {
		impact.Target = target.self
	}
	if f.Done != nil {
		z.do(f.owner, func() { f.Done(impact) })
	}
	z.Emit(impact)
}

// canFlyAt reports whether a position is still over the zone, or near it.
func (z *Zone) canFlyAt(at game.Vec3) bool {
	const margin = 64
	box := z.space.Bounds()
	return at.X >= box.Min.X-margin && at.X <= box.Max.X+margin && at.Z >= box.Min.Z-margin && at.Z <= box.Max.Z+margin &&
		at.Y >= box.Min.Y-margin && at.Y <= box.Max.Y+maxOutside
}
