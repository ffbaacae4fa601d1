package effects

import (
	"maps"
	"slices"

	"github.com/waystone-mmo/waystone/game/plugins/attributes"
)

// A Bonus is the content key "from" of an effect or an ability: what the attributes of the
// one who causes it add to its amounts.
type Bonus []term

type term struct {
	attribute attributes.Attribute
	factor    float64
}

// NewBonus reads the table at path, during [game.Plugin.Setup].
func NewBonus(v *attributes.Service, path string, from map[string]float64) (bonus Bonus) {
	for _, id := range slices.Sorted(maps.Keys(from)) { // so that the sum is always the same
		bonus = append(bonus, term{v.Ref(path+"."+id, id), from[id]})
	}
	return bonus
}

// Of returns the bonus for a sheet, which may be nil.
func (b Bonus) Of(sheet *attributes.Sheet) (sum float64) {
	if sheet != nil {
		for _, t := range b {
			sum += t.factor * sheet.Get(t.attribute)
		}
	}
	return sum
}
