package level

import (
	"slices"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
)

// A Level is a parsed level file. Callers must not change its fields.
type Level struct {
	// Hash is the SHA-256 in the file's header, in hexadecimal.
	Hash string
	// Bounds is the box round the scene, world boundaries aside.
	Bounds geom.Box
	// PixelsPerMetre is 0 in a 3D level.
	PixelsPerMetre int

	Markers []Marker
	Areas   []Area
	Water   []Prism
	Doors   []Door
	Skipped []Skipped

	// Triangles are the solid geometry, doors included.
	Triangles []Triangle
	// NavVertices and NavTriangles are the navigation mesh.
	NavVertices  []geom.Vec
	NavTriangles [][3]int32

	nodes  []node
	grid   grid
	shapes map[int32]*bounds
}

// Is2D reports whether the level was baked from a 2D scene.
func (l *Level) Is2D() bool { return l.PixelsPerMetre != 0 }

// Extent returns the box round every triangle, world boundaries included.
func (l *Level) Extent() geom.Box {
	if len(l.nodes) == 0 {
		return l.Bounds
	}
	return l.nodes[0].metres()
}

// A Point is a position in the file's units: X, Y and Z.
type Point [3]int32

// Vec returns p in metres, which is exact.
func (p *Point) Vec() geom.Vec { return geom.Vec{X: Metres(p[0]), Y: Metres(p[1]), Z: Metres(p[2])} }

// Metres converts from the file's units, exactly.
func Metres(units int32) float64 { return float64(float64(units) / UnitsPerMetre) }

// A Triangle runs anticlockwise, seen from its front.
type Triangle struct {
	A, B, C Point
	// Shape is the same for all triangles of one collider. That of a door is the
	// door's index in [Level.Doors].
	Shape int32
}

// Normal returns the direction that t faces, with a length of twice its area.
func (t *Triangle) Normal() geom.Vec {
	a := t.A.Vec()
	return t.B.Vec().Sub(a).Cross(t.C.Vec().Sub(a))
}

// A MarkerKind says what a marker is for.
type MarkerKind string

// The kinds of marker.
const (
	Spawn   MarkerKind = "spawn"
	Place   MarkerKind = "place"
	Portal  MarkerKind = "portal"
	Monster MarkerKind = "monster"
	NPC     MarkerKind = "npc"
)

// A Marker is a point that content refers to by name.
type Marker struct {
	Kind     MarkerKind
	Name     string
	Position geom.Vec
	// Yaw is Godot's rotation.y, in radians from 0 to 2π.
	Yaw    float64
	Radius float64
}

// Marker returns the marker that has a name.
func (l *Level) Marker(name string) (Marker, bool) {
	i := slices.IndexFunc(l.Markers, func(m Marker) bool { return m.Name == name })
	if i < 0 {
		return Marker{}, false
	}
	return l.Markers[i], true
}

// An Area is a named trigger area.
type Area struct {
	Name  string
	Parts []Prism
}

// Contains reports whether p is in any part of a.
func (a *Area) Contains(p geom.Vec) bool {
	for i := range a.Parts {
		if a.Parts[i].Contains(p) {
			return true
		}
	}
	return false
}

// A Prism is an outline on the XZ plane, from the bottom of its box to the top.
type Prism struct {
	Outline [][2]float64
	Box     geom.Box
}

// Contains reports whether p is in the prism.
func (s *Prism) Contains(p geom.Vec) bool { return s.Box.Contains(p) && s.Covers(p.X, p.Z) }

// Covers reports whether a point is within the outline, at whatever height.
// The step depends on it, so level.gd does the same operations.
func (s *Prism) Covers(x, z float64) bool {
	if x < s.Box.Min.X || x > s.Box.Max.X || z < s.Box.Min.Z || z > s.Box.Max.Z {
		return false
	}
	inside := false
	a := s.Outline[len(s.Outline)-1]
	for _, b := range s.Outline {
		if (a[1] > z) != (b[1] > z) && x < a[0]+(z-a[1])*(b[0]-a[0])/(b[1]-a[1]) {
			inside = !inside
		}
		a = b
	}
	return inside
}

// Skipped is a node that the baker could not bake.
type Skipped struct {
	Node   string `json:"node"`
	Reason string `json:"reason"`
}
