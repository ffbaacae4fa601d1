package mail_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/chat"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
	"github.com/waystone-mmo/waystone/game/plugins/mail"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
	"github.com/waystone-mmo/waystone/pagetest"
	"github.com/waystone-mmo/waystone/test/webtest"
)

const content = `
zones.meadow = { name = "Meadow", spawn = [32, 32], terrain = { seed = 1, size = 64, height = 0, water = 0, trees = 0 } }
bag.slots = 4
items.hide = { name = "Boar hide", stack = 10 }
items.sword = { name = "Sword" }
`

type (
	counts = map[string]int64
	body   = map[string]any
)

// A town has Ann, with 5 hides, 10 gold and the unique sword #1, and Bob, with 100 gold.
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

type letter struct {
	ID, Kind, From, Subject, Text string
	Items                         counts
	Uniques                       []game.Unique
	Price                         int64
}

func newTown(t *testing.T, rules, script string) *town {
	t.Parallel()
	w := &town{t: t, World: gametest.New(t, gametest.Config{
		Plugins: []game.Plugin{chat.Plugin(), inventory.Plugin(), lua.Plugin(), mail.Plugin()}, Database: true,
		Content: fstest.MapFS{"world.toml": {Data: []byte(content + rules)}, "scripts/rules.lua": {Data: []byte(script)}},
	})}
	w.site = pagetest.New(t, w.World)
	w.ann = w.join(gametest.Character{
		Name: "Ann", Holdings: counts{"hide": 5, game.Gold: 10}, Uniques: []game.Unique{{Item: "sword", Properties: body{"maker": "<b>Zoë"}}},
	})
	w.bob = w.join(gametest.Character{Name: "Bob", Holdings: counts{game.Gold: 100}})
	return w
}

func (w *town) join(c gametest.Character) *person { return &person{Client: w.Join(c), town: w} }

func (w *town) exec(sql string, args ...any) {
	w.t.Helper()
	if _, err := w.SQL().Exec(w.t.Context(), sql, args...); err != nil {
		w.t.Fatal(err)
	}
}

func (w *town) wantRows(want int, from string) {
	w.t.Helper()
	var got int
	if err := w.SQL().QueryRow(w.t.Context(), "SELECT count(*) FROM "+from).Scan(&got); err != nil || got != want {
		w.t.Errorf("%s: %d rows, want %d (%v)", from, got, want, err)
	}
}

func (p *person) web() *pagetest.Client {
	if p.browser == nil {
		p.browser = p.town.site.Portal(p.Client)
	}
	return p.browser
}

func (p *person) path(rest string) string { return fmt.Sprint("/characters/", p.CharacterID(), rest) }

func (p *person) call(method, path string, in any) *pagetest.Reply {
	p.town.t.Helper()
	return p.web().Call(method, p.path("/mail"+path), in)
}

func (p *person) send(to string, items counts, price int64) (id string) {
	p.town.t.Helper()
	return p.call("POST", "", body{"to": to, "subject": "Parcel", "text": "Secret", "items": items, "price": price}).Want(201).Field("id")
}

func (p *person) letters(want int) []letter {
	p.town.t.Helper()
	var page struct{ Items []letter }
	p.call("GET", "", nil).Want(200).Into(&page)
	if len(page.Items) != want {
		p.town.t.Fatalf("the letters are %+v, want %d", page.Items, want)
	}
	return page.Items
}

func (p *person) takeAll(letters int) {
	p.town.t.Helper()
	for _, l := range p.letters(letters) {
		p.call("POST", "/"+l.ID+"/take", nil).Want(200)
	}
}

func (p *person) wantBag(items counts, uniques int) {
	p.town.t.Helper()
	if bag := p.town.Contents(game.Bag(p.CharacterID())); !maps.Equal(bag.Items, items) || len(bag.Uniques) != uniques {
		p.town.t.Errorf("character %d has %v, want %v and %d unique items", p.CharacterID(), bag, items, uniques)
	}
}

// types runs a chat command, and checks what the player is told.
func (p *person) types(line string, want ...string) {
	p.town.t.Helper()
	p.town.Advance(time.Second) // for the limit on commands
	p.Say("local", line)
	p.wantTold(want...)
}

func (p *person) wantTold(want ...string) {
	p.town.t.Helper()
	p.town.Settle()
	told := strings.Join(p.Told(), "\n")
	for _, part := range want {
		if !strings.Contains(told, part) {
			p.town.t.Errorf("told %q, which lacks %q", told, part)
		}
	}
}

