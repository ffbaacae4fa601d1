package zone

import (
	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/content"
	"github.com/waystone-mmo/waystone/game/internal/space"
	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// eyeLevel is the part of its height at which a body has its eyes.
const eyeLevel = 5.0 / 6

// HasLevel implements game.Space.
func (z *Zone) HasLevel() bool { return z.def.Level != nil }

// Bounds implements game.Space.
func (z *Zone) Bounds() (least, greatest game.Vec3) {
	box := z.space.Bounds()
	return game.Vec3(box.Min), game.Vec3(box.Max)
}

// Size implements game.Space.
func (z *Zone) Size() float64 {
	size := z.space.Bounds().Size()
	return max(size.X, size.Z)
}

// PixelsPerMetre implements game.Space.
func (z *Zone) PixelsPerMetre() float64 {
	if z.def.Level == nil {
		return 0
	}
	return float64(z.def.Level.PixelsPerMetre)
}

// SpawnPoint implements game.Space.
func (z *Zone) SpawnPoint() game.Vec3 { return game.Vec3(z.spawnBody().Position()) }

func (z *Zone) spawnBody() movement.Body {
	body, _ := z.space.Place(geom.Vec(z.def.SpawnPoint.Position)) // the content's check has seen to it
	body.Yaw = z.def.SpawnPoint.Yaw
	return body
}

// Ground implements game.Space.
func (z *Zone) Ground(at game.Vec3) (ground game.Vec3, free bool) {
	body, inside := z.space.Place(geom.Vec(at))
	if !inside {
		return at, false
	}
	at.Y = body.Y
	if z.def.Island != nil {
		at.Y = z.def.Island.Height(at.X, at.Z) // the sea bed, where a body would float
	}
	return at, body.X == at.X && body.Z == at.Z && z.space.Dry(body)
}

// Ray implements game.Space.
func (z *Zone) Ray(from, to game.Vec3) (hit game.Vec3, blocked bool) {
	found, blocked := z.space.Ray(geom.Vec(from), geom.Vec(to))
	if !blocked {
		return to, false
	}
	return game.Vec3(found.Point), true
}

// LineOfSight implements game.Space.
func (z *Zone) LineOfSight(from, to game.Vec3) bool {
	eyeHeight := eyeLevel * z.space.Walker().Height
	return z.space.Visible(geom.Vec(from).Up(eyeHeight), geom.Vec(to).Up(eyeHeight))
}

// Marker implements game.Space.
func (z *Zone) Marker(name string) (game.Marker, bool) { return z.def.Marker(name) }

// Markers implements game.Space.
func (z *Zone) Markers() []game.Marker { return z.def.Markers() }

func (z *Zone) place(at game.Vec3) (movement.Body, error) { return place(z.def, z.space, at) }

// place returns a body that stands at a position that nobody has checked.
func place(def *content.Zone, in space.Space, at game.Vec3) (movement.Body, error) {
	if geom.Vec(at).Sane() {
		if body, inside := in.Place(geom.Vec(at)); inside {
			return body, nil
		}
	}
	box := in.Bounds()
	return movement.Body{}, game.Deny("The position (%g, %g, %g) is not in %s, where x runs from %.6g to %.6g and z from %.6g to %.6g.",
		at.X, at.Y, at.Z, def.Name, box.Min.X, box.Max.X, box.Min.Z, box.Max.Z)
}
