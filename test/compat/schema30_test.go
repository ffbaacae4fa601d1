package compat

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/abilities"
	"github.com/waystone-mmo/waystone/game/plugins/appearance"
	"github.com/waystone-mmo/waystone/game/plugins/attributes"
	"github.com/waystone-mmo/waystone/game/plugins/chat"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
	"github.com/waystone-mmo/waystone/game/plugins/friends"
	"github.com/waystone-mmo/waystone/game/plugins/guild"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
	"github.com/waystone-mmo/waystone/game/plugins/mail"
	"github.com/waystone-mmo/waystone/game/plugins/market"
	"github.com/waystone-mmo/waystone/game/plugins/npc"
	"github.com/waystone-mmo/waystone/game/plugins/party"
	"github.com/waystone-mmo/waystone/game/plugins/quests"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/test/apptest"
)

const content30 = "testdata/content-0030"

// serve30 starts a server with the content of schema 30, and logs the veteran in to its portal.
func serve30(t *testing.T, site *apptest.Site) (*apptest.Process, apptest.API) {
	dir, err := filepath.Abs(content30)
	check(t, err)
	server := site.With("WAYSTONE_CONTENT_DIR=" + dir).Start("serve")
	apptest.Eventually(t, "the server is ready", server.Ready)
	return server, apptest.NewAPI(t, server.Portal).Login("veteran")
}

// play enters the world as Zoë, says each command of the content's script, and returns what she was told.
func play(t *testing.T, portal apptest.API, commands ...string) (told []string) {
	ctx, cancel := context.WithTimeout(t.Context(), apptest.Patience)
	defer cancel()
	var pass cluster.Pass
	portal.Must("POST", "/characters/1/play", nil, &pass)
	zoe, err := bots.Join(ctx, pass, bots.Options{Patient: true})
	check(t, err)
	defer zoe.Close()
	for _, command := range commands {
		check(t, zoe.Say("local", command))
		for line := ""; line != "Done."; {
			if _, line, err = zoe.Hear(ctx, "system"); err != nil {
				t.Fatalf("%s: %v, after %q", command, err, told)
			}
			told = append(told, line)
		}
	}
	return told
}

// useSchema30 reads and plays what the backup of schema 30 holds, as its users would.
func useSchema30(t *testing.T, site *apptest.Site) {
	server, portal := serve30(t, site)
	admin := apptest.NewAPI(t, server.Admin).Login("veteran")
	expect := func(api apptest.API, method, path, want string) {
		t.Helper()
		var got, wanted any
		check(t, json.Unmarshal([]byte(want), &wanted))
		api.Must(method, path, nil, &got)
		for _, lack := range lacks("", got, wanted) {
			t.Errorf("%s %s: %s", method, path, lack)
		}
	}
	expect(portal, "GET", "/characters", `{"items": [{"name": "Zoë"}]}`)
	expect(portal, "GET", "/characters/1", `{"gold": 20, "choices": {"class": "paladin", "hair": "red"},
		"stats": {"strength": {"value": 22}, "mana": {"value": 35, "max": 50}}}`)
	expect(portal, "GET", "/characters/1/guild", `{"name": "Foxes", "motd": "Meet at the crypt.", "rank": {"name": "Leader"}}`)
	expect(portal, "GET", "/characters/1/guild/members", `{"members": [{"name": "Zoë"}, {"name": "さくら", "rank_name": "Officer"}],
		"ranks": [{}, {"invite": true, "kick": null, "gold_per_day": 100}], "invited": ["Pip"]}`)
	expect(portal, "GET", "/characters/1/guild/bank", `{"items": {"gold": 12}}`)
	expect(portal, "GET", "/characters/1/mail/1", `{"from": "さくら", "subject": "Your sword", "text": "As agreed.\nKeep the change.", "price": 8,
		"items": {"gold": 5}, "uniques": [{"item": "iron_sword", "properties": {"damage": 3, "maker": "さくら"}}]}`)
	expect(portal, "GET", "/characters/1/mail/2", `{"subject": "Sorry", "items": {"cap": 1}}`)
	expect(portal, "GET", "/listings", `{"items": [{"item": "mana_draught", "count": 3, "total": 12, "seller": "さくら"}]}`)
	expect(admin, "GET", "/reports/1/replay", `{"report": {"reporter": "Zoë", "character": "さくら", "text": "Walks through walls."},
		"chat": [{"at": -2000, "text": "Tell nobody.", "private": true}],
		"clips": [{"zone_name": "Millbrook", "at": -4000, "pictures": [{"storey": 0}],
			"actors": [{"name": "さくら"}, {"name": "Zoë's wolf"}, {"name": "Arrow"}], "events": [{"text": "噛みつき"}, {"text": "12"}, {"kind": "death"}]}]}`)

	told := play(t, portal, "/sheet", "/toast")
	for _, want := range []string{
		"choices paladin red", "level 2 150", "health 80 180", "mana 35 50",
		"strength 42", // 5, her class's 5, her own 4, the sword's 1 and its roll of 7, and two blessings of 10
		"wearing cap iron_sword#1", "abilities smite ward", "ward cooling", "blessed 2",
		"quests done active", "toast ready", // it was the third of three
		"titles Boarbane", "veterans 1",
	} {
		if !slices.Contains(told, want) {
			t.Errorf("Zoë was not told %q, but %q", want, told)
		}
	}
}

