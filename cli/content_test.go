package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/content"
	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

func TestContentCheck(t *testing.T) {
	site := apptest.NewPrivateSite(t)
	dir := filepath.Join(site.Dir, "world")
	if err := os.CopyFS(dir, content.FS); err != nil {
		t.Fatal(err)
	}
	_, hash, _ := strings.Cut(site.MustRun("", "content", "check").Stdout, "hash is ")
	if got := site.MustRun("", "content", "check", "world").Stdout; hash == "" || !strings.HasSuffix(got, hash) {
		t.Errorf("a copy of the sample gives %q, want the hash %q", got, hash)
	}

	mistakes := "\ufeff[monsters.rat]\r\nname = \"Rat\"\r\nhealth = 5\r\nlot = \"boar\"\r\nloot = \"rat\"\r\n"
	if err := os.WriteFile(filepath.Join(dir, "rats.toml"), []byte(mistakes), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, result := range []apptest.Result{
		site.Run("", "content", "check", "world"),
		site.With("WAYSTONE_CONTENT_DIR="+dir).Run("", "content", "check"),
	} {
		if result.Code != 1 ||
			!strings.Contains(result.Stderr, "\nrats.toml:4: monsters.rat.lot is an unknown key") ||
			!strings.Contains(result.Stderr, "\nrats.toml:5: monsters.rat.loot refers to \"rat\"") {
			t.Errorf("%+v", result)
		}
	}
	if result := site.Run("", "content", "check", "nowhere"); result.Code != 1 || !strings.Contains(result.Stderr, "nowhere") {
		t.Errorf("a missing folder gives %+v", result)
	}
}

func TestTheSampleWorldNeverRunsOnAnotherGamesCharacters(t *testing.T) {
	site := apptest.NewSite(t)
	site.Start("web").Stop()
	pool := dbtest.Connect(t, site.DatabaseURL)
	portal, err := bots.NewPortal(t.Context(), pool)
	if err == nil {
		_, err = portal.Enrol(t.Context(), "main", 1, func(int) (x, z float64) { return 256, 256 })
	}
	if err == nil {
		err = os.CopyFS(filepath.Join(site.Dir, "world"), content.FS)
	}
	if err != nil {
		t.Fatal(err)
	}
	refused := func(when string) {
		t.Helper()
		if result := site.Run("", "serve"); result.Code != 1 || !strings.Contains(result.Stderr, "Set WAYSTONE_CONTENT_DIR") {
			t.Errorf("%s: %+v", when, result)
		}
	}
	moveTo := func(zone string) {
		t.Helper()
		if _, err := pool.Exec(t.Context(), "UPDATE characters SET zone = $1", zone); err != nil {
			t.Fatal(err)
		}
	}

	moveTo("harbour")
	refused("with a character in a zone that the sample lacks")
	moveTo("ember")
	site.Start("web").Stop()
	site.With("WAYSTONE_CONTENT_DIR=world").Start("web").Stop()
	refused("after a run with other content")
}
