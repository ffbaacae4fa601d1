package attributes

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
)

// maxScriptModifiers is how many names scripts may use on one entity at once.
const maxScriptModifiers = 64

const errNoSheet game.Denial = "That has no attributes."

// scripted is the component that has the names of the scripts' modifiers, each with what
// stops its timer.
type scripted map[string]func()

func (v *Service) defineScripts(library *lua.Library) {
	library.Define("attribute", func(e game.Entity, id string) (value, most float64, err error) {
		s, a, err := v.forScript(e, id)
		if err != nil {
			return 0, 0, err
		}
		return s.Get(a), s.Max(a), nil
	})
	library.Define("set_attribute", func(e game.Entity, id string, to float64) error {
		s, a, err := v.forScript(e, id)
		if err == nil {
			s.Set(a, to)
		}
		return err
	})
	library.Define("add_attribute", func(e game.Entity, id string, amount float64) (float64, error) {
		s, a, err := v.forScript(e, id)
		if err != nil {
			return 0, err
		}
		return s.Add(a, amount), nil
	})
	library.Define("modify_attributes", v.modifyForScript)
	library.Define("restore_attributes", v.restoreForScript)
	library.Define("add_experience", func(p game.Player, amount int64) {
		if s := v.Of(p); s != nil {
			s.AddExperience(amount)
		}
	})
}

func (v *Service) forScript(e game.Entity, id string) (*Sheet, Attribute, error) {
	a, known := v.Find(id)
	if !known {
		return nil, a, fmt.Errorf("there is no attribute %q", id)
	}
	if s := v.Of(e); s != nil {
		return s, a, nil
	}
	return nil, a, errNoSheet
}

type scriptModifiers struct {
	Add, Scale map[string]float64
	Seconds    time.Duration //nolint:staticcheck // scripts know it by this name
}

func (v *Service) modifyForScript(e game.Entity, name string, given scriptModifiers) error {
	var modifiers []Modifier
	for _, id := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(given.Add)), maps.Keys(given.Scale))))) {
		_, a, err := v.forScript(e, id)
		if err != nil {
			return err
		}
		m := Modifier{Attribute: a, Add: given.Add[id]}
		if scale, scaled := given.Scale[id]; scaled {
			m.Percent = (scale - 1) * 100
		}
		modifiers = append(modifiers, m)
	}
	s, names := v.Of(e), game.Get[scripted](e)
	if s == nil {
		return errNoSheet
	} else if names == nil {
		names = game.Set(e, scripted{})
	}
	if stop := (*names)[name]; stop != nil {
		stop()
	} else if len(*names) >= maxScriptModifiers {
		return fmt.Errorf("an entity can have %d modifiers from scripts", maxScriptModifiers)
	}
	(*names)[name] = func() {}
	if given.Seconds > 0 { // This timer, unlike a script's own, outlasts a reload.
		(*names)[name] = e.Zone().After(given.Seconds, func() { v.restoreForScript(e, name) })
	}
	s.Modify("lua."+name, modifiers...)
	return nil
}

func (v *Service) restoreForScript(e game.Entity, name string) {
	if names := game.Get[scripted](e); names != nil && (*names)[name] != nil {
		(*names)[name]()
		delete(*names, name)
		v.Of(e).Unmodify("lua." + name)
	}
}
