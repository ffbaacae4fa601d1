package zone

import (
	"math"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/content"
	"github.com/waystone-mmo/waystone/game/internal/movement"
)

// Size implements game.Zone.
func (z *Zone) Size() float64 { return z.def.Ground.Size() }

// SpawnPoint implements game.Zone.
func (z *Zone) SpawnPoint() game.Vec3 { return positionOf(z.spawnBody()) }

func (z *Zone) spawnBody() movement.Body {
	body, _ := movement.Place(z.def.Spawn[0], z.def.Spawn[1], z.def.Ground) // the content's check has seen to it
	return body
}

// Ground implements game.Zone.
func (z *Zone) Ground(at game.Vec3) (ground game.Vec3, free bool) {
	land := z.def.Ground
	body, inside := movement.Place(at.X, at.Z, land)
	if !inside {
		return at, false
	}
	at.Y = land.Height(at.X, at.Z)
	return at, body.X == at.X && body.Z == at.Z && at.Y >= land.Water()
}

func (z *Zone) place(at game.Vec3) (movement.Body, error) { return place(z.def, at) }

// place returns a body that stands at a position that nobody has checked.
func place(def *content.Zone, at game.Vec3) (movement.Body, error) {
	// The height is not used, but an absurd one marks the whole position as wrong.
	const maxHeight = 1e6
	body, inside := movement.Place(at.X, at.Z, def.Ground)
	if !inside || math.IsNaN(at.Y) || math.Abs(at.Y) > maxHeight {
		return body, game.Deny("The position (%g, %g, %g) is not in %s, where x and z run from 0 to %g.",
			at.X, at.Y, at.Z, def.Name, def.Ground.Size())
	}
	return body, nil
}

// Entity implements game.Zone.
func (z *Zone) Entity(id game.EntityID) game.Entity {
	if e := z.entities[id]; e != nil {
		return e.self
	}
	return nil
}

// Entities returns how many entities the zone has, players included.
func (z *Zone) Entities() int { return len(z.entities) }

// Near implements game.Zone.
func (z *Zone) Near(at game.Vec3, radius float64, buf []game.Entity) []game.Entity {
	if radius, ok := z.searchable(at, radius); ok {
		for seen := range z.world.Near(at.X, at.Z, radius) {
			buf = append(buf, seen.Owner.(game.Entity))
		}
	}
	return buf
}

// PlayersNear implements game.Zone.
func (z *Zone) PlayersNear(at game.Vec3, radius float64, buf []game.Player) []game.Player {
	if radius, ok := z.searchable(at, radius); ok && len(z.players) > 0 {
		for seen := range z.world.Near(at.X, at.Z, radius) {
			if p, ok := seen.Owner.(*Player); ok {
				buf = append(buf, p)
			}
		}
	}
	return buf
}

// searchable keeps NaN and huge numbers from the grid's integer arithmetic.
func (z *Zone) searchable(at game.Vec3, radius float64) (float64, bool) {
	const far = 1e6
	return min(radius, 4*far), radius >= 0 && math.Abs(at.X) < far && math.Abs(at.Z) < far
}

// Player implements game.Zone.
func (z *Zone) Player(characterID int64) game.Player {
	if p := z.byCharacter[characterID]; p != nil {
		return p
	}
	return nil
}

// Players implements game.Zone. Each is a *[Player].
func (z *Zone) Players() []game.Player { return z.players[:len(z.players):len(z.players)] }
