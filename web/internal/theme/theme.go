// Package theme reads a studio's theme: the folder that gives the portal its look and
// its own pages. docs/theme.md describes the files.
package theme

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/waystone-mmo/waystone/static"
	"github.com/waystone-mmo/waystone/views"
)

// The paths under which the portal serves a theme's files, and its pages.
const (
	FilesPrefix = "/theme/"
	PagesPrefix = "/pages/"
)

const (
	settingsFile = "theme.toml"
	styleFile    = "theme.css"
	homeFile     = "home.md"
	pagesFolder  = "pages"
	// maxText bounds a file of Markdown, CSS or TOML, in bytes.
	maxText = 1 << 20
)

// A Theme is a folder that has been read and has no mistake.
type Theme struct {
	views.Theme
	// Title is the game's name, or empty.
	Title string
	// Pages has each page by its address.
	Pages map[string]Page
	Files *static.Folder
}

// A Page is a file of Markdown.
type Page struct{ Title, HTML string }

// A loader fills a theme, and collects the mistakes in it.
type loader struct {
	*Theme
	files    fs.FS
	mistakes []error
}

// Load reads a theme. Its error has a line for each mistake, which begins with the file's name.
func Load(files fs.FS) (*Theme, error) {
	names, err := list(files, ".")
	if err != nil {
		return nil, err
	}
	l := &loader{files: files, Theme: &Theme{Pages: map[string]Page{}, Files: static.NewFolder(FilesPrefix, files)}}
	pictures := map[string]*string{"logo": &l.Logo, "icon": &l.Icon, "hero": &l.Hero}
	for _, name := range names {
		lower := strings.ToLower(name)
		switch stem := strings.TrimSuffix(lower, path.Ext(lower)); {
		case name == settingsFile || name == homeFile || name == pagesFolder: // read below, in order
		case name == styleFile:
			l.Style = l.Files.URL(name)
			l.checkStyles(name, map[string]bool{})
		case pictures[stem] != nil && static.IsPicture(name):
			l.readPicture(name, stem, pictures[stem])
		default:
			l.checkOther(name, names)
		}
	}
	if slices.Contains(names, pagesFolder) {
		l.readPages()
	}
	if slices.Contains(names, homeFile) {
		l.readHome()
	}
	if slices.Contains(names, settingsFile) {
		l.readSettings()
	} else if len(l.mistakes) == 0 && l.Style+l.Logo+l.Icon+l.Hero+l.Headline+l.Lead+l.Intro == "" && len(l.Pages) == 0 {
		return nil, fmt.Errorf("it has no %s, %s or any other file of a theme: is it the right folder?", styleFile, settingsFile)
	}
	if err := errors.Join(l.mistakes...); err != nil {
		return nil, err
	}
	return l.Theme, nil
}

// list returns the names in a folder that are not hidden.
func list(files fs.FS, folder string) (names []string, err error) {
	entries, err := fs.ReadDir(files, folder)
	for _, entry := range entries {
		if entry.Name()[0] != '.' {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// mistake notes one. Its line is 0 if it is about the whole file.
func (l *loader) mistake(name string, line int, format string, args ...any) {
	if line > 0 {
		name = fmt.Sprint(name, ":", line)
	}
	l.mistakes = append(l.mistakes, fmt.Errorf("%s: %s", name, fmt.Sprintf(format, args...)))
}

func (l *loader) readPicture(name, stem string, address *string) {
	if *address != "" {
		l.mistake(name, 0, "there is another %s: keep one", stem)
	} else if err := l.Files.Check(name); err != nil {
		l.mistake(name, 0, "%v", err)
	}
	*address = l.Files.URL(name)
}

// checkOther catches a file that was surely meant to have an effect, and would have none.
// Any other is there for the style sheet or a page to use.
func (l *loader) checkOther(name string, all []string) {
	lower := strings.ToLower(name)
	stem, _, _ := strings.Cut(lower, ".")
	for _, known := range []string{settingsFile, styleFile, homeFile, pagesFolder} {
		if (lower == known || lower == known+".txt") && !slices.Contains(all, known) {
			l.mistake(name, 0, "rename it to %s", known)
			return
		}
	}
	switch {
	case path.Ext(lower) == ".md" && !slices.Contains([]string{"readme", "license", "licence"}, stem):
		l.mistake(name, 0, "move it into the folder %s, or for the home page's text rename it to %s", pagesFolder, homeFile)
	case path.Ext(lower) == ".css" && !slices.Contains(all, styleFile):
		l.mistake(name, 0, "pages link only %s: rename it, or import it from there", styleFile)
	case path.Ext(lower) == ".toml":
		l.mistake(name, 0, "a theme's settings are in %s: rename it", settingsFile)
	case slices.Contains([]string{"logo", "icon", "hero"}, stem) && path.Ext(lower) != "" && !slices.ContainsFunc(all, func(other string) bool {
		return static.IsPicture(other) && strings.EqualFold(other, stem+path.Ext(other))
	}):
		l.mistake(name, 0, "the %s must be named %[1]s.svg, .png, .jpg, .webp, .avif, .gif or .ico", stem)
	}
}

// readText returns a file as UTF-8, or notes a mistake.
func (l *loader) readText(name string) (text []byte, ok bool) {
	info, err := fs.Stat(l.files, name)
	if err == nil && info.Size() > maxText {
		err = fmt.Errorf("it is over the limit of %d MiB", maxText>>20)
	}
	if err == nil {
		text, err = fs.ReadFile(l.files, name)
	}
	if err == nil {
		text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	}
	if err == nil && !utf8.Valid(text) {
		err = errors.New("save it as UTF-8")
	}
	if err != nil {
		l.mistake(name, 0, "%v", err)
	}
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), err == nil
}

// lineAt returns the line that an offset is on.
func lineAt(text []byte, offset int) int { return 1 + bytes.Count(text[:max(offset, 0)], []byte("\n")) }
