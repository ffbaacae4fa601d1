package baker

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
)

func TestGodotRaysEndWhereItsPhysicsEndsThem(t *testing.T) {
	skipped := map[string][]level.Skipped{"grid_map_and_csg": {{Node: "CSGBox3D", Reason: "its Use Collision is off"}}}
	for _, scene := range []string{"shapes_3d", "grid_map_and_csg", "shapes_2d", "square_tiles", "isometric_tiles"} {
		t.Run(scene, func(t *testing.T) {
			p := newProject(t)
			p.makeScene(scene)
			l, _ := p.bake()
			if !slices.Equal(l.Skipped, skipped[scene]) {
				t.Errorf("the bake skipped %v, want %v", l.Skipped, skipped[scene])
			}
			p.compareRays(l)
		})
	}
}

func TestGodotImportsAModelBeforeItBakes(t *testing.T) {
	p := newProject(t)
	p.makeScene("gltf")
	p.writeScene(`[node name="Root" instance=ExtResource("model.glb")]`, "model.glb")
	l, _ := p.bake()
	p.compareRays(l)

	first := p.read("scene.level")
	if _, printed := p.bake(); strings.Contains(printed, "Importing") {
		t.Errorf("the second bake imported the project again:\n%s", printed)
	}
	if !bytes.Equal(first, p.read("scene.level")) {
		t.Error("the second bake has other bytes")
	}
}

// compareRays wants 99% of rays to end within 5 cm, or 2 pixels, of where
// Godot's physics ends them.
func (p project) compareRays(l *level.Level) {
	p.t.Helper()
	const rays = 1000
	scale, tolerance := float64(l.PixelsPerMetre), 0.05
	format := func(v geom.Vec) string { return fmt.Sprintf("[%g, %g, %g]", v.X, v.Y, v.Z) }
	parse := func(v []float64) geom.Vec { return geom.Vec{X: v[0], Y: v[1], Z: v[2]} }
	if l.Is2D() {
		tolerance = 2 / scale
		format = func(v geom.Vec) string { return fmt.Sprintf("[%g, %g]", v.X*scale, v.Z*scale) }
		parse = func(v []float64) geom.Vec { return geom.Vec{X: v[0] / scale, Y: 1, Z: v[1] / scale} }
	}

	printed := p.mustRun("res://physics_rays.gd", "res://scene.tscn", strconv.Itoa(rays), format(l.Bounds.Min), format(l.Bounds.Max))
	var hits, agreed int
	for line := range strings.Lines(printed) {
		var cast struct {
			Ray [2][]float64
			Hit []float64
		}
		if err := json.Unmarshal([]byte(line), &cast); err != nil {
			p.t.Fatalf("%q: %v", line, err)
		}
		from, to := parse(cast.Ray[0]), parse(cast.Ray[1])
		got, want := to, to
		if cast.Hit != nil {
			want = parse(cast.Hit)
			hits++
		}
		if hit, ok := l.Ray(from, to, &level.DoorSet{}); ok {
			got = hit.Point
		}
		if got.Distance(want) <= tolerance {
			agreed++
		}
	}
	p.t.Logf("%d of %d rays agree, and %d hit", agreed, rays, hits)
	if agreed < rays*99/100 || hits < rays/5 {
		p.t.Error("want 99% to agree, and a fifth to hit")
	}
}
