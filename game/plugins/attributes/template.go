package attributes

import (
	"maps"
	"slices"

	"github.com/waystone-mmo/waystone/game"
)

// A Template is the sheet with which each entity of one kind starts, such as a wolf.
type Template struct {
	path  string
	level int
	given map[*attribute]float64
	sheet Sheet
}

// Template describes a kind of entity that has exactly these values, by id. The other
// attributes are as the content gives them at that level. path is the table of values.
func (v *Service) Template(path string, level int, values map[string]float64) *Template {
	t := &Template{path: path, level: max(level, 1), given: map[*attribute]float64{}}
	for _, id := range slices.Sorted(maps.Keys(values)) {
		t.given[v.Ref(path+"."+id, id).a] = values[id]
	}
	v.templates = append(v.templates, t)
	return t
}

// fill turns the given values into points, so that a modifier of strength still changes
// the damage that is derived from it.
func (v *Service) fill(t *Template) {
	t.sheet = v.blank(t.level)
	t.sheet.recompute()
	for _, a := range v.computed {
		wanted, given := t.given[a]
		if !given {
			continue
		}
		if a.clamp(wanted) != wanted {
			v.content.Errorf(t.path+"."+a.id, "must be from %g to %g, as attributes.%s says", a.Min, a.Max, a.id)
		}
		sum, _ := t.sheet.terms(a, allModifiers)
		t.sheet.values[a.index].points, t.sheet.values[a.index].stale = wanted-sum, true
		t.sheet.recompute()
	}
	t.sheet.endRestoring()
}

// Give gives an entity a sheet, in place of any that it has. It panics for a player, who
// has their own.
func (v *Service) Give(e game.Entity, t *Template) *Sheet {
	if _, isPlayer := e.(game.Player); isPlayer {
		panic("attributes: a player cannot be given a template's sheet")
	}
	if old := game.Get[Sheet](e); old != nil && old.stopRegenerating != nil {
		old.stopRegenerating()
	}
	sheet := t.sheet
	sheet.values = slices.Clone(sheet.values)
	return sheet.attach(e)
}
