package scaffold

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// A tree is files by their paths, with forward slashes.
type tree map[string][]byte

// add puts the folder dir of files at to.
func (t tree) add(to string, files fs.FS, dir string) error {
	folder, err := fs.Sub(files, dir)
	if err != nil {
		return err
	}
	return fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			t[path.Join(to, name)], err = fs.ReadFile(folder, name)
		}
		return err
	})
}

// replace changes what begins a line of a file.
func (t tree) replace(name, pattern, with string) error {
	line := regexp.MustCompile("(?m)^" + pattern)
	if !line.Match(t[name]) {
		return fmt.Errorf("the built-in %s has no line like %q", name, pattern)
	}
	t[name] = line.ReplaceAllLiteral(t[name], []byte(with))
	return nil
}

func (t tree) write(dir string) error {
	for name, data := range t {
		name = filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(name, data, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func isBelow(name, folder string) bool { return strings.HasPrefix(name, folder+"/") }
