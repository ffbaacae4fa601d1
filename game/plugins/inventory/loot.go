package inventory

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

const (
	// A pile is its owner's alone for pileReserved, and lies for pileLife.
	pileReserved = time.Minute
	pileLife     = 3 * time.Minute
	// maxPiles is the most in one zone. Past it the oldest vanishes early.
	maxPiles = 2000
	// pickUpRange allows for a walking player being ahead of the server.
	pickUpRange = 5
	// maxDrops keeps a pile within one transfer.
	maxDrops = 32
)

// A lootTable is an entry of the content kind "loot".
type lootTable struct {
	Drops []drop `content:"drops,required"`
}

// Each drop of a table is rolled by itself.
type drop struct {
	Item   string  `content:"item,required,ref=items"`
	Chance float64 `content:"chance,min=0,max=1,default=1"`
	Min    int64   `content:"min,min=1,max=1000000000,default=1"`
	// Max is 0 for exactly Min.
	Max int64 `content:"max,min=1,max=1000000000"`
	// Rolls makes it a unique item, with a whole number from each range as a property.
	Rolls map[string][2]int64 `content:"rolls"`
}

func (t lootTable) check(c game.Content, path string) {
	if len(t.Drops) > maxDrops {
		c.Errorf(path+".drops", "has more than %d entries", maxDrops)
	}
	for i, d := range t.Drops {
		if d.Max != 0 && d.Max < d.Min {
			c.Errorf(fmt.Sprintf("%s.drops.%d.max", path, i), "must be at least min, which is %d", d.Min)
		}
		if len(d.Rolls) > 0 {
			d.checkRolls(c, fmt.Sprintf("%s.drops.%d.rolls", path, i))
		}
	}
}

func (d drop) checkRolls(c game.Content, path string) {
	if d.Min > 1 || d.Max > 1 || d.Item == game.Gold {
		c.Errorf(path, "makes one unique item, so it cannot be for gold or for a count over 1")
	}
	sample := map[string]any{}
	for name, limits := range d.Rolls {
		if sample[name] = 0; limits[0] > limits[1] || limits[0] < -maxBonus || limits[1] > maxBonus {
			c.Errorf(path+"."+name, "must be [least, most], within ±%d", maxBonus)
		}
	}
	if err := game.CheckProperties(sample); err != nil {
		c.Errorf(path, "cannot be stored: %v", err)
	}
}

func (t lootTable) roll(random *rand.Rand) (items map[string]int64, uniques []game.Unique) {
	items = map[string]int64{}
	for _, d := range t.Drops {
		switch {
		case random.Float64() >= d.Chance:
		case len(d.Rolls) == 0:
			items[d.Item] += d.Min + random.Int64N(max(d.Max-d.Min, 0)+1)
		default:
			u := game.Unique{Item: d.Item, Properties: map[string]any{}}
			for _, name := range slices.Sorted(maps.Keys(d.Rolls)) {
				limits := d.Rolls[name]
				u.Properties[name] = limits[0] + random.Int64N(limits[1]-limits[0]+1)
			}
			uniques = append(uniques, u)
		}
	}
	return items, uniques
}

// A pile is the component of loot on the ground. Its items are nobody's and are
// in no ledger until they are picked up.
type pile struct {
	items map[string]int64
	// uniques are made when they are picked up, and have no id until then.
	uniques []game.Unique
	// source names the table, for the ledger.
	source    string
	droppedAt time.Duration
	// owner is a character's id, or 0 once anyone may take it.
	owner     int64
	ownerName string
	// claimed is set while a transfer of the items is under way.
	claimed bool
}

// show tells clients how the pile on e stands.
func (p *pile) show(e game.Entity) error {
	return rpc.LootComponent.Set(e, rpc.Loot{Kinds: int64(len(p.items) + len(p.uniques)), Owner: p.ownerName})
}

// ground holds a zone's piles, oldest first. Those picked up stay until their
// turn to go.
type ground struct {
	piles []game.Entity
	// released counts those at the front that anyone may take.
	released int
}

// PickUp is the action of a player taking loot from the ground. Items gives
// the count of each that fits in their bag.
type PickUp struct {
	Player game.Player
	Items  map[string]int64
	// Uniques are the unique items that fit too.
	Uniques []game.Unique
}

