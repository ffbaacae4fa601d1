package baker

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
)

var room = node("Node3D", "", "Root") + body("StaticBody3D", ".", "Floor")

func TestGodotListsWhatItCannotBake(t *testing.T) {
	const animation = `[sub_resource type="Animation" id="rise"]
tracks/0/type = "value"
tracks/0/path = NodePath("Lift:position")
tracks/0/keys = {"times": PackedFloat32Array(0, 1), "values": [Vector3(0, 0, 0), Vector3(0, 5, 0)]}
[sub_resource type="AnimationLibrary" id="library"]
_data = {"rise": SubResource("rise")}
`
	for name, c := range map[string]struct {
		nodes     string
		triangles int
		want      []level.Skipped
	}{
		"3D": {
			animation + room +
				body("AnimatableBody3D", ".", "Ferry") + body("StaticBody3D", "Ferry", "Mast") +
				body("RigidBody3D", ".", "Crate") + body("CharacterBody3D", ".", "Hero") +
				body("StaticBody3D", ".", "Lift") + body("StaticBody3D", ".", "Ghost", "collision_layer = 0") +
				node("AnimationPlayer", ".", "Player", `libraries = {"": SubResource("library")}`, `autoplay = "rise"`) +
				body("StaticBody2D", ".", "Minimap") + node("Terrain9D", ".", "Hills"),
			12,
			[]level.Skipped{
				{Node: "res://scene.tscn:./Hills", Reason: "this Godot has no class Terrain9D"},
				{Node: "Ferry", Reason: "it is a moving platform"},
				{Node: "Ferry/Mast", Reason: "it is under Ferry, which is a moving platform"},
				{Node: "Crate", Reason: "it is a rigid body"},
				{Node: "Hero", Reason: "it is a character body"},
				{Node: "Lift", Reason: "it is moved by an animation"},
				{Node: "Ghost", Reason: "it is on no collision layer"},
				{Node: "Minimap", Reason: "the level is 3D"},
			},
		},
		"collision that was forgotten": {
			`[sub_resource type="MeshLibrary" id="tiles"]` + "\nitem/0/name = \"wall\"\n" + room +
				node("CSGCombiner3D", ".", "House") + node("CSGBox3D", "House", "Wall") + node("CSGBox3D", "Floor", "Picture") +
				node("GridMap", ".", "Maze", `mesh_library = SubResource("tiles")`, `data = {"cells": PackedInt32Array(0, 0, 0)}`),
			12,
			[]level.Skipped{
				{Node: "House", Reason: "its Use Collision is off"},
				{Node: "Maze", Reason: "none of its items has a collision shape in the mesh library"},
			},
		},
		"2D": {
			node("Node2D", "", "Root") + body("StaticBody2D", ".", "Wall") +
				body("StaticBody2D", ".", "Ledge") + "one_way_collision = true\n" +
				body("RigidBody2D", ".", "Ball") + body("AnimatableBody2D", ".", "Raft"),
			12 + 2,
			[]level.Skipped{
				{Node: "Ledge/Shape", Reason: "it has one-way collision"},
				{Node: "Ball", Reason: "it is a rigid body"},
				{Node: "Raft", Reason: "it is a moving platform"},
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.writeScene(c.nodes)
			l, printed := p.bake()
			if !slices.Equal(l.Skipped, c.want) || len(l.Triangles) != c.triangles {
				t.Errorf("the level has %d triangles and skips %q, want %d and %q", len(l.Triangles), l.Skipped, c.triangles, c.want)
			}
			for _, skipped := range c.want {
				if line := "Not baked: " + skipped.Node + ": " + skipped.Reason; !strings.Contains(printed, line) {
					t.Errorf("the bake did not print %q:\n%s", line, printed)
				}
			}
		})
	}
}

func TestGodotWarnsOfA2DLevelWithNoWalls(t *testing.T) {
	p := newProject(t)
	p.writeScene(node("Node2D", "", "Root") + node("Polygon2D", ".", "Lawn", "polygon = PackedVector2Array(0, 0, 320, 0, 0, 320)"))
	if _, printed := p.bake(); !strings.Contains(printed, "Warning: Root: nothing is solid") {
		t.Errorf("the bake printed:\n%s", printed)
	}
}

