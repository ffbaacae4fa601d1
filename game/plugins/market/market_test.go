package market_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/chat"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/mail"
	"github.com/waystone-mmo/waystone/game/plugins/market"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
	"github.com/waystone-mmo/waystone/pagetest"
	"github.com/waystone-mmo/waystone/test/webtest"
)

const content = `
zones.meadow = { name = "Meadow", spawn = [32, 32], terrain = { seed = 1, size = 64, height = 0, water = 0, trees = 0 } }
bag.slots = 4
items.gold = { name = "gold" }
items.hide = { name = "Boar hide", stack = 100 }
items.pelt = { name = "Wolf hide", stack = 100 }
items.tusk = { name = "Boar tusk", stack = 100 }
items.sword = { name = "Épée" }
`

type (
	counts = map[string]int64
	body   = map[string]any
)

// A town has Ann, with 50 hides, 10 gold and the unique sword #1, and Bob, with 1,000 gold.
type town struct {
	*gametest.World
	t        *testing.T
	site     *pagetest.Site
	ann, bob *person
}

type person struct {
	*gametest.Client
	town    *town
	browser *pagetest.Client
}

func newTown(t *testing.T, rules string, more ...game.Plugin) *town {
	t.Parallel()
	w := &town{t: t, World: gametest.New(t, gametest.Config{
		Plugins:  append([]game.Plugin{chat.Plugin(), inventory.Plugin(), mail.Plugin(), market.Plugin()}, more...),
		Database: true, Content: fstest.MapFS{"world.toml": {Data: []byte(content + rules)}},
	})}
	w.site = pagetest.New(t, w.World)
	w.ann = w.join(gametest.Character{
		Name: "Ann", Holdings: counts{"hide": 50, game.Gold: 10}, Uniques: []game.Unique{{Item: "sword", Properties: body{"maker": "<b>Zoë", "damage": 3}}},
	})
	w.bob = w.join(gametest.Character{Name: "Bob", Holdings: counts{game.Gold: 1000}})
	return w
}

func (w *town) join(c gametest.Character) *person {
	client := w.Join(c)
	return &person{client, w, w.site.Portal(client)}
}

func (w *town) exec(sql string, args ...any) {
	w.t.Helper()
	if _, err := w.SQL().Exec(w.t.Context(), sql, args...); err != nil {
		w.t.Fatal(err)
	}
}

func (w *town) number(sql string) (n int64) {
	w.t.Helper()
	if err := w.SQL().QueryRow(w.t.Context(), sql).Scan(&n); err != nil {
		w.t.Fatal(err)
	}
	return n
}

func (p *person) path(rest string) string { return fmt.Sprint("/characters/", p.CharacterID(), rest) }

func (p *person) call(method, path string, in any) *pagetest.Reply {
	p.town.t.Helper()
	return p.browser.Call(method, p.path(path), in)
}

func (p *person) sell(item string, count, price int64) (id string) {
	p.town.t.Helper()
	return p.call("POST", "/listings", body{"item": item, "count": count, "price": price}).Want(201).Field("id")
}

func (p *person) buy(id string) *pagetest.Reply {
	p.town.t.Helper()
	return p.call("POST", "/purchases", body{"listing": id})
}

// emptyMail takes what is in each letter.
func (p *person) emptyMail() {
	p.town.t.Helper()
	var page struct{ Items []struct{ ID string } }
	p.call("GET", "/mail", nil).Want(200).Into(&page)
	for _, l := range page.Items {
		p.call("POST", "/mail/"+l.ID+"/take", nil).Want(200)
		p.call("DELETE", "/mail/"+l.ID, nil).Want(204)
	}
}

func (p *person) wantBag(items counts, uniques int) {
	p.town.t.Helper()
	if bag := p.town.Contents(game.Bag(p.CharacterID())); !maps.Equal(bag.Items, items) || len(bag.Uniques) != uniques {
		p.town.t.Errorf("character %d has %v, want %v and %d unique items", p.CharacterID(), bag, items, uniques)
	}
}

