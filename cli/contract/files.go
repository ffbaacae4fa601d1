package contract

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Generate brings the files that the contract at name describes up to date,
// and returns those it wrote or removed. It never overwrites or removes a file
// that it did not generate.
func Generate(name string) (changed []string, err error) {
	out, err := load(name)
	if err != nil {
		return nil, err
	}
	var stale []file
	for _, f := range out.files {
		text, err := out.read(f.path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return nil, err
		case text == f.text:
			continue
		case !IsGenerated(text):
			return nil, fmt.Errorf("%s was not generated from the contract: move it, or change the contract's output", f.path)
		}
		stale = append(stale, f)
	}
	for _, f := range stale {
		if err := os.MkdirAll(filepath.Dir(out.locate(f.path)), 0o755); err != nil {
			return changed, err
		}
		if err := os.WriteFile(out.locate(f.path), []byte(f.text), 0o644); err != nil {
			return changed, err
		}
		changed = append(changed, f.path)
	}
	for _, leftover := range out.leftovers {
		if err := os.Remove(out.locate(leftover)); err != nil {
			return changed, err
		}
		changed = append(changed, leftover)
	}
	return changed, nil
}

// outputs is what one contract wants on disk.
type outputs struct {
	dir   string // the contract's folder
	files []file
	// leftovers are generated files that the contract no longer describes.
	leftovers []string
}

func load(name string) (*outputs, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, fmt.Errorf("read the contract: %w", err)
	}
	c, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	out := &outputs{dir: filepath.Dir(name)}
	if out.files, err = c.render(); err != nil {
		return nil, err
	}
	folders := []string{c.Output.GDScript}
	for _, g := range c.Groups {
		folders = append(folders, g.GDScript)
	}
	err = out.findLeftovers(c.Output.Go, ".go")
	for _, folder := range folders {
		err = errors.Join(err, out.findLeftovers(folder, ".gd"))
	}
	return out, err
}

func (o *outputs) findLeftovers(dir, ext string) error {
	if dir == "" {
		return nil
	}
	entries, err := os.ReadDir(o.locate(dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if entry.IsDir() || path.Ext(name) != ext || slices.ContainsFunc(o.files, func(f file) bool { return f.path == name }) {
			continue
		}
		text, err := o.read(name)
		if err != nil {
			return err
		}
		if IsGenerated(text) && !slices.Contains(o.leftovers, name) {
			o.leftovers = append(o.leftovers, name)
		}
	}
	return nil
}

func (o *outputs) locate(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(o.dir, filepath.FromSlash(name))
}

// read undoes the CRLF that git may give a checkout on Windows.
func (o *outputs) read(name string) (string, error) {
	data, err := os.ReadFile(o.locate(name))
	return strings.ReplaceAll(string(data), "\r\n", "\n"), err
}

// IsGenerated reports whether a file with this text was generated from a contract.
func IsGenerated(text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	return strings.Contains(first, marker)
}
