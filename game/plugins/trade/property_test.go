package trade_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"
	"testing/fstest"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/npc"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
	"github.com/waystone-mmo/waystone/game/plugins/trade"
)

const economyContent = `
zones.field = { name = "Field", spawn = [32, 32], terrain.size = 64 }
bag.slots = 4
items.gold = { name = "gold" }
items.cake = { name = "Cake", stack = 5, consumable = true, price = 2, worth = 1 }
items.hide = { name = "Hide", stack = 5, worth = 1 }
items.sword = { name = "Sword", slot = "weapon", price = 3, worth = 1 }
loot.chest.drops = [{ item = "gold", min = 9 }, { item = "hide", min = 3 }, { item = "cake", min = 2 }]
npcs.shop = { name = "Shop", zone = "field", at = [32, 34], sells = ["cake", "sword"] }
`

// An economy is three players who do anything at all with items, and a model of
// what they should then hold, built from the events that plugins are given.
type economy struct {
	*gametest.World
	t       *testing.T
	random  *rand.Rand
	items   *inventory.Service
	traders []*trader
	piles   []game.Entity
	// model is by name, then item.
	model map[string]map[string]int64
	// dropped is what has been put on the ground and not picked up.
	dropped map[string]int64
}

func (e *economy) observe(s game.Setup) (err error) {
	game.On(s, func(_ game.Zone, use *inventory.Use) { e.model[use.Player.Name()][use.Item]-- })
	game.On(s, func(_ game.Zone, taken *inventory.PickUp) {
		for item, count := range taken.Items {
			e.model[taken.Player.Name()][item] += count
			e.dropped[item] -= count
		}
	})
	game.On(s, func(_ game.Zone, sale *npc.Sale) {
		sign := map[bool]int64{true: 1, false: -1}[sale.Buying]
		e.model[sale.Player.Name()][sale.Item] += sign * sale.Count
		e.model[sale.Player.Name()][game.Gold] -= sign * sale.Gold
	})
	game.On(s, func(_ game.Zone, x *trade.Exchange) {
		first, second := e.model[x.First.Name()], e.model[x.Second.Name()]
		for _, item := range economyItems {
			first[item] += x.SecondGives[item] - x.FirstGives[item]
			second[item] += x.FirstGives[item] - x.SecondGives[item]
		}
	})
	e.items, err = game.Use[*inventory.Service](s)
	return err
}

var economyItems = []string{"gold", "cake", "hide", "sword", "nothing"}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// act has one player do one thing, sometimes twenty times over.
func (e *economy) act() {
	r, z := e.random, e.Zone("")
	c, other := pick(r, e.traders...), pick(r, e.traders...)
	item, count, slot := pick(r, economyItems...), pick(r, -1, 0, 1, 1, 1, 2, 5, 1<<62), r.IntN(6)-1
	action := pick(r,
		func() { c.Call(rpc.Bag, "use", item) },
		func() { c.Call(rpc.Bag, "unequip", "weapon") },
		func() { c.Call(rpc.Bag, "split", slot, count) },
		func() { c.Call(rpc.Bag, "move", slot, count) },
		func() { c.Call(rpc.Bag, "pick_up", int(e.piles[len(e.piles)-1].ID())) },
		func() {
			c.Call(rpc.Talk, "greet", int(z.Near(game.Vec3{X: 32, Z: 34}, 0.5, nil)[0].ID()))
			c.Call(rpc.Talk, []string{"buy", "sell"}[slot&1], item, count)
		},
		func() { c.invite(other); other.invite(c) },
		func() { c.Call(rpc.Trade, "offer", item, count) },
		func() { c.Call(rpc.Trade, "offer", item, 1) },
		func() {
			for _, c := range []*trader{c, other} {
				if c.read().state != nil {
					c.accept()
				}
			}
		},
	)
	for range pick(r, 1, 1, 1, 20) {
		action()
	}
	switch r.IntN(60) {
	case 0:
		c.Call(rpc.Trade, "cancel")
	case 1:
		c.Rejoin()
	case 2, 3, 4:
		e.FailTransfers(pick[error](r, nil, nil, nil, game.ErrUnavailable))
	case 5, 6:
		e.dropChest()
	}
}

