// Package goods reads what players name, and describes what they hold, for plugins that pass
// items between them, such as mail, the market and a guild's bank. It is no plugin, and works in a
// game with or without the inventory plugin.
package goods

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/ui"
)

// maxItemID is the longest id that the ledger takes, in bytes.
const maxItemID = 200

// A Catalog knows the content's items. Any goroutine may use it, except for [Catalog.Show].
type Catalog struct{ items *inventory.Service }

// NewCatalog returns the catalog, for a plugin that has inventory in [game.Plugin.Optional].
func NewCatalog(s game.Setup) Catalog {
	items, _ := game.Use[*inventory.Service](s) // nil in a game that lacks that plugin
	return Catalog{items}
}

// Pick returns what a player names in a command or a form: count of an item, by its id,
// or a unique item, by its [inventory.Key] or as in "#12". Its error is a [game.Denial].
func Pick(name string, count int64) (game.Goods, error) {
	if strings.Contains(name, "#") && count != 1 {
		return game.Goods{}, game.Deny("The count of a unique item is 1.")
	}
	return inventory.GoodsOf(map[string]int64{name: count}), CheckStack(name, count)
}

// Show is [inventory.Service.Show], in a game with or without that plugin.
func (c Catalog) Show(p game.Player, goods game.Goods) map[string]any {
	if c.items != nil {
		return c.items.Show(p, goods)
	}
	counts := map[string]any{}
	for item, count := range goods.Items {
		counts[item] = count
	}
	for _, u := range goods.Uniques {
		counts[inventory.Key(u)] = int64(1)
	}
	return counts
}

// CheckStack returns a [game.Denial] unless somebody could hold count of this item.
func CheckStack(item string, count int64) error {
	switch {
	case item == "" || len(item) > maxItemID || game.CleanText(item) != item:
		return game.Deny("There is no such item.")
	case count < 1 || count > game.MaxCount:
		return game.Deny("The count must be from 1 to %d.", int64(game.MaxCount))
	}
	return nil
}

// Choices returns the items in goods as a form's options, whose values are for [Pick].
// Gold is left out.
func (c Catalog) Choices(goods game.Goods) (options []ui.Option) {
	for _, item := range slices.Sorted(maps.Keys(goods.Items)) {
		if item != game.Gold {
			options = append(options, ui.Option{Value: item, Label: fmt.Sprintf("%s (%s)", c.Name(item), ui.Number(goods.Items[item]))})
		}
	}
	for _, u := range goods.Uniques {
		options = append(options, ui.Option{Value: fmt.Sprint("#", u.ID), Label: c.describeUnique(u)})
	}
	return options
}

// Describe lists goods for a player, as in "3 Boar hide, 20 gold".
func (c Catalog) Describe(goods game.Goods) string { return strings.Join(c.Lines(goods), ", ") }

// Lines is [Catalog.Describe] with a line for each stack or unique item.
func (c Catalog) Lines(goods game.Goods) (lines []string) {
	for _, u := range goods.Uniques {
		lines = append(lines, c.describeUnique(u))
	}
	for _, item := range slices.Sorted(maps.Keys(goods.Items)) {
		lines = append(lines, ui.Number(goods.Items[item])+" "+c.Name(item))
	}
	return lines
}

func (c Catalog) describeUnique(u game.Unique) string {
	var properties []string
	for _, name := range slices.Sorted(maps.Keys(u.Properties)) {
		value := fmt.Sprint(u.Properties[name])
		if number, ok := u.Properties[name].(float64); ok { // as it is once it has been JSON
			value = strconv.FormatFloat(number, 'f', -1, 64)
		}
		properties = append(properties, name+": "+game.CleanText(value))
	}
	described := fmt.Sprintf("%s #%d", c.Name(u.Item), u.ID)
	if len(properties) > 0 {
		described += " (" + strings.Join(properties, ", ") + ")"
	}
	return described
}

// Name returns what the content calls an item, or else its id.
func (c Catalog) Name(item string) string {
	if c.items != nil {
		if found, ok := c.items.Item(item); ok {
			return found.Name
		}
	}
	return item
}

// Gold returns an amount that may be 0, as a fee may. Moving that does nothing.
func Gold(amount int64) game.Goods {
	if amount == 0 {
		return game.Goods{}
	}
	return game.Stack(game.Gold, amount)
}