// Drop rolls the loot table with this id, and leaves the result on the ground.
// For a minute only owner may take it, unless owner is nil.
func (v *Service) Drop(z game.Zone, table string, at game.Vec3, owner game.Player) error {
	loot, ok := v.tables[table]
	if !ok {
		return fmt.Errorf("there is no loot table %q", table)
	}
	items, uniques := loot.roll(z.Rand())
	if len(items)+len(uniques) == 0 {
		return nil
	}
	g := game.Local[ground](z)
	if len(g.piles) >= maxPiles {
		g.removeOldest()
	}
	e, err := z.Spawn(game.Spawn{Position: at})
	if err != nil {
		return fmt.Errorf("drop loot %s: %w", table, err)
	}
	dropped := game.Set(e, pile{items: items, uniques: uniques, source: table, droppedAt: z.Now()})
	if owner != nil {
		dropped.owner, dropped.ownerName = owner.CharacterID(), owner.Name()
	}
	g.piles = append(g.piles, e)
	return dropped.show(e)
}

func agePiles(z game.Zone) {
	g := game.Local[ground](z)
	older := func(i int, age time.Duration) bool {
		if i >= len(g.piles) {
			return false
		}
		p := game.Get[pile](g.piles[i])
		return p == nil || z.Now()-p.droppedAt >= age
	}
	for ; older(g.released, pileReserved); g.released++ {
		if p := game.Get[pile](g.piles[g.released]); p != nil {
			p.owner, p.ownerName = 0, ""
			_ = p.show(g.piles[g.released]) // it has only shrunk
		}
	}
	for older(0, pileLife) {
		g.removeOldest()
	}
}

func (g *ground) removeOldest() {
	g.piles[0].Remove()
	g.piles[0] = nil
	g.piles, g.released = g.piles[1:], max(g.released-1, 0)
}

// pickUp takes as much as fits, and leaves the rest lying.
func (v *Service) pickUp(p game.Player, entity int64) error {
	z := p.Zone()
	e := z.Entity(game.EntityID(entity))
	if e == nil || e.HiddenFrom(p) {
		return nil // Another was quicker, as the player can see.
	}
	loot := game.Get[pile](e)
	switch {
	case loot == nil || loot.claimed:
		return nil
	case p.Position().Distance(e.Position()) > pickUpRange:
		return game.Deny("That is too far away.")
	case z.HasLevel() && !z.LineOfSight(p.Position(), e.Position()):
		return game.Deny("You cannot reach that from here.")
	case loot.owner != 0 && loot.owner != p.CharacterID():
		return game.Deny("That belongs to someone else for now.")
	}

	action := &PickUp{Player: p, Items: map[string]int64{}}
	transfer := game.Transfer{Reason: "loot " + loot.source, Check: func() error { return z.Allow(action) }}
	var names []string
	for _, id := range slices.Sorted(maps.Keys(loot.items)) {
		count := v.room(p, action.Items, id, loot.items[id])
		if count == 0 {
			continue
		}
		action.Items[id] = count
		transfer.Moves = append(transfer.Moves, game.Move{To: p, Item: id, Count: count})
		names = append(names, v.Describe(id, count))
	}
	var left []game.Unique
	for _, u := range loot.uniques {
		with := game.Transfer{Moves: append(slices.Clip(transfer.Moves), game.Move{To: p, Item: u.Item, Count: 1, Unique: &u})}
		if !v.fits(p, changes(&with, p)) {
			left = append(left, u)
			continue
		}
		transfer.Moves, action.Uniques = with.Moves, append(action.Uniques, u)
		names = append(names, v.Describe(u.Item, 1))
	}
	if len(transfer.Moves) == 0 {
		return ErrFull
	}

	loot.claimed = true
	z.Transfer(transfer, func(err error) {
		if loot.claimed = false; err != nil {
			p.TellError(err)
			return
		}
		for _, move := range transfer.Moves {
			if loot.items[keyOf(move)] -= move.Count; loot.items[keyOf(move)] <= 0 {
				delete(loot.items, keyOf(move))
			}
		}
		loot.uniques = left
		p.Tell("You pick up " + strings.Join(names, ", ") + ".")
		if len(loot.items)+len(left) > 0 {
			p.TellError(loot.show(e))
			p.TellError(ErrFull)
		} else {
			e.Remove()
		}
		z.Emit(action)
	})
	return nil
}
