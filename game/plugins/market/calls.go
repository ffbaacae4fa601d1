package market

import (
	"context"
	"fmt"
	"unicode/utf8"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
	"github.com/waystone-mmo/waystone/game/plugins/goods"
	"github.com/waystone-mmo/waystone/game/plugins/mail"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

const (
	// clientPage is how many listings a client is sent at once.
	clientPage = 20
	// maxSearch is in characters, as on the portal.
	maxSearch = 100
)

func (m *market) addCalls(s game.Setup) {
	game.On(s, func(_ game.Zone, e *game.Joined) {
		rpc.MarketTerms(e.Player, m.rules.ListingFee, m.rules.SaleFee, int64(m.rules.Duration.Seconds()))
	})
	rpc.OnMarketSearch(s, func(p game.Player, text, sort, cursor string) error {
		return m.fetchFound(p, text, sort, pages.Paging{Cursor: cursor, Size: clientPage}, func(page pages.List[listing]) {
			rpc.MarketFound(p, m.forClient(p, page.Items), page.Next)
		})
	})
	rpc.OnMarketListOwn(s, func(p game.Player, cursor string) error {
		m.fetchOwn(p, pages.Paging{Cursor: cursor, Size: clientPage}, func(page pages.List[listing]) {
			rpc.MarketOwn(p, m.forClient(p, page.Items), page.Next)
		})
		return nil
	})
	rpc.OnMarketAskPrices(s, func(p game.Player, item string) error {
		return m.fetchHistory(p, item, func(days []day) {
			encoded := make([]any, len(days))
			for i, d := range days {
				encoded[i] = map[string]any{"day": d.Day, "count": d.Count, "low": d.Low, "average": d.Average, "high": d.High}
			}
			rpc.MarketPrices(p, item, encoded)
		})
	})
	rpc.OnMarketSell(s, m.startSell)
	rpc.OnMarketBuy(s, m.startBuy)
	rpc.OnMarketCancel(s, m.startCancel)
}

func (m *market) forClient(p game.Player, listings []listing) []any {
	encoded := make([]any, len(listings))
	for i, l := range listings {
		for key := range m.catalog.Show(p, l.goods()) { // there is one
			encoded[i] = map[string]any{
				"id": int64(l.ID), "item": key, "count": l.Count, "price": l.Price, "total": l.Total,
				"seller": l.Seller, "own": l.sellerID == p.CharacterID(), "expires_at": l.ExpiresAt.Unix(),
			}
		}
	}
	return encoded
}

func (m *market) fetchFound(p game.Player, text, sort string, paging pages.Paging, show func(pages.List[listing])) error {
	if utf8.RuneCountInString(text) > maxSearch {
		return game.Deny("A search can have at most %d characters.", maxSearch)
	}
	paging.Search = game.CleanText(text)
	game.Fetch(p, func(ctx context.Context) (pages.List[listing], error) {
		return m.search(ctx, query{World: m.server.World(), Sort: sort}, paging)
	}, show)
	return nil
}

func (m *market) fetchOwn(p game.Player, paging pages.Paging, show func(pages.List[listing])) {
	characterID := p.CharacterID()
	game.Fetch(p, func(ctx context.Context) (pages.List[listing], error) { return m.own(ctx, characterID, paging) }, show)
}

func (m *market) fetchHistory(p game.Player, item string, show func([]day)) error {
	err := goods.CheckStack(item, 1)
	if err == nil {
		game.Fetch(p, func(ctx context.Context) ([]day, error) { return m.history(ctx, m.server.World(), item) }, show)
	}
	return err
}

// report returns what tells p how an operation ended.
func report(p game.Player, describe func(deal) string) func(deal, error) {
	return func(d deal, err error) {
		if p.TellError(err); err == nil {
			p.Tell(describe(d))
		}
		rpc.MarketDone(p, err == nil)
	}
}

func (m *market) startSell(p game.Player, key, item string, count, price int64) error {
	done := report(p, func(d deal) string { return fmt.Sprintf("%s It is listing %d.", m.describeListed(d), d.ID) })
	o, err := newOffer(item, count, price)
	if err == nil {
		err = mail.CheckKey(key)
	}
	if err != nil {
		done(deal{}, err)
	} else {
		m.sell.Start(p, key, o, done)
	}
	return nil
}

func (m *market) startBuy(p game.Player, id int64) error {
	m.buy.Start(p, "", id, report(p, m.describeBought))
	return nil
}

func (m *market) startCancel(p game.Player, id int64) error {
	m.cancel.Start(p, "", id, report(p, m.describeCancelled))
	return nil
}
