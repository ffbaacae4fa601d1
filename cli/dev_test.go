//go:build linux

package cli

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/cli/config"
	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

func writeContent(t *testing.T, site *apptest.Site, name, text string) {
	t.Helper()
	path := filepath.Join(site.Dir, "content", name)
	os.MkdirAll(filepath.Dir(path), 0o755)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func zoneNamed(name string) string {
	return fmt.Sprintf("[zones.isle]\nname = %q\nspawn = [32, 32]\nterrain = { size = 64 }\n", name)
}

func TestDevReloadsWithPlayersKeptIn(t *testing.T) {
	t.Parallel()
	site := apptest.NewDevSite(t)
	writeContent(t, site, "zones.toml", zoneNamed("First")+"nme = 1\n")
	cmd := site.Command("-C", site.Dir, "dev")
	cmd.Dir = t.TempDir()
	dev := apptest.Launch(t, cmd)
	logged := func(text string, times int) {
		t.Helper()
		apptest.Eventually(t, "the log has "+text, func() bool { return strings.Count(dev.Log(), text) >= times })
	}
	serves := func(name string) bool {
		content, _ := apptest.Get(dev.Portal + "/api/v1/content")
		return strings.Contains(content, name)
	}
	logged("starts once they are corrected", 1)
	writeContent(t, site, "zones.toml", zoneNamed("First"))
	dev.AwaitAddresses()

	portal, err := bots.NewPortal(t.Context(), dbtest.Connect(t, site.DatabaseURL))
	if err != nil {
		t.Fatal(err)
	}
	ids, err := portal.Enrol(t.Context(), "main", 1, nil)
	if err != nil {
		t.Fatal(err)
	}
	player, err := portal.Join(t.Context(), ids[0], bots.Options{Resume: portal.Resume})
	if err != nil {
		t.Fatal(err)
	}
	defer player.Close()

	// A good file waits for a bad one, and is not forgotten when that is corrected.
	writeContent(t, site, "scripts/mine.lua", "\nlocal = 1")
	writeContent(t, site, "zones.toml", zoneNamed("Second"))
	logged("goes on with what it had", 1)
	logged("mine.lua:2", 1)
	if !serves("First") || player.Err() != nil || player.Stats().Resumes != 0 {
		t.Fatalf("a mistake has disturbed the server: %v, %+v", player.Err(), player.Stats())
	}
	writeContent(t, site, "scripts/mine.lua", "local one = 1")
	apptest.Eventually(t, "the player is back, in the new content", func() bool {
		return serves("Second") && player.Stats().Resumes == 1 && player.State().Seeing
	})

	before := strings.Count(dev.Log(), "scripts reloaded")
	writeContent(t, site, "scripts/mine.lua", "local two = 22")
	logged("scripts reloaded", before+1)
	dev.Stop()
	if reloads := strings.Count(dev.Log(), "reloading the content"); reloads != 1 || serves("Second") {
		t.Errorf("there were %d reloads, want 1; the server has outlived dev: %t", reloads, serves("Second"))
	}
}

func TestDevEndsIfItsServerCannotStart(t *testing.T) {
	t.Parallel()
	site := apptest.NewDevSite(t)
	refused(t, site.Run("", "dev"), exitFailed, "WAYSTONE_CONTENT_DIR")
	refused(t, site.Run("", "-C", "nowhere", "dev"), exitUsage, "-C must name a folder")

	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	writeContent(t, site, "zones.toml", zoneNamed("First"))
	if result := site.Run("", "dev", "--admin-addr", taken.Addr().String()); result.Code != exitFailed || !strings.Contains(result.Stderr, "cannot listen") {
		t.Errorf("with its port taken: %+v", result)
	}
}

func TestAnAttachedServerEndsWithItsParent(t *testing.T) {
	t.Parallel()
	site := apptest.NewDevSite(t)
	writeContent(t, site, "zones.toml", zoneNamed("First"))
	// The pipe stays open, as it does in a game that has outlived its editor.
	stdin, held, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	defer stdin.Close()
	site.Prefix = []string{"sh", "-c", `"$@"; exit`, "sh"}
	cmd := site.Command("--attached", "dev")
	cmd.Stdin = stdin
	editor := apptest.Launch(t, cmd)
	editor.AwaitAddresses()
	if running := processesIn(site.Dir); len(running) != 3 {
		t.Fatalf("want the parent, dev and serve, got %v", running)
	}
	editor.Kill()
	apptest.Eventually(t, "dev and serve have ended", func() bool { return len(processesIn(site.Dir)) == 0 })
}

func TestEachGameInDevelopmentHasItsOwnData(t *testing.T) {
	usual, err := config.Database{}.Folder()
	if err != nil {
		t.Skip(err)
	}
	seen := map[string]bool{usual: true}
	for _, content := range []string{"/a/game/content", "/b/game/content"} {
		var c devCommand
		c.ContentDir = content
		dir, err := c.ownDataDir()
		if err != nil || seen[dir] {
			t.Errorf("%s has %s, which is not its own: %v", content, dir, err)
		}
		seen[dir] = true
	}
}