func (e *economy) dropChest() {
	z := e.Zone("")
	at := game.Vec3{X: 29 + float64(len(e.piles))/100, Z: 32}
	if err := e.items.Drop(z, "chest", at, nil); err != nil {
		e.t.Fatal(err)
	}
	e.piles = append(e.piles, z.Near(at, 0.001, nil)[0])
	for item, count := range map[string]int64{"gold": 9, "hide": 3, "cake": 2} {
		e.dropped[item] += count
	}
}

// check compares, for each player, the holdings, the ledger, the model and the
// bag that their client shows.
func (e *economy) check() {
	e.Settle()
	for _, c := range e.traders {
		c.Told() // The kit keeps every call until it is taken.
		c.Calls(rpc.Talk)
		name := c.Player().Name()
		held, recorded := maps.Collect(c.Player().Holdings()), map[string]int64{}
		for _, entry := range e.Ledger() {
			if entry.From == name {
				recorded[entry.Item] -= entry.Count
			} else if entry.To == name {
				recorded[entry.Item] += entry.Count
			}
		}
		views := map[string]map[string]int64{"ledger": recorded, "model": e.model[name]}
		if calls := c.Calls(rpc.Bag); len(calls) > 0 {
			views["bag"] = e.contents(calls[len(calls)-1].Args)
		}
		for view, counts := range views {
			for _, item := range economyItems {
				if counts[item] != held[item] || held[item] < 0 {
					e.t.Fatalf("%s holds %v, and the %s has %v", name, held, view, counts)
				}
			}
		}
	}
	for item, count := range e.dropped {
		if count < 0 {
			e.t.Fatalf("%d more %s were picked up than dropped", -count, item)
		}
	}
}

func (e *economy) contents(bag []any) map[string]int64 {
	counts := map[string]int64{game.Gold: bag[0].(int64)}
	for i, id := range bag[1].([]string) {
		count := bag[2].([]int64)[i]
		if item, _ := e.items.Item(id); count > item.Stack || (id == "") != (count == 0) {
			e.t.Fatalf("a slot holds %d of %q", count, id)
		}
		counts[id] += count
	}
	for _, id := range bag[3].(map[string]any) {
		counts[id.(string)]++
	}
	for id, count := range bag[4].(map[string]any) {
		counts[id] += count.(int64)
	}
	return counts
}

func TestCase11TotalsMatchTheLedgerWhateverPlayersDo(t *testing.T) {
	reasons := map[string]int{}
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			e := &economy{t: t, random: rand.New(rand.NewPCG(seed, 0)), model: map[string]map[string]int64{}, dropped: map[string]int64{}}
			observer := game.Plugin{ID: "observer", Requires: []string{inventory.ID}, Setup: e.observe}
			e.World = gametest.New(t, gametest.Config{
				Content: fstest.MapFS{"world.toml": {Data: []byte(economyContent)}},
				Plugins: []game.Plugin{inventory.Plugin(), trade.Plugin(), npc.Plugin(), observer},
			})
			for _, name := range []string{"Ann", "Bob", "Cat"} {
				e.traders = append(e.traders, &trader{Client: e.Join(gametest.Character{Name: name})})
				e.model[name] = map[string]int64{}
			}
			e.dropChest()
			for range 100 {
				for range 10 {
					e.act()
				}
				e.check()
			}
			for _, entry := range e.Ledger() {
				reasons[entry.Reason]++
			}
		})
	}
	for _, reason := range []string{"use", "loot chest", "buy from shop", "sell to shop", "trade"} {
		if reasons[reason] < 20 {
			t.Errorf("the runs are too tame to show anything: %v", reasons)
		}
	}
}
