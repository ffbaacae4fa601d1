package inventory_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

const (
	content = `
zones.field = { name = "Field", spawn = [32, 32], terrain.size = 64 }
bag.slots = 3
items.gold = { name = "gold" }
items.hide = { name = "Hide", stack = 5 }
items.cake = { name = "Cake", stack = 5, consumable = true }
items.sword = { name = "Sword", slot = "weapon" }
items.axe = { name = "Axe", slot = "weapon" }
loot.boar.drops = [{ item = "gold", min = 7 }, { item = "hide", min = 2 }, { item = "axe", chance = 0 }]
loot.herd.drops = [{ item = "hide", min = 8 }]
loot.purse.drops = [{ item = "gold", min = 1, max = 3, chance = 0.5 }]
loot.hoard.drops = [{ item = "sword", rolls = { damage = [1, 5] } }, { item = "sword", rolls = { luck = [-2, -2] } }]
`
)

type world struct {
	*gametest.World
	t     *testing.T
	items *inventory.Service
	used  int
}

func config(text string, plugins ...game.Plugin) gametest.Config {
	return gametest.Config{
		Plugins: append(plugins, inventory.Plugin()),
		Content: fstest.MapFS{"world.toml": {Data: []byte(text)}},
	}
}

func newWorld(t *testing.T) *world {
	w := &world{t: t}
	probe := game.Plugin{ID: "probe", Requires: []string{inventory.ID}, Setup: func(s game.Setup) (err error) {
		game.On(s, func(game.Zone, *inventory.Use) { w.used++ })
		w.items, err = game.Use[*inventory.Service](s)
		return err
	}}
	w.World = gametest.New(t, config(content, probe))
	return w
}

func (w *world) join(name string, holdings map[string]int64) *gametest.Client {
	return w.Join(gametest.Character{Name: name, Holdings: holdings, Role: game.RoleAdmin})
}

// expectBag compares the last bag that c was sent with one written as
// "gold [slots] worn waiting".
func (w *world) expectBag(c *gametest.Client, want string) {
	w.t.Helper()
	w.Settle()
	calls := c.Calls(rpc.Bag)
	if len(calls) == 0 {
		w.t.Fatalf("no bag was sent; want %s (told %q)", want, c.Told())
	}
	args := calls[len(calls)-1].Args
	var slots []string
	for i, item := range args[1].([]string) {
		slots = append(slots, fmt.Sprint(item, args[2].([]int64)[i]))
	}
	if got := strings.ReplaceAll(fmt.Sprint(args[0], slots, args[3], args[4]), "map", ""); got != want {
		w.t.Errorf("the bag is %s, want %s", got, want)
	}
}

func (w *world) expectTold(c *gametest.Client, want ...string) {
	w.t.Helper()
	w.Settle()
	if got := c.Told(); !slices.Equal(got, want) {
		w.t.Errorf("told %q, want %q", got, want)
	}
}

func (w *world) drop(table string, owner *gametest.Client) game.Entity {
	w.t.Helper()
	z := w.Zone("")
	at := z.SpawnPoint().Add(game.Vec3{X: 3})
	if err := w.items.Drop(z, table, at, owner.Player()); err != nil {
		w.t.Fatal(err)
	}
	return z.Near(at, 1, nil)[0]
}

func TestStacksAreArrangedAndSaved(t *testing.T) {
	w := newWorld(t)
	ann := w.join("Ann", map[string]int64{"gold": 9, "hide": 7, "retired": 1})
	w.expectBag(ann, "9 [hide5 hide2 0] [] []")
	ann.Call(rpc.Bag, "split", 0, 1)
	w.expectBag(ann, "9 [hide4 hide2 hide1] [] []")
	ann.Call(rpc.Bag, "move", 1, 0)
	w.expectBag(ann, "9 [hide5 hide1 hide1] [] []")
	ann.Call(rpc.Bag, "move", 1, 2)
	ann.Call(rpc.Bag, "move", 0, 1)
	w.expectBag(ann, "9 [0 hide5 hide2] [] []")

	w.Restart()
	ann.Rejoin()
	w.expectBag(ann, "9 [0 hide5 hide2] [] []")
	ann.Call(rpc.Bag, "discard", "hide", 5)
	w.expectBag(ann, "9 [0 0 hide2] [] []")
}

