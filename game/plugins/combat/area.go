package combat

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
)

// MaxRewind bounds what a slow link, real or faked, can gain. A player at 150 ms needs it
// all for distant targets.
const MaxRewind = 600 * time.Millisecond

// touching is the distance within which a cone covers all round, since the bearing changes
// too fast to aim at.
const touching = 0.8

// An Area is a ball around a place on the floor, or a cone of it.
type Area struct {
	Centre game.Vec3
	// Radius reaches to a fighter's edge.
	Radius float64
	// InAir makes Centre the very point of a burst, and not the feet of someone who looks around.
	InAir bool
	// With an Angle above 0, it is a cone that many degrees wide, which has this Yaw.
	Angle, Yaw float64
	// Seen, if not nil, says where a lagging player saw a fighter, up to [MaxRewind] ago. Each
	// is tried there and where it is, so they hit what was under their blade, and what bites them.
	Seen func(game.Entity) game.Vec3
}

// Within returns the living fighters in an area that no wall or floor hides from its centre,
// nearest first.
func (v *Service) Within(z game.Zone, area Area) []game.Entity {
	type find struct {
		entity   game.Entity
		distance float64
	}
	pop := game.Local[population](z)
	pop.entities = z.Near(area.Centre, area.Radius+pop.searchMargin(area.Seen != nil), pop.entities[:0])
	found := make([]find, 0, 16)
	for _, e := range pop.entities {
		if distance, covered := area.Covers(e); covered && v.Alive(e) {
			found = append(found, find{e, distance})
		}
	}
	slices.SortFunc(found, func(a, b find) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.entity.ID(), b.entity.ID()))
	})
	entities := make([]game.Entity, len(found))
	for i, f := range found {
		entities[i] = f.entity
	}
	return entities
}

// Covers reports whether e is in the area with no wall or floor between, and how far it is
// from the centre.
func (a *Area) Covers(e game.Entity) (distance float64, covered bool) {
	now := e.Position()
	if a.Seen != nil {
		if seen := a.Seen(e); seen != now && a.coversAt(e, seen) {
			return seen.Distance(a.Centre), true
		}
	}
	return now.Distance(a.Centre), a.coversAt(e, now)
}

func (a *Area) coversAt(e game.Entity, at game.Vec3) bool {
	if a.InAir {
		at.Y += e.Hitbox().Height / 2
	}
	way := at.Sub(a.Centre)
	if way.Length() > a.Radius+e.Hitbox().Radius {
		return false
	}
	if level := math.Hypot(way.X, way.Z); a.Angle > 0 && level > touching {
		if facing := game.Heading(a.Yaw); way.X*facing.X+way.Z*facing.Z < math.Cos(a.Angle*math.Pi/360)*level {
			return false
		}
	}
	if z := e.Zone(); a.InAir && z.HasLevel() {
		_, blocked := z.Ray(a.Centre, at)
		return !blocked
	}
	return Visible(e.Zone(), a.Centre, at)
}
