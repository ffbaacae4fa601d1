package content_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

func TestTheGuideAddsAClass(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS(".")); err != nil {
		t.Fatal(err)
	}
	for _, file := range regexp.MustCompile("(?s)```(?:toml\n#|lua\n--) content/(\\S+)\n(.*?)```").FindAllStringSubmatch(read(t, "../docs/attributes.md"), -1) {
		if lines := strings.Count(file[2], "\n"); lines >= 20 {
			t.Errorf("%s has %d lines", file[1], lines)
		}
		if err := os.WriteFile(filepath.Join(folder, file[1]), []byte(file[2]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	w := gametest.New(t, gametest.Config{Plugins: plugins(), Content: os.DirFS(folder)})
	ann := w.Join(gametest.Character{
		Name: "Ann", Choices: map[string]string{"class": "paladin", "eyes": "green"}, Holdings: map[string]int64{"pilgrim_boots": 1},
	})
	w.Step()
	if values := ann.Calls(rpc.Attributes)[0].Args[0].(map[string]any); values["health"] != 120.0 || values["faith"] != 60.0 {
		t.Errorf("a paladin starts with %v", values)
	}
	if looks, _ := gametest.Read(ann, ann.Player(), rpc.AppearanceComponent); fmt.Sprint(looks.Options) != "map[eyes:green]" {
		t.Errorf("Ann is seen with %v", looks)
	}

	ann.Call(rpc.Bag, "use", "pilgrim_boots")
	w.Settle()
	if told := ann.Told(); !slices.Contains(told, "You need level 2 for that.") {
		t.Errorf("at level 1 Ann is told %q", told)
	}
	stats := ann.Player().Stats()
	stats.Level = 2
	ann.Player().SetStats(stats)
	w.Step()
	ann.Calls(rpc.Attributes)
	ann.Call(rpc.Bag, "use", "pilgrim_boots")
	w.Step()
	w.Step()
	if maxima := ann.Calls(rpc.Attributes)[0].Args[1].(map[string]any); maxima["faith"] != 105.0 {
		t.Errorf("at level 2 and in boots, the maxima are %v", maxima)
	}
}
