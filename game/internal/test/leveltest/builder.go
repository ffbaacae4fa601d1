// Package leveltest makes level files for tests, with no need of Godot.
package leveltest

import (
	"math"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
)

// V is short for a [geom.Vec].
func V(x, y, z float64) geom.Vec { return geom.Vec{X: x, Y: y, Z: z} }

// A Builder collects the parts of a level, in metres. Its zero value is an empty
// 3D level.
type Builder struct {
	// PixelsPerMetre makes the level 2D.
	PixelsPerMetre int

	triangles []level.Triangle // a door's have the shape -1 - door
	shapes    int32
	nav       [][3]level.Point

	markers, areas, water, doors []object
}

type object = map[string]any

// A Face is a triangle that runs anticlockwise, seen from its front.
type Face [3]geom.Vec

// Shape adds one collider.
func (b *Builder) Shape(faces ...Face) *Builder {
	b.shapes++
	return b.add(b.shapes-1, faces)
}

func (b *Builder) add(shape int32, faces []Face) *Builder {
	for _, f := range faces {
		b.triangles = append(b.triangles, level.Triangle{A: point(f[0]), B: point(f[1]), C: point(f[2]), Shape: shape})
	}
	return b
}

// Box adds a solid box between two opposite corners.
func (b *Builder) Box(from, to geom.Vec) *Builder { return b.Shape(Box(from, to)...) }

// Floor adds a slab whose top is at a height of 0, and reaches half each way from
// the origin.
func (b *Builder) Floor(half float64) *Builder { return b.Box(V(-half, -1, -half), V(half, 0, half)) }

// Stairs adds solid steps that fill the box between two corners, and rise along X
// from the first to the second.
func (b *Builder) Stairs(from, to geom.Vec, steps int) *Builder {
	for i := range steps {
		start, top := from.Lerp(to, float64(i)/float64(steps)), from.Lerp(to, float64(i+1)/float64(steps))
		b.Box(V(start.X, from.Y, from.Z), V(top.X, top.Y, to.Z))
	}
	return b
}

// Ramp adds a solid wedge in the box between two corners, which rises along X from
// the first to the second.
func (b *Builder) Ramp(from, to geom.Vec) *Builder {
	faces := Box(from, to)
	for i := range faces {
		for j, corner := range faces[i] {
			if corner.X == from.X {
				faces[i][j].Y = from.Y
			}
		}
	}
	return b.Shape(faces...)
}

// Door adds a door, closed at the start, that is a box between two corners.
func (b *Builder) Door(name string, from, to geom.Vec) *Builder {
	return b.DoorShape(name, false, Box(from, to)...)
}

// DoorShape adds a door of any shape.
func (b *Builder) DoorShape(name string, open bool, faces ...Face) *Builder {
	b.doors = append(b.doors, object{"name": name, "open": open})
	return b.add(int32(-len(b.doors)), faces)
}

// Marker adds a marker.
func (b *Builder) Marker(m level.Marker) *Builder {
	b.markers = append(b.markers, object{
		"kind": m.Kind, "name": m.Name, "position": point(m.Position),
		"yaw": uint16(int64(math.Round(m.Yaw / (2 * math.Pi) * (1 << 16)))), "radius": units(m.Radius),
	})
	return b
}

// Area adds a box to the trigger area that has a name.
func (b *Builder) Area(name string, from, to geom.Vec) *Builder {
	area := prism(from, to)
	area["name"] = name
	b.areas = append(b.areas, area)
	return b
}

// Water adds a box of water.
func (b *Builder) Water(from, to geom.Vec) *Builder {
	b.water = append(b.water, prism(from, to))
	return b
}

// Nav adds triangles to the navigation mesh.
func (b *Builder) Nav(faces ...Face) *Builder {
	for _, f := range faces {
		b.nav = append(b.nav, [3]level.Point{point(f[0]), point(f[1]), point(f[2])})
	}
	return b
}

// Level returns the level, parsed from [Builder.Bytes].
func (b *Builder) Level(t testing.TB) *level.Level {
	t.Helper()
	l, err := level.Parse(b.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// Quad returns the two faces between four corners, given anticlockwise.
func Quad(a, b, c, d geom.Vec) []Face { return []Face{{a, b, c}, {a, c, d}} }

// Box returns the faces of a box between two opposite corners.
func Box(from, to geom.Vec) []Face {
	box := geom.BoxOf(from, to)
	var corners [8]geom.Vec
	for i := range corners {
		ends := [2]geom.Vec{box.Min, box.Max}
		corners[i] = V(ends[i&1].X, ends[i>>1&1].Y, ends[i>>2].Z)
	}
	var faces []Face
	for _, q := range [6][4]int{{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}} {
		faces = append(faces, Quad(corners[q[0]], corners[q[1]], corners[q[2]], corners[q[3]])...)
	}
	return faces
}

// Transform tilts faces about the X axis by pitch, turns them about Y by yaw, and
// then moves them by offset. It changes them in place, and returns them.
func Transform(faces []Face, pitch, yaw float64, offset geom.Vec) []Face {
	sinP, cosP := math.Sincos(pitch)
	sinY, cosY := math.Sincos(yaw)
	for i := range faces {
		for j, p := range faces[i] {
			p = V(p.X, p.Y*cosP-p.Z*sinP, p.Y*sinP+p.Z*cosP)
			faces[i][j] = V(p.X*cosY+p.Z*sinY, p.Y, p.Z*cosY-p.X*sinY).Add(offset)
		}
	}
	return faces
}

// HeightMap returns a surface of cells by cells squares, centred on the origin.
func HeightMap(cells int, spacing float64, height func(x, z float64) float64) []Face {
	at := func(column, row int) geom.Vec {
		x, z := (float64(column)-float64(cells)/2)*spacing, (float64(row)-float64(cells)/2)*spacing
		return V(x, height(x, z), z)
	}
	faces := make([]Face, 0, 2*cells*cells)
	for row := range cells {
		for column := range cells {
			faces = append(faces, Quad(at(column, row), at(column, row+1), at(column+1, row+1), at(column+1, row))...)
		}
	}
	return faces
}

func prism(from, to geom.Vec) object {
	box := geom.BoxOf(from, to)
	low, high := point(box.Min), point(box.Max)
	return object{
		"outline": [][2]int32{{low[0], low[2]}, {high[0], low[2]}, {high[0], high[2]}, {low[0], high[2]}},
		"bottom":  low[1], "top": high[1],
	}
}

func units(metres float64) int32 { return int32(math.Round(metres * level.UnitsPerMetre)) }

func point(v geom.Vec) level.Point { return level.Point{units(v.X), units(v.Y), units(v.Z)} }
