// Package static serves files to browsers, compressed and cached, and embeds the style
// sheets, scripts and images of the web pages. Those in lib are other projects', each
// beside its licence.
//
// It is not part of Waystone's public API, and promises nothing.
package static

import (
	"embed"
	"net/http"
)

// Prefix is the path under which [Serve] expects to be mounted.
const Prefix = "/static/"

//go:embed *.css *.js *.svg lib
var files embed.FS

var own = NewFolder(Prefix, files)

// URL returns the address of an embedded file, as [Folder.URL] does.
func URL(name string) string { return own.URL(name) }

// Serve answers a request for one of the embedded files.
func Serve(w http.ResponseWriter, r *http.Request) {
	if own.Serve(w, r) != nil { // they can be missing, but not unreadable
		http.NotFound(w, r)
	}
}
