package inventory_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

var twoSwords = []game.Unique{{Item: "sword", Properties: map[string]any{"damage": 3}}, {Item: "sword", Properties: map[string]any{"maker": "Zoë"}}}

func TestAUniqueItemTakesASlotAndIsWornWithItsBonus(t *testing.T) {
	w := newWorld(t)
	ann := w.Join(gametest.Character{Name: "Ann", Holdings: map[string]int64{"sword": 1}, Uniques: twoSwords})
	w.expectBag(ann, "0 [sword1 sword#11 sword#21] [] []")
	ann.Call(rpc.Bag, "use", "sword#1")
	w.expectBag(ann, "0 [sword1 0 sword#21] [weapon:sword#1] []")
	if sent := ann.Calls(rpc.Uniques); len(sent) != 1 || fmt.Sprint(sent[0].Args) != "[map[sword#1:map[damage:3] sword#2:map[maker:Zoë]]]" {
		t.Errorf("the client was told %v", sent)
	}
	worn, uniques := slices.Collect(w.items.Worn(ann.Player())), maps.Collect(w.items.WornUniques(ann.Player()))
	if held, _ := rpc.HeldComponent.Get(ann.Player()); worn[0].Damage != 3 || uniques["weapon"].ID != 1 || held.Item != "sword" {
		t.Errorf("Ann wears %v, which is %v, and holds %v", worn, uniques, held)
	}

	ann.Call(rpc.Bag, "discard", "sword#1", 1)
	ann.Call(rpc.Bag, "discard", "axe#2", 1)
	ann.Call(rpc.Bag, "discard", "sword#2", 2)
	ann.Call(rpc.Bag, "use", "sword#3")
	w.Zone("").Transfer(game.Transfer{Reason: "post", Moves: []game.Move{{From: ann.Player(), Vault: "mail.letter:1", Unique: &game.Unique{ID: 1}}}}, ann.Player().TellError)
	w.expectTold(ann, "Sword is being worn.", game.ErrNotEnough.Error(), game.ErrNotEnough.Error(), "You do not have that.", "Sword is being worn.")

	ann.Call(rpc.Bag, "discard", "sword#2", 1)
	w.Restart()
	ann.Rejoin()
	w.expectBag(ann, "0 [sword1 0 0] [weapon:sword#1] []")
}

func TestAClientThatKnowsNoUniqueItemsSeesPlainOnes(t *testing.T) {
	w := newWorld(t)
	w.expectBag(w.Join(gametest.Character{Name: "Ann", Uniques: twoSwords, Lacks: []*game.Group{rpc.Uniques}}), "0 [sword1 sword1 0] [] []")
}

func TestCase28RolledLootIsUniqueAndStaysWhereItDoesNotFit(t *testing.T) {
	w := newWorld(t)
	ann := w.join("Ann", map[string]int64{"cake": 10})
	pile := w.drop("hoard", ann)
	ann.Call(rpc.Bag, "pick_up", int(pile.ID()))
	w.expectTold(ann, "You pick up Sword.", "Your bag is full.")
	ann.Call(rpc.Bag, "discard", "cake", 5)
	w.Settle()
	ann.Call(rpc.Bag, "pick_up", int(pile.ID()))
	w.expectBag(ann, "0 [sword#21 cake5 sword#11] [] []")
	got := slices.Collect(ann.Player().Uniques())
	if damage := got[0].Number("damage"); damage < 1 || damage > 5 || got[1].Number("luck") != -2 || pile.Present() {
		t.Errorf("Ann has %v", got)
	}

	for rolls, want := range map[string]string{"{ a = [2, 1] }": "least, most", "{ A = [1, 2] }": "lower-case", "{ a = [1, 2] }, min = 2": "one unique item"} {
		if err := gametest.Check(config(content + `loot.x.drops = [{ item = "axe", rolls = ` + rolls + ` }]`)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", rolls, err)
		}
	}
}

func TestTheLargestUniqueItemsInTheFullestBagAreSent(t *testing.T) {
	item, properties := strings.Repeat("x", 64), map[string]any{}
	for i := range game.MaxProperties {
		properties[fmt.Sprint("p", 10+i)] = strings.Repeat("x", game.MaxPropertiesSize/game.MaxProperties-3)
	}
	w := gametest.New(t, config("zones.field = { name = 'Field', spawn = [32, 32], terrain.size = 64 }\nbag.slots = 200\nitems."+item+".name = 'X'"))
	ann := w.Join(gametest.Character{Name: "Ann", Uniques: slices.Repeat([]game.Unique{{Item: item, Properties: properties}}, game.MaxUniques)})
	described := 0
	for _, call := range ann.Calls(rpc.Uniques) {
		described += len(call.Args[0].(map[string]any))
	}
	if waiting := ann.Calls(rpc.Bag)[0].Args[4].(map[string]any); described != game.MaxUniques || waiting[item] != int64(game.MaxUniques-200) {
		t.Errorf("%d are described, and %v wait", described, waiting)
	}
}

func FuzzGoodsOf(f *testing.F) {
	f.Add("sword#12", int64(1))
	f.Add("a#b#+1", int64(1))
	f.Fuzz(func(t *testing.T, key string, count int64) {
		goods := inventory.GoodsOf(map[string]int64{key: count})
		if len(goods.Uniques) == 1 && (inventory.Key(goods.Uniques[0]) != key || count != 1) || len(goods.Uniques) == 0 && goods.Items[key] != count {
			t.Errorf("%d of %q gives %v", count, key, goods)
		}
	})
}
