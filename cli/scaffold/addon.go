package scaffold

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/cli/contract"
	"github.com/waystone-mmo/waystone/client"
)

const (
	addonFolder = "addons/waystone"
	// stockFolder has the stock plugins' groups and components, which must match the
	// server's as the addon's must.
	stockFolder = "game/rpc"
)

// An Update is what [UpdateAddon] did. Its paths are relative to the project.
type Update struct {
	Written, Removed []string
	// Backup is the folder that has whatever was overwritten or removed, if anything was.
	Backup string
}

// UpdateAddon gives a Godot project this release's addon, and the stock plugins' groups
// if it has their folder. It removes the scripts and scenes that the addon no longer has,
// except those that were generated from a contract.
func UpdateAddon(project string) (update Update, err error) {
	files := os.DirFS(project)
	if _, err := fs.Stat(files, "project.godot"); err != nil {
		return update, fmt.Errorf("%s is not a Godot project: name the folder that holds project.godot", project)
	}
	old, current, err := readAddons(files)
	if err != nil {
		return update, fmt.Errorf("read the addon in %s: %w", project, err)
	}
	write, remove := compare(old, current)

	replaced := tree{}
	for _, name := range slices.Concat(write, remove) {
		if data, exists := old[name]; exists {
			replaced[name] = data
		}
	}
	if len(replaced) > 0 {
		// Neither Godot nor git looks in .godot.
		backup := filepath.Join(project, ".godot", "waystone-"+time.Now().Format("20060102-150405.000"))
		if err := replaced.write(backup); err != nil {
			return update, fmt.Errorf("keep a copy of the old addon: %w", err)
		}
		update.Backup = backup
	}
	for _, name := range write {
		if err := (tree{name: current[name]}).write(project); err != nil {
			return update, err
		}
		update.Written = append(update.Written, name)
	}
	for _, name := range remove {
		if err := os.Remove(filepath.Join(project, name)); err != nil {
			return update, err
		}
		update.Removed = append(update.Removed, name)
	}
	return update, nil
}

// readAddons returns what the project has, and what it should have.
func readAddons(project fs.FS) (old, current tree, err error) {
	old, current = tree{}, tree{}
	err = current.add(addonFolder, client.FS, addonFolder)
	for _, folder := range []string{addonFolder, stockFolder} {
		if _, missing := fs.Stat(project, folder); !errors.Is(missing, fs.ErrNotExist) {
			err = errors.Join(err, old.add(folder, project, folder), current.add(folder, client.FS, folder))
		}
	}
	return old, current, err
}

func compare(old, current tree) (write, remove []string) {
	unix := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
	for _, name := range slices.Sorted(maps.Keys(current)) {
		// The project's scenes know a script by the id that it has there.
		data, exists := old[name]
		if !exists || path.Ext(name) != ".uid" && !bytes.Equal(unix(data), unix(current[name])) {
			write = append(write, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(old)) {
		_, stays := current[name]
		isCode := path.Ext(name) == ".gd" || path.Ext(name) == ".tscn"
		if stays || !isCode || !isBelow(name, addonFolder) || contract.IsGenerated(string(old[name])) {
			continue
		}
		remove = append(remove, name)
		if _, exists := old[name+".uid"]; exists {
			remove = append(remove, name+".uid")
		}
	}
	return write, remove
}
