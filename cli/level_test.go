package cli_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/test/apptest"
)

func TestLevelCheckAndQuery(t *testing.T) {
	site := apptest.NewPrivateSite(t)
	file := filepath.Join(apptest.Root(), "game/internal/space/level/testdata/version1.level")
	if got := site.MustRun("", "level", "check", file).Stdout; !strings.Contains(got, `"gate", closed`) {
		t.Errorf("check prints %q", got)
	}
	if got := site.MustRun(`{"ray": [[0, 1, 0], [9, 1, 0]]}`, "level", "query", file).Stdout; got != `{"hit":[2,1,0]}`+"\n" {
		t.Errorf("query prints %q", got)
	}
	if result := site.Run("", "level", "check", filepath.Join(apptest.Root(), "go.mod")); result.Code != 1 || !strings.Contains(result.Stderr, "not a level file") {
		t.Errorf("another file gives %+v", result)
	}
}