func TestEquipment(t *testing.T) {
	w := newWorld(t)
	ann := w.join("Ann", map[string]int64{"sword": 1, "axe": 1, "hide": 5})
	bob := w.join("Bob", nil)
	ann.Call(rpc.Bag, "use", "sword")
	w.expectBag(ann, "0 [axe1 hide5 0] [weapon:sword] []")
	w.Advance(time.Second)
	if got, _ := gametest.Read(bob, ann.Player(), rpc.HeldComponent); got.Item != "sword" {
		t.Errorf("Bob sees Ann holding %q", got)
	}
	ann.Call(rpc.Bag, "discard", "sword", 1)
	w.expectTold(ann, "Sword is being worn.")

	// With the bag full, weapons can be swapped but not put away.
	ann.Call(rpc.Bag, "split", 1, 2)
	ann.Call(rpc.Bag, "use", "axe")
	w.expectBag(ann, "0 [sword1 hide3 hide2] [weapon:axe] []")
	ann.Call(rpc.Bag, "unequip", "weapon")
	w.expectTold(ann, "Your bag is full.")

	// What another plugin takes away is no longer worn.
	w.Zone("").Transfer(game.Transfer{Reason: "theft", Moves: []game.Move{{From: ann.Player(), Item: "axe", Count: 1}}}, nil)
	w.expectBag(ann, "0 [sword1 hide3 hide2] [] []")
	w.Advance(time.Second)
	if got, ok := gametest.Read(bob, ann.Player(), rpc.HeldComponent); ok {
		t.Errorf("Bob still sees Ann holding %q", got)
	}
}

func TestCase11UseAndSplitTwentyTimesInOneTick(t *testing.T) {
	w := newWorld(t)
	ann := w.join("Ann", map[string]int64{"cake": 3, "hide": 4})
	for range 20 {
		ann.Call(rpc.Bag, "use", "cake")
		ann.Call(rpc.Bag, "split", 1, 1)
	}
	w.expectBag(ann, "0 [0 hide3 hide1] [] []")
	if w.used != 3 || len(w.Ledger()) != 3 {
		t.Errorf("3 cakes were used %d times, with the ledger %v", w.used, w.Ledger())
	}

	ann.Told()
	for _, number := range []int{0, -1, 5, 1 << 62} {
		ann.Call(rpc.Bag, "split", 1, number)
		ann.Call(rpc.Bag, "split", number, 1)
		ann.Call(rpc.Bag, "move", number, 1)
		ann.Call(rpc.Bag, "discard", "hide", number)
	}
	w.Settle()
	if told, bags := ann.Told(), ann.Calls(rpc.Bag); len(told) != 16 || len(bags) > 0 || ann.Player().Holding("hide") != 4 {
		t.Errorf("want 16 refusals and no change; told %q, sent %v", told, bags)
	}
}

func TestUseHasNoEffectUnlessCommitted(t *testing.T) {
	w := newWorld(t)
	ann := w.join("Ann", map[string]int64{"cake": 1})
	w.FailTransfers(game.ErrUnavailable)
	ann.Call(rpc.Bag, "use", "cake")
	w.expectTold(ann, game.ErrUnavailable.Error())
	if w.used != 0 {
		t.Error("the cake was eaten and kept")
	}
}

