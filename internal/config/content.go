package config

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"

	"github.com/waystone-mmo/waystone/content"
)

// Name says which content this is, for a message.
func (c Content) Name() string { return cmp.Or(c.ContentDir, "the sample world") }

// Files returns the content folder, or the embedded sample world.
func (c Content) Files() (fs.FS, error) {
	if c.ContentDir == "" {
		return content.FS, nil
	}
	if _, err := os.ReadDir(c.ContentDir); err != nil {
		return nil, fmt.Errorf("WAYSTONE_CONTENT_DIR must be a folder of content: %w", err)
	}
	return os.DirFS(c.ContentDir), nil
}
