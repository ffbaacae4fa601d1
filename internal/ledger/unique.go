package ledger

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/waystone-mmo/waystone/internal/rules"
)

// A Unique is an item with an id and properties of its own. It never changes.
type Unique struct {
	ID   int64  `json:"id,string"`
	Item string `json:"item"`
	// Properties has strings, bools, int64s and, for what is not whole, float64s.
	Properties map[string]any `json:"properties"`
}

// maxExact is the largest whole number that JSON and Lua hold exactly.
const maxExact = 1<<53 - 1

var propertyName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)

// CheckProperties returns a copy of properties as they will be stored, or says in a
// clause why they cannot be.
func CheckProperties(properties map[string]any) (map[string]any, error) {
	if len(properties) > rules.MaxProperties {
		return nil, fmt.Errorf("an item has at most %d properties", rules.MaxProperties)
	}
	stored, size := make(map[string]any, len(properties)), 0
	for name, value := range properties {
		if !propertyName.MatchString(name) {
			return nil, fmt.Errorf("the property name %.50q must be 1 to 40 lower-case letters, digits and underscores, starting with a letter", name)
		}
		if stored[name] = storedProperty(reflect.ValueOf(value)); stored[name] == nil {
			return nil, fmt.Errorf("the property %s must be text, true, false or a number within ±%d", name, int64(maxExact))
		}
		text, _ := stored[name].(string)
		size += len(name) + len(text)
	}
	if size > rules.MaxPropertiesSize {
		return nil, fmt.Errorf("the names and texts of an item's properties take at most %d bytes", rules.MaxPropertiesSize)
	}
	return stored, nil
}

// storedProperty returns nil for a value that cannot be a property.
func storedProperty(v reflect.Value) any {
	switch {
	case v.Kind() == reflect.Bool:
		return v.Bool()
	case v.Kind() == reflect.String && utf8.ValidString(v.String()) && !strings.ContainsRune(v.String(), 0):
		return v.String()
	case v.CanInt() || v.CanUint() || v.CanFloat():
		if x := v.Convert(reflect.TypeFor[float64]()).Float(); math.Abs(x) <= maxExact {
			if x == math.Trunc(x) {
				return int64(x)
			}
			return x
		}
	}
	return nil
}

func decodeUnique(id int64, item string, encoded []byte) (Unique, error) {
	u := Unique{ID: id, Item: item}
	if err := json.Unmarshal(encoded, &u.Properties); err != nil {
		return u, fmt.Errorf("read the properties of unique item %d: %w", id, err)
	}
	for name, value := range u.Properties {
		if stored := storedProperty(reflect.ValueOf(value)); stored != nil {
			u.Properties[name] = stored
		}
	}
	return u, nil
}

// Find returns where the item with this id is, or would be, in g.Uniques.
func (g Goods) Find(id int64) (at int, found bool) {
	return slices.BinarySearchFunc(g.Uniques, id, func(u Unique, id int64) int { return cmp.Compare(u.ID, id) })
}
