package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestNewPrintsTheReplaceLineOrWritesIt(t *testing.T) {
	clone, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	run := func(command newCommand) (printed, goMod string) {
		var stdout strings.Builder
		if err := command.Run(t.Context(), &app{stdout: &stdout}); err != nil {
			t.Fatal(err)
		}
		written, _ := os.ReadFile(filepath.Join(command.Dir, "go.mod"))
		return stdout.String(), string(written)
	}

	t.Chdir(t.TempDir())
	printed, _ := run(newCommand{Dir: "Bob's game"})
	for _, want := range []string{`cd 'Bob'\''s game'`, "go mod edit -replace github.com/waystone-mmo/waystone=/path/to/"} {
		if !strings.Contains(printed, want) {
			t.Errorf("want %q in:\n%s", want, printed)
		}
	}
	printed, goMod := run(newCommand{Dir: "other", Source: clone})
	if strings.Contains(printed, "-replace") || !strings.Contains(goMod, "replace github.com/waystone-mmo/waystone => ") {
		t.Errorf("with a source it printed:\n%s\nand wrote:\n%s", printed, goMod)
	}
}
