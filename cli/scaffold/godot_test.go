package scaffold

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/waystone-mmo/waystone/cli/contract"
	"github.com/waystone-mmo/waystone/client"
	"github.com/waystone-mmo/waystone/client2d"
)

func readTree(t *testing.T, files fs.FS) tree {
	t.Helper()
	all := tree{}
	if err := all.add(".", files, "."); err != nil {
		t.Fatal(err)
	}
	return all
}

func TestTheGodotProjectsAreBuiltInWholeAndStaySmall(t *testing.T) {
	size := 0
	for folder, files := range map[string]fs.FS{"client": client.FS, "client2d": client2d.FS} {
		entries, err := os.ReadDir(filepath.Join(clone, folder))
		if err != nil {
			t.Fatal(err)
		}
		for _, entry := range entries {
			name := entry.Name()
			leftOut := name[0] == '.' || name == folder+".go" || slices.Contains([]string{"client/tests", "client/art", "client2d/addons"}, folder+"/"+name)
			if _, err := fs.Stat(files, name); err != nil && !leftOut {
				t.Errorf("%s/%s is not in the go:embed line of %[1]s/%[1]s.go", folder, name)
			}
		}
		for _, data := range readTree(t, files) {
			size += len(data)
		}
	}
	if size > 4<<20 {
		t.Errorf("every server's binary carries %d bytes of them, want at most 4 MiB", size)
	}
}

var (
	resourcePath = regexp.MustCompile(`(?:path=|placeholder=|preload\(|main_scene=)"res://([^."][^"]*)"`)
	levelFile    = regexp.MustCompile(`level_file = "(.*)"`)
)

func TestANewGamesGodotProjectBelongsToItsServer(t *testing.T) {
	for name, is2D := range map[string]bool{"Zoë's 3D game": false, "flat": true} {
		dir := filepath.Join(t.TempDir(), name)
		if err := Write(dir, Options{Is2D: is2D}); err != nil {
			t.Fatal(err)
		}
		files, levels := readTree(t, os.DirFS(dir)), 0
		for file, data := range files {
			for _, match := range resourcePath.FindAllSubmatch(data, -1) {
				if files["client/"+string(match[1])] == nil {
					t.Errorf("%s: %s needs %s", name, file, match[1])
				}
			}
			if match := levelFile.FindSubmatch(data); match != nil && strings.HasSuffix(file, ".tscn") {
				levels++
				if baked := filepath.ToSlash(filepath.Join("client", string(match[1]))); files[baked] == nil || !isBelow(baked, "content") {
					t.Errorf("%s: %s bakes to %s, which the server does not read", name, file, baked)
				}
			}
		}
		project := string(files["client/project.godot"])
		if levels == 0 || !strings.Contains(project, `config/name="`+name+`"`) || strings.Contains(project, "cmd/waystone") || strings.Contains(project, "client2d") {
			t.Errorf("%s has %d levels, and its project.godot is:\n%s", name, levels, project)
		}
		if _, err := contract.Generate(filepath.Join(dir, "rpc_contract.json")); err != nil {
			t.Error(err)
		}
		if update, err := UpdateAddon(filepath.Join(dir, "client")); err != nil || !cmp.Equal(update, Update{}) {
			t.Errorf("%s does not have the newest addon: %v, %v", name, update, err)
		}
	}
}

func TestAnUpdateOfTheAddonLosesNothing(t *testing.T) {
	project := t.TempDir()
	if _, err := UpdateAddon(project); err == nil || !strings.Contains(err.Error(), "is not a Godot project") {
		t.Errorf("with no project, got %v", err)
	}
	stock := readTree(t, client.FS)
	generated := stock["addons/waystone/rpc/chat.gd"]
	kept := tree{
		"project.godot":                   []byte("mine"),
		"addons/waystone/LICENSE":         []byte("from the archive"),
		"addons/waystone/rpc/dice.gd":     generated,
		"addons/waystone/rpc/dice.gd.uid": []byte("uid://dice"),
		"addons/waystone/portal.gd.uid":   []byte("uid://known_to_scenes"),
		"addons/waystone/link.gd":         []byte(strings.ReplaceAll(string(stock["addons/waystone/link.gd"]), "\n", "\r\n")),
		"game/rpc/dice.gd":                generated,
		"game/items.gd":                   []byte("mine"),
	}
	replaced := tree{
		"addons/waystone/portal.gd":    []byte("old, and edited"),
		"addons/waystone/sight.gd":     []byte("gone from the addon"),
		"addons/waystone/sight.gd.uid": []byte("uid://sight"),
		"game/rpc/bag.gd":              generated,
	}
	want := tree{}
	want.add(addonFolder, client.FS, addonFolder)
	want.add(stockFolder, client.FS, stockFolder)
	maps.Copy(want, kept)
	kept.write(project)
	replaced.write(project)

	update, err := UpdateAddon(project)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(replaced, readTree(t, os.DirFS(update.Backup))); diff != "" {
		t.Errorf("the backup:\n%s", diff)
	}
	os.RemoveAll(update.Backup)
	if diff := cmp.Diff(want, readTree(t, os.DirFS(project))); diff != "" {
		t.Errorf("the project:\n%s", diff)
	}

	// A project with no stock groups gets none.
	bare := t.TempDir()
	tree{"project.godot": nil}.write(bare)
	update, err = UpdateAddon(bare)
	if err != nil || !slices.Contains(update.Written, "addons/waystone/plugin.cfg") || slices.Contains(update.Written, "game/rpc/bag.gd") {
		t.Errorf("in a bare project: %v, %v", update, err)
	}
}
