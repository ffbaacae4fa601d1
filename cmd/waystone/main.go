// Command waystone is the stock server: Waystone with the sample game's plugins.
package main

import (
	"github.com/waystone-mmo/waystone"
	"github.com/waystone-mmo/waystone/game/plugins/chat"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
)

func main() {
	waystone.Main(
		chat.Plugin(),
		lua.Plugin(),
	)
}