// types runs a chat command, and checks what the player is told.
func (p *person) types(line, want string) {
	p.town.t.Helper()
	p.town.Advance(time.Second) // for the limit on commands
	p.Say("local", line)
	p.town.Settle()
	if told := strings.Join(p.Told(), "\n"); !strings.Contains(told, want) {
		p.town.t.Errorf("%s: told %q, which lacks %q", line, told, want)
	}
}

func TestASalePaysTheSellerLessTheFees(t *testing.T) {
	w := newTown(t, "market = { listing_fee = 1, sale_fee = 2.5, listings = 3 }")
	w.ann.Leave()
	w.ann.browser, w.bob.browser = webtest.Checked(t, w.ann.browser), webtest.Checked(t, w.bob.browser)
	first, second, sword := w.ann.sell("hide", 10, 20), w.ann.sell("hide", 30, 10), w.ann.sell("#1", 1, 101)
	w.ann.call("POST", "/listings", body{"item": "hide", "count": 1, "price": 1}).Want(409, "at most 3")
	w.bob.browser.Call("GET", "/listings?q=EPEE", nil).Want(200)
	w.bob.browser.Call("GET", "/listings?q=ÉPÉE", nil).Want(200, `"damage":3`, `"seller":"Ann"`).Lacks("hide")
	w.ann.buy(first).Want(409, "your own")
	w.bob.call("DELETE", "/listings/"+first, nil).Want(404)
	for _, id := range []string{first, second, sword} {
		w.bob.buy(id).Want(201)
	}
	w.bob.buy(first).Want(404)
	w.ann.call("POST", "/listings", body{"item": "hide", "count": 1, "price": 301}).Want(409, "costs 4 gold")
	w.ann.emptyMail()
	w.ann.wantBag(counts{"hide": 10, game.Gold: 10 - (2 + 3 + 2) + 601 - (5 + 8 + 3)}, 0)
	w.bob.wantBag(counts{"hide": 40, game.Gold: 399}, 1)

	// A sale within one account is no part of the history.
	w.join(gametest.Character{Name: "Anna", AccountID: w.ann.AccountID(), Holdings: counts{game.Gold: 99}}).buy(w.ann.sell("hide", 1, 99)).Want(201)
	w.bob.browser.Call("GET", "/prices?item=hide", nil).Want(200, `"count":40,"low":10,"average":13,"high":20`)
}

func TestTheMarketInTheGame(t *testing.T) {
	w := newTown(t, "")
	w.ann.types("/market sell hide 5 3", "You list 5 Boar hide for 15 gold.")
	for range 2 {
		w.ann.Call(rpc.Market, "sell", "key", "sword#1", int64(1), int64(2000))
	}
	w.ann.types("/market mine", "Épée #1 (damage: 3, maker: <b>Zoë) for 2,000 gold")
	w.bob.Call(rpc.Market, "search", "", "cheapest", "")
	w.Settle()
	calls := w.bob.Calls(rpc.Market)
	found := calls[len(calls)-1].Args[0].([]any)
	if len(found) != 2 || found[1].(body)["item"] != "sword#1" {
		t.Fatalf("found %v", found)
	}
	hides, sword := found[0].(body)["id"], found[1].(body)["id"]
	w.bob.types("/market search boar", "5 Boar hide for 15 gold, from Ann")
	w.bob.types(fmt.Sprint("/market buy ", sword), "That costs 2,000 gold")
	w.bob.types(fmt.Sprint("/market buy ", hides), "You buy 5 Boar hide")
	w.bob.types("/market prices hide", "5 sold, at 3 to 3")
	w.ann.types(fmt.Sprint("/market cancel ", sword), "You take back Épée #1")
	w.ann.wantBag(counts{"hide": 45, game.Gold: 10}, 1)
}