func TestALetterCarriesGoodsOnceWhetherOrNotAnyoneIsOnline(t *testing.T) {
	w := newTown(t, "", "")
	w.ann.Leave()
	w.ann.browser = webtest.Checked(t, w.ann.web()).With("Idempotency-Key", "k")
	w.bob.browser = webtest.Checked(t, w.bob.web())
	parcel := counts{"hide": 5, game.Gold: 3, "#1": 1}
	id := w.ann.send("ｂｏｂ", parcel, 0)
	if again := w.ann.send("ｂｏｂ", parcel, 0); again != id {
		t.Errorf("the repeat made letter %s after %s", again, id)
	}
	w.bob.wantTold("new letter from Ann")
	if l := w.bob.letters(1)[0]; l.From != "Ann" || l.Text != "Secret" || l.Items["hide"] != 5 || l.Uniques[0].Text("maker") != "<b>Zoë" {
		t.Errorf("the letter is %+v", l)
	}
	w.ann.call("POST", "/"+id+"/take", nil).Want(404)
	w.ann.call("GET", "/"+id, nil).Want(404)
	w.bob.call("DELETE", "/"+id, nil).Want(409)
	w.bob.call("POST", "/"+id+"/take", nil).Want(200, `"hide":5`)
	w.bob.call("POST", "/"+id+"/take", nil).Want(409)
	w.bob.call("DELETE", "/"+id, nil).Want(204)
	w.ann.wantBag(counts{game.Gold: 7}, 0)
	w.bob.wantBag(counts{game.Gold: 103, "hide": 5}, 1)
	for _, e := range w.Ledger() {
		if e.From == "" || e.To == "" {
			t.Errorf("something was made or destroyed: %+v", e)
		}
	}
}

func TestCashOnDeliveryByChatCommands(t *testing.T) {
	w := newTown(t, "mail.postage = 4", "")
	w.ann.types("/mail give Bob hide ５ 101", "Your letter to Bob is sent.")
	w.ann.types("/mail give Bob #1 1 60", "is sent")
	w.ann.types("/mail send Bob Hello | there", "You need 4 gold for the postage.")
	w.bob.types("/mail", "[player] Ann: A parcel (with goods) (unread)")
	letters := w.bob.letters(2)
	sword, hides := letters[0].ID, letters[1].ID
	w.bob.types("/mail read "+sword, "Enclosed, for 60 gold: Sword #1 (maker: <b>Zoë)")
	w.bob.types("/mail take "+sword, "To pay, type /mail pay")
	w.bob.types("/mail pay "+hides, "costs 101 gold, which you do not have")
	w.bob.types("/mail pay "+sword, "You pay 60 gold, and take Sword #1")
	w.bob.types("/mail return "+sword, "Only a player's letter")
	w.bob.types("/mail return "+hides, "The letter is returned.")
	w.ann.wantTold("Bob has paid", "has come back")
	w.ann.takeAll(2)
	w.ann.wantBag(counts{game.Gold: 62, "hide": 5}, 0)
	w.bob.wantBag(counts{game.Gold: 40}, 1)
}

func TestAClientListsReadsAndSendsOnceForAKey(t *testing.T) {
	w := newTown(t, "", "")
	for range 2 {
		w.ann.Call(rpc.Mail, "send", "key", "Bob", "Hi", "a\r\n\n\nb\x00", body{"sword#1": int64(1), "hide": int64(2)}, int64(0))
	}
	w.ann.Call(rpc.Mail, "send", "", "Bob", "Hi", "", body{"hide": 1.5}, int64(0))
	w.ann.wantTold("The count must be")
	w.bob.Call(rpc.Mail, "list", "")
	w.Settle()
	last := func(method string) (args []any) {
		for _, call := range w.bob.Calls(rpc.Mail) {
			if call.Method == method {
				args = call.Args
			}
		}
		return args
	}
	letters := last("letters")[0].([]any)
	if len(letters) != 1 {
		t.Fatalf("the letters are %v", letters)
	}
	id := letters[0].(body)["id"]
	w.bob.Call(rpc.Mail, "read", id)
	w.Settle()
	if l := last("letter")[0].(body); l["text"] != "a\n\nb" || l["items"].(body)["sword#1"] != int64(1) {
		t.Errorf("the letter is %v", l)
	}
	w.bob.Call(rpc.Mail, "take", id, "sword#1", int64(1))
	w.Settle()
	w.bob.wantBag(counts{game.Gold: 100}, 1)
}

