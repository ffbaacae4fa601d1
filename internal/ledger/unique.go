package ledger

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/waystone-mmo/waystone/internal/rules"
)

// A Unique is an item with an id and properties of its own. It never changes.
type Unique struct {
	ID   int64  `json:"id,string"`
	Item string `json:"item"`
	// Properties has strings, bools, int64s and, for what is not whole, float64s.
	Properties map[string]any `json:"properties"`
}

func decodeUnique(id int64, item string, encoded []byte) (Unique, error) {
	u := Unique{ID: id, Item: item}
	err := json.Unmarshal(encoded, &u.Properties)
	if err == nil {
		u.Properties, err = rules.CheckProperties(u.Properties) // which makes whole numbers int64
	}
	if err != nil {
		return u, fmt.Errorf("read the properties of unique item %d: %w", id, err)
	}
	return u, nil
}

// Find returns where the item with this id is, or would be, in g.Uniques.
func (g Goods) Find(id int64) (at int, found bool) {
	return slices.BinarySearchFunc(g.Uniques, id, func(u Unique, id int64) int { return cmp.Compare(u.ID, id) })
}
