package clienttest

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/godottest"
)

const yardScene = `[gd_scene format=3]
[ext_resource type="Script" path="res://addons/waystone/nodes/marker_3d.gd" id="WaystoneMarker3D"]
[ext_resource type="Script" path="res://addons/waystone/nodes/door_3d.gd" id="WaystoneDoor3D"]
[ext_resource type="Script" path="res://addons/waystone/nodes/area_3d.gd" id="WaystoneArea3D"]
%s[node name="Yard" type="Node3D"]
%s`

// yardWalker is an autoload that walks into the house, and then up to its roof.
const yardWalker = `extends Node
func _ready() -> void:
	while not Waystone.own:
		await get_tree().process_frame
	await Waystone.player.reconciled
	print("entered at ", Waystone.player.position.round())
	var door := get_tree().current_scene.get_node("Yard/Door")
	print("door shown: ", door.visible)
	await _hold("ui_up", func(at: Vector3) -> bool: return at.z < -3.0)
	print("door shown: ", door.visible)
	await _hold("ui_down", func(at: Vector3) -> bool: return at.z > 6.0)
	await _hold("ui_right", func(at: Vector3) -> bool: return at.x > 2.5)
	await _hold("ui_up", func(at: Vector3) -> bool: return at.z < -4.0)
	print("climbed to ", roundi(Waystone.player.position.y))
	for entity: Waystone.Entity in Waystone.entities.values():
		print(entity.title, " is at height ", roundi(entity.position.y))
	get_tree().quit()

func _hold(action: String, arrived: Callable) -> void:
	Input.action_press(action)
	while not arrived.call(Waystone.player.position):
		await get_tree().process_frame
	Input.action_release(action)
`

// sceneOf returns the scene that the page's tables of nodes describe.
func sceneOf(t *testing.T, page string) string {
	t.Helper()
	bases := map[string]string{"WaystoneMarker3D": "Marker3D", "WaystoneDoor3D": "Node3D", "WaystoneArea3D": "Area3D"}
	row := regexp.MustCompile("(?m)^   \\| (\\w+) \\| `(\\w+)` \\| (\\w+) \\| (.+?) \\|(.*)\\|$")
	var resources, nodes strings.Builder
	for _, cells := range row.FindAllStringSubmatch(page, -1) {
		name, class, parent := cells[1], cells[2], strings.Replace(cells[3], "Yard", ".", 1)
		if base, ok := bases[class]; ok {
			fmt.Fprintf(&nodes, "[node name=%q type=%q parent=%q]\nscript = ExtResource(%q)\n", name, base, parent, class)
		} else {
			fmt.Fprintf(&nodes, "[node name=%q type=%q parent=%q]\n", name, class, parent)
		}
		fmt.Fprintf(&nodes, "position = Vector3(%s)\n", cells[4])
		for setting := range strings.SplitSeq(cells[5], ";") {
			switch label, value, _ := strings.Cut(strings.Trim(setting, " *"), "** "); label {
			case "":
			case "Use Collision":
				nodes.WriteString("use_collision = true\n")
			case "Operation":
				nodes.WriteString("operation = 2\n")
			case "Size":
				fmt.Fprintf(&nodes, "size = Vector3(%s)\n", value)
			case "Rotation":
				fmt.Fprintf(&nodes, "rotation_degrees = Vector3(%s)\n", value)
			case "Kind":
				fmt.Fprintf(&nodes, "kind = %q\n", value)
			case "Shape":
				_, size, _ := strings.Cut(value, " is ")
				fmt.Fprintf(&resources, "[sub_resource type=\"BoxShape3D\" id=%q]\nsize = Vector3(%s)\n", name, size)
				fmt.Fprintf(&nodes, "shape = SubResource(%q)\n", name)
			default:
				t.Fatalf("%s has the unknown setting %q", name, setting)
			}
		}
	}
	return fmt.Sprintf(yardScene, &resources, &nodes)
}

// TestGodotLevelTutorial follows docs/level-tutorial.md with the nodes and the code
// on that page, and a character that was made in the sample world.
func TestGodotLevelTutorial(t *testing.T) {
	r := serve(t)
	r.hero("Alice")
	r.server.Stop()
	first := codeBlocks(r.read(filepath.Join(apptest.Root(), "docs", "godot-tutorial.md")))
	page := r.read(filepath.Join(apptest.Root(), "docs", "level-tutorial.md"))
	code, game := codeBlocks(page), filepath.Join(r.site.Dir, "mygame")
	copyFolders(t, game)
	for name, text := range map[string]string{
		"project.godot":            emptyProject + "[autoload]\nWaystone=\"*res://addons/waystone/waystone.gd\"\nWalker=\"*res://walker.gd\"\n",
		"walker.gd":                yardWalker,
		"main.tscn":                mainScene,
		"main.gd":                  "extends Node3D\n",
		"yard.tscn":                sceneOf(t, page),
		"content/zones.toml":       code["toml"][0],
		"content/npcs.toml":        code["toml"][1],
		"content/scripts/door.lua": code["lua"][0],
	} {
		r.write(filepath.Join(game, name), text)
	}

	godottest.Finish(t, godottest.Command(t, game, "--headless", "--script", "res://addons/waystone/bake.gd", "--", "yard.tscn", "content/yard.level", "--no-import"))
	if report := r.site.MustRun("", "level", "check", filepath.Join(game, "content", "yard.level")).Stdout; !strings.Contains(report, "No mistakes.") {
		t.Errorf("the level's check printed:\n%s", report)
	}

	r.server = r.site.Start("serve", "--content-dir", filepath.Join(game, "content"))
	script := first["gdscript"][0] + code["gdscript"][0] + code["gdscript"][1]
	r.write(filepath.Join(game, "main.gd"), strings.NewReplacer("http://127.0.0.1:8082", r.server.Portal, "my password", apptest.Password).Replace(script))
	printed := godottest.Finish(t, godottest.Command(t, game, "--headless"))
	for _, want := range []string{`entered at \(0(\.0)?, 0(\.0)?, 8`, "door shown: true\n(.*\n)*door shown: false", "climbed to 3", "Lookout is at height 3"} {
		if !regexp.MustCompile(want).MatchString(printed) {
			t.Errorf("the game printed %q, want %q", printed, want)
		}
	}
}
