// Package webexport serves a Godot project's export for the web.
package webexport

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/waystone-mmo/waystone/static"
)

// Prefix is the path of the game's page, and of the files beside it.
const Prefix = "/play/"

var head = regexp.MustCompile(`(?i)<head(\s[^>]*)?>`)

// An Export is a folder that Godot has exported into. It may export again at any time.
type Export struct {
	files  fs.FS
	folder *static.Folder
}

// Open checks that files are an export.
func Open(files fs.FS) (*Export, error) {
	e := &Export{files: files, folder: static.NewFolder(Prefix, files)}
	if _, err := e.page(); err != nil {
		return nil, err
	}
	if len(e.named(".wasm")) == 0 {
		return nil, errors.New("it has no .wasm file: use Export Project in Godot, and not Export PCK/ZIP")
	}
	return e, nil
}

// named lists the files at the top that have one of the extensions.
func (e *Export) named(extensions ...string) (names []string) {
	entries, _ := fs.ReadDir(e.files, ".") // a folder that is being replaced has none
	for _, entry := range entries {
		if name := entry.Name(); name[0] != '.' && slices.Contains(extensions, path.Ext(name)) {
			names = append(names, name)
		}
	}
	return names
}

// pageName returns index.html, or else the one page there is: Godot names it after the project.
func (e *Export) pageName() (string, error) {
	pages := slices.DeleteFunc(e.named(".html"), func(name string) bool { return strings.HasSuffix(name, ".offline.html") })
	switch {
	case slices.Contains(pages, "index.html"):
		return "index.html", nil
	case len(pages) == 0:
		return "", errors.New("it has no .html file: export the project into it with a Web preset")
	case len(pages) > 1:
		return "", fmt.Errorf("it has the pages %s: export as index.html, or delete the old ones", strings.Join(pages, " and "))
	}
	return pages[0], nil
}

func (e *Export) page() ([]byte, error) {
	name, err := e.pageName()
	if err != nil {
		return nil, err
	}
	page, err := fs.ReadFile(e.files, name)
	if err == nil && !head.Match(page) {
		err = fmt.Errorf("%s has no <head> tag: add one to the custom HTML shell", name)
	}
	return page, err
}

// Compress prepares the large files, so that the first player does not wait for that.
func (e *Export) Compress(ctx context.Context) {
	for _, name := range e.named(".wasm", ".pck") {
		if ctx.Err() == nil {
			_ = e.folder.Check(name) // a request for the file reports the same fault
		}
	}
}

// IsPage reports whether r asks for the game's page under its file's name, as an
// installed progressive web app does.
func (e *Export) IsPage(r *http.Request) bool {
	name, err := e.pageName()
	return err == nil && r.URL.Path == Prefix+name
}

// ServePage answers with the game's page, which tells the addon to post to login for its token.
func (e *Export) ServePage(w http.ResponseWriter, login string) error {
	page, err := e.page()
	if err != nil {
		return fmt.Errorf("read the web export: %w", err)
	}
	at := head.FindIndex(page)[1]
	setHeaders(w.Header())
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	meta := `<meta name="portal-login" content="` + html.EscapeString(login) + `">`
	_, _ = w.Write(bytes.Join([][]byte{page[:at], []byte(meta), page[at:]}, nil)) // a failed write has no reader to tell
	return nil
}

// ServeFile answers with another file of the export, as [static.Folder.Serve] does.
func (e *Export) ServeFile(w http.ResponseWriter, r *http.Request) error {
	setHeaders(w.Header())
	return e.folder.Serve(w, r)
}

// Godot's page has inline scripts and styles, and a game may evaluate JavaScript, so the
// portal's policy cannot hold. An export with threads needs its page isolated from other
// origins, for which the portal's opener policy is the other half.
func setHeaders(h http.Header) {
	h.Set("Content-Security-Policy", "frame-ancestors 'none'")
	h.Set("Cross-Origin-Embedder-Policy", "require-corp")
}
