package content_test

import (
	"encoding/json"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
	"github.com/waystone-mmo/waystone/test/godottest"
)

func TestGodotWearsAndTradesUniqueItems(t *testing.T) {
	godottest.Need(t)
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	ctx, site := t.Context(), apptest.NewSite(t)
	server, pool := site.Start("serve"), dbtest.Connect(t, site.DatabaseURL)
	portal, err := bots.NewPortal(ctx, pool)
	check(err)
	ids, err := portal.Enrol(ctx, "main", 2, func(i int) (x, z float64) { return 256, 256 - 2*float64(i) })
	check(err)
	forge := func(item string, properties map[string]any) ledger.Move {
		return ledger.Move{Item: item, Count: 1, To: ids[0].CharacterID, Unique: &ledger.Unique{Item: item, Properties: properties}}
	}
	check(pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		_, err := ledger.NewBook(tx, "forge", "forge").Post(ctx,
			forge("wooden_sword", map[string]any{"damage": 4}), forge("iron_mail", map[string]any{"armor": 2, "maker": "[b]Zoë[/b]"}))
		return err
	}))
	partner, err := portal.Join(ctx, ids[1], bots.Options{})
	check(err)
	defer partner.Close()
	pass, err := portal.Play(ctx, ids[0])
	check(err)
	reply, err := json.Marshal(pass)
	check(err)

	p := godottest.Start(t)
	p.Do(`[Waystone.portal.set("url", %q), Waystone.join(%s)]`, server.Portal, reply)
	p.Shows("[E] Trade with " + ids[1].Name)
	p.Press("E")
	invited, err := partner.Next(ctx, rpc.Trade, "invited")
	check(err)
	check(partner.Call(rpc.Trade, "invite", invited.Int(0)))
	p.Until(`choose("Wooden sword")`)
	p.Shows("+4 damage bonus")
	p.Click("Put on")
	p.Until(`not choose("Wooden sword") and choose("Iron mail")`)
	p.Click("Offer")
	p.Shows("You give\nIron mail: ")
	p.Shows("+2 armor bonus, maker: [b]Zoë[/b]")
	p.Click("Accept")
	for accepted := false; !accepted; {
		state, err := partner.Next(ctx, rpc.Trade, "state")
		check(err)
		if accepted = state.Args[5] == true; accepted {
			check(partner.Call(rpc.Trade, "accept", state.Int(1)))
		}
	}
	p.Shows("The trade is complete.")
	if mail, err := ledger.Locate(ctx, pool, 2); err != nil || mail.CharacterID != ids[1].CharacterID {
		t.Errorf("the mail is at %+v (%v)", mail, err)
	}
}