func TestExpiryReturnsGoodsAndNeverDestroysThem(t *testing.T) {
	w := newTown(t, "", "")
	w.ann.send("Bob", counts{"hide": 5}, 0)
	w.ann.send("Bob", counts{"#1": 1}, 9)
	w.ann.send("Bob", nil, 0)
	w.Skip(73 * time.Hour)
	w.bob.letters(2)
	w.Skip(30 * 24 * time.Hour)
	w.bob.letters(0)
	w.Skip(1000 * 24 * time.Hour)
	w.ann.takeAll(2)
	w.ann.wantBag(counts{game.Gold: 10, "hide": 5}, 1)
	w.Skip(time.Hour) // SQL's clock is real, so the empty letters are long overdue
	w.wantRows(0, "mail_letters")
}

func TestCase28WhatDoesNotFitStaysInTheLetter(t *testing.T) {
	w := newTown(t, "", "")
	cid := w.join(gametest.Character{Name: "Cid", Holdings: counts{"sword": 3, "hide": 8, game.Gold: 9}})
	cid.Leave()
	id := w.ann.send("Cid", counts{"hide": 5}, 9)
	cid.call("POST", "/"+id+"/take", nil).Want(409, "Your bag is full.")
	w.ann.letters(0)
	cid.call("POST", "/"+id+"/take", body{"item": "hide", "count": 2}).Want(200, `"paid":9`)
	cid.call("POST", "/"+id+"/return", nil).Want(409)
	w.Skip(100 * 24 * time.Hour)
	if l := cid.letters(1)[0]; l.Items["hide"] != 3 || l.Price != 0 {
		t.Errorf("what is left is %+v", l)
	}
	cid.wantBag(counts{"sword": 3, "hide": 10}, 0)
}

func TestCase31MutesIgnoresAndBansReachTheMail(t *testing.T) {
	w := newTown(t, "", "")
	muted := w.join(gametest.Character{Name: "Cid", Mute: &game.Mute{Reason: "spam"}})
	muted.call("POST", "", body{"to": "Bob", "subject": "Hi"}).Want(403, "spam")
	muted.types("/mail send Bob Hi", "You are muted")
	w.exec("DELETE FROM sanctions") // only the connection knows of a mute on an address
	muted.types("/mail send Bob Hi", "You are muted")

	w.bob.types("/ignore Ann")
	alt := w.join(gametest.Character{Name: "Anna", AccountID: w.ann.AccountID(), Holdings: counts{"hide": 1}})
	id := alt.send("Bob", counts{"hide": 1}, 0)
	w.Settle()
	if told := w.bob.Told(); len(told) > 0 {
		t.Errorf("Bob was told %q", told)
	}
	w.bob.letters(0)
	w.bob.call("POST", "/"+id+"/take", nil).Want(404)
	w.Skip(31 * 24 * time.Hour)
	alt.takeAll(1)

	id = w.bob.send("Ann", counts{game.Gold: 1}, 0)
	w.exec("INSERT INTO sanctions (kind, account_id, reason, issued_by) VALUES ('ban', $1, '', '')", w.bob.AccountID())
	w.ann.letters(0)
	w.ann.call("POST", "/"+id+"/take", nil).Want(404)
	w.exec("UPDATE sanctions SET lifted_at = now()")
	w.ann.takeAll(1)
}

func TestCase41BadLettersMoveNothing(t *testing.T) {
	w := newTown(t, "", "")
	many := counts{}
	for i := range mail.MaxEnclosed + 1 {
		many[fmt.Sprint("i", i)] = 1
	}
	for status, changes := range map[int][]body{
		422: {
			{"items": counts{"hide": 0}}, {"items": counts{"hide": -1}}, {"items": counts{game.Gold: 1<<63 - 1}}, {"items": counts{"a\x00": 1}},
			{"items": many}, {"price": 1}, {"price": -1, "items": counts{"hide": 1}}, {"price": 1<<63 - 1, "items": counts{"hide": 1}},
			{"to": "Nobody"}, {"to": "\x00"}, {"subject": "\u200b"}, {"subject": strings.Repeat("é", mail.MaxSubject+1)},
			{"text": strings.Repeat("é", mail.MaxText+1)},
		},
		409: {{"to": "Ann"}, {"items": counts{"hide": 6}}, {"items": counts{"#2": 1}}, {"items": counts{"#1": 1, "sword#1": 1}}},
	} {
		for _, change := range changes {
			in := body{"to": "Bob", "subject": "Hi"}
			maps.Copy(in, change)
			w.ann.call("POST", "", in).Want(status)
		}
	}
	w.wantRows(0, "mail_letters")
	w.ann.call("POST", "", body{"to": "Bob", "subject": strings.Repeat("😀", mail.MaxSubject), "text": strings.Repeat("😀", mail.MaxText)}).Want(201)
	w.ann.wantBag(counts{game.Gold: 10, "hide": 5}, 1)
}

