package game

import (
	"strconv"

	"github.com/waystone-mmo/waystone/game/internal/backend"
	"github.com/waystone-mmo/waystone/internal/rules"
)

// A Holder is where items and gold can be: a character's [Bag], one of a [Vault], or
// the [World]. Its text is its name in the ledger.
type Holder string

// World is where new items come from, and where those go that are destroyed.
const World Holder = "world"

// Bag returns the holder of what a character carries.
func Bag(characterID int64) Holder { return Holder("character:" + strconv.FormatInt(characterID, 10)) }

// A Vault is a kind of holder that a plugin owns, such as letters or guilds' banks.
// There is one holder for each number, which is usually the id of a row in the plugin's
// table. It needs no making or removing, and starts empty.
type Vault struct{ prefix string }

// NewVault registers a kind of vault. name is unique within the plugin.
func NewVault(s Setup, name string) Vault { return Vault{s.(backend.DataSetup).Vault(name) + ":"} }

// Of returns the holder with this number, whose name is as in "mail.letter:12".
func (v Vault) Of(id int64) Holder { return Holder(v.prefix + strconv.FormatInt(id, 10)) }

// Goods are items and gold.
type Goods struct {
	// Items gives counts by item, each from 1 to [MaxCount].
	Items map[string]int64 `json:"items,omitempty"`
	// Uniques are not counted in Items. To move one, its ID is enough.
	Uniques []Unique `json:"uniques,omitempty"`
}

// Stack returns count of one item, or that much [Gold].
func Stack(item string, count int64) Goods { return Goods{Items: map[string]int64{item: count}} }

// Empty reports whether there is nothing in g.
func (g Goods) Empty() bool { return len(g.Items) == 0 && len(g.Uniques) == 0 }

// Times returns the total for count things at a price. It returns a [Denial] unless the
// price, the count and the total are all from 1 to [MaxCount].
func Times(price, count int64) (int64, error) {
	if price < 1 || count < 1 || price > MaxCount/count {
		return 0, Deny("The price, the count and their total must each be from 1 to %d.", int64(MaxCount))
	}
	return price * count, nil
}

// A Unique is an item with an id and properties of its own, such as rolled bonuses or
// its maker's name. It has one holder at a time, and never changes: to enchant one,
// destroy it and make another in the same transfer.
type Unique struct {
	ID   int64  `json:"id,string"`
	Item string `json:"item"`
	// Properties are text, bools and numbers, under names of lower-case letters, digits
	// and underscores. Whoever sees the item sees them. Do not change the map.
	Properties map[string]any `json:"properties"`
}

// Bounds on unique items.
const (
	// MaxUniques is how many one holder can have.
	MaxUniques = rules.MaxUniques
	// MaxProperties is how many properties one has, and MaxPropertiesSize how many bytes
	// their names and texts take together.
	MaxProperties     = rules.MaxProperties
	MaxPropertiesSize = rules.MaxPropertiesSize
)

// CheckProperties says why properties cannot be those of a [Unique], or returns nil.
func CheckProperties(properties map[string]any) error {
	_, err := rules.CheckProperties(properties)
	return err
}

// Number returns a property that is a number, or else 0.
func (u Unique) Number(name string) float64 {
	switch n := u.Properties[name].(type) {
	case int:
		return float64(n)
	case int64:
		return float64(n)
	case float64:
		return n
	}
	return 0
}

// Text returns a property that is text, or else "".
func (u Unique) Text(name string) string {
	text, _ := u.Properties[name].(string)
	return text
}
