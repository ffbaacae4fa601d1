package moderation_test

import (
	"math"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/internal/catalog"
	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/directory"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/refusal"
)

var content = &catalog.Catalog{
	Zones: []catalog.Zone{{ID: "isle", Size: 512}, {ID: "cave", Size: 64}},
	Items: map[string]string{"sword": "Sword"},
}

func TestCase13TeleportRefusesWildNumbers(t *testing.T) {
	f, ctx := setUp(t), t.Context()
	pete := f.characters["Pete"]
	for _, x := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e38, -1, 65} {
		f.refused("x", refusal.KindInvalid, "x", failure(f.mod.Teleport(ctx, content, pete, moderation.Destination{Zone: "cave", X: &x, Z: new(1.0)})))
	}
	f.refused("no z", refusal.KindInvalid, "z", failure(f.mod.Teleport(ctx, content, pete, moderation.Destination{X: new(1.0)})))
	f.refused("no zone", refusal.KindInvalid, "zone", failure(f.mod.Teleport(ctx, content, pete, moderation.Destination{Zone: "moon"})))

	must(f.mod.Teleport(ctx, content, pete, moderation.Destination{Zone: "cave", X: new(10.5), Z: new(20.0)}))
	if c := must(directory.CharacterByID(ctx, f.pool, pete)); c.Zone != "cave" || c.Position.X != 10.5 || c.Position.Z != 20 {
		t.Errorf("after the teleport: %+v", c)
	}
}

func TestEditing(t *testing.T) {
	f, ctx := setUp(t), t.Context()
	pete := f.characters["Pete"]
	change := moderation.Change{Level: new(int32(7)), Grant: map[string]int64{"gold": 50, "sword": 1}}
	f.refused("by a moderator", refusal.KindForbidden, "", failure(f.mod.Edit(ctx, content, pete, change)))
	for field, bad := range map[string]moderation.Change{
		"":       {},
		"level":  {Level: new(int32(0))},
		"health": {Health: new(int32(-1))},
		"item":   {Grant: map[string]int64{"wand": 1}},
		"count":  {Grant: map[string]int64{"gold": math.MinInt64}},
	} {
		f.refused("bad "+field, refusal.KindInvalid, field, failure(f.admin.Edit(ctx, content, pete, bad)))
	}

	huge := moderation.Change{Grant: map[string]int64{strings.Repeat("x", 5000): -1}}
	f.refused("an id that no item can have", refusal.KindInvalid, "item", failure(f.admin.Edit(ctx, content, pete, huge)))

	must(f.admin.Edit(ctx, content, pete, change))
	if c := must(directory.CharacterByID(ctx, f.pool, pete)); c.Level != 7 || c.Health != 100 {
		t.Errorf("offline edit: %+v", c)
	}
	if bag := must(ledger.Holdings(ctx, f.pool, pete)); bag["gold"] != 50 || bag["sword"] != 1 {
		t.Errorf("bag = %v", bag)
	}

	f.exec(`INSERT INTO nodes (id, name, world, host, port, capacity, expires_at) VALUES (1, 'a', 'main', 'h', 1, 1, 'infinity')`)
	f.exec(`UPDATE characters SET node_id = 1 WHERE id = $1`, pete)
	must(f.admin.Edit(ctx, content, pete, moderation.Change{Level: new(int32(9))}))
	if c := must(directory.CharacterByID(ctx, f.pool, pete)); c.Level != 7 || f.count("command_deliveries") != 1 {
		t.Errorf("an online character was written behind its node's back: %+v", c)
	}
}

func TestStaffRenameWhateverThePlayerHasUsedUp(t *testing.T) {
	f, ctx := setUp(t), t.Context()
	pete := f.characters["Pete"]
	if err := character.Rename(ctx, f.pool, f.player.ID, pete, "Rude"); err != nil {
		t.Fatal(err)
	}
	f.exec(`UPDATE throttles SET count = 60`)
	f.refused("by the player", refusal.KindTooMany, "", character.Rename(ctx, f.pool, f.player.ID, pete, "Ruder"))
	if err := f.mod.Rename(ctx, pete, "Polite"); err != nil || f.count("characters WHERE name = 'Polite'") != 1 {
		t.Errorf("by a moderator: %v", err)
	}
}