func TestNobodyFillsAMailboxAloneAndGuestsUseNone(t *testing.T) {
	w := newTown(t, "mail.size = 2", "")
	hello := body{"to": "Bob", "subject": "Hi"}
	w.ann.call("POST", "", hello).Want(201)
	w.ann.call("POST", "", hello).Want(409, "too many of your letters")
	w.join(gametest.Character{Name: "Cid"}).types("/mail send Bob Hi", "is sent")
	w.join(gametest.Character{Name: "Dee"}).types("/mail send Bob Hi", "Bob's mailbox is full.")

	guest := w.join(gametest.Character{Name: "Eve", Guest: true})
	guest.types("/mail send Ann Hi", string(game.ErrGuest))
	guest.types("/mail take "+w.ann.send("Eve", counts{"hide": 1}, 0), string(game.ErrGuest))
}

func TestCase44DeletionReturnsWhatIsOthers(t *testing.T) {
	w := newTown(t, "", "")
	cid := w.join(gametest.Character{Name: "Cid", Holdings: counts{"hide": 3}})
	w.bob.send("Ann", counts{game.Gold: 30}, 0)
	w.ann.call("POST", "/"+cid.send("Ann", counts{"hide": 3}, 4)+"/take", body{"item": "hide"}).Want(200)
	w.ann.send("Bob", counts{"hide": 2}, 0)
	w.ann.send("Bob", counts{"#1": 1}, 50)
	w.ann.send("Bob", nil, 0)
	if export := string(w.ann.Export()[mail.ID]); !strings.Contains(export, `"to":"Bob"`) || !strings.Contains(export, `"gold":30`) {
		t.Errorf("the export is %s", export)
	}

	if err := w.ann.Delete(); err != nil {
		t.Fatal(err)
	}
	if l := w.bob.letters(4)[0]; l.Kind != "returned" || l.Items[game.Gold] != 30 {
		t.Errorf("Bob's newest letter is %+v", l)
	}
	cid.call("POST", "", body{"to": "Ann", "subject": "Hi"}).Want(422)
	if err := w.ann.DeleteAccount(); err != nil {
		t.Fatal(err)
	}
	w.Skip(100 * 24 * time.Hour)
	w.wantRows(0, "mail_letters WHERE sender_name = 'Ann' OR kind = 'player' AND text <> ''")
	w.bob.takeAll(2)
	cid.takeAll(1)
	w.bob.wantBag(counts{game.Gold: 100, "hide": 2}, 0)
	cid.wantBag(counts{game.Gold: 4}, 0)
	w.wantRows(0, "plugin_vaults")
}

func TestStaffWriteToOneAndToAll(t *testing.T) {
	w := newTown(t, "", "")
	boss := w.join(gametest.Character{Name: "Boss", Role: game.RoleAdmin})
	admin := webtest.Checked(t, w.site.Admin(boss.Client))
	moderator := w.site.Admin(w.Join(gametest.Character{Name: "Moddy", Role: game.RoleModerator}))
	sorry := body{"subject": "Sorry", "items": counts{"hide": 2}}
	moderator.Call("POST", "/mail", sorry).Want(403)
	admin.Call("POST", "/mail", body{"subject": "Sorry", "items": counts{"hyde": 2}}).Want(422)
	admin.Call("POST", "/mail", body{"subject": "Sorry", "world": "mian"}).Want(422)

	// More than one batch.
	w.exec(`INSERT INTO characters (id, account_id, name, name_key) SELECT 3 * n, $1, 'c' || n, 'c' || n FROM generate_series(100, 5199) n`, boss.AccountID())
	id := admin.Call("POST", "/mail", sorry).Want(201).Field("id")
	w.exec(`INSERT INTO characters (id, account_id, name, name_key) VALUES (99999, $1, 'late', 'late')`, boss.AccountID())
	w.bob.wantTold("new letter from Staff")
	admin.Call("GET", "/mail", nil).Want(200, `"delivered":5104`, `"state":"sent"`)
	w.wantRows(5104, "(SELECT DISTINCT recipient_id FROM mail_letters) d")
	w.bob.takeAll(1)
	w.bob.call("POST", "/"+w.bob.letters(1)[0].ID+"/take", nil).Want(409)
	admin.Call("DELETE", "/mail/"+id, nil).Want(204)
	w.ann.call("POST", "/"+w.ann.letters(1)[0].ID+"/take", nil).Want(409)

	form := admin.Get(w.bob.path("/mail")).Form("send")
	for range 2 {
		form.Submit("subject", "For you", "gold", "7", "rows.0.item", "sword").Follow().Want(200)
	}
	w.bob.call("POST", "/"+w.bob.letters(2)[0].ID+"/take", nil).Want(200)
	w.bob.wantBag(counts{game.Gold: 107, "hide": 2, "sword": 1}, 0)

	w.ann.send("Bob", nil, 0)
	moderator.Get(w.bob.path("/mail")).Lacks("Secret", "Parcel").Form("read").Submit().Follow().Want(200, "Secret")
	w.wantRows(4, "audit_log WHERE action LIKE 'mail.%'")
	w.Skip(31 * 24 * time.Hour)
	w.wantRows(0, "mail_letters")
}

