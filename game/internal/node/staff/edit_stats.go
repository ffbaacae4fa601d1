package staff

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/waystone-mmo/waystone/internal/gameinfo"
)

// setStats sets each thing after those that it may depend on: choices, the level,
// attributes, and last the resources, whose maxima come from the rest.
func (e *editor) setStats() {
	p := e.player
	for _, id := range slices.Sorted(maps.Keys(e.Choices)) {
		if p.SetChoice(id, e.Choices[id]) != nil {
			e.corrections = append(e.corrections, fmt.Sprintf("no change to the %s, since this server has no %q", id, e.Choices[id]))
		}
	}
	stats := p.Stats()
	set(&stats.Level, e.Level)
	set(&stats.Experience, e.Experience)
	p.SetStats(stats)
	edited := e.editStats(false)
	stats = p.Stats()
	set(&stats.Health, e.Health)
	p.SetStats(stats)
	edited = append(edited, e.editStats(true)...)

	stats = p.Stats()
	compare(e, "level", stats.Level, e.Level)
	compare(e, "experience", stats.Experience, e.Experience)
	compare(e, "health", stats.Health, e.Health)
	for _, id := range slices.Sorted(maps.Keys(e.Stats)) {
		if !slices.Contains(edited, id) {
			e.corrections = append(e.corrections, fmt.Sprintf("no change to the %s, which this server cannot set", id))
		} else if now := p.ReadStat(id); math.Abs(now-e.Stats[id]) > 1e-3 {
			e.corrections = append(e.corrections, fmt.Sprintf("the %s %s, not %s", id, decimal(now), decimal(e.Stats[id])))
		}
	}
}

// editStats sets either the resources or the other stats, and returns their ids. It goes
// through them once for each, since one may be derived from any other.
func (e *editor) editStats(resources bool) (edited []string) {
	given := slices.DeleteFunc(slices.Clone(e.runtime.Catalog().Stats), func(stat gameinfo.Stat) bool {
		_, has := e.Stats[stat.ID]
		return !has || !stat.Editable || stat.Resource != resources
	})
	for pass := range given {
		for _, stat := range given {
			if value := e.Stats[stat.ID]; pass == 0 && e.player.EditStat(stat.ID, value) {
				edited = append(edited, stat.ID)
			} else if slices.Contains(edited, stat.ID) && e.player.ReadStat(stat.ID) != value {
				e.player.EditStat(stat.ID, value)
			}
		}
	}
	return edited
}

func set[F, V int | int32 | int64](field *F, value *V) {
	if value != nil {
		*field = F(*value)
	}
}

// compare notes a correction if a value was asked for, and the game has made it another.
func compare[F, V int | int32 | int64](e *editor, name string, now F, asked *V) {
	if asked != nil && now != F(*asked) {
		e.corrections = append(e.corrections, fmt.Sprintf("the %s %d, not %d", name, now, *asked))
	}
}

func decimal(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
