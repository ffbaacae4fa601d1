package attributes

import (
	"cmp"
	"slices"

	"github.com/waystone-mmo/waystone/game"
)

// addStats gives the attributes that are not hidden to the portal and the admin panel,
// resources first.
func (v *Service) addStats(s game.Setup) {
	listed := slices.SortedFunc(slices.Values(v.all), func(a, b *attribute) int {
		return cmp.Or(cmp.Compare(a.Order, b.Order), cmp.Compare(a.id, b.id))
	})
	for _, resources := range []bool{true, false} {
		for _, a := range listed {
			if _, declared := v.definitions[a.id]; declared && a.Resource == resources && !a.Hidden && a.Min <= a.Max {
				s.Stat(v.stat(a))
			}
		}
	}
}

func (v *Service) stat(a *attribute) game.Stat {
	stat := game.Stat{
		ID: a.id, Name: a.Name, Min: a.Min, Max: a.Max, Resource: a.Resource,
		Read: func(p game.Player) game.Reading { return v.Of(p).reading(a) },
		Set:  func(p game.Player, to float64) { v.Of(p).set(a, to, lastingOnly) },
		Start: func(choices map[string]string) game.Reading {
			sheet := v.blank(1)
			sheet.grow(choices[ClassChoice])
			sheet.recompute()
			return sheet.reading(a)
		},
	}
	if a.Resource {
		stat.Min = 0
	}
	return stat
}

func (s *Sheet) reading(a *attribute) game.Reading {
	if a.Resource {
		return game.Reading{Value: s.values[a.index].current, Max: s.valueIn(a, lastingOnly)}
	}
	return game.Reading{Value: s.valueIn(a, lastingOnly)}
}
