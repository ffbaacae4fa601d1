package zone

import (
	"math"

	"github.com/waystone-mmo/waystone/game"
)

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
