package space

import (
	"image"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/game/internal/space/navmesh"
	"github.com/waystone-mmo/waystone/game/internal/space/terrain"
)

// A Level is the [Space] of a baked level, with some of its doors open.
type Level struct {
	movement.Level
	mesh    *navmesh.Mesh
	storeys []float64
}

var _ Space = (*Level)(nil)

// NewLevel returns a level's space for bodies of a profile, with its doors as they start.
func NewLevel(file *level.Level, p *movement.Profile) *Level {
	return &Level{
		Level:   movement.Level{File: file, Open: file.OpenAtStart(), Profile: p},
		mesh:    navmesh.FromLevel(file, p.Radius, p.Height),
		storeys: findStoreys(file),
	}
}

// WithDoors returns the level with these doors open, and shares all the rest. A
// body that a door closes on should be given to Place.
func (l *Level) WithDoors(open level.DoorSet) *Level {
	other := *l
	other.Open = open
	return &other
}

// For implements [Space].
func (l *Level) For(p *movement.Profile) Space {
	other := *l
	other.Profile = p
	return &other
}

// Walker implements [Space].
func (l *Level) Walker() *movement.Profile { return l.Profile }

// Ray implements [Space].
func (l *Level) Ray(from, to geom.Vec) (level.Hit, bool) {
	return l.File.Ray(from, to, &l.Open)
}

// Visible implements [Space].
func (l *Level) Visible(from, to geom.Vec) bool { return l.File.Visible(from, to, &l.Open) }

// Path implements [Space].
func (l *Level) Path(from, to geom.Vec, budget int) (Path, error) {
	p := planner{space: l, mesh: l.mesh, open: &l.Open}
	return p.plan(from, to, budget)
}

func (l *Level) placeNear(p geom.Vec) (movement.Body, bool) {
	return l.PlaceWithin(p, nearPlace(l))
}

func (l *Level) toMesh(p geom.Vec) geom.Vec { return p }

func (l *Level) toFloor(p geom.Vec) geom.Vec {
	const highestFloat = 1.5
	if y, ok := l.Floor(p, highestFloat); ok {
		p.Y = y
	}
	return p
}

// Bounds implements [Space].
func (l *Level) Bounds() geom.Box { return l.File.Bounds }

// Storeys implements [Space].
func (l *Level) Storeys() []float64 { return l.storeys }

// Picture implements [Space].
func (l *Level) Picture(side, storey int, colours terrain.Palette) *image.RGBA {
	cut := l.Bounds().Max.Y + 1
	if storey >= 0 && storey < len(l.storeys) {
		cut = l.storeys[storey] + CutHeight
	}
	return drawLevel(l.File, side, cut, colours)
}
