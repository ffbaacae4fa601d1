package combat

import (
	"math"

	"github.com/waystone-mmo/waystone/game"
)

// Visible reports whether no wall or floor is between two bodies. An island's
// trees and hills hide nobody.
func Visible(z game.Zone, from, to game.Vec3) bool { return !z.HasLevel() || z.LineOfSight(from, to) }

// walkableTo returns the dry floor at to, and whether a body can walk straight
// there and back: past no wall, and over no ledge. On an island, where it would
// slide round a tree, only the end is checked.
func walkableTo(z game.Zone, from, to game.Vec3) (game.Vec3, bool) {
	if !z.HasLevel() {
		return z.Ground(to)
	}
	// No wall fits between two samples, since a body is wider than their spacing.
	const spacing, highestStep = 0.5, 0.51
	way := game.Vec3{X: to.X - from.X, Z: to.Z - from.Z}
	samples := math.Ceil(way.Length() / spacing)
	at := from
	for i := 1.0; i <= samples; i++ {
		next := from.Add(way.Scale(i / samples))
		next.Y = at.Y
		floor, free := z.Ground(next)
		if !free || math.Abs(floor.Y-at.Y) > highestStep {
			return at, false
		}
		// A body can stand with only its rim on a ledge, but its middle should be over the floor.
		step := game.Vec3{Y: highestStep}
		if _, supported := z.Ray(floor.Add(step), floor.Sub(step)); !supported {
			return at, false
		}
		at = floor
	}
	return at, true
}

// randomPlace returns a place within radius of centre that is walkable from a
// position, or that position if a few tries find none.
func randomPlace(z game.Zone, from, centre game.Vec3, radius float64) game.Vec3 {
	const tries = 16
	for range tries {
		way := game.Heading(z.Rand().Float64() * 2 * math.Pi)
		at, ok := walkableTo(z, from, centre.Add(way.Scale(radius*math.Sqrt(z.Rand().Float64()))))
		if ok {
			return at
		}
		if z.HasLevel() {
			radius *= 0.8 // the room may be much smaller than the radius
		}
	}
	return from
}
