package attributes

import (
	"maps"
	"math"
	"slices"
)

// A Modifier changes an attribute, or the maximum of a resource. All that is added counts
// before any percentage, and percentages multiply: two of -50 leave a quarter.
type Modifier struct {
	Attribute    Attribute
	Add, Percent float64
}

// Modifiers turns the content's keys "add" and "scale", of the table at path, into modifiers.
func (v *Service) Modifiers(path string, add, scale map[string]float64) []Modifier {
	modifiers := v.additions(path+".add", add)
	for _, id := range slices.Sorted(maps.Keys(scale)) {
		at := path + ".scale." + id
		if scale[id] < 0 {
			v.reportOnLoad(at, "must be at least 0: 0.8 takes a fifth away, and 1.2 adds one")
		}
		modifiers = append(modifiers, Modifier{Attribute: v.Ref(at, id), Percent: (scale[id] - 1) * 100})
	}
	return modifiers
}

func (v *Service) additions(path string, add map[string]float64) (modifiers []Modifier) {
	for _, id := range slices.Sorted(maps.Keys(add)) {
		modifiers = append(modifiers, Modifier{Attribute: v.Ref(path+"."+id, id), Add: add[id]})
	}
	return modifiers
}

// A group is the modifiers that a sheet has under one name.
type group struct {
	name      string
	modifiers []Modifier
	times     int
	lasting   bool
}

// Modify gives the sheet modifiers, in place of any that it has under that name, until
// the entity leaves the zone. The slice is kept: share it, and never change it.
//
// Modifiers are not saved. Set them again in a hook for [game.Joined], and a resource
// that they had raised is as it was.
func (s *Sheet) Modify(name string, modifiers ...Modifier) { s.ModifyTimes(name, 1, modifiers...) }

// ModifyTimes is [Sheet.Modify] for modifiers that count several times, as stacks do.
func (s *Sheet) ModifyTimes(name string, times int, modifiers ...Modifier) {
	s.replace(group{name: name, modifiers: modifiers, times: times})
	s.update()
}

// ModifyLasting is [Sheet.Modify] for what does not wear off, such as equipment. Only
// such modifiers count on pages and in rankings.
func (s *Sheet) ModifyLasting(name string, modifiers ...Modifier) {
	s.replace(group{name: name, modifiers: modifiers, times: 1, lasting: true})
	s.update()
}

// Unmodify removes the modifiers with this name, if there are any.
func (s *Sheet) Unmodify(name string) { s.Modify(name) }

// replace leaves the values that it affects stale.
func (s *Sheet) replace(g group) {
	i := 0
	for i < len(s.groups) && s.groups[i].name != g.name {
		i++
	}
	if i == len(s.groups) {
		s.groups = append(s.groups, group{})
	}
	for _, modifiers := range [...][]Modifier{s.groups[i].modifiers, g.modifiers} {
		for _, m := range modifiers {
			s.values[m.Attribute.a.index].stale = true
		}
	}
	if s.groups[i] = g; len(g.modifiers) == 0 || g.times < 1 {
		s.groups = slices.Delete(s.groups, i, i+1)
	}
}

// A view says which modifiers count.
type view bool

const (
	allModifiers view = false
	lastingOnly  view = true
)

// terms returns the two factors of a's value, before its bounds. The values that it is
// derived from must not be stale.
func (s *Sheet) terms(a *attribute, only view) (sum, scale float64) {
	sum, scale = a.Base+a.PerLevel*float64(s.level-1)+s.values[a.index].points, 1
	if a == s.service.health && s.service.healthByLevel {
		sum += float64(s.service.levels.MaxHealth(s.level))
	}
	for _, in := range a.inputs {
		sum += in.factor * s.valueIn(in.attribute, only)
	}
	for i := range s.groups {
		g := &s.groups[i]
		if only == lastingOnly && !g.lasting {
			continue
		}
		for _, m := range g.modifiers {
			if m.Attribute.a == a {
				sum += m.Add * float64(g.times)
				scale *= math.Pow(max(1+m.Percent/100, 0), float64(g.times))
			}
		}
	}
	return sum, scale
}

func (s *Sheet) compute(a *attribute, only view) float64 {
	sum, scale := s.terms(a, only)
	x := a.clamp(sum * scale)
	switch {
	case a.Resource:
		return math.Round(x)
	case math.Abs(x) < 1e9: // so that 100 and a tenth more is 110, and not 110.00000000000001
		return math.Round(x*1e6) / 1e6
	}
	return x
}

func (s *Sheet) valueIn(a *attribute, only view) float64 {
	if only == lastingOnly && slices.ContainsFunc(s.groups, func(g group) bool { return !g.lasting }) {
		return s.compute(a, only)
	}
	return s.values[a.index].computed
}
