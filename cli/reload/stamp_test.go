package reload

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWhatCountsAsAChange(t *testing.T) {
	dir, elsewhere := t.TempDir(), t.TempDir()
	if err := os.Symlink(elsewhere, filepath.Join(dir, "linked")); err != nil {
		t.Skip("no symbolic links: ", err)
	}
	os.Symlink(".", filepath.Join(elsewhere, "loop"))
	for _, c := range []struct {
		name           string
		check, restart bool
	}{
		{"zones.toml", true, true},
		{"levels/town.level", true, true},
		{"linked/items.toml", true, true},
		{"a plugin's table.csv", true, true},
		{"scripts/door.LUA", true, false},
		{"levels/town.level.41.tmp", false, false},
		{".zones.toml.swp", false, false},
		{"zones.toml~", false, false},
		{".git/index", false, false},
	} {
		before, path := look(dir), filepath.Join(dir, c.name)
		os.MkdirAll(filepath.Dir(path), 0o755)
		if err := os.WriteFile(path, nil, 0o644); err != nil {
			t.Fatal(err)
		}
		after := look(dir)
		if check, restart := after != before, after.withoutScripts != before.withoutScripts; check != c.check || restart != c.restart {
			t.Errorf("%s: a check %t and a restart %t, want %t and %t", c.name, check, restart, c.check, c.restart)
		}
		if os.Remove(path); look(dir) != before {
			t.Errorf("%s still counts once it is removed", c.name)
		}
	}
}
