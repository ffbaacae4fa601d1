package static

import (
	"path"
	"strings"
)

type fileType struct {
	contentType  string
	compressible bool
}

// Not from the system's tables, in which Windows may call a script plain text.
var fileTypes = map[string]fileType{
	".html":    {"text/html; charset=utf-8", true},
	".css":     {"text/css; charset=utf-8", true},
	".js":      {"text/javascript; charset=utf-8", true},
	".json":    {"application/json", true},
	".txt":     {"text/plain; charset=utf-8", true},
	".license": {"text/plain; charset=utf-8", true},
	".pdf":     {"application/pdf", false},

	".svg":  {"image/svg+xml", true},
	".png":  {"image/png", false},
	".jpg":  {"image/jpeg", false},
	".jpeg": {"image/jpeg", false},
	".webp": {"image/webp", false},
	".avif": {"image/avif", false},
	".gif":  {"image/gif", false},
	".ico":  {"image/x-icon", false},

	".woff2": {"font/woff2", false},
	".woff":  {"font/woff", false},
	".ttf":   {"font/ttf", true},
	".otf":   {"font/otf", true},

	".wasm": {"application/wasm", true},
	".pck":  {"application/octet-stream", true},
	".zip":  {"application/zip", false},
}

func typeOf(name string) fileType { return fileTypes[strings.ToLower(path.Ext(name))] }

// IsPicture reports whether a [Folder] would serve a file of this name as an image.
func IsPicture(name string) bool { return strings.HasPrefix(typeOf(name).contentType, "image/") }
