package attributes_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

func TestWornItemsModifyAndAreSeen(t *testing.T) {
	w := newWorld(t, rules, "")
	ann := w.Join(gametest.Character{
		Name: "Ann", Holdings: map[string]int64{"helm": 1, "club": 1},
		Uniques: []game.Unique{{Item: "sword", Properties: map[string]any{"strength": 2, "damage": 1, "maker": "Bob", "luck": 9}}},
	})
	bob, p := w.Join(gametest.Character{Name: "Bob"}), ann.Player()
	w.Step()
	w.use(ann, "helm")
	for u := range p.Uniques() {
		w.use(ann, inventory.Key(u))
	}
	want(t, "armed", w.values(p, "health", "strength", "damage"), "health=100/150 strength=24 damage=18")
	w.Step()
	worn, _ := gametest.Read(bob, p, rpc.WornComponent)
	want(t, "what Bob sees, of club, ether, helm and sword", fmt.Sprint(worn.Items), "[2 3]")

	w.takeEvents()
	w.use(ann, "club")
	want(t, "a swap", w.takeEvents(), "[strength 24>14/0 damage 18>8/0 off weapon sword on weapon club]")
	ann.Call(rpc.Bag, "unequip", "weapon")
	w.Settle()
	want(t, "taking off", w.takeEvents(), "[off weapon club]")
	p.Zone().Transfer(game.Transfer{Reason: "theft", Moves: []game.Move{{From: p, Item: "helm", Count: 1}}}, nil)
	w.Settle()
	want(t, "a loss", w.takeEvents(), "[health 100>100/100 mana 0>0/0 off head helm]")
	want(t, "anything worn", rpc.WornComponent.Has(p), false)
}

func TestWhatEquipmentHadRaisedOutlastsARelog(t *testing.T) {
	w := newWorld(t, rules, "")
	ann := w.mage(map[string]int64{"helm": 1, "ether": 1})
	w.Step()
	w.use(ann, "helm")
	w.Of(ann.Player()).Set(w.a("health"), 115)
	w.Of(ann.Player()).Set(w.a("mana"), 65)
	w.use(ann, "ether")
	ann.Rejoin()
	want(t, "back", w.values(ann.Player(), "health", "mana"), "health=115/120 mana=95/100")
	want(t, "in Stats", ann.Player().Stats().Health, 115)

	w.Step()
	ann.Call(rpc.Bag, "unequip", "head")
	w.use(ann, "helm")
	want(t, "off and on again", w.values(ann.Player(), "health", "mana"), "health=80/120 mana=80/100")
}

func TestAHookCanKeepAnItemOn(t *testing.T) {
	w := newWorld(t, rules, `before("inventory.unequip", function(e) return "The " .. e.item .. " is cursed." end)`)
	ann := w.mage(map[string]int64{"sword": 1, "club": 1})
	w.use(ann, "sword")
	w.use(ann, "club")
	ann.Call(rpc.Bag, "unequip", "weapon")
	w.Settle()
	want(t, "told", strings.Join(ann.Told(), " "), "The sword is cursed. The sword is cursed.")
	want(t, "damage", w.values(ann.Player(), "damage"), "damage=12.5")
}

func TestMistakesHaveAFileAndLine(t *testing.T) {
	for text, mistake := range map[string]string{
		`classes.monk = { name = "Monk", add = { chi = 1 } }`:                  `classes.monk.add.chi refers to "chi", which is not in attributes; expected one of: damage, health,`,
		`classes.monk = { name = "Monk", per_level = { chi = 1 } }`:            `classes.monk.per_level.chi refers to "chi"`,
		`classes.monk = { name = "Monk", scale = { mana = -1 } }`:              `classes.monk.scale.mana must be at least 0`,
		`attributes.luck = { name = "Luck", from = { chi = 1 } }`:              `attributes.luck.from.chi refers to "chi"`,
		`attributes.luck = { name = "Luck", from = { luck = 1 } }`:             `attributes.luck.from leads back to itself: luck -> luck`,
		`attributes.luck = { name = "Luck", regen = 1 }`:                       `attributes.luck has regen`,
		`attributes.luck = { name = "Luck", min = 5, max = 1 }`:                `attributes.luck.min must be at most max`,
		`attributes.level = { name = "Level" }`:                                `attributes.level comes from [levels]`,
		`attributes.health = { name = "Health" }`:                              `attributes.health.resource must be true`,
		`items.boot = { name = "Boot", slot = "feet" }`:                        `items.boot.slot refers to "feet", which is not in slots; expected one of: head, weapon`,
		`items.cap = { name = "Cap", slot = "head", scale = { chi = 2 } }`:     `items.cap.scale.chi refers to "chi"`,
		`items.cap = { name = "Cap", slot = "head", scale = { mana = -1 } }`:   `items.cap.scale.mana must be at least 0`,
		`items.cap = { name = "Cap", add = { mana = 2 } }`:                     `items.cap has add or scale`,
		`items.cap = { name = "Cap", weight = 2 }`:                             `items.cap.weight is an unknown key`,
		`items.cap = { name = "Cap", data = { made = 2020-01-01 } }`:           `items.cap.data.made must be text`,
		`items.ale = { name = "Ale", consumable = true, restores.damage = 2 }`: `items.ale.restores.damage refers to "damage", which is not a resource`,
	} {
		err := gametest.Check(config(rules+text, ""))
		if prefix := fmt.Sprintf("world.toml:%d: %s", strings.Count(rules, "\n")+1, mistake); err == nil || !strings.HasPrefix(err.Error(), prefix) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s\ngives %v\nwant only %s", text, err, prefix)
		}
	}
}