func TestScriptsSendLettersAndForbidThem(t *testing.T) {
	w := newTown(t, "", `
		on("joined", function(e)
			send_mail(e.player:character_id(), { from = "Mayor", subject = "Welcome", items = { hide = 1 }, key = "welcome" })
			send_mail(e.player:character_id(), { subject = "Oops", items = { hyde = 1 } }, function(err) e.player:tell(err) end)
		end)
		before("mail.send", function(e) if e.price > 10 then return "Too dear for " .. e.to end end)
		before("mail.take", function(e) if e.goods.items.gold then return "No gold." end end)
		on("mail.send", function(e) e.player:tell("Posted " .. e.goods.uniques[1].item) end)`)
	w.bob.wantTold(`There is no item "hyde".`)
	w.bob.Leave()
	w.bob.Rejoin()
	w.Settle()
	if l := w.bob.letters(1)[0]; l.From != "Mayor" || l.Kind != "game" || l.Items["hide"] != 1 {
		t.Errorf("the letter is %+v", l)
	}
	id := w.ann.send("Bob", counts{"#1": 1, game.Gold: 1}, 10)
	w.ann.wantTold("Posted sword")
	w.bob.call("POST", "/"+id+"/take", nil).Want(409, "No gold.")
	w.ann.Leave()
	w.ann.call("POST", "", body{"to": "bob", "subject": "Hi", "items": counts{"hide": 1}, "price": 11}).Want(409, "Too dear for Bob")
}

func TestAMailboxIsPagedAndMarkupStaysText(t *testing.T) {
	w := newTown(t, "", "")
	for i := range 3 {
		w.ann.web().Get(w.ann.path("/write?to=Bob")).Form("send").
			Submit("subject", fmt.Sprint("<i>", i), "text", "<script>", "rows.0.item", "hide").Follow().Want(200, "is sent")
	}
	var subjects []string
	for cursor := ""; ; {
		var page struct {
			Items []letter
			Next  string `json:"next_cursor"`
		}
		if err := json.Unmarshal([]byte(w.bob.call("GET", "?limit=2&cursor="+cursor, nil).Want(200).Text), &page); err != nil {
			t.Fatal(err)
		}
		for _, l := range page.Items {
			subjects = append(subjects, l.Subject)
		}
		if cursor = page.Next; cursor == "" {
			break
		}
	}
	if !slices.Equal(subjects, []string{"<i>2", "<i>1", "<i>0"}) {
		t.Errorf("the subjects are %q", subjects)
	}
	w.bob.web().Get(w.bob.path("/mail")).Want(200, "&lt;i&gt;2").Lacks("<i>")
	w.bob.web().Get(w.bob.path("/mail/"+w.bob.letters(3)[0].ID)).Want(200, "&lt;script&gt;").Lacks("<i>", "<script>")
	w.bob.web().Get(w.bob.path("")).Want(200, "2 unread letters.")
}

func TestALetterShowsItsSendersNewName(t *testing.T) {
	w := newTown(t, "", "")
	w.ann.send("Bob", nil, 0)
	w.ann.web().Call("PATCH", w.ann.path(""), body{"name": "Annika"}).Want(200)
	if from := w.bob.letters(1)[0].From; from != "Annika" {
		t.Errorf("the letter is from %q", from)
	}
}
