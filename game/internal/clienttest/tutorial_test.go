package clienttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/godottest"
)

// What the editor writes for a new project whose main scene has a script.
const (
	emptyProject = "config_version=5\n\n[application]\n\nrun/main_scene=\"res://main.tscn\"\nrun/max_fps=40\n\n"
	mainScene    = `[gd_scene load_steps=2 format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
[node name="Main" type="Node3D"]
script = ExtResource("1")
`
)

// reader is an autoload that holds the down arrow, and quits once that has worked.
const reader = `extends Node
func _ready() -> void:
	while not Waystone.own:
		await get_tree().process_frame
	await Waystone.player.reconciled
	var start := Waystone.player.position
	Input.action_press("ui_down")
	while Waystone.own.position.z < start.z + 5.0:
		await get_tree().process_frame
	print("walked, seen from ", get_viewport().get_camera_3d().get_parent().title)
	if get_tree().current_scene.find_children("*", "MeshInstance3D", true, false).size() > 10:
		print("with ground")
	get_tree().quit()
`

// enabler is an editor plugin that ticks Waystone's box in the project settings,
// and then compiles the tutorial's script without a restart.
const enabler = `@tool
extends EditorPlugin
func _ready() -> void:
	var files := EditorInterface.get_resource_filesystem()
	await files.filesystem_changed
	while files.is_scanning():
		await get_tree().process_frame
	EditorInterface.set_plugin_enabled("waystone", true)
	await get_tree().process_frame
	ProjectSettings.save()
	var script := GDScript.new()
	script.source_code = FileAccess.get_file_as_string("res://typed.txt")
	print("compiled: ", error_string(script.reload()))
	get_tree().quit()
`

// enablePlugin turns the addon on in the real editor, and checks that script has no
// errors there.
func (r *realm) enablePlugin(game, script string) {
	r.Helper()
	r.write(filepath.Join(game, "project.godot"), emptyProject+
		"[editor_plugins]\n\nenabled=PackedStringArray(\"res://addons/enabler/plugin.cfg\")\n")
	r.write(filepath.Join(game, "addons/enabler/plugin.cfg"),
		"[plugin]\nname=\"Enabler\"\ndescription=\"\"\nauthor=\"\"\nversion=\"1\"\nscript=\"enabler.gd\"\n")
	r.write(filepath.Join(game, "addons/enabler/enabler.gd"), enabler)
	r.write(filepath.Join(game, "typed.txt"), script)
	if printed := godottest.Edit(r, game); !strings.Contains(printed, "compiled: OK") {
		r.Fatalf("the editor printed %q", printed)
	}
}

// codeBlocks returns the page's fenced blocks by language, without their list's indent.
func codeBlocks(page string) map[string][]string {
	blocks := map[string][]string{}
	for _, match := range regexp.MustCompile("(?ms)^   ```(\\w+)\n(.*?)^   ```").FindAllStringSubmatch(page, -1) {
		blocks[match[1]] = append(blocks[match[1]], regexp.MustCompile("(?m)^   ").ReplaceAllString(match[2], ""))
	}
	return blocks
}

// TestGodotTutorials follows docs/godot-tutorial.md with the code on that page,
// in a game that has classes of its own.
func TestGodotTutorials(t *testing.T) {
	r := serve(t)
	r.hero("Alice")
	code := codeBlocks(r.read(filepath.Join(apptest.Root(), "docs", "godot-tutorial.md")))
	game, server := filepath.Join(r.site.Dir, "mygame"), filepath.Join(r.site.Dir, "myserver")
	play := func(script, want string) {
		t.Helper()
		script = strings.NewReplacer("http://127.0.0.1:8082", r.server.Portal, "my password", apptest.Password).Replace(script)
		r.write(filepath.Join(game, "main.gd"), script)
		printed := godottest.Finish(t, godottest.Command(t, game, "--headless"))
		for _, pattern := range []string{want, "walked, seen from Alice"} {
			if !regexp.MustCompile(pattern).MatchString(printed) {
				t.Fatalf("the game printed %q, want %s", printed, pattern)
			}
		}
	}

	copyFolders(t, game)
	for _, class := range []string{"Player", "Entity", "Terrain", "Portal", "Scenery", "Dice"} {
		r.write(filepath.Join(game, "own", class+".gd"), "class_name "+class+"\nextends Node\n")
	}
	r.write(filepath.Join(game, "main.tscn"), mainScene)
	r.write(filepath.Join(game, "main.gd"), "extends Node3D\n")
	r.enablePlugin(game, code["gdscript"][0])
	r.write(filepath.Join(game, "override.cfg"), "[autoload]\n\nReader=\"*res://reader.gd\"\n")
	r.write(filepath.Join(game, "reader.gd"), reader)
	play(code["gdscript"][0], "Alice Hello!")
	play(code["gdscript"][0]+code["gdscript"][1], "with ground")

	r.server.Stop()
	r.site.MustRun("", "new", "--source", apptest.Root(), server)
	r.site.Dir = server
	r.write(filepath.Join(server, "rpc_contract.json"), code["json"][0])
	r.site.MustRun("", "contract", "gen")
	r.write(filepath.Join(server, "dice", "dice.go"), code["go"][0])
	r.write(filepath.Join(server, "aim.json"), aimContract)
	r.site.MustRun("", "contract", "gen", "aim.json")
	r.write(filepath.Join(server, "aim.go"), aimPlugin)
	main := filepath.Join(server, "main.go")
	r.write(main, strings.NewReplacer(
		"import (", "import (\n\"example.com/myserver/dice\"",
		"waystone.Main(", "waystone.Main(\ndice.Plugin(), aimPlugin,",
	).Replace(r.read(main)))
	build := exec.Command("go", "build", "-buildvcs=false", "-o", "myserver.exe")
	build.Dir, build.Env = server, append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("build the server: %v\n%s", err, output)
	}
	r.site.Binary = filepath.Join(server, "myserver.exe")
	r.site.MustRun("", "contract", "check")
	r.server = r.site.Start("serve")

	// An integer that a float cannot hold, there and back.
	const large = "\tWaystone.joined.connect(func() -> void: dice.send_roll(9007199254740993))\n"
	play(code["gdscript"][0]+code["gdscript"][2]+large, `d20: \d+\nd9007199254740993: \d+`)
	play(code["gdscript"][0]+aimScript, `turned \(-2\.25, 1\.5\)`)
	r.aimAsBot()
}