func TestLootIsTakenOnce(t *testing.T) {
	w := newWorld(t)
	ann, bob := w.join("Ann", nil), w.join("Bob", nil)
	pile := w.drop("boar", ann)
	bob.Call(rpc.Bag, "pick_up", int(pile.ID()))
	w.expectTold(bob, "That belongs to someone else for now.")

	for _, want := range []rpc.Loot{{Kinds: 2, Owner: "Ann"}, {Kinds: 2}} {
		w.Advance(31 * time.Second)
		if got, _ := gametest.Read(bob, pile, rpc.LootComponent); got != want {
			t.Errorf("Bob sees the pile as %v, want %v", got, want)
		}
	}
	for range 20 {
		bob.Call(rpc.Bag, "pick_up", int(pile.ID()))
		ann.Call(rpc.Bag, "pick_up", int(pile.ID()))
	}
	w.expectTold(bob, "You pick up 7 gold, 2 Hide.")
	want := []gametest.Entry{{Reason: "loot boar", To: "Bob", Item: "gold", Count: 7}, {Reason: "loot boar", To: "Bob", Item: "hide", Count: 2}}
	if !slices.Equal(w.Ledger(), want) || pile.Present() {
		t.Errorf("the ledger is %v, and the pile is present = %t", w.Ledger(), pile.Present())
	}
}

func TestLootNeedsReachAndExpires(t *testing.T) {
	w := newWorld(t)
	ann := w.Join(gametest.Character{Name: "Ann", Position: &game.Vec3{X: 5, Z: 5}})
	pile := w.drop("boar", ann)
	ann.Call(rpc.Bag, "pick_up", int(pile.ID()))
	w.expectTold(ann, "That is too far away.")
	if w.Advance(179 * time.Second); !pile.Present() {
		t.Fatal("the pile went early")
	}
	if w.Advance(2 * time.Second); pile.Present() {
		t.Error("the pile is still there after 3 minutes")
	}
}

func TestLootIsRolledAndBounded(t *testing.T) {
	w := newWorld(t)
	z, ann := w.Zone(""), w.join("Ann", nil)
	piles := func(rolls int) []game.Entity {
		for range rolls {
			if err := w.items.Drop(z, "purse", z.SpawnPoint().Add(game.Vec3{X: 3}), nil); err != nil {
				t.Fatal(err)
			}
		}
		return z.Near(z.SpawnPoint().Add(game.Vec3{X: 3}), 1, nil)
	}
	for _, pile := range piles(200) {
		ann.Call(rpc.Bag, "pick_up", int(pile.ID()))
		w.Settle()
	}
	counts := map[int64]int{}
	for _, entry := range w.Ledger() {
		counts[entry.Count]++
	}
	if n := len(w.Ledger()); n < 70 || n > 130 || counts[1]+counts[2]+counts[3] != n || len(counts) != 3 {
		t.Errorf("200 rolls of an even chance of 1 to 3 gave %v", counts)
	}
	if n := len(piles(5000)); n != 2000 {
		t.Errorf("%d piles lie in the zone", n)
	}
}

func TestCase28LootStaysWhenTheBagIsFull(t *testing.T) {
	w := newWorld(t)
	ann := w.join("Ann", map[string]int64{"cake": 15})
	pile := w.drop("boar", ann)
	ann.Call(rpc.Bag, "pick_up", int(pile.ID()))
	w.expectTold(ann, "You pick up 7 gold.", "Your bag is full.")
	ann.Call(rpc.Bag, "pick_up", int(pile.ID()))
	w.expectTold(ann, "Your bag is full.")

	ann.Call(rpc.Bag, "discard", "cake", 5)
	w.Settle()
	ann.Call(rpc.Bag, "pick_up", int(pile.ID()))
	w.expectBag(ann, "7 [hide2 cake5 cake5] [] []")
}

