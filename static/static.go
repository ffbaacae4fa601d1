// Package static embeds the style sheets, scripts and images of the web pages.
// Those in lib are other projects', each beside its licence.
//
// It is not part of Waystone's public API, and promises nothing.
package static

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"
)

// Prefix is the path under which [Serve] expects to be mounted.
const Prefix = "/static/"

//go:embed *.css *.js *.svg lib
var files embed.FS

// Not from the system's tables, in which Windows may call a script plain text.
var contentTypes = map[string]string{
	".css":     "text/css; charset=utf-8",
	".js":      "text/javascript; charset=utf-8",
	".svg":     "image/svg+xml",
	".LICENSE": "text/plain; charset=utf-8",
}

type asset struct {
	version string
	plain   []byte
	gzipped func() []byte
}

var assets = sync.OnceValue(func() map[string]asset {
	all := map[string]asset{}
	// Reading embedded files and writing to memory cannot fail.
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, _ error) error {
		if entry.IsDir() {
			return nil
		}
		plain, _ := files.ReadFile(name)
		sum := sha256.Sum256(plain)
		all[name] = asset{version: hex.EncodeToString(sum[:6]), plain: plain, gzipped: sync.OnceValue(func() []byte {
			var out bytes.Buffer
			w := gzip.NewWriter(&out)
			_, _ = w.Write(plain)
			_ = w.Close()
			return out.Bytes()
		})}
		return nil
	})
	return all
})

// URL returns the address of a file. It changes with the file's content, so
// browsers may keep it for ever.
func URL(name string) string { return Prefix + name + "?v=" + assets()[name].version }

// Serve answers a request for one of the files.
func Serve(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, Prefix)
	file, ok := assets()[name]
	if !ok {
		http.NotFound(w, r)
		return
	}
	h := w.Header()
	h.Set("Content-Type", contentTypes[path.Ext(name)])
	h.Set("Vary", "Accept-Encoding")
	h.Set("ETag", `W/"`+file.version+`"`)
	h.Set("Cache-Control", "no-cache")
	if r.URL.Query().Get("v") == file.version {
		h.Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	body := file.plain
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		h.Set("Content-Encoding", "gzip")
		body = file.gzipped()
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(body))
}
