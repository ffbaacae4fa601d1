package clienttest

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/godottest"
)

// projectFiles returns the text of each file of a project, but for the editor's cache.
func (r *realm) projectFiles(dir string) map[string]string {
	r.Helper()
	files := map[string]string{}
	r.check(fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case path == ".godot":
			return fs.SkipDir
		case !entry.IsDir():
			files[path] = r.read(filepath.Join(dir, path))
		}
		return nil
	}))
	return files
}

// freshClone returns a copy of the example that no editor has opened.
func (r *realm) freshClone() string {
	r.Helper()
	dir := r.TempDir()
	for path, text := range r.projectFiles(godottest.Project()) {
		r.write(filepath.Join(dir, path), text)
	}
	return dir
}

// pluginFolders lists the folders of the example's game that are one plugin's.
func (r *realm) pluginFolders() (names []string) {
	r.Helper()
	entries, err := os.ReadDir(filepath.Join(godottest.Project(), "game"))
	r.check(err)
	for _, entry := range entries {
		if entry.IsDir() && entry.Name() != "rpc" && entry.Name() != "ui" {
			names = append(names, entry.Name())
		}
	}
	return names
}

// shownFolders lists those of which a scene is in the running game.
func (c client) shownFolders() []string {
	c.r.Helper()
	scenes := godottest.Eval[string](c.Puppet, `" ".join(scene_paths())`)
	return slices.DeleteFunc(c.r.pluginFolders(), func(name string) bool { return !strings.Contains(scenes, "res://game/"+name+"/") })
}

var warningOrError = regexp.MustCompile(`(?m)^.*(?:WARNING|ERROR): .*`)

const packPreset = `[preset.0]
name="Pack"
platform="Linux"
export_filter="all_resources"
include_filter=""
exclude_filter=""

[preset.0.options]
binary_format/architecture="x86_64"
`

func TestGodotOpensRunsAndExportsAFreshClone(t *testing.T) {
	r := serve(t)
	dir := r.freshClone()
	before := r.projectFiles(dir)
	for _, args := range [][]string{
		{"--quit-after", "20"},
		{"--editor", "--import", "res://main.tscn"},
		// GDScript's warnings are reported only to a debugger.
		{"--debug", "--script", "res://tests/load_all.gd", "--", "res://"},
	} {
		log := godottest.Log(t, godottest.Command(t, dir, append([]string{"--headless"}, args...)...))
		for _, line := range warningOrError.FindAllString(log, -1) {
			if !godottest.IsAboutTheBuild(line) {
				t.Errorf("godot %s: %s", strings.Join(args, " "), line)
			}
		}
	}
	if diff := cmp.Diff(before, r.projectFiles(dir)); diff != "" {
		t.Errorf("the project has changed:\n%s", diff)
	}

	// An export renames every scene and script, so the plugins' folders list other files.
	pack := filepath.Join(t.TempDir(), "game.pck")
	r.write(filepath.Join(dir, "export_presets.cfg"), packPreset)
	godottest.Edit(t, dir, "--export-pack", "Pack", pack)
	c := r.adopt(godottest.StartWith(t, godottest.Command(t, filepath.Dir(pack), "--main-pack", pack)))
	c.paste(r.hero("Alice").pass())
	c.walk("W", 1)
	c.Until(`nearest("Maren").has_component("Npc")`)
	c.Until(`figure_of("Maren").animator.gait == "idle" and figure_of("Maren").find_child("Top", true, false).mesh != null`)
	if got, want := c.shownFolders(), r.pluginFolders(); !slices.Equal(got, want) {
		t.Errorf("the pack shows the parts %q, want %q", got, want)
	}
}

// The editor saves project.godot when it opens in a window, though not when headless.
func TestGodotSavesTheProjectSettingsUnchanged(t *testing.T) {
	t.Parallel()
	r := &realm{T: t}
	dir := r.freshClone()
	// Each build writes its own version, and one with a single renderer does not name that.
	ofTheBuild := regexp.MustCompile(`(?m)^(?:config/features|renderer/rendering_method).*\n`)
	settings := func() string { return ofTheBuild.ReplaceAllString(r.read(filepath.Join(dir, "project.godot")), "") }
	before := settings()
	r.write(filepath.Join(dir, "save.gd"), "extends SceneTree\nfunc _initialize() -> void:\n\tquit(ProjectSettings.save())\n")
	godottest.Finish(t, godottest.Command(t, dir, "--headless", "--script", "res://save.gd"))
	if diff := cmp.Diff(before, settings()); diff != "" {
		t.Errorf("saving changes project.godot:\n%s", diff)
	}
}

func TestGodotRunsWithoutEachPluginsFolder(t *testing.T) {
	server := serve(t)
	alice, folders := server.hero("Alice"), server.pluginFolders()
	server.bot("Bob")
	for _, gone := range append(folders, "") {
		t.Run("game/"+gone, func(t *testing.T) {
			r := &realm{t, server.site, server.server}
			dir := r.freshClone()
			r.check(os.RemoveAll(filepath.Join(dir, "game", gone)))
			c := r.adopt(godottest.StartWith(t, godottest.Command(t, dir)))
			c.paste(alice.pass())
			c.Shows("Bob")
			want := slices.DeleteFunc(slices.Clone(folders), func(name string) bool { return name == gone || gone == "" })
			if got := c.shownFolders(); !slices.Equal(got, want) {
				t.Errorf("it shows the parts %q, want %q", got, want)
			}
			c.Quit()
			apptest.Eventually(t, "Alice has left", func() bool { return !alice.online() })
		})
	}
}