func TestGodotBakesWithoutRunningTheGame(t *testing.T) {
	p := newProject(t)
	const leaveTrace = `FileAccess.open("res://ran", FileAccess.WRITE)`
	p.write("project.godot", "config_version=5\n[autoload]\nGame=\"*res://game.gd\"\n")
	p.write("game.gd", "extends Node\nfunc _enter_tree(): "+leaveTrace)
	p.write("trap.gd", "extends StaticBody3D\nsignal sprung\nfunc _init(): "+leaveTrace+"\nfunc _ready(): queue_free()")
	p.write("broken.gd", "extends StaticBody3D\nfunc (")
	p.write("gate.gd", `extends "res://addons/waystone/nodes/door_3d.gd"`+"\nfunc _ready(): "+leaveTrace)
	p.write("builder.gd", `@tool
extends StaticBody3D
func _ready():
	get_tree().quit(7)
	await get_tree().process_frame
	var holder := CollisionShape3D.new()
	holder.shape = BoxShape3D.new()
	add_child.call_deferred(holder)
`)
	p.writeScene(body("StaticBody3D", "", "Root", script("trap.gd")), "trap.gd")
	p.write("trap.tscn", strings.Replace(string(p.read("scene.tscn")), `parent="Root"`, `parent="."`, 1)+
		`[connection signal="sprung" from="." to="." method="_ready"]`)
	p.writeScene(node("Node3D", "", "Root")+
		`[node name="Trap" parent="." instance=ExtResource("trap.tscn")]`+"\n"+
		body("StaticBody3D", ".", "Broken", script("broken.gd"), "position = Vector3(10, 0, 0)")+
		body("StaticBody3D", ".", "Lost", script("lost.gd"), "position = Vector3(20, 0, 0)")+
		node("StaticBody3D", ".", "Built", script("builder.gd"), "position = Vector3(30, 0, 0)")+
		node("Node3D", ".", "Gate", script("gate.gd"), "position = Vector3(40, 0, 0)")+body("StaticBody3D", "Gate", "Leaf"),
		"trap.tscn", "broken.gd", "lost.gd", "builder.gd", "gate.gd")

	printed := p.mustRun(bakeScript, "scene.tscn", "scene.level", "--no-import")
	if !strings.Contains(printed, "res://broken.gd: the script does not compile") {
		t.Errorf("the bake did not name the broken script:\n%s", printed)
	}
	l, err := level.Parse(p.read("scene.level"))
	if err != nil {
		t.Fatal(err)
	}
	for x := 0.0; x <= 40; x += 10 {
		if !l.Inside(geom.Vec{X: x}, &level.DoorSet{}) {
			t.Errorf("the box at X = %g is missing", x)
		}
	}
	if len(l.Doors) != 1 {
		t.Errorf("the doors are %v", l.Doors)
	}
	if _, err := os.Stat(p.path("ran")); err == nil {
		t.Error("a script of the game ran")
	}
}

func TestGodotSaysWhyABakeFails(t *testing.T) {
	marker := func(parent string) string { return node("Marker3D", parent, "well", script("marker_3d.gd")) }
	for name, c := range map[string]struct {
		nodes string
		files []string
		args  []string
		want  string
	}{
		"no arguments":   {args: []string{}, want: "Usage: "},
		"no scene":       {args: []string{"town.tscn", "scene.level"}, want: "there is no scene res://town.tscn"},
		"a damaged file": {nodes: "[node nam", want: "res://scene.tscn cannot be loaded"},
		"no collision":   {nodes: node("Node3D", "", "Root"), want: "the scene has no collision"},
		"a missing part": {
			nodes: room + `[node name="House" parent="." instance=ExtResource("house.tscn")]`, files: []string{"house.tscn"},
			args: []string{"scene.tscn", "scene.level", "--no-import"},
			want: "res://house.tscn does not exist, and res://scene.tscn needs it",
		},
		"one name twice": {
			nodes: room + marker(".") + marker("Floor"), files: addonNodes("marker_3d.gd"),
			want: `Floor/well and well are both markers named "well"`,
		},
		"too far": {
			nodes: room + body("StaticBody3D", ".", "Moon", "position = Vector3(0, 1e6, 0)"),
			want:  "Moon/Shape: it does not lie within 16384 m",
		},
		"over the scene": {nodes: room, args: []string{"scene.tscn", "scene.tscn"}, want: "exists, and is not a level file"},
		"under a file":   {nodes: room, args: []string{"scene.tscn", "scene.level/inner.level"}, want: "cannot write "},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.writeScene(c.nodes, c.files...)
			p.write("scene.level", "the last bake")
			if c.args == nil {
				c.args = []string{"scene.tscn", "scene.level"}
			}
			result := p.run(bakeScript, c.args...)
			if result.Code == 0 || !strings.Contains(result.Stderr, c.want) {
				t.Errorf("the bake ended with code %d and %q, want a failure and %q", result.Code, result.Stderr, c.want)
			}
			if string(p.read("scene.level")) != "the last bake" {
				t.Error("the level file has changed")
			}
		})
	}
}

func TestGodotTellsAStaleBake(t *testing.T) {
	p := newProject(t)
	p.writeScene(room)
	p.bake()
	baked := p.read("scene.level")
	for change, want := range map[string]int{
		node("OmniLight3D", ".", "Lamp"):   0,
		"position = Vector3(0, 0.01, 0)\n": 3,
	} {
		p.writeScene(room + change)
		if result := p.run(bakeScript, "scene.tscn", "scene.level", "--check"); result.Code != want {
			t.Errorf("with %q the check ended with code %d, want %d:\n%s", change, result.Code, want, result.Stdout)
		}
	}
	if !bytes.Equal(baked, p.read("scene.level")) {
		t.Error("the check has changed the level file")
	}
}
