package market

import (
	"cmp"
	_ "embed"
	"fmt"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
)

//go:embed market.css
var stylesheet []byte

type newListing struct {
	Item  string `json:"item" doc:"An item's id, or a unique item's number, as in #12."`
	Count int64  `json:"count"`
	Price int64  `json:"price" doc:"For one item."`
}

type newPurchase struct {
	Listing pages.ID `json:"listing"`
}

type created struct {
	ID pages.ID `json:"id"`
}

type bought struct {
	Goods game.Goods `json:"goods"`
	Paid  int64      `json:"paid"`
}

type pricesQuery struct {
	World string `json:"world,omitempty" doc:"As for the listings."`
	Item  string `json:"item"`
}

type prices struct {
	Days []day `json:"days" doc:"The latest 30 with sales, newest first."`
}

func (m *market) addPortalPages(s game.Setup) {
	pages.Stylesheet(s, stylesheet)
	portal := pages.Portal(s)
	portal.CharacterSection(m.section)
	portal.Page("/market", m.browsePage, pages.Public(), pages.InNav("Market"))
	pages.Form(portal.Page("/characters/{id}/market", m.browsePage), "buy", func(r *pages.Request, in newPurchase) error {
		_, err := m.buyCall(r, in)
		return err
	})
	own := portal.Page("/characters/{id}/listings", m.ownPage)
	pages.Form(own, "sell", func(r *pages.Request, in newListing) error {
		_, err := m.sellCall(r, in)
		return err
	})
	pages.Form(own, "{listing}/cancel", m.cancelCall)
}

func (m *market) addPortalCalls(s game.Setup) {
	portal := pages.Portal(s)
	pages.Call(portal, "GET /listings", "Search the market", m.searchCall, pages.Public())
	pages.Call(portal, "GET /prices", "Get an item's price history", m.pricesCall, pages.Public())
	pages.Call(portal, "GET /characters/{id}/listings", "List what a character has for sale", m.ownCall)
	pages.Call(portal, "POST /characters/{id}/listings", "Put items up for sale", m.sellCall, pages.Created())
	pages.CallNoContent(portal, "DELETE /characters/{id}/listings/{listing}", "Take a listing back into the bag", m.cancelCall)
	pages.Call(portal, "POST /characters/{id}/purchases", "Buy a whole listing", m.buyCall, pages.Created())
}

func browsePath(characterID int64) string { return fmt.Sprintf("/characters/%d/market", characterID) }

func ownPath(characterID int64) string { return fmt.Sprintf("/characters/%d/listings", characterID) }

// worldOf returns the world that a request means.
func (m *market) worldOf(r *pages.Request, asked string) (string, error) {
	if asked != "" {
		return asked, nil
	}
	if own, err := r.Characters(); err != nil {
		return "", err
	} else if len(own) > 0 {
		return own[0].World, nil
	}
	return m.queries.FirstWorld(r.Context())
}

func (m *market) searchCall(r *pages.Request, q query) (page pages.List[listing], err error) {
	if q.World, err = m.worldOf(r, q.World); err != nil {
		return page, err
	}
	return m.search(r.Context(), q, r.Paging)
}

func (m *market) pricesCall(r *pages.Request, q pricesQuery) (p prices, err error) {
	if q.World, err = m.worldOf(r, q.World); err == nil {
		p.Days, err = m.history(r.Context(), q.World, q.Item)
	}
	return p, err
}

func (m *market) ownCall(r *pages.Request, _ pages.None) (pages.List[listing], error) {
	return m.own(r.Context(), r.Character.ID, r.Paging)
}

func (m *market) sellCall(r *pages.Request, in newListing) (created, error) {
	o, err := newOffer(in.Item, in.Count, in.Price)
	if err != nil {
		return created{}, err
	}
	d, err := m.sell.Run(r.Context(), r.Character.ID, r.Key, o)
	r.Notice("%s", m.describeListed(d))
	return created{pages.ID(d.ID)}, err
}

func (m *market) buyCall(r *pages.Request, in newPurchase) (bought, error) {
	d, err := m.buy.Run(r.Context(), r.Character.ID, r.Key, int64(in.Listing))
	r.Notice("%s", m.describeBought(d))
	return bought{d.Goods, d.total()}, err
}

func (m *market) cancelCall(r *pages.Request, _ pages.None) error {
	d, err := m.cancel.Run(r.Context(), r.Character.ID, r.Key, r.ID("listing"))
	r.Notice("%s", m.describeCancelled(d))
	return err
}

func (m *market) section(r *pages.Request) (templ.Component, error) {
	count, err := m.queries.CountListings(r.Context(), r.Character.ID)
	return sectionView(r.Character, count), err
}

// A browsing is what the page for buying shows.
type browsing struct {
	query
	// buyer is zero for a visitor, and others are the reader's other characters.
	buyer    pages.Character
	others   []pages.Character
	gold     int64
	listings pages.List[listing]
	history  []day
}

// browsePage serves a character's address, and the public one, where the buyer is the
// reader's first character in that world.
func (m *market) browsePage(r *pages.Request) (templ.Component, error) {
	ctx, b := r.Context(), browsing{query: queryOf(r), buyer: r.Character}
	own, err := r.Characters()
	if err != nil {
		return nil, err
	}
	for _, c := range own {
		if b.buyer.ID == 0 && cmp.Or(b.World, c.World) == c.World {
			b.buyer = c
		} else if c.ID != b.buyer.ID {
			b.others = append(b.others, c)
		}
	}
	if b.buyer.ID != 0 {
		bag, err := m.server.Contents(ctx, game.Bag(b.buyer.ID))
		if err != nil {
			return nil, err
		}
		b.World, b.gold = b.buyer.World, bag[0].Items[game.Gold]
	}
	return m.browseView(&b), m.fill(r, &b)
}

func queryOf(r *pages.Request) query {
	values := r.URL.Query()
	return query{World: game.CleanText(values.Get("world")), Item: game.CleanText(values.Get("item")), Sort: values.Get("sort")}
}

// fill runs the search that b has.
func (m *market) fill(r *pages.Request, b *browsing) (err error) {
	if b.World, err = m.worldOf(r, b.World); err != nil {
		return err
	}
	if b.Item != "" {
		if b.history, err = m.history(r.Context(), b.World, b.Item); err != nil {
			return err
		}
	}
	b.listings, err = m.search(r.Context(), b.query, r.Paging)
	return err
}

func (m *market) ownPage(r *pages.Request) (templ.Component, error) {
	bag, err := m.server.Contents(r.Context(), game.Bag(r.Character.ID))
	if err != nil {
		return nil, err
	}
	listings, err := m.ownCall(r, pages.None{})
	return m.ownView(r.Character, bag[0], listings), err
}