func TestRulesAndGuestsAreHeededOnThePortalToo(t *testing.T) {
	w := newTown(t, "", game.Plugin{ID: "rules", Setup: func(s game.Setup) error {
		game.Before(s, func(_ game.Zone, a *market.Sell) error {
			if a.Unique != nil && a.Unique.Number("damage") > 0 {
				return game.Deny("That %s is bound.", a.Item)
			}
			return nil
		})
		game.Before(s, func(_ game.Zone, a *market.Buy) error {
			return game.Deny("No %d %s at %d.", a.Count, a.Item, a.Price)
		})
		return nil
	}})
	w.bob.Leave()
	w.ann.call("POST", "/listings", body{"item": "#1", "count": 1, "price": 1}).Want(409, "That sword is bound.")
	id := w.ann.sell("hide", 2, 7)
	w.bob.buy(id).Want(409, "No 2 hide at 7.")
	guest := &person{Client: w.Join(gametest.Character{Name: "Eve", Guest: true, Holdings: counts{"hide": 1, game.Gold: 99}}), town: w}
	guest.types("/market buy "+id, string(game.ErrGuest))
	guest.types("/market sell hide 1 1", string(game.ErrGuest))
}

func TestCase28AFullBagBuysAndCancelsNothing(t *testing.T) {
	w := newTown(t, "")
	cid := w.join(gametest.Character{Name: "Cid", Holdings: counts{"sword": 4, game.Gold: 50}})
	own := cid.sell("sword", 1, 1)
	cid.buy(w.ann.sell("hide", 1, 1)).Want(201)
	cid.buy(w.ann.sell("#1", 1, 5)).Want(409, "Your bag is full.")
	cid.call("DELETE", "/listings/"+own, nil).Want(409, "Your bag is full.")
	cid.wantBag(counts{"sword": 3, "hide": 1, game.Gold: 49}, 0)
	w.Skip(49 * time.Hour)
	w.ann.emptyMail()
	w.ann.wantBag(counts{"hide": 49, game.Gold: 11}, 1)
	cid.call("GET", "/mail", nil).Want(200, "Not sold: 1 Épée")
}

func TestCase31ABannedSellerSellsNothing(t *testing.T) {
	w := newTown(t, "")
	id := w.ann.sell("hide", 1, 1)
	w.exec("INSERT INTO sanctions (kind, account_id, reason, issued_by) VALUES ('ban', $1, '', '')", w.ann.AccountID())
	for _, query := range []string{"", "?q=boar"} {
		w.bob.browser.Call("GET", "/listings"+query, nil).Want(200).Lacks("Ann")
	}
	w.bob.buy(id).Want(404)

	moderator := w.site.Admin(w.Join(gametest.Character{Name: "Moddy", Role: game.RoleModerator}))
	moderator.Get(w.ann.path("")).Form("remove").Submit().Follow().Want(200).Lacks("For sale")
	if w.number("SELECT count(*) FROM mail_letters, audit_log WHERE subject LIKE 'Removed%' AND action = 'market.remove'") != 1 {
		t.Error("the removal has no letter or no audit entry")
	}
}

func TestCase41BadOffersMoveNothing(t *testing.T) {
	w := newTown(t, "")
	for _, offer := range []struct {
		item         string
		count, price int64
	}{
		{"hide", 0, 1}, {"hide", -1, 1}, {"hide", 1, 0}, {"hide", -1, -1}, {"hide", 4, 1 << 62}, {"hide", 2, 1<<63 - 1},
		{"hide", 1 << 32, 1 << 32}, {"hide", 2, game.MaxCount}, {game.Gold, 1, 1}, {"", 1, 1}, {"\x00", 1, 1}, {"#1", 2, 1},
	} {
		w.ann.call("POST", "/listings", body{"item": offer.item, "count": offer.count, "price": offer.price}).Want(422)
		w.Advance(time.Second)
		w.ann.Call(rpc.Market, "sell", "", offer.item, offer.count, offer.price)
	}
	w.ann.call("POST", "/listings", body{"item": "hide", "count": 51, "price": 1}).Want(409)
	w.ann.call("POST", "/listings", body{"item": "#2", "count": 1, "price": 1}).Want(409)
	for _, query := range []string{"sort=x", "cursor=x"} {
		w.ann.browser.Call("GET", "/listings?"+query, nil).Want(422)
	}
	w.ann.browser.Call("GET", "/listings?item=%00&world=%FF", nil).Want(200)
	if len(w.Ledger()) > 0 || w.number("SELECT count(*) FROM market_listings") > 0 {
		t.Errorf("the ledger has %v", w.Ledger())
	}
}

