package mail

import (
	"embed"
	"log/slog"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/goods"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
	"github.com/waystone-mmo/waystone/game/plugins/mail/internal/store"
)

// ID is the plugin's id, for [game.Plugin.Requires].
const ID = "mail"

//go:embed schema/*.sql
var schema embed.FS

// The actions. They are asked about wherever the player acts, the portal included.
// Changing their fields has no effect.
type (
	// Send is the action of a player sending a letter.
	Send struct {
		Player game.Player
		// To is the recipient's name.
		To          string
		RecipientID int64
		Subject     string
		Text        string
		Goods       game.Goods
		// Price is the cash on delivery.
		Price int64
	}

	// Take is the action of a player taking goods out of a letter, and paying its price.
	Take struct {
		Player game.Player
		Letter int64
		Goods  game.Goods
		Price  int64
	}
)

// rules is the content table "mail".
type rules struct {
	// Postage is the gold that a letter costs.
	Postage int64 `content:"postage,client,min=0,max=100000000"`
	// Keep is how long a letter waits, and CashKeep how long one with a price does.
	Keep     time.Duration `content:"keep,min=1s,max=8760h,default=720h"`
	CashKeep time.Duration `content:"cash_keep,min=1s,max=8760h,default=72h"`
	// Size is how many letters from players a mailbox holds.
	Size int64 `content:"size,min=1,max=2000,default=500"`
	// Interval is how often an account may send a letter, after a burst.
	Interval time.Duration `content:"interval,min=1ms,max=1h,default=5s"`
}

// sendBurst is how many letters an account may send at once.
const sendBurst = 100

// A Service lets other plugins send letters. Get it with [game.Use]. Any goroutine may use it.
type Service struct {
	rules  rules
	server game.Server
	log    *slog.Logger
	// queries are part of the transaction, if their context is that of a [game.Tx].
	queries *store.Queries
	items   *inventory.Service // nil in a game that lacks that plugin
	catalog goods.Catalog

	parcels  game.Vault
	arrivals game.Message[arrival]
	fanOut   game.Job[int64]

	send     game.Operation[draft, receipt]
	take     game.Operation[claim, taken]
	giveBack game.Operation[int64, struct{}]
	discard  game.Operation[int64, struct{}]
}

// Plugin returns the plugin.
func Plugin() game.Plugin {
	return game.Plugin{ID: ID, Version: "1.0.0", Optional: []string{inventory.ID, lua.ID}, Migrations: schema, Setup: setup}
}

func setup(s game.Setup) error {
	v := &Service{server: s.Server(), log: s.Log(), queries: store.New(s.Server().SQL()), parcels: game.NewVault(s, "letter")}
	s.Content().Decode("mail", &v.rules)
	v.items, _ = game.Use[*inventory.Service](s)
	v.catalog = goods.NewCatalog(s)
	game.Provide(s, v)
	if library, err := game.Use[*lua.Library](s); err == nil {
		library.Define("send_mail", v.sendFromScript)
	}

	v.send = game.NewOperation(s, "send", v.sendDraft)
	v.take = game.NewOperation(s, "take", v.takeGoods)
	v.giveBack = game.NewOperation(s, "return", v.returnOwn)
	v.discard = game.NewOperation(s, "delete", v.deleteOwn)
	v.declareActions(s)

	v.arrivals = game.NewMessage(s, "arrival", game.WhileOnline, arrived)
	v.fanOut = game.NewJob(s, "broadcast", v.deliverBroadcast)
	game.Repeat(s, "sweep", min(max(min(v.rules.Keep, v.rules.CashKeep)/10, time.Second), time.Minute), v.sweep)
	s.OnCharacterDeleted(v.characterDeleted)
	s.OnExport(v.export)

	v.addCalls(s)
	v.addCommand(s)
	v.addPortal(s)
	v.addAdmin(s)
	return nil
}

func (v *Service) declareActions(s game.Setup) {
	s.Actions(new(Send), new(Take))
	v.send.Action(func(p game.Player, d draft, r receipt) any {
		return &Send{Player: p, To: r.To, RecipientID: r.RecipientID, Subject: d.Subject, Text: d.Text, Goods: r.Goods, Price: d.Price}
	})
	v.take.Action(func(p game.Player, c claim, t taken) any {
		return &Take{Player: p, Letter: c.Letter, Goods: t.Goods, Price: t.Paid}
	})

	limit := game.RateLimit{Name: "mail.send", Burst: sendBurst, Interval: v.rules.Interval}
	game.Before(s, func(_ game.Zone, a *Send) error {
		if !a.Player.Spend(limit) {
			return game.Deny("You have sent many letters. Wait a moment.")
		}
		return nil
	})
}
