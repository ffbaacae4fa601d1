package market

import (
	"fmt"
	"strings"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
	"github.com/waystone-mmo/waystone/game/ui"
)

const (
	usage = "[search TEXT | buy N | sell ITEM COUNT PRICE | mine | cancel N | prices ITEM]"
	// chatPage is how many lines the command lists.
	chatPage = 10
)

var errUsage = game.Deny("Use /market %s.", usage)

func (m *market) addCommand(s game.Setup) {
	verbs := map[string]func(p game.Player, args string) error{
		"":       func(p game.Player, _ string) error { return m.tellFound(p, "", "newest") },
		"search": func(p game.Player, text string) error { return m.tellFound(p, text, "cheapest") },
		"buy":    numbered(m.startBuy),
		"cancel": numbered(m.startCancel),
		"sell":   m.sellCommand,
		"prices": m.tellPrices,
		"mine": func(p game.Player, _ string) error {
			m.fetchOwn(p, pages.Paging{Size: int(m.rules.Listings)}, m.tellListings(p))
			return nil
		},
	}
	s.Command(game.Command{Name: "market", Usage: usage, Help: "Buy from other players, and sell to them.", Run: func(p game.Player, args string) error {
		typed, rest, _ := strings.Cut(args, " ")
		for verb, run := range verbs {
			if game.SameName(verb, typed) {
				return run(p, rest)
			}
		}
		return errUsage
	}})
}

func numbered(run func(p game.Player, id int64) error) func(game.Player, string) error {
	return func(p game.Player, args string) error {
		id, ok := game.ParseNumber(args)
		if !ok {
			return errUsage
		}
		return run(p, id)
	}
}

func (m *market) sellCommand(p game.Player, args string) error {
	words := strings.Fields(args)
	if len(words) != 3 {
		return errUsage
	}
	count, countOK := game.ParseNumber(words[1])
	price, priceOK := game.ParseNumber(words[2])
	if !countOK || !priceOK {
		return errUsage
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
			p.Tell(fmt.Sprintf("%d: %s for %s gold, from %s", l.ID, m.mail.Describe(l.goods()), ui.Number(l.Total), l.Seller))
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