func TestCase44ADeletedSellersListingsEnd(t *testing.T) {
	w := newTown(t, "")
	w.bob.buy(w.ann.sell("hide", 5, 2)).Want(201)
	id := w.ann.sell("#1", 1, 5)
	if export := string(w.ann.Export()[market.ID]); !strings.Contains(export, `"item":"sword"`) {
		t.Errorf("the export is %s", export)
	}
	if err := w.ann.Delete(); err != nil {
		t.Fatal(err)
	}
	w.bob.buy(id).Want(404)
	if w.number("SELECT count(*) FROM unique_items WHERE vault LIKE 'mail.%'") != 1 {
		t.Error("the sword does not wait for a restoration")
	}
	w.bob.sell("hide", 5, 2)
	for _, p := range []*person{w.ann, w.bob} {
		if err := p.DeleteAccount(); err != nil {
			t.Fatal(err)
		}
	}
	w.Skip(time.Hour)
	if left := w.number("SELECT (SELECT count(*) FROM plugin_vaults) + (SELECT count(*) FROM mail_letters) + (SELECT count(*) FROM market_listings)"); left > 0 {
		t.Errorf("%d rows are left", left)
	}
}

// Every way through the pages must give what one plain query does.
func TestSearchesAreWholeAndInOrder(t *testing.T) {
	w := newTown(t, "")
	w.exec(`SELECT setseed(0.5);
		INSERT INTO market_listings (world, seller_id, account_id, item, count, price, fee, expires_at)
		SELECT CASE WHEN n % 9 = 0 THEN 'other' ELSE 'main' END, 1, 1, (ARRAY['hide', 'hide', 'hide', 'pelt', 'tusk', 'sword'])[1 + floor(random() * 6)],
		       1, 1 + floor(random() * 6), 0, now() + interval '1 day'
		FROM generate_series(1, 24) n`)
	visitor := w.site.Portal(nil)
	for sort, orderBy := range map[string]string{"": "id DESC", "oldest": "id", "cheapest": "price, id", "dearest": "price DESC, id DESC"} {
		for search, items := range map[string]string{
			"limit=7": "hide pelt tusk sword", "limit=2&q=e": "hide pelt sword", "limit=5&q=BOAR": "hide tusk", "q=hide+wolf": "pelt",
			"limit=3&item=hide": "hide", "q=%25": "",
		} {
			var got []string
			for cursor := ""; ; {
				var page struct {
					Items []struct{ ID string }
					Next  string `json:"next_cursor"`
				}
				visitor.Call("GET", "/listings?sort="+sort+"&"+search+"&cursor="+cursor, nil).Want(200).Into(&page)
				for _, l := range page.Items {
					got = append(got, l.ID)
				}
				if cursor = page.Next; cursor == "" {
					break
				}
			}
			var want string
			err := w.SQL().QueryRow(t.Context(), "SELECT coalesce(string_agg(id::text, ' ' ORDER BY "+orderBy+"), '') FROM market_listings WHERE world = 'main' AND item = ANY($1)",
				strings.Fields(items)).Scan(&want)
			if err != nil || strings.Join(got, " ") != want {
				t.Errorf("%s by %q gives %v, want %s (%v)", search, sort, got, want, err)
			}
		}
	}
}

func TestAGameWithoutMoneyHasNoMarketPages(t *testing.T) {
	t.Parallel()
	w := gametest.New(t, gametest.Config{
		Plugins: []game.Plugin{inventory.Plugin(), mail.Plugin(), market.Plugin()}, Database: true,
		Content: fstest.MapFS{"world.toml": {Data: []byte(strings.Replace(content, `items.gold = { name = "gold" }`, "", 1))}},
	})
	visitor := pagetest.New(t, w).Portal(nil)
	visitor.Get("/market").Want(404)
	visitor.Call("GET", "/listings", nil).Want(200)
}
