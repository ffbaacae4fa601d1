// Package content embeds the sample world. It is not part of the public API and
// may change in any release.
package content

import "embed"

// FS holds the sample world, laid out as a content folder.
//
//go:embed *.toml levels/*.level scripts/*.lua
var FS embed.FS
