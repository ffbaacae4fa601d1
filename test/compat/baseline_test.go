package compat

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/test/apptest"
)

var update = flag.Bool("update", false, "record the baselines and NOTICES.md afresh")

// hold fails the test for each fact of the named baseline that is no longer so.
func hold(t *testing.T, name string, facts []string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		write(t, path, []byte(strings.Join(slices.Compact(slices.Sorted(slices.Values(facts))), "\n")+"\n"))
	}
	for _, promise := range strings.Split(strings.TrimSpace(string(read(t, path))), "\n") {
		if !slices.Contains(facts, promise) {
			t.Errorf("%s promises what is no longer so (see docs/compatibility.md):\n\t%s", path, promise)
		}
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return data
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	check(t, os.WriteFile(path, data, 0o644))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// goList returns the lines that "go list" prints for the given system.
func goList(t *testing.T, goos string, args ...string) []string {
	t.Helper()
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Dir = apptest.Root()
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos)
	cmd.Stderr = t.Output()
	output, err := cmd.Output()
	check(t, err)
	return strings.FieldsFunc(string(output), func(r rune) bool { return r == '\n' })
}
