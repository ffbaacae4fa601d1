package action

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/views"
)

// columns have the bounds of the stats that every character stores, for a game that
// gives them none.
var columns = map[string]gameinfo.Stat{
	rules.Level:      {Min: 1, Max: 10_000},
	rules.Experience: {Max: 1e12},
	rules.Health:     {Min: 1, Max: 1e9},
}

// describeStats checks the numbers and choices of a change, and puts each in words.
func (c Change) describeStats(content *gameinfo.Catalog) (parts []string, err error) {
	note := func(field, id string, stat gameinfo.Stat, value float64) {
		if err == nil && !(value >= stat.Min && value <= stat.Max) {
			err = refusal.Invalid(field, fmt.Sprintf("Give the %s as a number from %s to %s.", id, views.Decimal(stat.Min), views.Decimal(stat.Max)))
		}
		parts = append(parts, id+" "+strconv.FormatFloat(value, 'f', -1, 64))
	}
	for _, given := range []struct {
		id    string
		value *int64
	}{{rules.Level, widen(c.Level)}, {rules.Experience, c.Experience}, {rules.Health, widen(c.Health)}} {
		stat, has := content.Stat(given.id)
		if !has {
			stat = columns[given.id]
		}
		if stat.Min = max(stat.Min, columns[given.id].Min); given.value != nil {
			note(given.id, given.id, stat, float64(*given.value))
		}
	}
	for _, id := range slices.Sorted(maps.Keys(c.Stats)) {
		if _, own := columns[id]; own {
			return nil, refusal.Invalid("stats", fmt.Sprintf("Give %q beside stats, and not in it.", id))
		}
		stat, _ := content.Stat(id)
		if !stat.Editable {
			return nil, refusal.Invalid("stats", fmt.Sprintf("This game has no stat %.64q that can be edited.", id))
		}
		note("stats."+id, id, stat, c.Stats[id])
	}
	if err != nil {
		return nil, err
	}
	for _, id := range slices.Sorted(maps.Keys(c.Choices)) {
		parts = append(parts, id+" "+c.Choices[id])
	}
	return parts, content.CheckChoices(c.Choices)
}

func widen(n *int32) *int64 {
	if n == nil {
		return nil
	}
	return new(int64(*n))
}