// lacks lists where the JSON got differs from want. An object may have more fields.
func lacks(path string, got, want any) (found []string) {
	switch want := want.(type) {
	case object:
		fields, _ := got.(object)
		for name, field := range want {
			found = append(found, lacks(path+"."+name, fields[name], field)...)
		}
		return found
	case []any:
		if items := list(got); len(items) == len(want) {
			for i, item := range want {
				found = append(found, lacks(path+"."+strconv.Itoa(i), items[i], item)...)
			}
			return found
		}
	default:
		if got == want {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s is %v, want %v", path, got, want)}
}

func TestTheContentOfSchema30Plays(t *testing.T) {
	var log *quests.Service
	probe := game.Plugin{ID: "probe", Requires: []string{quests.ID}, Setup: func(s game.Setup) (err error) {
		log, err = game.Use[*quests.Service](s)
		return err
	}}
	w := gametest.New(t, gametest.Config{Content: os.DirFS(content30), Plugins: []game.Plugin{
		chat.Plugin(), attributes.Plugin(), appearance.Plugin(), inventory.Plugin(), combat.Plugin(), abilities.Plugin(), npc.Plugin(),
		quests.Plugin(), lua.Plugin(), party.Plugin(), friends.Plugin(), guild.Plugin(), mail.Plugin(), market.Plugin(), probe,
	}})
	ann := w.Join(gametest.Character{Name: "Ann", Choices: map[string]string{"class": "paladin"}})
	p := ann.Player()
	check(t, log.Begin(p, "cull"))
	w.Advance(time.Second)
	near := p.Zone().Near(p.Position(), 20, nil)
	boar := slices.IndexFunc(near, rpc.MonsterComponent.Has)
	if boar < 0 {
		t.Fatal("there is no boar")
	}
	check(t, ann.Act(gametest.Action{Name: abilities.UseAction, Target: near[boar], Data: []byte("smite")}))
	// Of its 21 health, the spell takes 18 after half a second, and the fire 2 each second from then.
	for _, want := range []quests.Status{quests.Active, quests.Active, quests.Ready} {
		w.Advance(time.Second)
		if status, err := log.Status(p, "cull"); status != want {
			t.Fatalf("the quest is %s (%v), want %s", status, err, want)
		}
	}
	check(t, log.Finish(p, "cull", 2, func(err error) { check(t, err) }))
	w.Settle()
	check(t, ann.Act(gametest.Action{Name: abilities.UseAction, Data: []byte("ward")}))
	w.Step()
	ann.Call(rpc.Bag, "use", "mana_draught")
	w.Settle()
	ann.Say("local", "/sheet")
	w.Step()
	told := ann.Told()
	for _, want := range []string{"level 2 110", "strength 20", "abilities smite ward", "blessed 1", "mana 45 50", "quests done none"} {
		if !slices.Contains(told, want) {
			t.Errorf("Ann was not told %q, but %q", want, told)
		}
	}
	if gold, draughts := p.Holding(game.Gold), p.Holding("mana_draught"); gold != 30 || draughts != 1 {
		t.Errorf("she has %d gold and %d draughts, want 30 and 1", gold, draughts)
	}
}
