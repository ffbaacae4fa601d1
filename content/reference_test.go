package content_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/waystone-mmo/waystone/game/gametest"
)

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestReferenceNamesEveryKey(t *testing.T) {
	page, tag := read(t, "../docs/content.md"), regexp.MustCompile("`content:\"([a-z_]+)")
	loader, _ := filepath.Glob("../game/internal/engine/content/*.go")
	stock, _ := filepath.Glob("../game/plugins/*/*.go")
	keys := 0
	for _, source := range append(loader, stock...) {
		if strings.HasSuffix(source, "_test.go") {
			continue
		}
		for _, match := range tag.FindAllStringSubmatch(read(t, source), -1) {
			if keys++; !regexp.MustCompile("[`.]" + match[1] + "[`.\\]]").MatchString(page) {
				t.Errorf("the key %q of %s is not in the reference", match[1], source)
			}
		}
	}
	if keys == 0 {
		t.Error("no keys were found")
	}
}

func TestReferenceExamplesMakeAWorld(t *testing.T) {
	var world strings.Builder
	for _, block := range regexp.MustCompile("(?s)```toml(.*?)```").FindAllStringSubmatch(read(t, "../docs/content.md"), -1) {
		world.WriteString(block[1])
	}
	if err := gametest.Check(gametest.Config{Plugins: plugins(), Content: fstest.MapFS{"world.toml": {Data: []byte(world.String())}}}); err != nil {
		t.Error(err)
	}
}
