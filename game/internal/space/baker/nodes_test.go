package baker

import (
	"math"
	"slices"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
)

func TestGodotBakesMarkersAreasWaterAndDoors(t *testing.T) {
	// Both scenes say the same, at 32 pixels to the metre.
	for name, c := range map[string]struct {
		nodes string
		files []string
	}{
		"3D": {
			node("Node3D", "", "Root") +
				node("Node3D", ".", "Turned", "position = Vector3(-10, 0, 0)", "rotation = Vector3(0, 1.5707964, 0)") +
				node("Marker3D", "Turned", "さくら", script("marker_3d.gd"), `kind = "portal"`, "radius = 2.5", "position = Vector3(0, 0, 2)") +
				node("Marker3D", ".", "Marker", script("marker_3d.gd"), `id = "well"`) +
				body("Area3D", ".", "market", script("area_3d.gd"), "position = Vector3(20, 0, 0)") +
				body("Area3D", ".", "Pond", script("water_3d.gd"), "position = Vector3(30, -1, 0)") +
				body("StaticBody3D", ".", "Wall", "position = Vector3(-30, 0, 0)") +
				node("Node3D", ".", "gate", script("door_3d.gd"), "open = true", "position = Vector3(0, 0, 10)") +
				body("AnimatableBody3D", "gate", "Leaf"),
			addonNodes("marker_3d.gd", "area_3d.gd", "water_3d.gd", "door_3d.gd"),
		},
		"2D": {
			node("Node2D", "", "Root") +
				node("Node2D", ".", "Turned", "position = Vector2(-320, 0)", "rotation = 3.1415927") +
				node("Marker2D", "Turned", "さくら", script("marker_2d.gd"), `kind = "portal"`, "radius = 80.0", "position = Vector2(-64, 0)") +
				node("Marker2D", ".", "Marker", script("marker_2d.gd"), `id = "well"`, "radius = 32.0", "rotation = -1.5707964") +
				body("Area2D", ".", "market", script("area_2d.gd"), "position = Vector2(640, 0)") +
				body("Area2D", ".", "Pond", script("water_2d.gd"), "position = Vector2(960, 0)") +
				body("StaticBody2D", ".", "Wall", "position = Vector2(-960, 0)") +
				node("Node2D", ".", "gate", script("door_2d.gd"), "open = true", "position = Vector2(0, 320)") +
				body("AnimatableBody2D", "gate", "Leaf"),
			addonNodes("marker_2d.gd", "area_2d.gd", "water_2d.gd", "door_2d.gd"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.writeScene(c.nodes, c.files...)
			l, _ := p.bake()

			want := []level.Marker{
				{Kind: level.Portal, Name: "さくら", Position: geom.Vec{X: -8}, Yaw: math.Pi / 2, Radius: 2.5},
				{Kind: level.Place, Name: "well", Radius: 1},
			}
			if !slices.Equal(l.Markers, want) {
				t.Errorf("the markers are %v, want %v", l.Markers, want)
			}
			if len(l.Areas) != 1 || l.Areas[0].Name != "market" ||
				!l.Areas[0].Contains(geom.Vec{X: 20.9}) || l.Areas[0].Contains(geom.Vec{X: 22.1}) {
				t.Errorf("the areas are %v", l.Areas)
			}
			if len(l.Water) != 1 || l.Water[0].Box.Max.Y != 0 || !l.Water[0].Covers(30, 0) {
				t.Errorf("the water is %v", l.Water)
			}
			if len(l.Doors) != 1 || l.Doors[0].Name != "gate" || !l.Doors[0].Open {
				t.Fatalf("the doors are %v", l.Doors)
			}
			open, leaf, wall := l.OpenAtStart(), geom.Vec{Y: 0.5, Z: 10}, geom.Vec{X: -30, Y: 0.5}
			if !l.Inside(leaf, &level.DoorSet{}) || l.Inside(leaf, &open) || !l.Inside(wall, &open) {
				t.Error("the door must be solid only while it is closed, and the wall always")
			}
		})
	}
}

func TestGodotBakesTheSolidLayersAndAScriptsFaces(t *testing.T) {
	p := newProject(t)
	p.write("terrain.gd", `extends Node3D
var height := 0.0
func _ready(): height = 7.0
func _waystone_faces() -> PackedVector3Array:
	await get_tree().process_frame
	return [Vector3(0, height, 0), Vector3(9, height, 0), Vector3(0, height, 9)]
`)
	p.writeScene(node("Node3D", "", "Root")+
		node("Node", ".", "Settings", script("level_settings.gd"), "collision_layers = 2")+
		node("Node3D", ".", "Terrain", script("terrain.gd"), "position = Vector3(100, 0, 0)")+
		body("StaticBody3D", ".", "Solid", "collision_layer = 3")+
		body("StaticBody3D", ".", "Leaves", "position = Vector3(10, 0, 0)")+
		`[node name="Ignored" type="Node3D" parent="." groups=["waystone_ignore"]]`+"\n"+
		body("StaticBody3D", "Ignored", "Prop", "collision_layer = 2", "position = Vector3(20, 0, 0)"),
		append(addonNodes("level_settings.gd"), "terrain.gd")...)
	l, _ := p.bake()
	for x, want := range map[float64]float64{1: 1, 11: 0, 21: 0, 101: 7} {
		hit, _ := l.Ray(geom.Vec{X: x, Y: 10, Z: 1}, geom.Vec{X: x, Y: -10, Z: 1}, &level.DoorSet{})
		if math.Abs(hit.Point.Y-want) > 1e-6 {
			t.Errorf("at X = %g a ray ends at a height of %g, want %g", x, hit.Point.Y, want)
		}
	}
}
