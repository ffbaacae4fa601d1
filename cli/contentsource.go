package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/waystone-mmo/waystone/cli/config"
	sample "github.com/waystone-mmo/waystone/content"
	"github.com/waystone-mmo/waystone/internal/store"
)

// A contentSource is the content that a command works with.
type contentSource struct {
	files fs.FS
	name  string // for messages
}

// findContent returns the folder that the settings name, or else the content that
// is built into the server.
func (a *app) findContent(settings config.Content) (source contentSource, err error) {
	if dir := settings.ContentDir; dir != "" {
		if _, err := os.ReadDir(dir); err != nil {
			return source, fmt.Errorf("WAYSTONE_CONTENT_DIR must be a folder of content: %w", err)
		}
		return contentSource{os.DirFS(dir), dir}, nil
	}
	for _, p := range a.plugins {
		if p.Content != nil && source.files != nil {
			return source, fmt.Errorf("plugin %s is the second that has content, and a server has one content folder", p.ID)
		} else if p.Content != nil {
			source = contentSource{p.Content, "the built-in content"}
		}
	}
	if source.files == nil {
		return source, errors.New("this server has no content: set WAYSTONE_CONTENT_DIR, or build the folder in with waystone.Content")
	}
	if source.isSample() {
		source.name = "the sample world"
	}
	return source, nil
}

func (s contentSource) isSample() bool { return s.files == fs.FS(sample.FS) }

// checkDatabase keeps the sample world away from another game's characters, whose
// places it would overwrite. It is what the stock server runs if
// WAYSTONE_CONTENT_DIR is forgotten.
func (s contentSource) checkDatabase(ctx context.Context, db store.DBTX, zones []string) error {
	if !s.isSample() {
		if err := store.New(db).NoteOwnContent(ctx); err != nil {
			return fmt.Errorf("note that the game has its own content: %w", err)
		}
		return nil
	}
	foreign, err := store.New(db).HasCharactersOfOwnContent(ctx, zones)
	if err != nil {
		return fmt.Errorf("find out which content the database is for: %w", err)
	} else if foreign {
		return errors.New("this database has the characters of a game with its own content, and the built-in sample world would overwrite their places. " +
			"Set WAYSTONE_CONTENT_DIR to that content, or give the sample another DATABASE_URL or WAYSTONE_DATA_DIR")
	}
	return nil
}
