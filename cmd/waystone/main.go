// Command waystone is the stock server: Waystone with the sample game's content
// and plugins.
package main

import (
	"github.com/waystone-mmo/waystone"
	"github.com/waystone-mmo/waystone/content"
	"github.com/waystone-mmo/waystone/game/plugins/abilities"
	"github.com/waystone-mmo/waystone/game/plugins/appearance"
	"github.com/waystone-mmo/waystone/game/plugins/attributes"
	"github.com/waystone-mmo/waystone/game/plugins/chat"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
	"github.com/waystone-mmo/waystone/game/plugins/friends"
	"github.com/waystone-mmo/waystone/game/plugins/guild"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/logins"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
	"github.com/waystone-mmo/waystone/game/plugins/mail"
	"github.com/waystone-mmo/waystone/game/plugins/market"
	"github.com/waystone-mmo/waystone/game/plugins/npc"
	"github.com/waystone-mmo/waystone/game/plugins/party"
	"github.com/waystone-mmo/waystone/game/plugins/quests"
	"github.com/waystone-mmo/waystone/game/plugins/report"
	"github.com/waystone-mmo/waystone/game/plugins/storyteller"
	"github.com/waystone-mmo/waystone/game/plugins/trade"
)

func main() {
	waystone.Main(
		waystone.Content(content.FS, "."),
		logins.Plugin(),
		chat.Plugin(),
		attributes.Plugin(),
		appearance.Plugin(),
		inventory.Plugin(),
		combat.Plugin(),
		abilities.Plugin(),
		trade.Plugin(),
		npc.Plugin(),
		quests.Plugin(),
		storyteller.Plugin(),
		lua.Plugin(),
		party.Plugin(),
		friends.Plugin(),
		report.Plugin(),
		guild.Plugin(),
		mail.Plugin(),
		market.Plugin(),
	)
}