func TestCase40APlayerTakesWhatFitsOfAStack(t *testing.T) {
	w := newWorld(t)
	ann, bob := w.join("Ann", map[string]int64{"cake": 10}), w.join("Bob", nil)
	pile := w.drop("herd", ann)
	ann.Call(rpc.Bag, "pick_up", int(pile.ID()))
	w.expectTold(ann, "You pick up 5 Hide.", "Your bag is full.")
	w.Advance(time.Minute + time.Second)
	bob.Call(rpc.Bag, "pick_up", int(pile.ID()))
	w.expectTold(bob, "You pick up 3 Hide.")
	if pile.Present() {
		t.Error("the pile is still there")
	}
}

// Staff can grant more than fits, and content can shrink the bag.
func TestCase28SurplusWaitsForRoom(t *testing.T) {
	w := newWorld(t)
	ann := w.join("Ann", map[string]int64{"cake": 15, "hide": 7})
	w.expectBag(ann, "0 [cake5 cake5 cake5] [] [hide:7]")
	ann.Player().TellError(ann.Player().Run("give sword"))
	w.expectTold(ann, "Your bag is full.")
	ann.Player().TellError(ann.Player().Run("give gold 4"))
	ann.Call(rpc.Bag, "discard", "cake", 10)
	w.expectBag(ann, "4 [cake5 hide5 hide2] [] []")
}

func TestOnlyAdminsGive(t *testing.T) {
	w := newWorld(t)
	mod := w.Join(gametest.Character{Name: "Mod", Role: game.RoleModerator})
	if err := mod.Player().Run("give gold 4"); err == nil {
		t.Error("a moderator made gold")
	}
}

func TestContentMistakes(t *testing.T) {
	for line, want := range map[string]string{
		`items.x = { name = "X", price = 1, worth = 2 }`:             "items.x.worth is more than the price",
		`items.x = { name = "X", heal = 1 }`:                         "items.x.heal does nothing",
		`items.x = { name = "X", slot = "body", consumable = true }`: "items.x.consumable cannot be true",
		`loot.x.drops = [{ item = "hid" }]`:                          `loot.x.drops.0.item refers to "hid"`,
		`loot.x.drops = [{ item = "hide", min = 3, max = 2 }]`:       "loot.x.drops.0.max must be at least min",
	} {
		if err := gametest.Check(config(line + content)); err == nil || !strings.HasPrefix(err.Error(), "world.toml:1: "+want) {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}

func TestABagWithThousandsOfKindsWaitingIsSent(t *testing.T) {
	text, holdings := `zones.field = { name = "Field", spawn = [32, 32], terrain.size = 64 }`+"\nbag.slots = 200\n", map[string]int64{}
	id := func(i int) string { return fmt.Sprintf("%064d", i) }
	for i := range 2700 {
		text += "items." + id(i) + " = { name = 'Thing' }\n"
		holdings[id(i)] = 1
	}
	holdings[id(200)] = game.MaxCount
	calls := gametest.New(t, config(text)).Join(gametest.Character{Name: "Ann", Holdings: holdings}).Calls(rpc.Bag)
	if len(calls) != 1 {
		t.Fatalf("%d bags were sent", len(calls))
	}
	if waiting := calls[0].Args[4].(map[string]any); len(waiting) != 500 || waiting[id(200)] != int64(game.MaxCount) {
		t.Errorf("%d kinds are shown as waiting, and of the next in line %v", len(waiting), waiting[id(200)])
	}
}

func TestTheTestKitRefusesABagThatTheServerCouldNotSend(t *testing.T) {
	c := config(content, game.Plugin{ID: "hoarder", Requires: []string{inventory.ID}, Setup: func(s game.Setup) error {
		game.On(s, func(_ game.Zone, e *game.Joined) { rpc.BagContents(e.Player, 0, nil, make([]int64, 9000), nil, nil) })
		return nil
	}})
	c.AllowPanics = true
	w := gametest.New(t, c)
	w.Join(gametest.Character{Name: "Ann"})
	if got := fmt.Sprint(w.Panics()); !strings.Contains(got, "Bag.contents") || !strings.Contains(got, "65535 are allowed") {
		t.Errorf("the panics are %s", got)
	}
}
