package action_test

import (
	"math"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/web/admin/action"
)

var content = &gameinfo.Catalog{
	Zones: []gameinfo.Zone{
		{ID: "isle", Limits: gameinfo.Rect{MaxX: 512, MaxZ: 512}},
		{ID: "cave", Limits: gameinfo.Rect{MaxX: 64, MaxZ: 64}},
		{ID: "inn", Limits: gameinfo.Rect{MinX: -20, MinZ: -10, MaxX: 20, MaxZ: 10}, Markers: []string{"attic"}},
		{ID: "flat", Limits: gameinfo.Rect{MinX: -20, MinZ: -10, MaxX: 20, MaxZ: 10}, PixelsPerMetre: 16},
	},
	Items: map[string]string{"sword": "Sword"},
}

func TestCase13TeleportRefusesWildNumbers(t *testing.T) {
	f, ctx := setUp(t), t.Context()
	pete := f.characters["Pete"]
	for _, x := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e38, -1, 65} {
		f.refused("x", refusal.KindInvalid, "x", failure(action.Teleport.Run(ctx, f.mod, pete, action.Destination{Zone: "cave", X: &x, Z: new(1.0)})))
	}
	f.refused("no z", refusal.KindInvalid, "z", failure(action.Teleport.Run(ctx, f.mod, pete, action.Destination{X: new(1.0)})))
	f.refused("no zone", refusal.KindInvalid, "zone", failure(action.Teleport.Run(ctx, f.mod, pete, action.Destination{Zone: "moon"})))

	must(action.Teleport.Run(ctx, f.mod, pete, action.Destination{Zone: "cave", X: new(10.5), Z: new(20.0)}))
	if f.count(`server_commands WHERE arguments @> '{"place": {"zone": "cave", "x": 10.5, "z": 20}}'`) != 1 || f.count("server_commands") != 1 {
		t.Error("the game is not asked for just that teleport")
	}
}

func TestTeleportTakesHeightsMarkersAndPixels(t *testing.T) {
	f, ctx := setUp(t), t.Context()
	pete := f.characters["Pete"]
	for place, to := range map[string]action.Destination{
		`{"zone": "inn", "x": -5, "z": -2}`:                  {Zone: "inn", X: new(-5.0), Z: new(-2.0)},
		`{"zone": "inn", "x": -5, "y": 0, "z": -2}`:          {Zone: "inn", X: new(-5.0), Y: new(0.0), Z: new(-2.0)},
		`{"zone": "inn", "marker": "attic", "x": 0, "z": 0}`: {Zone: "inn", Marker: " attic "},
		`{"zone": "flat", "x": -10, "z": 2.5}`:               {Zone: "flat", X: new(-160.0), Y: new(40.0)},
		`{"zone": "flat", "x": 3, "z": 4}`:                   {Zone: "flat", X: new(3.0), Z: new(4.0)},
	} {
		must(action.Teleport.Run(ctx, f.mod, pete, to))
		if f.count(`server_commands WHERE arguments -> 'place' = '`+place+`'`) != 1 {
			t.Errorf("the game is not asked for %s", place)
		}
	}
	for name, test := range map[string]struct {
		field string
		to    action.Destination
	}{
		"another zone's marker": {"marker", action.Destination{Zone: "cave", Marker: "attic"}},
		"a marker and a point":  {"marker", action.Destination{Zone: "inn", Marker: "attic", Y: new(1.0)}},
		"only a height":         {"x", action.Destination{Zone: "inn", Y: new(1.0)}},
		"past the short side":   {"z", action.Destination{Zone: "inn", X: new(15.0), Z: new(15.0)}},
		"no number":             {"y", action.Destination{Zone: "inn", X: new(1.0), Y: new(math.NaN()), Z: new(1.0)}},
		"too many pixels":       {"y", action.Destination{Zone: "flat", X: new(1.0), Y: new(161.0)}},
	} {
		f.refused(name, refusal.KindInvalid, test.field, failure(action.Teleport.Run(ctx, f.mod, pete, test.to)))
	}
}

func TestEditing(t *testing.T) {
	f, ctx := setUp(t), t.Context()
	pete := f.characters["Pete"]
	change := action.Change{Level: new(int32(7)), Grant: map[string]int64{"gold": 50, "sword": 1}}
	f.refused("by a moderator", refusal.KindForbidden, "", failure(action.Edit.Run(ctx, f.mod, pete, change)))
	for field, bad := range map[string]action.Change{
		"":       {},
		"level":  {Level: new(int32(0))},
		"health": {Health: new(int32(-1))},
		"item":   {Grant: map[string]int64{"wand": 1}},
		"count":  {Grant: map[string]int64{"gold": math.MinInt64}},
	} {
		f.refused("bad "+field, refusal.KindInvalid, field, failure(action.Edit.Run(ctx, f.admin, pete, bad)))
	}

	huge := action.Change{Grant: map[string]int64{strings.Repeat("x", 5000): -1}}
	f.refused("an id that no item can have", refusal.KindInvalid, "item", failure(action.Edit.Run(ctx, f.admin, pete, huge)))

	must(action.Edit.Run(ctx, f.admin, pete, change))
	if f.count(`server_commands WHERE arguments - 'character_id' = '{"level": 7, "grant": {"gold": 50, "sword": 1}}'`) != 1 {
		t.Error("the game is not asked for that edit")
	}
	if c := must(lookup.CharacterByID(ctx, f.pool, pete, f.mod.Role)); c.Level != 1 || len(must(ledger.Holdings(ctx, f.pool, pete))) != 0 {
		t.Errorf("the character was written behind the game's back: %+v", c)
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
	if _, err := action.Rename.Run(ctx, f.mod, pete, struct{ Name string }{"Polite"}); err != nil || f.count("characters WHERE name = 'Polite'") != 1 {
		t.Errorf("by a moderator: %v", err)
	}
}
