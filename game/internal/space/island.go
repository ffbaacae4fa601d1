package space

import (
	"image"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/game/internal/space/navmesh"
	"github.com/waystone-mmo/waystone/game/internal/space/terrain"
)

// An Island is the [Space] of generated terrain. It has one floor at each X and Z.
type Island struct {
	movement.Island
	mesh *navmesh.Mesh
}

var _ Space = (*Island)(nil)

// NewIsland returns the space of a terrain, with a mesh of what a profile can walk on.
func NewIsland(t *terrain.Terrain, p *movement.Profile) *Island {
	return &Island{movement.Island{Terrain: t, Profile: p}, navmesh.New(walkableStrips(t, p))}
}

// For implements [Space].
func (i *Island) For(p *movement.Profile) Space {
	return &Island{movement.Island{Terrain: i.Terrain, Profile: p}, i.mesh}
}

// Walker implements [Space].
func (i *Island) Walker() *movement.Profile { return i.Profile }

// Place implements [Space]. The height is not used, but an absurd one is refused.
func (i *Island) Place(at geom.Vec) (movement.Body, bool) {
	if !at.Sane() {
		return movement.Body{}, false
	}
	return i.PlaceXZ(at.X, at.Z)
}

// Dry implements [Space].
func (i *Island) Dry(b movement.Body) bool { return b.Y >= i.Terrain.Water() }

// Fell implements [Space]. Nobody falls off an island.
func (i *Island) Fell(movement.Body) bool { return false }

// Ray implements [Space].
func (i *Island) Ray(from, to geom.Vec) (level.Hit, bool) {
	point, normal, ok := i.Terrain.Ray(from, to)
	return level.Hit{Point: point, Normal: normal}, ok
}

// Visible implements [Space].
func (i *Island) Visible(from, to geom.Vec) bool {
	_, forth := i.Ray(from, to)
	_, back := i.Ray(to, from)
	return from.Sane() && to.Sane() && !forth && !back
}

// Path implements [Space]. It goes round cliffs, and leaves trees to the [Follower].
func (i *Island) Path(from, to geom.Vec, budget int) (Path, error) {
	p := planner{space: i, mesh: i.mesh}
	return p.plan(from, to, budget)
}

func (i *Island) placeNear(p geom.Vec) (movement.Body, bool) { return i.Place(p) }

func (i *Island) toMesh(p geom.Vec) geom.Vec { return p.Flat() }

func (i *Island) toFloor(p geom.Vec) geom.Vec {
	b, _ := i.PlaceXZ(min(max(p.X, 0), i.Terrain.Size()), min(max(p.Z, 0), i.Terrain.Size()))
	return b.Position()
}

// Bounds implements [Space].
func (i *Island) Bounds() geom.Box {
	return geom.Box{Max: geom.Vec{X: i.Terrain.Size(), Y: i.Terrain.Params().Height, Z: i.Terrain.Size()}}
}

// Storeys implements [Space]. An island has none.
func (i *Island) Storeys() []float64 { return nil }

// Picture implements [Space].
func (i *Island) Picture(side, _ int, colours terrain.Palette) *image.RGBA {
	return i.Terrain.Image(side, colours)
}

// walkableStrips returns a flat mesh of the terrain's triangles that a body can
// cross in any direction. Those that follow one another in a row are one polygon.
func walkableStrips(t *terrain.Terrain, p *movement.Profile) []navmesh.Polygon {
	const longest = 16 // triangles: a longer strip misleads the search
	squares := int(t.Size()) / terrain.Spacing
	var strips []navmesh.Polygon
	for row := range squares {
		// The corners of a row zigzag, and triangle n has those from n to n+2.
		corner := func(n int) geom.Vec {
			return geom.Vec{X: float64(n / 2 * terrain.Spacing), Z: float64((row + n%2) * terrain.Spacing)}
		}
		for first := 0; first < 2*squares; {
			end := first
			for end < (first/longest+1)*longest && end < 2*squares && walkable(t, p, corner(end), corner(end+1), corner(end+2)) {
				end++
			}
			if end == first {
				first++
				continue
			}
			corners := []geom.Vec{corner(first), corner(first + 1), corner(end + 1), corner(end)}
			if (end-first)%2 == 1 {
				corners[2], corners[3] = corners[3], corners[2]
			}
			if end-first == 1 {
				corners = []geom.Vec{corner(first), corner(first + 1), corner(first + 2)}
			}
			strips, first = append(strips, navmesh.Polygon{Corners: corners}), end
		}
	}
	return strips
}

func walkable(t *terrain.Terrain, p *movement.Profile, a, b, c geom.Vec) bool {
	centre := a.Add(b).Add(c).Scale(1.0 / 3)
	_, slopeX, slopeZ := t.Surface(centre.X, centre.Z)
	return slopeX*slopeX+slopeZ*slopeZ <= p.MaxSlope*p.MaxSlope ||
		max(t.Height(a.X, a.Z), t.Height(b.X, b.Z), t.Height(c.X, c.Z)) <= t.Water()-p.WadeDepth
}
