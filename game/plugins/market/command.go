package market

import (
	"fmt"
	"strings"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
	"github.com/waystone-mmo/waystone/game/ui"
)

// chatPage is how many lines the command lists.
const chatPage = 10

func (m *market) addCommand(s game.Setup) {
	s.Command(game.VerbCommand("market", "Buy from other players, and sell to them.",
		game.Verb{Run: func(p game.Player, _ string) error { return m.tellFound(p, "", "newest") }},
		game.Verb{Usage: "search [TEXT]", Run: func(p game.Player, text string) error { return m.tellFound(p, text, "cheapest") }},
		game.Verb{Usage: "buy N", Run: game.WithNumber(m.startBuy)},
		game.Verb{Usage: "sell ITEM COUNT PRICE", Run: m.sellCommand},
		game.Verb{Usage: "mine", Run: m.tellOwn},
		game.Verb{Usage: "cancel N", Run: game.WithNumber(m.startCancel)},
		game.Verb{Usage: "prices ITEM", Run: m.tellPrices},
	))
}

func (m *market) tellOwn(p game.Player, _ string) error {
	m.fetchOwn(p, pages.Paging{Size: int(m.rules.Listings)}, m.tellListings(p))
	return nil
}

func (m *market) sellCommand(p game.Player, args string) error {
	words := strings.Fields(args)
	if len(words) != 3 {
		return game.ErrUsage
	}
	count, countOK := game.ParseNumber(words[1])
	price, priceOK := game.ParseNumber(words[2])
	if !countOK || !priceOK {
		return game.ErrUsage
	}
	return m.startSell(p, "", strings.ToLower(words[0]), count, price)
}

func (m *market) tellFound(p game.Player, text, sort string) error {
	return m.fetchFound(p, text, sort, pages.Paging{Size: chatPage}, m.tellListings(p))
}

func (m *market) tellListings(p game.Player) func(pages.List[listing]) {
	return func(page pages.List[listing]) {
		if len(page.Items) == 0 {
			p.Tell("There are no such listings.")
		}
		for _, l := range page.Items {
			p.Tell(fmt.Sprintf("%d: %s for %s gold, from %s", l.ID, m.catalog.Describe(l.goods()), ui.Number(l.Total), l.Seller))
		}
	}
}

func (m *market) tellPrices(p game.Player, item string) error {
	return m.fetchHistory(p, strings.ToLower(item), func(days []day) {
		if len(days) == 0 {
			p.Tell("None of that has been sold.")
		}
		for _, d := range days[:min(len(days), chatPage)] {
			p.Tell(fmt.Sprintf("%s: %d sold, at %d to %d gold each, and %d on average", d.Day, d.Count, d.Low, d.High, d.Average))
		}
	})
}
