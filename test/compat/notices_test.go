package compat

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/test/apptest"
)

var (
	licenceFile = regexp.MustCompile(`(?i)(^|\.)(licen[cs]e|copying|notice)(\.md|\.txt)?$`)
	copyleft    = regexp.MustCompile(`GNU (LESSER |AFFERO )?GENERAL PUBLIC LICENSE|Mozilla Public License`)
)

func TestNoticesCoverAllThatIsEmbedded(t *testing.T) {
	t.Parallel()
	files := licenceFiles(t)
	names := slices.Sorted(maps.Keys(files))
	path := filepath.Join(apptest.Root(), "NOTICES.md")
	if *update {
		text := "# Notices\n\nThe `waystone` binary contains the work below, each under its own licence. " +
			"This file is written by `go test ./test/compat -run Notices -update`.\n\n" +
			"The repository also holds axe-core, unmodified, which only tests use and no release contains. " +
			"It is under the MPL 2.0: see `test/browsertest/testdata/axe.LICENSE`.\n"
		for _, name := range names {
			text += "\n## " + name + "\n"
			for _, file := range files[name] {
				text += fmt.Sprintf("\n````text\n%s\n````\n", strings.Trim(strings.ReplaceAll(string(read(t, file)), "\r", ""), "\n"))
			}
		}
		write(t, path, []byte(text))
	}
	notices := string(read(t, path))
	for _, name := range names {
		if len(files[name]) == 0 {
			t.Errorf("%s has no licence file", name)
		}
		if !strings.Contains(notices, "\n## "+name+"\n") {
			t.Errorf("NOTICES.md lacks %s: run go test ./test/compat -run Notices -update", name)
		}
	}
	if found := copyleft.FindString(notices); found != "" {
		t.Errorf("something embedded is under the %s", found)
	}
}

// licenceFiles finds the licences of the modules in the binary, on any system,
// and of the files of others that our own packages embed.
func licenceFiles(t *testing.T) map[string][]string {
	files := map[string][]string{}
	add := func(name, dir string) {
		entries, err := os.ReadDir(dir)
		check(t, err)
		files[name] = nil
		for _, entry := range entries {
			if licenceFile.MatchString(entry.Name()) {
				files[name] = append(files[name], filepath.Join(dir, entry.Name()))
			}
		}
	}
	for _, goos := range []string{"linux", "darwin", "windows"} {
		const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}"
		for _, line := range goList(t, goos, "-deps", "-f", format, "./cmd/waystone") {
			name, dir, _ := strings.Cut(line, " ")
			add(name, dir)
		}
	}
	// The same licence, from a module because some systems' Go comes without it.
	files["The Go standard library"] = files["golang.org/x/sys"]
	bundled, _ := filepath.Glob(filepath.Join(apptest.Root(), "static", "lib", "*.LICENSE"))
	data, _ := filepath.Glob(filepath.Join(apptest.Root(), "internal", "*", "*.LICENSE"))
	for _, file := range slices.Concat(bundled, data) {
		files[strings.TrimSuffix(filepath.Base(file), ".LICENSE")] = []string{file}
	}
	return files
}
