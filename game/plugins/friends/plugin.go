package friends

import (
	"embed"
	"log/slog"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/chat"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
)

// ID is the plugin's id, for [game.Plugin.Requires].
const ID = "friends"

//go:embed schema/*.sql
var schema embed.FS

// Add is the action of a player asking the character with this name to be a friend, or
// agreeing to.
type Add struct {
	Player game.Player
	Name   string
}

// rules is the content table "friends".
type rules struct {
	// Size is how many friends and unanswered requests of its own a character may have.
	Size int `content:"size,min=1,max=300,default=100"`
}

// A Service tells other plugins about friends. Get it with [game.Use], and call it on the
// player's zone's goroutine.
type Service struct {
	rules   rules
	server  game.Server
	log     *slog.Logger
	notices game.Message[notice]
	// announced lists the characters whose requests the player has been told of.
	announced game.State[game.Player, []int64]
}

// Plugin returns the plugin.
func Plugin() game.Plugin {
	return game.Plugin{ID: ID, Version: "1.0.0", Requires: []string{chat.ID}, Optional: []string{lua.ID}, Migrations: schema, Setup: setup}
}

func setup(s game.Setup) error {
	v := &Service{server: s.Server(), log: s.Log(), announced: game.PlayerState[[]int64](s, "announced")}
	s.Content().Decode("friends", &v.rules)
	s.Actions(new(Add))
	game.Provide(s, v)
	if library, err := game.Use[*lua.Library](s); err == nil {
		library.Define("is_friend", v.IsFriend)
	}

	v.notices = game.NewMessage(s, "notice", game.WhileOnline, v.noticed)
	v.addCommands(s)
	game.On(s, v.joined)
	game.On(s, v.ignoreChanged)

	game.Repeat(s, "sweep", time.Hour, v.sweep)
	s.OnCharacterDeleted(v.characterDeleted)
	s.OnExport(v.export)
	return nil
}

// IsFriend reports whether a character is p's friend. That is known a few ticks after p
// has joined the zone.
func (v *Service) IsFriend(p game.Player, characterID int64) bool {
	view := game.Get[view](p)
	return view != nil && slices.ContainsFunc(view.links, func(l link) bool { return l.Accepted && l.ID == characterID })
}
