package market_test

import (
	"testing"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/pagetest"
	"github.com/waystone-mmo/waystone/test/browsertest"
)

func TestTheMarketAndTheMailOnAPhone(t *testing.T) {
	w := newTown(t, "market = { listing_fee = 1, sale_fee = 5 }")
	w.bob.buy(w.ann.sell("hide", 5, 9)).Want(201)
	w.ann.sell("hide", 20, 12)
	w.ann.sell("#1", 1, 150)
	w.ann.call("POST", "/mail", body{"to": "Bob", "subject": "<b>Hides</b>, as agreed", "text": "Dear Bob,\n\nhere they are.", "items": counts{"hide": 3}, "price": 20}).Want(201)
	boss := w.Join(gametest.Character{Name: "Boss", Role: game.RoleAdmin})
	bobsName, bossName := w.site.Username(w.bob.Client), w.site.Username(boss)

	tab := browsertest.Open(t)
	do := func(steps func()) { w.Await(steps) } // the zone runs the operations meanwhile
	look := func(name string) {
		tab.Audit()
		tab.Shot(name)
	}
	logIn := func(site, username string) {
		tab.Go(site + "/login")
		tab.Fill("Username", username)
		tab.Fill("Password", pagetest.Password)
		tab.Press("Log in")
		tab.Until(`!location.pathname.startsWith("/login")`)
	}
	tab.Resize(360, 740)
	logIn(w.site.PortalURL, bobsName)
	tab.Go(w.site.PortalURL + "/market")
	look("market")
	tab.Fill("Item", "boar")
	tab.Miss("Épée")
	tab.Press("20 Boar hide")
	tab.See("last sold for 9 gold")
	tab.Eval(`document.querySelector("details.market-history").open = true`)
	look("history")
	do(func() {
		tab.PressIn("#results", "Buy")
		tab.See("You buy 20 Boar hide for 240 gold.")
	})

	tab.Press("Sell")
	do(func() {
		tab.Fill("Price for each", "0")
		tab.Press("Put up for sale")
		tab.See("must each be from 1")
		tab.Fill("Price for each", "30")
		tab.Press("Put up for sale")
		tab.See("Take back")
	})
	look("sell")

	tab.Press("Mail")
	tab.See("Costs 20 gold")
	look("mailbox")
	tab.Press("<b>Hides</b>, as agreed")
	tab.See("here they are.")
	look("letter")
	tab.Press("Reply")
	tab.Fill("Subject", "Thanks")
	tab.Fill("Gold", "5")
	look("write")
	do(func() {
		tab.Press("Send")
		tab.See("Your letter to Ann is sent.")
	})

	tab.Resize(1200, 800)
	tab.Go(w.site.PortalURL + "/market")
	look("market-wide")
	logIn(w.site.AdminURL, bossName)
	for name, path := range map[string]string{"staff-mail": "/mail", "staff-market": "/market", "staff-mailbox": w.ann.path("/mail")} {
		tab.Go(w.site.AdminURL + path)
		look(name)
	}
}
