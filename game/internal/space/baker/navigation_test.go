package baker

import (
	"bytes"
	"math"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/space"
	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

func TestGodotBakesANavigationMeshForTheBody(t *testing.T) {
	p := newProject(t)
	p.makeScene("rooms")
	l, _ := p.bake()
	for name, c := range map[string]struct {
		from, to geom.Vec
		want     bool
	}{
		"through a doorway":       {geom.Vec{X: -0.2, Z: 0.5}, geom.Vec{X: 0.45, Z: 0.5}, true},
		"through a narrow gap":    {geom.Vec{X: 19, Z: 0.35}, geom.Vec{X: 21, Z: 0.35}, false},
		"through a closed door":   {geom.Vec{X: 38, Z: 1}, geom.Vec{X: 42, Z: 1}, true},
		"across tiles":            {geom.Vec{X: 22, Z: -5}, geom.Vec{X: 38, Z: 5}, true},
		"up stairs":               {geom.Vec{X: 49.5}, geom.Vec{X: 51.8, Y: 1.5}, true},
		"up a ledge":              {geom.Vec{X: 59, Z: -6}, geom.Vec{X: 61, Y: 0.7, Z: -6}, false},
		"on the ledge":            {geom.Vec{X: 61, Y: 0.7, Z: -6}, geom.Vec{X: 63, Y: 0.7, Z: -6}, true},
		"touching a wall":         {geom.Vec{X: -0.2, Z: -5}, geom.Vec{X: -0.2, Z: -5}, false},
		"inside a block":          {geom.Vec{X: 69, Z: 5}, geom.Vec{X: 69, Z: 5}, false},
		"on the top of the block": {geom.Vec{X: 69, Y: 5.5, Z: 5}, geom.Vec{X: 69, Y: 5.5, Z: 5}, true},
	} {
		if got := covers(l, c.from, c.to); got != c.want {
			t.Errorf("the mesh goes %s: %t, want %t", name, got, c.want)
		}
	}

	rooms := space.NewLevel(l, &movement.Default).WithDoors(l.AllDoors())
	if !walks(rooms, geom.Vec{X: -15, Z: -8}, geom.Vec{X: 15, Z: -8}) || !walks(rooms, geom.Vec{X: 25, Z: -8}, geom.Vec{X: 55, Y: 1.5}) {
		t.Error("a body must find its way through the doorway, and through the door and up the stairs")
	}

	first := p.read("scene.level")
	if p.bake(); !bytes.Equal(first, p.read("scene.level")) {
		t.Error("the second bake has other bytes")
	}
}

func TestGodotBakesAWidePlainWithFewTriangles(t *testing.T) {
	p := newProject(t)
	p.makeScene("plain")
	l, _ := p.bake()
	if !covers(l, geom.Vec{X: -990, Z: 900}, geom.Vec{X: 990, Z: 700}) || covers(l, geom.Vec{X: -2, Z: 5}, geom.Vec{X: 3, Z: 5}) {
		t.Error("the mesh must cover the plain, but not the wall")
	}
	if len(l.NavTriangles) > 10_000 {
		t.Errorf("the mesh has %d triangles", len(l.NavTriangles))
	}
}

func TestGodotBakesACorridorOneTileWide(t *testing.T) {
	p := newProject(t)
	p.writeScene(node("Node2D", "", "Root") +
		body("StaticBody2D", ".", "Left", "position = Vector2(32, 32)") +
		body("StaticBody2D", ".", "Right", "position = Vector2(128, 32)") +
		node("Polygon2D", ".", "Ground", "polygon = PackedVector2Array(-64, -64, 320, -64, 320, 320)"))
	l, _ := p.bake()
	if !covers(l, geom.Vec{X: 2.5, Z: 0}, geom.Vec{X: 2.5, Z: 2}) || !covers(l, geom.Vec{X: 9, Z: 9}, geom.Vec{X: 9, Z: 3}) {
		t.Error("the mesh must cover the corridor and the ground")
	}
	for _, y := range []float64{-1, 0, 3} {
		if in := (geom.Vec{X: 1, Y: y, Z: 1}); covers(l, in, in) {
			t.Errorf("the mesh covers a wall at a height of %g", y)
		}
	}
}

// walks reports whether a body finds a path, and follows it with the real step.
func walks(s space.Space, from, to geom.Vec) bool {
	body, _ := s.Place(from)
	_, arrived := space.Walk(s, body, to)
	return arrived
}

// covers reports whether the navigation mesh is at every point of a line, within
// half a metre of its height.
func covers(l *level.Level, from, to geom.Vec) bool {
	const points = 100
next:
	for i := range points + 1 {
		p := from.Lerp(to, float64(i)/points)
		for _, corners := range l.NavTriangles {
			a, b, c := l.NavVertices[corners[0]], l.NavVertices[corners[1]], l.NavVertices[corners[2]]
			area := b.Sub(a).Cross(c.Sub(a)).Y
			u, v := p.Sub(a).Cross(c.Sub(a)).Y/area, b.Sub(a).Cross(p.Sub(a)).Y/area
			if y := a.Y + u*(b.Y-a.Y) + v*(c.Y-a.Y); min(u, v, 1-u-v) > -1e-9 && math.Abs(y-p.Y) <= 0.5 {
				continue next
			}
		}
		return false
	}
	return true
}
