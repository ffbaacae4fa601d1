// Package waystone runs an MMO backend for Godot games: a player portal, an
// admin panel and an authoritative game server, on PostgreSQL.
//
// A studio's server is a main function that lists its content and its plugins:
//
//	//go:embed all:content
//	var files embed.FS
//
//	func main() {
//		waystone.Main(waystone.Content(files, "content"), chat.Plugin(), mygame.Plugin())
//	}
//
// "waystone new DIR" writes one. Plugins are written against package
// [github.com/waystone-mmo/waystone/game].
package waystone

import (
	"fmt"
	"io/fs"
	"os"

	"github.com/waystone-mmo/waystone/cli"
	"github.com/waystone-mmo/waystone/game"
)

// Main runs the command that the process's arguments name, such as "serve",
// with the given plugins, and exits.
func Main(plugins ...game.Plugin) {
	os.Exit(cli.Main(plugins))
}

// Content returns a plugin that holds the game's content: the folder dir of files,
// which are usually embedded. WAYSTONE_CONTENT_DIR overrides it, and a server
// without it needs that setting. It panics if dir is not a valid path.
func Content(files fs.FS, dir string) game.Plugin {
	return game.Plugin{ID: "content", Content: folder("Content", files, dir)}
}

// Theme returns a plugin that holds the portal's theme, as [Content] does the content.
// WAYSTONE_THEME_DIR overrides it.
func Theme(files fs.FS, dir string) game.Plugin {
	return game.Plugin{ID: "theme", Theme: folder("Theme", files, dir)}
}

func folder(caller string, files fs.FS, dir string) fs.FS {
	sub, err := fs.Sub(files, dir)
	if err != nil {
		panic(fmt.Sprintf("waystone.%s: %v", caller, err))
	}
	return sub
}
