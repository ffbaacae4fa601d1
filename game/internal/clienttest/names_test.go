package clienttest

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/test/godottest"
)

// The folders that a game copies, and where the tutorial puts them.
var copiedFolders = map[string]string{"addons/waystone": "addons/waystone", "example/scenery": "scenery"}

// scripts returns the text of each script under a folder of the example project.
func scripts(t *testing.T, folder string) map[string]string {
	t.Helper()
	project, texts := os.DirFS(godottest.Project()), map[string]string{}
	err := fs.WalkDir(project, folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".gd") {
			return err
		}
		data, err := fs.ReadFile(project, path)
		texts[path] = string(data)
		return err
	})
	if err != nil || len(texts) == 0 {
		t.Fatalf("read the scripts in %s: %v", folder, err)
	}
	return texts
}

var declaration = regexp.MustCompile(`(?m)^\s*(?:const|class|class_name|enum) +(\w+)`)

// clashingNames lists every constant, class and enum of the copied folders, without
// the addon's prefix if it has one. It leaves out the engine's own classes, whose
// names no game can take.
func clashingNames(t *testing.T) []string {
	native := strings.Fields(godottest.Run(t, "res://tests/native_classes.gd"))
	var names []string
	for folder := range copiedFolders {
		for _, text := range scripts(t, folder) {
			for _, match := range declaration.FindAllStringSubmatch(text, -1) {
				names = append(names, strings.TrimPrefix(match[1], "Waystone"))
			}
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return slices.Contains(native, name) })
}

// copyFolders puts the copied folders into the project in dir.
func copyFolders(t *testing.T, dir string) {
	t.Helper()
	for from, to := range copiedFolders {
		if err := os.CopyFS(filepath.Join(dir, to), os.DirFS(filepath.Join(godottest.Project(), from))); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAddonScriptsKeepToItsNamesAndPaths(t *testing.T) {
	rules := map[string]*regexp.Regexp{
		`a type's name must begin with "Waystone"`: regexp.MustCompile(
			`(?m)^\s*(?:(?:class|class_name|enum) +(\w+)|const +(\w+)[^=\n]*= *preload\("[^"]*\.gd"\))`),
		"a path must be absolute": regexp.MustCompile(`(?:preload\(|extends )"([^"]*)"`),
	}
	for path, text := range scripts(t, "addons/waystone") {
		for rule, pattern := range rules {
			for _, match := range pattern.FindAllStringSubmatch(text, -1) {
				name := strings.TrimPrefix(strings.Join(match[1:], ""), "_")
				if !strings.HasPrefix(name, "Waystone") && !strings.HasPrefix(name, "res://addons/waystone/") {
					t.Errorf("%s: %s: %s", path, strings.TrimSpace(match[0]), rule)
				}
			}
		}
	}
}

// The editor writes a missing .uid file when it opens the project, with a random
// id. The clone would then differ from git's, and from every other clone.
func TestEveryScriptAndShaderHasItsUID(t *testing.T) {
	for _, dir := range []string{godottest.Project(), godottest.Project2D()} {
		checkUIDs(t, dir)
	}
}

func checkUIDs(t *testing.T, dir string) {
	project := os.DirFS(dir)
	err := fs.WalkDir(project, ".", func(path string, _ fs.DirEntry, err error) error {
		if path == ".godot" {
			return fs.SkipDir
		}
		var partner string
		switch filepath.Ext(path) {
		case ".gd", ".gdshader", ".gdshaderinc":
			partner = path + ".uid"
		case ".uid":
			partner = strings.TrimSuffix(path, ".uid")
		default:
			return err
		}
		if _, err := fs.Stat(project, partner); err != nil {
			t.Errorf("there is %s but no %s; \"godot --headless --path %s --import\" writes .uid files", path, partner, dir)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// usesDocumentedNames has each type of the addon as a hint, next to the game's own
// of the same name.
const usesDocumentedNames = `extends Node
func _ready() -> void:
	var player: Waystone.Player = Waystone.player
	var portal: Waystone.Portal = Waystone.portal
	var terrain: Waystone.Terrain = Waystone.Terrain.new({"size": 64})
	var group: Waystone.Group = Waystone.group(preload("res://addons/waystone/rpc/chat.gd"))
	var transport: Waystone.Transport = Waystone.Transport.ENET
	var entities: Array[Waystone.Entity] = [Waystone.own]
	var level: Waystone.Level = Waystone.level
	var marker: Waystone.Marker = level.markers["gate"] if level else null
	var node: Waystone.Entity2D = Waystone.own.node_2d if marker else null
	Waystone.transport = transport
	portal.url = "nowhere"
	var reply: Waystone.Portal.Reply = await portal.worlds()
	prints(Player.whose(), player.yaw, terrain.size, group.name, entities.size(), reply.code)
	get_tree().quit()
`

func TestGodotAddonWorksWhateverNamesTheGameHas(t *testing.T) {
	t.Parallel()
	names := clashingNames(t)
	for _, kind := range []string{"global classes", "autoloads"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			r, game := &realm{T: t}, t.TempDir()
			copyFolders(t, game)
			project := emptyProject + "[autoload]\n"
			var classes []string
			for i, name := range names {
				path, script := fmt.Sprintf("own/%d.gd", i), "extends Node\nstatic func whose() -> String: return \"the game's\"\n"
				if kind == "autoloads" {
					project += fmt.Sprintf("%s=\"*res://%s\"\n", name, path)
				} else {
					script = "class_name " + name + "\n" + script
					classes = append(classes, fmt.Sprintf(`{"class": &%q, "path": "res://%s", "base": &"Node", `+
						`"language": &"GDScript", "icon": "", "is_abstract": false, "is_tool": false}`, name, path))
				}
				r.write(filepath.Join(game, path), script)
			}
			// This is the list that the editor would write, which takes it many seconds.
			r.write(filepath.Join(game, ".godot/global_script_class_cache.cfg"), "list=["+strings.Join(classes, ", ")+"]\n")
			r.write(filepath.Join(game, "project.godot"), project+"Waystone=\"*res://addons/waystone/waystone.gd\"\n")
			r.write(filepath.Join(game, "main.tscn"), mainScene)
			r.write(filepath.Join(game, "main.gd"), usesDocumentedNames)
			r.write(filepath.Join(game, "load_all.gd"), r.read(filepath.Join(godottest.Project(), "tests/load_all.gd")))

			got := godottest.Finish(t, godottest.Command(t, game, "--headless"))
			if want := regexp.MustCompile(`the game's 0(\.0)? 64(\.0)? Chat 1 unreachable`); !want.MatchString(got) {
				t.Errorf("the game printed %q, want %s", got, want)
			}
			loaded := godottest.Finish(t, godottest.Command(t, game, "--headless", "--script", "res://load_all.gd", "--", "res://addons", "res://scenery"))
			for from, to := range copiedFolders {
				for path := range scripts(t, from) {
					if path = "res://" + to + strings.TrimPrefix(path, from); !strings.Contains(loaded, path+"\n") {
						t.Errorf("%s was not loaded", path)
					}
				}
			}
		})
	}
}
