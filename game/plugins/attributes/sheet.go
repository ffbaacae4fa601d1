package attributes

import (
	"math"
	"time"

	"github.com/waystone-mmo/waystone/game"
)

// A Sheet has one entity's attributes and resources. Only its zone's goroutine may use it.
type Sheet struct {
	service *Service
	entity  game.Entity
	// player is nil on the sheet of any other entity.
	player *player
	level  int
	values []value // by the attribute's index
	groups []group
	// stopRegenerating is nil while every resource is at rest.
	stopRegenerating func()
}

type value struct {
	// computed is an attribute's value, and a resource's maximum.
	computed, current float64
	// points are the sheet's own part of computed.
	points float64
	// restored is a resource's saved value while the player is entering: its maximum is
	// not known until each plugin has set its modifiers again.
	restored float64
	// restUntil is when regeneration may begin.
	restUntil time.Duration
	// announced and announcedMax are what the last [Changed] said.
	announced, announcedMax float64
	stale, unsent           bool
}

func (x *value) read(a *attribute) (now, most float64) {
	if a.Resource {
		return x.current, x.computed
	}
	return x.computed, 0
}

// Get returns an attribute's value, or what is left of a resource.
func (s *Sheet) Get(a Attribute) float64 {
	now, _ := s.values[a.a.index].read(a.a)
	return now
}

// Max returns a resource's maximum, which is a whole number.
func (s *Sheet) Max(a Attribute) float64 { return s.values[a.a.index].computed }

// Set makes [Sheet.Get] return to, as far as the bounds allow. For what is not a
// resource, it changes the sheet's own points, which are saved for a player.
func (s *Sheet) Set(a Attribute, to float64) { s.set(a.a, to, allModifiers) }

func (s *Sheet) set(a *attribute, to float64, only view) {
	switch {
	case math.IsNaN(to):
	case a.Resource:
		s.setCurrent(a, to)
		s.announce(a)
	default:
		sum, scale := s.terms(a, only)
		if scale == 0 {
			scale = 1
		}
		s.addPoints(a, a.clamp(to)/scale-sum)
	}
}

// Add adds to a resource, or to the sheet's own points of an attribute. It returns how
// much of that the bounds allowed.
func (s *Sheet) Add(a Attribute, amount float64) float64 {
	if math.IsNaN(amount) {
		return 0
	}
	if x := &s.values[a.a.index]; a.a.Resource {
		old := x.current
		s.setCurrent(a.a, old+amount)
		amount = x.current - old
		s.announce(a.a)
		return amount
	}
	// Points past a bound would be a debt that nobody can see.
	sum, _ := s.terms(a.a, lastingOnly)
	amount = min(max(amount, min(a.a.Min-sum, 0)), max(a.a.Max-sum, 0))
	s.addPoints(a.a, amount)
	return amount
}

// Spend takes cost from a resource, if there is that much, and reports whether there was.
func (s *Sheet) Spend(a Attribute, cost float64) bool {
	if !(s.Get(a) >= cost) {
		return false
	}
	s.Add(a, -cost)
	return true
}

// Refill puts every resource where it starts.
func (s *Sheet) Refill() {
	for _, a := range s.service.all {
		if a.Resource {
			s.setCurrent(a, a.start())
		}
	}
	s.update()
}

// start is where a resource starts, before its maximum bounds it.
func (a *attribute) start() float64 {
	if a.Empty {
		return 0
	}
	return math.Inf(1)
}

func (s *Sheet) addPoints(a *attribute, points float64) {
	x := &s.values[a.index]
	if total := x.points + points; total != x.points && !math.IsInf(total, 0) && !math.IsNaN(total) {
		x.points, x.stale = total, true
		s.recompute()
		s.save()
		s.update()
	}
}

func (s *Sheet) setCurrent(a *attribute, to float64) {
	x := &s.values[a.index]
	to = min(max(to, 0), x.computed)
	if a.Rest > 0 && (to-x.current)*a.Regen < 0 {
		x.restUntil = s.entity.Zone().Now() + a.Rest
	}
	x.current, x.restored = to, 0
}

// recompute brings the stale values up to date, and tells nobody.
func (s *Sheet) recompute() {
	for _, a := range s.service.computed {
		x := &s.values[a.index]
		if !x.stale {
			continue
		}
		old := x.computed
		x.computed, x.stale = s.compute(a, allModifiers), false
		x.current = min(max(x.current, x.restored), x.computed)
		if x.computed != old {
			for _, derived := range a.derived {
				s.values[derived.index].stale = true
			}
		}
	}
}

func (s *Sheet) update() {
	s.recompute()
	for _, a := range s.service.all {
		s.announce(a)
	}
}

// announce acts on a change of a, if there has been one. Hooks may change the sheet again.
func (s *Sheet) announce(a *attribute) {
	x := &s.values[a.index]
	now, most := x.read(a)
	if now == x.announced && most == x.announcedMax || !s.entity.Present() {
		return
	}
	if s.player != nil && a == s.service.health && s.writeStats() {
		return // which has come back here, by way of game.StatsChanged
	}
	old := x.announced
	x.announced, x.announcedMax = now, most
	if a.Resource {
		s.entity.RecordValue(a.id, now, most)
		s.regenerate()
	}
	if s.player != nil {
		x.unsent = true
		s.sendSoon()
		if a.Resource && a != s.service.health {
			s.saveSoon()
		}
	}
	s.entity.Zone().Emit(&Changed{Entity: s.entity, Attribute: a.id, Old: old, New: now, Max: most})
}

// blank returns a sheet that belongs to nobody, whose values are all stale.
func (v *Service) blank(level int) Sheet {
	s := Sheet{service: v, level: level, values: make([]value, len(v.all))}
	for i, a := range v.all {
		s.values[i] = value{stale: true, restored: a.start()}
	}
	return s
}

// attach makes s the sheet of e. Its first values are no change.
func (s Sheet) attach(e game.Entity) *Sheet {
	s.entity = e
	for i, a := range s.service.all {
		x := &s.values[i]
		x.announced, x.announcedMax = x.read(a)
		x.restUntil, x.unsent = e.Zone().Now()+a.Rest, true
		if a.Resource && x.computed > 0 {
			e.RecordValue(a.id, x.current, x.computed)
		}
	}
	attached := game.Set(e, s)
	attached.regenerate()
	return attached
}

// endRestoring makes each resource's present value its real one.
func (s *Sheet) endRestoring() {
	for i := range s.values {
		s.values[i].restored = 0
	}
}
