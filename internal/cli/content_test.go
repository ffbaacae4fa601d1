package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/content"
	"github.com/waystone-mmo/waystone/internal/apptest"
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
