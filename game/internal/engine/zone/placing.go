package zone

import (
	"math"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

const (
	// maxOutside is how far beyond its zone's box an entity may be put, in metres.
	maxOutside = 1000
	// onFloor is how near to the floor a position must be to count as standing.
	onFloor = 0.05
)

func (z *Zone) placeSpawn(spawn game.Spawn) (movement.Body, error) {
	if spawn.Exact {
		return z.placeExactly(movement.Body{}, spawn.Position)
	}
	return z.place(spawn.Position)
}

// placeExactly returns body at a position that nobody has checked.
func (z *Zone) placeExactly(body movement.Body, at game.Vec3) (movement.Body, error) {
	box := z.space.Bounds()
	within := func(x, least, most float64) bool { return x >= least-maxOutside && x <= most+maxOutside }
	if !within(at.X, box.Min.X, box.Max.X) || !within(at.Y, box.Min.Y, box.Max.Y) || !within(at.Z, box.Min.Z, box.Max.Z) {
		return body, game.Deny("The position (%g, %g, %g) is not within %d m of %s.", at.X, at.Y, at.Z, maxOutside, z.def.Name)
	}
	stands := at.Y == 0
	if z.PixelsPerMetre() == 0 {
		_, stands = z.space.Ray(geom.Vec(at).Up(onFloor), geom.Vec(at).Up(-onFloor))
	}
	body.X, body.Y, body.Z, body.VY, body.Airborne = at.X, at.Y, at.Z, 0, !stands
	return body, nil
}

// SetPosition implements game.Placing.
func (e *entity) SetPosition(at game.Vec3) error {
	body, err := e.zone.placeExactly(e.body, at)
	if err != nil || !e.present || e.flight != nil {
		return err
	}
	if e.falling {
		e.falling, e.zone.falling = false, slices.DeleteFunc(e.zone.falling, func(other *entity) bool { return other == e })
	}
	body.Carried = false
	e.detachWhile(func() { e.moveTo(body) })
	return nil
}

// SetPosition implements game.Placing.
func (p *Player) SetPosition(at game.Vec3) error {
	if _, err := p.zone.placeExactly(p.body, at); err != nil {
		return err
	}
	if err := p.Teleport(at); err != nil || !p.present {
		return err
	}
	if body := p.body; body.X == at.X && body.Z == at.Z && at.Y > body.Y+onFloor && p.zone.PixelsPerMetre() == 0 {
		body.Y, body.Airborne = at.Y, true
		p.jumpTo(body)
	}
	return nil
}

// Pitch implements game.Placing.
func (e *entity) Pitch() float64 { return e.pitch }

// SetRotation implements game.Placing.
func (e *entity) SetRotation(yaw, pitch float64) {
	if e.present && finite(yaw) && finite(pitch) {
		e.body.Yaw = math.Remainder(yaw, 2*math.Pi)
		e.seen.Move(e.body)
		e.setPitch(pitch)
	}
}

func (e *entity) setPitch(pitch float64) {
	e.pitch = math.Remainder(pitch, 2*math.Pi)
	e.seen.SetPitch(e.pitch)
}
