package reload

import (
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxEntries ends a loop of symbolic links. It is well over what content may have.
const maxEntries = 50_000

// leftovers are the extensions of what editors, Godot and the baker write beside a file.
var leftovers = []string{".tmp", ".swp", ".bak", ".uid", ".import"}

// A stamp changes when a folder's files do. No folder has the zero stamp.
type stamp struct {
	all uint64
	// withoutScripts leaves out Lua, which its plugin reloads with no restart.
	withoutScripts uint64
}

// look stamps dir, and follows symbolic links as the content's loader does. What cannot
// be read counts as missing, and is for the check to report.
func look(dir string) stamp {
	all, withoutScripts, seen := fnv.New64a(), fnv.New64a(), 0
	for folders := []string{dir}; len(folders) > 0 && seen < maxEntries; folders = folders[1:] {
		entries, _ := os.ReadDir(folders[0])
		seen += len(entries)
		for _, entry := range entries {
			path := filepath.Join(folders[0], entry.Name())
			info, err := os.Stat(path)
			if err != nil || isLeftover(entry.Name()) {
				continue
			}
			if info.IsDir() {
				folders = append(folders, path)
				continue
			}
			line := fmt.Appendln(nil, path, info.Size(), info.ModTime().UnixNano(), info.Mode())
			all.Write(line)
			if !strings.EqualFold(filepath.Ext(path), ".lua") {
				withoutScripts.Write(line)
			}
		}
	}
	return stamp{all.Sum64(), withoutScripts.Sum64()}
}

func isLeftover(name string) bool {
	return strings.IndexAny(name, ".#~") == 0 || strings.HasSuffix(name, "~") || slices.Contains(leftovers, filepath.Ext(name))
}
