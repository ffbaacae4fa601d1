package zone

import (
	"fmt"
	"maps"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/content"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/rules"
)

// maxExperience is the most that staff may set.
const maxExperience = 1e12

// Choice implements game.Setup.
func (s *setup) Choice(c game.Choice) {
	s.mustBeLoading()
	choice := gameinfo.Choice{ID: c.ID, Name: c.Name, Default: c.Default}
	for _, option := range c.Options {
		if _, taken := choice.Option(option.ID); taken || !content.IsID(option.ID) {
			s.failf("the choice %s has the option %q, which is there twice or is not an id", c.ID, option.ID)
		}
		choice.Options = append(choice.Options, gameinfo.Option(option))
	}
	if _, taken := s.rt.catalog.Choice(c.ID); taken || !content.IsID(c.ID) {
		s.failf("the choice %q is taken, or is not an id", c.ID)
	}
	if _, known := choice.Option(c.Default); len(c.Options) == 0 || c.Default != "" && !known {
		s.failf("the choice %s needs options, and its default must be one of them", c.ID)
	}
	s.rt.catalog.Choices = append(s.rt.catalog.Choices, choice)
}

// Choice implements game.Player.
func (p *Player) Choice(id string) string {
	choice, _ := p.zone.rt.catalog.Choice(id)
	option, _ := choice.Of(p.choices)
	return option.ID
}

// SetChoice implements game.Player.
func (p *Player) SetChoice(id, option string) error {
	choice, _ := p.zone.rt.catalog.Choice(id)
	if _, known := choice.Option(option); !known {
		return fmt.Errorf("there is no choice %q with the option %q", id, option)
	}
	if !p.present {
		return game.ErrGone
	}
	old := p.Choice(id)
	p.choices = maps.Clone(p.choices)
	if p.choices[id] = option; option != old {
		p.zone.Emit(&game.ChoiceChanged{Player: p, Choice: id, Old: old, New: option})
	}
	return nil
}

type stat struct {
	owner
	game.Stat
}

// Stat implements game.Setup.
func (s *setup) Stat(declared game.Stat) {
	s.mustBeLoading()
	switch _, taken := s.rt.catalog.Stat(declared.ID); {
	case taken || !content.IsID(declared.ID):
		s.failf("the stat %q is taken, or is not an id", declared.ID)
	case !finite(declared.Min) || !finite(declared.Max) || declared.Min > declared.Max:
		s.failf("the stat %s needs a finite Min and Max, in that order", declared.ID)
	case declared.Read == nil && !inColumn(declared.ID):
		s.failf("the stat %s needs a Read", declared.ID)
	default:
		s.rt.addStat(len(s.rt.stats), stat{owner{s.plugin, "stat " + declared.ID}, declared})
	}
}

func inColumn(id string) bool {
	return id == rules.Health || id == rules.Level || id == rules.Experience
}

func (rt *Runtime) addStat(at int, s stat) {
	info := gameinfo.Stat{ID: s.ID, Name: s.Name, Min: s.Min, Max: s.Max, Resource: s.Resource, Editable: s.Set != nil || inColumn(s.ID)}
	if s.Start != nil {
		info.Start = func(choices map[string]string) rules.Reading { return s.stored(s.Start(choices)) }
	}
	rt.stats, rt.catalog.Stats = slices.Insert(rt.stats, at, s), slices.Insert(rt.catalog.Stats, at, info)
}

// addCurveStats puts first the stats that the content's level curve gives, unless a
// plugin has added them.
func (rt *Runtime) addCurveStats() {
	curve := rt.content.Levels
	add := func(has bool, s game.Stat) {
		if _, taken := rt.catalog.Stat(s.ID); has && !taken {
			rt.addStat(0, stat{Stat: s})
		}
	}
	read := func(health, level int) game.Reading {
		return game.Reading{Value: float64(health), Max: float64(curve.MaxHealth(level))}
	}
	add(curve.HasHealth, game.Stat{
		ID: rules.Health, Name: "Health", Max: float64(slices.Max(curve.Health)), Resource: true,
		Read:  func(p game.Player) game.Reading { return read(p.Stats().Health, p.Stats().Level) },
		Start: func(map[string]string) game.Reading { return read(curve.MaxHealth(1), 1) },
	})
	add(curve.Max() > 1, game.Stat{ID: rules.Experience, Name: "Experience", Max: max(maxExperience, float64(slices.Max(curve.Experience)))})
	add(curve.Max() > 1, game.Stat{ID: rules.Level, Name: "Level", Min: 1, Max: float64(curve.Max())})
}

// stored returns r as it is saved. JSON has only finite numbers, and one bad row would
// fail a whole batch of saves.
func (s stat) stored(r game.Reading) rules.Reading {
	if !finite(r.Value) || !finite(r.Max) {
		r = game.Reading{}
	}
	if s.Resource {
		return rules.Reading{Value: r.Value, Max: new(r.Max)}
	}
	return rules.Reading{Value: r.Value}
}

// takeReadings brings p.readings up to date. Those of stats that this node lacks stay.
func (p *Player) takeReadings() {
	copied := false
	for i := range p.zone.rt.stats {
		s := &p.zone.rt.stats[i]
		if s.Read == nil {
			continue
		}
		now, ok := p.read(s)
		old, had := p.readings[s.ID]
		if !ok || had && old.Value == now.Value && (old.Max != nil) == s.Resource && (old.Max == nil || *old.Max == now.Max) {
			continue
		}
		if !copied {
			all := make(rules.Readings, len(p.zone.rt.stats))
			maps.Copy(all, p.readings)
			p.readings, copied = all, true
		}
		p.readings[s.ID] = s.stored(now)
	}
}

func (p *Player) read(s *stat) (reading game.Reading, ok bool) {
	p.zone.do(s.owner, func() { reading, ok = s.Read(p), true })
	return reading, ok
}

// EditStat is an edit by staff of a stat that is not one of game.Stats. It reports
// whether the game has such a stat, and lets staff set it.
func (p *Player) EditStat(id string, value float64) bool {
	s := p.zone.rt.stat(id)
	if s == nil || s.Set == nil {
		return false
	}
	p.zone.do(s.owner, func() { s.Set(p, value) })
	return true
}

// ReadStat returns the value that pages would show of a stat that [Player.EditStat] has set.
func (p *Player) ReadStat(id string) float64 {
	reading, _ := p.read(p.zone.rt.stat(id))
	return reading.Value
}

func (rt *Runtime) stat(id string) *stat {
	if i := slices.IndexFunc(rt.stats, func(s stat) bool { return s.ID == id }); i >= 0 {
		return &rt.stats[i]
	}
	return nil
}
