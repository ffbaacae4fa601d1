// Package db embeds the schema migrations. It is not part of the public API
// and may change in any release.
package db

import "embed"

// Schema holds the goose migrations, under "schema". A released migration is
// never edited.
//
//go:embed schema/*.sql
var Schema embed.FS
