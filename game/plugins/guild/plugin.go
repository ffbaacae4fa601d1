package guild

import (
	"embed"
	"log/slog"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/chat"
	"github.com/waystone-mmo/waystone/game/plugins/goods"
	"github.com/waystone-mmo/waystone/game/plugins/guild/internal/store"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// ID is the plugin's id, for [game.Plugin.Requires].
const ID = "guild"

//go:embed schema/*.sql
var schema embed.FS

// A Membership is a character's place in a guild. The zero value is none.
type Membership struct {
	GuildID int64
	Guild   string
	// Rank is 0 for the leader, and higher for each rank below.
	Rank     int
	RankName string
}

// Create is the action of founding a guild, in the game or on the portal.
type Create struct {
	Player game.Player
	// Name is as it was typed.
	Name string
}

// Changed says that a player's [Membership] has changed, or has become known after the
// player joined the zone.
type Changed struct {
	Player     game.Player
	Membership Membership
}

// rules is the content table "guild".
type rules struct {
	// Cost is the gold that founding a guild takes.
	Cost int64 `content:"cost,client,min=0,max=1000000000"`
	Size int   `content:"size,client,min=1,max=1000,default=200"`
	// BankSlots is how many kinds of item, and unique items, a bank takes.
	BankSlots int `content:"bank_slots,client,min=0,max=200,default=100"`
}

// A Service is what the plugin offers to others. Get it with [game.Use].
type Service struct {
	rules   rules
	server  game.Server
	log     *slog.Logger
	queries *store.Queries
	bank    game.Vault
	channel *chat.Channel
	catalog goods.Catalog
	actions actions
	told    game.State[game.Player, told]
	// news reaches those who are playing, and personal waits for one who is not.
	news, personal game.Message[notice]
}

// Plugin returns the plugin. It provides a *[Service].
func Plugin() game.Plugin {
	return game.Plugin{
		ID: ID, Version: "1.0.0", Requires: []string{chat.ID}, Optional: []string{inventory.ID, lua.ID},
		Migrations: schema, Setup: setup,
	}
}

func setup(s game.Setup) error {
	chats, err := game.Use[*chat.Service](s)
	if err != nil {
		return err
	}
	v := &Service{
		server: s.Server(), log: s.Log(), queries: store.New(s.Server().SQL()),
		catalog: goods.NewCatalog(s), bank: game.NewVault(s, "bank"), told: game.PlayerState[told](s, "told"),
		channel: chats.AddChannel(s, chat.ChannelSpec{Name: ID, Command: "g", Help: "Speak to your guild.", Outside: errNoGuild}),
	}
	v.news = game.NewMessage(s, "news", game.WhileOnline, v.noticed)
	v.personal = game.NewMessage(s, "personal", 30*24*time.Hour, v.noticed)
	s.Content().Decode("guild", &v.rules)
	s.Actions(new(Create))
	s.Events(new(Changed))
	game.Provide(s, v)
	if library, err := game.Use[*lua.Library](s); err == nil {
		library.Define("guild_of", func(p game.Player) *Membership {
			if m := v.Of(p); m.GuildID != 0 {
				return &m
			}
			return nil
		})
	}

	rpc.GuildTagComponent.Serve(s)
	game.On(s, v.joined)
	v.defineActions(s)
	v.addCommand(s)
	v.addRPCs(s)
	v.addPortal(s)
	v.addAdmin(s)

	game.Repeat(s, "sweep", time.Hour, v.sweep)
	s.OnCharacterDeleted(v.characterDeleted)
	s.OnAccountDeleted(v.accountDeleted)
	s.OnExport(v.export)
	return nil
}

// Of returns a player's membership, on the goroutine of their zone. It is zero until
// [Changed], a moment after they join the zone.
func (v *Service) Of(p game.Player) Membership {
	if own := game.Get[view](p); own != nil {
		return own.standing.membership()
	}
	return Membership{}
}
