package scaffold

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"
)

// Module is the path that a studio's server imports Waystone by.
const Module = "github.com/waystone-mmo/waystone"

// The templates end in .tmpl, or Go would take them for a module and a package.
//
//go:embed all:project
var project embed.FS

// Options say what game to write.
type Options struct {
	// Source is the path of a clone of Waystone, with which the server builds as it is.
	// Without one, it needs a replace directive and "go mod tidy".
	Source string
	Is2D   bool
}

// Write writes a server into dir, which must be empty or absent, with its content and
// its Godot project.
func Write(dir string, options Options) error {
	if entries, err := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s is not empty: name a new folder", dir)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	title := filepath.Base(dir)
	files, err := render(title, options)
	if err != nil {
		return err
	}
	if options.Is2D {
		err = files.addStarter2D(title)
	} else {
		err = files.addExample(title)
	}
	if err != nil {
		return err
	}
	return files.write(dir)
}

// fields are what the templates can use.
type fields struct {
	Name string
	Is2D bool
	// Source and Requirements are the clone's path and its go.mod's require blocks.
	Source       string
	Requirements []string
}

var (
	notInName    = regexp.MustCompile(`[^a-z0-9]+`)
	requirements = regexp.MustCompile(`(?ms)^require \(.*?^\)`)
)

func render(title string, options Options) (files tree, err error) {
	files = tree{}
	f := fields{Name: cmp.Or(strings.Trim(notInName.ReplaceAllString(strings.ToLower(title), "-"), "-"), "game"), Is2D: options.Is2D}
	if options.Source != "" {
		if f.Source, err = filepath.Abs(options.Source); err != nil {
			return nil, err
		}
		goMod, err := readGoMod(f.Source)
		if err != nil {
			return nil, err
		}
		// With the clone's versions and sums, building needs no "go mod tidy".
		f.Requirements = requirements.FindAllString(goMod, -1)
		if files["go.sum"], err = os.ReadFile(filepath.Join(f.Source, "go.sum")); err != nil {
			return nil, err
		}
	}

	return files, fs.WalkDir(project, "project", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		t, err := template.ParseFS(project, name)
		if err != nil {
			return err
		}
		var text bytes.Buffer
		err = t.Execute(&text, f)
		files[strings.TrimSuffix(strings.TrimPrefix(name, "project/"), ".tmpl")] = text.Bytes()
		return err
	})
}

// IsClone reports whether dir is the top of a clone of Waystone.
func IsClone(dir string) bool {
	_, err := readGoMod(dir)
	return err == nil
}

func readGoMod(clone string) (string, error) {
	data, err := os.ReadFile(filepath.Join(clone, "go.mod"))
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	if err != nil || !strings.HasPrefix(text, "module "+Module+"\n") {
		return "", fmt.Errorf("%s is not a clone of Waystone: name the folder that holds its go.mod", clone)
	}
	return text, nil
}
