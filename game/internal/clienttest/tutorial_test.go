package clienttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/internal/apptest"
	"github.com/waystone-mmo/waystone/internal/godottest"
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
	await Waystone.player.reconciled
	var start := Waystone.player.position
	Input.action_press("ui_down")
	while Waystone.own.position.z < start.z + 5.0:
		await get_tree().process_frame
	print("walked, seen from ", get_viewport().get_camera_3d().get_parent().title)
	get_tree().quit()
`

// codeBlocks returns the page's fenced blocks by language, without their list's indent.
func codeBlocks(page string) map[string][]string {
	blocks := map[string][]string{}
	for _, match := range regexp.MustCompile("(?ms)^   ```(\\w+)\n(.*?)^   ```").FindAllStringSubmatch(page, -1) {
		blocks[match[1]] = append(blocks[match[1]], regexp.MustCompile("(?m)^   ").ReplaceAllString(match[2], ""))
	}
	return blocks
}

// TestGodotTutorials follows docs/godot-tutorial.md with the code on that page.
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

	r.check(os.CopyFS(filepath.Join(game, "addons", "waystone"), os.DirFS(filepath.Join(godottest.Project(), "addons", "waystone"))))
	r.write(filepath.Join(game, "project.godot"), emptyProject+code["ini"][0]+"Reader=\"*res://reader.gd\"\n")
	r.write(filepath.Join(game, "main.tscn"), mainScene)
	r.write(filepath.Join(game, "reader.gd"), reader)
	play(code["gdscript"][0], "Alice Hello!")

	r.server.Stop()
	r.site.MustRun("", "new", "--source", apptest.Root(), server)
	r.site.Dir = server
	r.write(filepath.Join(server, "rpc_contract.json"), code["json"][0])
	r.site.MustRun("", "contract", "gen")
	r.write(filepath.Join(server, "dice", "dice.go"), code["go"][0])
	main := filepath.Join(server, "main.go")
	r.write(main, strings.NewReplacer(
		"import (", "import (\n\"example.com/myserver/dice\"",
		"waystone.Main(", "waystone.Main(\ndice.Plugin(),",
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
	play(code["gdscript"][0]+code["gdscript"][1]+large, `d20: \d+\nd9007199254740993: \d+`)
}
