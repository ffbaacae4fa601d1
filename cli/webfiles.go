package cli

import (
	"fmt"
	"io/fs"
	"os"

	"github.com/waystone-mmo/waystone/web"
)

// loadTheme reads the folder dir, or else the theme that is built into the server. It
// returns nil if there is neither.
func (a *app) loadTheme(dir string) (*web.Theme, error) {
	var files fs.FS
	name := "the built-in theme"
	for _, p := range a.plugins {
		if p.Theme != nil && files != nil {
			return nil, fmt.Errorf("plugin %s is the second that has a theme, and a server has one", p.ID)
		} else if p.Theme != nil {
			files = p.Theme
		}
	}
	if dir != "" {
		if _, err := os.ReadDir(dir); err != nil {
			return nil, fmt.Errorf("WAYSTONE_THEME_DIR must be a theme's folder: %w", err)
		}
		files, name = os.DirFS(dir), "the theme in "+dir
	}
	if files == nil {
		return nil, nil
	}
	theme, err := web.LoadTheme(files)
	if err != nil {
		return nil, fmt.Errorf("cannot use %s:\n%w", name, err)
	}
	return theme, nil
}

// openWebExport returns nil if dir is empty.
func openWebExport(dir string) (export *web.Export, err error) {
	if dir == "" {
		return nil, nil
	}
	if _, err = os.ReadDir(dir); err == nil {
		export, err = web.OpenExport(os.DirFS(dir))
	}
	if err != nil {
		return nil, fmt.Errorf("WAYSTONE_WEB_EXPORT_DIR must be the folder of a Godot web export, and %s is not: %w", dir, err)
	}
	return export, nil
}
