package baker

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/space/level"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/godottest"
)

const bakeScript = "res://addons/waystone/bake.gd"

// A project has the addon's folder and the scripts of testdata. It has no plugin
// enabled and no autoload, and no editor has opened it.
type project struct {
	t   *testing.T
	dir string
}

func newProject(t *testing.T) project {
	t.Helper()
	godottest.Need(t)
	t.Parallel()
	p := project{t, filepath.Join(t.TempDir(), "my game")}
	for to, from := range map[string]string{".": "testdata", "addons": filepath.Join(godottest.Project(), "addons")} {
		if err := os.CopyFS(p.path(to), os.DirFS(from)); err != nil {
			t.Fatal(err)
		}
	}
	p.write("project.godot", "config_version=5\n")
	return p
}

func (p project) path(name string) string { return filepath.Join(p.dir, name) }

func (p project) write(name, text string) {
	p.t.Helper()
	if err := os.WriteFile(p.path(name), []byte(text), 0o600); err != nil {
		p.t.Fatal(err)
	}
}

func (p project) read(name string) []byte {
	p.t.Helper()
	data, err := os.ReadFile(p.path(name))
	if err != nil {
		p.t.Fatal(err)
	}
	return data
}

// writeScene saves scene.tscn. Its nodes can use the shapes "box" and "square",
// and each of the files under its own name, such as ExtResource("door_3d.gd").
func (p project) writeScene(nodes string, files ...string) {
	p.t.Helper()
	var text strings.Builder
	text.WriteString("[gd_scene format=3]\n")
	for _, file := range files {
		kind := "PackedScene"
		if strings.HasSuffix(file, ".gd") {
			kind = "Script"
		}
		fmt.Fprintf(&text, "[ext_resource type=%q path=%q id=%q]\n", kind, "res://"+file, filepath.Base(file))
	}
	text.WriteString(`[sub_resource type="BoxShape3D" id="box"]
size = Vector3(4, 2, 4)
[sub_resource type="RectangleShape2D" id="square"]
size = Vector2(64, 64)
`)
	p.write("scene.tscn", text.String()+nodes)
}

// makeScene saves scene.tscn with a function of make_scene.gd.
func (p project) makeScene(function string) {
	p.t.Helper()
	p.mustRun("res://make_scene.gd", function)
}

func (p project) run(script string, args ...string) apptest.Result {
	p.t.Helper()
	cmd := godottest.Command(p.t, p.dir, slices.Concat([]string{"--headless", "--script", script, "--"}, args)...)
	return apptest.Launch(p.t, cmd).Wait()
}

func (p project) mustRun(script string, args ...string) string {
	p.t.Helper()
	result := p.run(script, args...)
	if result.Code != 0 || len(godottest.Errors(result.Stderr+result.Stdout)) > 0 {
		p.t.Fatalf("%s ended with code %d:\n%s%s", script, result.Code, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

// bake bakes scene.tscn into scene.level, and returns that and what was printed.
func (p project) bake() (*level.Level, string) {
	p.t.Helper()
	printed := p.mustRun(bakeScript, "res://scene.tscn", p.path("scene.level"))
	l, err := level.Parse(p.read("scene.level"))
	if err != nil {
		p.t.Fatal(err)
	}
	return l, printed
}

// body returns a node with one shape, for writeScene.
func body(kind, parent, name string, properties ...string) string {
	holder, shape := "CollisionShape3D", "box"
	if strings.HasSuffix(kind, "2D") {
		holder, shape = "CollisionShape2D", "square"
	}
	return node(kind, parent, name, properties...) +
		node(holder, filepath.ToSlash(filepath.Join(parent, name)), "Shape", fmt.Sprintf("shape = SubResource(%q)", shape))
}

// node returns a node for writeScene. The root has no parent.
func node(kind, parent, name string, properties ...string) string {
	if parent != "" {
		parent = fmt.Sprintf(" parent=%q", parent)
	}
	return fmt.Sprintf("[node name=%q type=%q%s]\n%s\n", name, kind, parent, strings.Join(properties, "\n"))
}

func script(file string) string { return fmt.Sprintf("script = ExtResource(%q)", file) }

// addonNodes returns the paths of the addon's nodes, for writeScene.
func addonNodes(files ...string) []string {
	for i, file := range files {
		files[i] = "addons/waystone/nodes/" + file
	}
	return files
}
