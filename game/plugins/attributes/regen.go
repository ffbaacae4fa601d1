package attributes

import (
	"slices"
	"time"
)

// regenEvery is often enough for a bar to look smooth.
const regenEvery = 250 * time.Millisecond

// regenerate starts the sheet's timer, if it has something to regain.
func (s *Sheet) regenerate() {
	if s.stopRegenerating == nil && s.canRegenerate() {
		s.stopRegenerating = s.entity.Zone().Every(regenEvery, s.regenerateOnce)
	}
}

// Alive reports whether the sheet has any health left. It is true in a game without health.
func (s *Sheet) Alive() bool {
	return s.service.health == nil || s.values[s.service.health.index].current > 0
}

func (s *Sheet) canRegenerate() bool {
	return s.Alive() && slices.ContainsFunc(s.service.regenerating, func(a *attribute) bool {
		x := &s.values[a.index]
		return a.Regen > 0 && x.current < x.computed || a.Regen < 0 && x.current > 0
	})
}

func (s *Sheet) regenerateOnce() {
	if !s.entity.Present() || !s.canRegenerate() {
		s.stopRegenerating()
		s.stopRegenerating = nil
		return
	}
	for _, a := range s.service.regenerating {
		if s.Alive() && s.entity.Zone().Now() >= s.values[a.index].restUntil {
			s.Add(Attribute{a}, a.Regen*regenEvery.Seconds())
		}
	}
}
