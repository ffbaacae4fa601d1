// Package waystone runs an MMO backend for Godot games: a player portal, an
// admin panel and an authoritative game server, on PostgreSQL.
//
// A studio's server is a main function that lists its plugins:
//
//	func main() {
//		waystone.Main(chat.Plugin(), mygame.Plugin())
//	}
//
// "waystone new DIR" writes one. Plugins are written against package
// [github.com/waystone-mmo/waystone/game].
package waystone

import (
	"os"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/internal/cli"
)

// Main runs the command that the process's arguments name, such as "serve",
// with the given plugins, and exits.
func Main(plugins ...game.Plugin) {
	os.Exit(cli.Main(plugins))
}
