// Package space is the ground of a zone, as the engine sees it: a [Level] that was
// baked in Godot, or a generated [Island].
//
// The packages under it are its parts. level reads the baked file, terrain grows
// the island, movement has the step that clients predict, and navmesh finds paths.
package space

import (
	"errors"
	"image"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/game/internal/space/terrain"
)

// MaxPlaceShift is how far aside a marker, or a place in the content, may be moved to
// find room for a body. It forgives one that touches a wall, but not one inside it.
const MaxPlaceShift = 0.5

// A Space never changes, so any number of zones and goroutines may share one.
// No point or distance, not even NaN, makes a method panic or run for long.
type Space interface {
	movement.Ground
	// For returns the same space, for placing and sliding bodies of another profile.
	// Its paths stay on the same mesh.
	For(p *movement.Profile) Space
	// Walker returns the profile of the bodies that the methods below speak of.
	Walker() *movement.Profile

	// Move returns a player's body one step later, if it has no other state.
	Move(b movement.Body, in movement.Input) movement.Body
	// Slide moves a body that the server steers by up to 16 m, along whatever is in
	// its way. If that leaves it airborne, call Slide once a tick until it lands.
	Slide(b movement.Body, dx, dz float64) movement.Body

	// Place returns a body that stands at a point, under it, or at the nearest free
	// place. It reports false if the point is outside the space.
	Place(at geom.Vec) (movement.Body, bool)
	// PlaceXZ is Place for a point with no height.
	PlaceXZ(x, z float64) (movement.Body, bool)
	// Fit returns a body, moved aside if it has grown into something. It reports false
	// if there is no room.
	Fit(b movement.Body) (movement.Body, bool)
	// Dry reports whether a body's feet are out of the water.
	Dry(b movement.Body) bool
	// Fell reports whether a body has fallen out of the world.
	Fell(b movement.Body) bool

	// Ray returns the first surface between two points that faces the first.
	Ray(from, to geom.Vec) (level.Hit, bool)
	// Visible reports whether nothing solid lies between two points.
	Visible(from, to geom.Vec) bool
	// Path returns a way to walk from one point to another, without jumping. It
	// stops at about budget units of [Path.Work]. Its error is [ErrUnreachable] or
	// [ErrBudget].
	Path(from, to geom.Vec, budget int) (Path, error)

	// Bounds returns the box that a map shows.
	Bounds() geom.Box
	// Storeys returns the heights of the floors that have a map of their own, from
	// the lowest.
	Storeys() []float64
	// Picture draws Bounds from above, with X to the right and Z down, and side
	// pixels along the longer of them. storey is an index of Storeys, or [FromSky].
	Picture(side, storey int, colours terrain.Palette) *image.RGBA
}

// FromSky is the storey of a picture that cuts nothing away.
const FromSky = -1

// A Path is a way to walk, in straight lines. A [Follower] walks it.
type Path struct {
	// Points are on the floor. They leave out the start, and the last is the goal.
	Points []geom.Vec
	// Work is what the search took, even if it failed. A unit is one polygon of the
	// navigation mesh, and takes roughly a fifth of a microsecond.
	Work int
}

// The errors of [Space.Path].
var (
	ErrUnreachable = errors.New("the place cannot be reached")
	// ErrBudget comes with a path that ends as near to the goal as the search got.
	ErrBudget = errors.New("the search for a path ran out of budget")
)
