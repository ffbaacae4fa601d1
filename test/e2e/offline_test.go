package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

func TestHooksSeeTheRestrictionsOfAnOfflineCharacter(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for name, text := range map[string]string{
		"world.toml": `zones.meadow = { name = "Meadow", spawn = [32, 32], terrain = { seed = 1, size = 64, height = 0, water = 0, trees = 0 } }`,
		"scripts/visit.lua": `on("joined", function(e)
			log("visit", e.player:connected(), e.player:muted(), e.player:limited_guest())
		end)`,
	} {
		path := filepath.Join(dir, name)
		os.MkdirAll(filepath.Dir(path), 0o700)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	site := apptest.NewSite(t, "WAYSTONE_CONTENT_DIR="+dir)
	server, pool := site.Start("serve"), dbtest.Connect(t, site.DatabaseURL)
	admin, id := site.Admin(server), newCharacter(apptest.NewAPI(t, server.Portal).Register("ann"), "Annika")

	for _, step := range []struct{ sql, want string }{
		{"SELECT", "visit false false false"},
		{"INSERT INTO sanctions (kind, account_id, reason, issued_by) SELECT 'mute', account_id, 'spam', 'staff' FROM characters", "visit false true false"},
		{"UPDATE accounts SET guest = true WHERE username = 'ann'", "visit false true true"},
	} {
		if _, err := pool.Exec(t.Context(), step.sql); err != nil {
			t.Fatal(err)
		}
		admin.Must("PATCH", "/characters/"+id, apptest.JSON{"grant": apptest.JSON{"gold": 1}}, nil)
		apptest.Eventually(t, "the script logs "+step.want, func() bool { return strings.Contains(server.Log(), step.want) })
	}
}
