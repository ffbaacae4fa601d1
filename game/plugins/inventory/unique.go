package inventory

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// Key returns what a unique item is called in a bag and in RPCs, as in "iron_sword#12".
// It stands wherever an item's id does there, and in the methods of [Service].
func Key(u game.Unique) string { return u.Item + "#" + strconv.FormatInt(u.ID, 10) }

// parseKey returns the item that an id or a [Key] names, and for a key the unique item
// without its properties.
func parseKey(key string) (item string, unique *game.Unique) {
	item, number, _ := strings.Cut(key, "#")
	id, _ := strconv.ParseInt(number, 10, 64)
	if u := (game.Unique{ID: id, Item: item}); Key(u) == key {
		return item, &u
	}
	return key, nil
}

// held returns the item that key names, and p's unique item if it names one of those.
func held(p game.Player, key string) (item string, unique *game.Unique, count int64) {
	if item, unique = parseKey(key); unique == nil {
		return item, nil, p.Holding(item)
	}
	if u, has := p.Unique(unique.ID); has && u.Item == item {
		return item, &u, 1
	}
	return item, nil, 0
}

// Move returns a move of what an item's id or a [Key] names.
func Move(from, to game.Player, key string, count int64) game.Move {
	item, unique := parseKey(key)
	if unique != nil && from != nil {
		if _, own, _ := held(from, key); own != nil {
			unique = own
		}
	}
	return game.Move{From: from, To: to, Item: item, Count: count, Unique: unique}
}

// GoodsOf returns the goods that counts by id or [Key] name, as a client sends them.
func GoodsOf(counts map[string]int64) game.Goods {
	goods := game.Goods{Items: map[string]int64{}}
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		if _, unique := parseKey(key); unique != nil && counts[key] == 1 {
			goods.Uniques = append(goods.Uniques, *unique)
		} else {
			goods.Items[key] = counts[key] // of which nobody has any, if it is a Key
		}
	}
	return goods
}

// Show returns goods as counts by id or [Key], for an RPC to p. It first sends p's client
// the properties of the unique items.
func (v *Service) Show(p game.Player, goods game.Goods) map[string]any {
	sendProperties(p, slices.Values(goods.Uniques))
	counts := maps.Clone(goods.Items)
	if counts == nil {
		counts = map[string]int64{}
	}
	for _, u := range goods.Uniques {
		counts[shownKey(p, Key(u))]++
	}
	return dictionary(counts)
}

// shownKey returns key, or the plain item's id for a client that knows no unique items.
func shownKey(p game.Player, key string) string {
	if item, _ := parseKey(key); !p.Has(rpc.Uniques) {
		return item
	}
	return key
}

const (
	// propertiesAtOnce keeps the largest items within one RPC.
	propertiesAtOnce = 32
	// maxDescribed bounds what is remembered for one player. Past it all is sent anew.
	maxDescribed = 4096
)

// described is the component that has the unique items which a player's client knows.
// They never change, so each is sent once.
type described map[int64]bool

func sendProperties(p game.Player, uniques iter.Seq[game.Unique]) {
	if !p.Has(rpc.Uniques) || !p.Present() {
		return
	}
	known := game.Get[described](p)
	if known == nil || len(*known) > maxDescribed {
		known = game.Set(p, described{})
	}
	var unknown []game.Unique
	for u := range uniques {
		if !(*known)[u.ID] {
			unknown = append(unknown, u)
			(*known)[u.ID] = !p.Behind() // a call to a client that is behind may be dropped
		}
	}
	for some := range slices.Chunk(unknown, propertiesAtOnce) {
		items := make(map[string]any, len(some))
		for _, u := range some {
			items[Key(u)] = u.Properties
		}
		rpc.UniquesProperties(p, items)
	}
}

// WornUniques yields the unique items that p is wearing, each with its slot of the body.
func (v *Service) WornUniques(p game.Player) iter.Seq2[string, game.Unique] {
	return func(yield func(string, game.Unique) bool) {
		for slot, key := range v.bags.Get(p).Worn {
			if _, u, _ := held(p, key); u != nil && !yield(slot, *u) {
				return
			}
		}
	}
}

// maxBonus is the most damage or armor that content can give an item.
const maxBonus = 1_000_000

// withBonuses adds the properties of u that have the name of one of the item's numbers.
func (item Item) withBonuses(u *game.Unique) Item {
	if u != nil {
		item.Damage = int(min(max(float64(item.Damage)+u.Number("damage"), 0), maxBonus))
		item.Armor = int(min(max(float64(item.Armor)+u.Number("armor"), 0), maxBonus))
	}
	return item
}
