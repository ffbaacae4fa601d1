package party

import (
	"embed"
	"log/slog"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/attributes"
	"github.com/waystone-mmo/waystone/game/plugins/chat"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
)

// ID is the plugin's id, for [game.Plugin.Requires].
const ID = "party"

//go:embed schema/*.sql
var schema embed.FS

// Invite is the action of a player inviting the character that has this name.
type Invite struct {
	Player game.Player
	Name   string
}

// Changed says that a player's party has changed, or has become known after the player
// joined the zone. Party is the zero value if they are in none any more.
type Changed struct {
	Player game.Player
	Party  Party
}

// rules is the content table "party".
type rules struct {
	Size int `content:"size,client,min=2,max=40,default=5"`
	// Range is how near a member must be to share, in metres.
	Range float64 `content:"range,min=1,max=4096,default=64"`
	// Bonus is the part by which each further member who shares raises the experience.
	Bonus float64 `content:"bonus,min=0,max=1,default=0.1"`
}

// A Service tells other plugins about parties. Get it with [game.Use], and call it on
// the player's zone's goroutine.
type Service struct {
	rules   rules
	server  game.Server
	log     *slog.Logger
	levels  game.Levels
	channel *chat.Channel
	notices game.Message[notice]
	remote  remoteVitals
	// sheets is nil in a game without the attributes plugin.
	sheets *attributes.Service
}

// Plugin returns the plugin.
func Plugin() game.Plugin {
	return game.Plugin{ID: ID, Version: "1.0.0", Requires: []string{chat.ID}, Optional: []string{attributes.ID, lua.ID}, Migrations: schema, Setup: setup}
}

func setup(s game.Setup) error {
	chats, err := game.Use[*chat.Service](s)
	if err != nil {
		return err
	}
	v := &Service{server: s.Server(), log: s.Log(), levels: s.Content().Levels()}
	v.sheets, _ = game.Use[*attributes.Service](s)
	s.Content().Decode("party", &v.rules)
	s.Actions(new(Invite))
	s.Events(new(Changed))
	game.Provide(s, v)
	if library, err := game.Use[*lua.Library](s); err == nil {
		v.defineScripts(library)
	}

	v.channel = chats.AddChannel(s, chat.ChannelSpec{Name: ID, Command: "p", Help: "Speak to your party.", Outside: errNoParty})
	v.notices = game.NewMessage(s, "notice", game.WhileOnline, v.noticed)
	v.addCommands(s)

	game.On(s, v.joined)
	game.On(s, func(z game.Zone, _ *game.ZoneOpened) { z.Every(publishEvery, func() { v.publishVitals(z) }) })
	s.System("show", v.showSome)
	game.Before(s, v.beforeTravel)
	game.Before(s, v.shareReward)
	game.Before(s, v.spareMembers)
	s.OnStart(v.followVitals)

	game.Repeat(s, "sweep", time.Hour, v.sweep)
	s.OnCharacterDeleted(v.characterDeleted)
	s.OnExport(v.export)
	return nil
}
