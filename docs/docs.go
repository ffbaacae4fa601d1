// Package docs embeds the manual, which the portal serves at /docs.
//
// It is not part of Waystone's public API, and promises nothing.
package docs

import "embed"

// Files holds the pages, as Markdown, and their pictures.
//
//go:embed *
var Files embed.FS
