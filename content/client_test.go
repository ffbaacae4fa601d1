package content_test

import (
	"context"
	"encoding/json"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
	"github.com/waystone-mmo/waystone/test/godottest"
)

// The example client plays by its keys and buttons, with a bot to trade with.
func TestGodotPlaysTheSampleWorld(t *testing.T) {
	godottest.Need(t)
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	site := apptest.NewSite(t)
	server, pool := site.Start("serve"), dbtest.Connect(t, site.DatabaseURL)
	ctx, cancel := context.WithTimeout(t.Context(), 4*time.Minute)
	defer cancel()
	portal, err := bots.NewPortal(ctx, pool)
	check(err)
	ids, err := portal.Enrol(ctx, "main", 2, func(i int) (x, z float64) { return 256, 256 - 3*float64(i) })
	check(err)
	partner, err := portal.Join(ctx, ids[1], bots.Options{})
	check(err)
	defer partner.Close()
	pass, err := portal.Play(ctx, ids[0])
	check(err)
	reply, err := json.Marshal(pass)
	check(err)

	p := godottest.Start(t)
	p.Do(`[Waystone.portal.set("url", %q), Waystone.join(%s)]`, server.Portal, reply)
	p.Shows("Level 1")
	walkUpTo := func(title string) {
		p.Until("nearest(%q) != null", title)
		p.Do("walk_up_to(nearest(%q), 2.0)", title)
		p.Until("not is_walking")
	}
	interact := func(hint string) {
		p.Shows("[E] " + hint)
		p.Press("E")
	}

	walkUpTo("Maren")
	interact("Talk to Maren")
	p.Click("Quest: A roof of hides")
	p.Click("Accept")
	p.Shows("Maren gives you a sword.")
	p.Press("B")
	p.Until(`choose("Wooden sword")`)
	p.Click("Put on")
	p.Press("B")
	p.Press("X")
	p.Until("app.game.camera.hands.visible")

	walkUpTo("Boar")
	p.Do("mouse(true)")
	apptest.Eventually(t, "a boar leaves loot", func() bool {
		walkUpTo("Boar") // It may have strolled off before the first blow.
		return strings.Contains(p.Text(), "[E] Pick up")
	})
	p.Do("mouse(false)")
	p.Press("E")
	p.Shows("Boar hides: 1/3")
	p.Press("J")
	p.Shows("trampled my drying shed")
	p.Click("Abandon")
	p.Click("Really?")
	p.Shows("You are on no quest.")
	p.Shows("Maren has a quest")
	p.Press("J")

	walkUpTo("Tobin")
	interact("Talk to Tobin")
	p.Click("Show me your wares.")
	p.Until(`choose("Boar hide")`)
	p.Click("Sell")
	p.Shows("You sell Boar hide for 2 gold.")
	p.Press("Escape")

	p.Press("B")
	p.Until(`click("")`) // The first button with no text is the weapon that is worn.
	p.Until("not app.game.camera.hands.visible")
	p.Press("B")
	walkUpTo(ids[1].Name)
	interact("Trade with " + ids[1].Name)
	invited, err := partner.Next(ctx, rpc.Trade, "invited")
	check(err)
	check(partner.Call(rpc.Trade, "invite", invited.Int(0)))
	p.Until(`choose("Wooden sword")`)
	p.Click("Offer")
	p.Click("Accept")
	for accepted := false; !accepted; {
		state, err := partner.Next(ctx, rpc.Trade, "state")
		check(err)
		if accepted = state.Args[5] == true; accepted {
			check(partner.Call(rpc.Trade, "accept", state.Int(1)))
		}
	}
	p.Shows("The trade is complete.")
	held, err := ledger.Holdings(ctx, pool, ids[1].CharacterID)
	if check(err); !maps.Equal(held, map[string]int64{"wooden_sword": 1}) {
		t.Errorf("the partner holds %v", held)
	}

	p.Do("walk_up_to(Vector3(256, 0, 232), 0.6)")
	walkUpTo("Isolde")
	p.Shows("Isolde")
}
