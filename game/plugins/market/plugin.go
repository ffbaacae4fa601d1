package market

import (
	"embed"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/goods"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/mail"
	"github.com/waystone-mmo/waystone/game/plugins/market/internal/store"
)

// ID is the plugin's id, for [game.Plugin.Requires].
const ID = "market"

//go:embed schema/*.sql
var schema embed.FS

// The actions. They are asked about wherever the player acts, the portal included.
// Changing their fields has no effect.
type (
	// Sell is the action of a player listing Count of an item, at Price for each.
	Sell struct {
		Player       game.Player
		Item         string
		Count, Price int64
		// Unique is nil for a stack.
		Unique *game.Unique
	}

	// Buy is the action of a player buying a listing.
	Buy struct {
		Player       game.Player
		SellerID     int64
		Item         string
		Count, Price int64
		Unique       *game.Unique
	}
)

// rules is the content table "market".
type rules struct {
	// ListingFee is paid on listing, and SaleFee out of the proceeds. Both are percentages
	// of the total.
	ListingFee float64 `content:"listing_fee,min=0,max=100"`
	SaleFee    float64 `content:"sale_fee,min=0,max=100"`
	// Duration is how long a listing lasts.
	Duration time.Duration `content:"duration,min=1s,max=8760h,default=48h"`
	// Listings is how many a character may have at once.
	Listings int64 `content:"listings,min=1,max=500,default=200"`
}

type market struct {
	rules  rules
	server game.Server
	// queries are part of the transaction, if their context is that of a [game.Tx].
	queries *store.Queries
	mail    *mail.Service
	catalog goods.Catalog
	names   itemNames

	stalls game.Vault
	sell   game.Operation[offer, deal]
	buy    game.Operation[int64, deal]
	cancel game.Operation[int64, deal]
}

// Plugin returns the plugin.
func Plugin() game.Plugin {
	return game.Plugin{ID: ID, Version: "1.0.0", Requires: []string{mail.ID}, Optional: []string{inventory.ID}, Migrations: schema, Setup: setup}
}

func setup(s game.Setup) (err error) {
	m := &market{server: s.Server(), queries: store.New(s.Server().SQL()), catalog: goods.NewCatalog(s), stalls: game.NewVault(s, "listing")}
	s.Content().Decode("market", &m.rules)
	if m.mail, err = game.Use[*mail.Service](s); err != nil {
		return err
	}
	hasGold := true
	if items, err := game.Use[*inventory.Service](s); err == nil {
		m.names = namesOf(items)
		_, hasGold = items.Item(game.Gold)
	}

	m.sell = game.NewOperation(s, "sell", m.list)
	m.buy = game.NewOperation(s, "buy", m.purchase)
	m.cancel = game.NewOperation(s, "cancel", m.takeBack)
	s.Actions(new(Sell), new(Buy))
	m.sell.Action(func(p game.Player, _ offer, d deal) any {
		return &Sell{Player: p, Item: d.Item, Count: d.Count, Price: d.Price, Unique: d.unique()}
	})
	m.buy.Action(func(p game.Player, _ int64, d deal) any {
		return &Buy{Player: p, SellerID: d.SellerID, Item: d.Item, Count: d.Count, Price: d.Price, Unique: d.unique()}
	})

	game.Repeat(s, "sweep", min(max(m.rules.Duration/10, time.Second), time.Minute), m.sweep)
	s.OnCharacterDeleted(m.characterDeleted)
	s.OnExport(m.export)

	m.addCalls(s)
	m.addCommand(s)
	m.addPortalCalls(s) // gold can be given in a game whose content does not name it
	m.addAdminCalls(s)
	if hasGold {
		m.addPortalPages(s)
		m.addAdminPages(s)
	}
	return nil
}
