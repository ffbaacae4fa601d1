package attributes

import (
	"maps"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// saveAfter keeps a resource that changes at every tick from being encoded as often.
const saveAfter = time.Second

// A player is the part of a [Sheet] that only players have.
type player struct {
	game.Player
	class      string
	experience int64
	// health is what the sheet last put in game.Stats, by which it tells that another has set it.
	health int

	entering, leaving bool
	// sending and saving are set while a timer for that runs.
	sending, saving bool
	progressUnsent  bool
}

// saved is what is kept of a sheet beside [game.Stats]. What is stored for an attribute
// that has left the content stays, in case it returns.
type saved struct {
	Points    map[string]float64 `json:"points,omitempty"`
	Resources map[string]float64 `json:"resources,omitempty"`
}

func (v *Service) enter(p game.Player) *Sheet {
	stats, stored := p.Stats(), v.saved.Get(p)
	if v.levels.Max() > 1 { // A curve that has changed takes no experience away, and no level that it still has.
		stats.Level = min(stats.Level, v.levels.Max())
		stats.Experience = max(stats.Experience, v.levels.Experience(stats.Level))
	}
	sheet := v.blank(stats.Level)
	sheet.player = &player{Player: p, experience: stats.Experience, entering: true, progressUnsent: true}
	if len(v.classes) > 0 {
		sheet.player.class = p.Choice(ClassChoice)
	}
	for i, a := range v.all {
		x := &sheet.values[i]
		if current, ok := stored.Resources[a.id]; ok {
			x.restored = current
		}
		if a == v.health {
			x.restored = float64(stats.Health)
		}
		x.points = stored.Points[a.id]
	}
	sheet.grow(sheet.player.class)
	sheet.recompute()

	s := sheet.attach(p)
	p.Zone().After(0, func() {
		s.player.entering = false
		s.endRestoring()
	})
	s.showClass()
	s.sendSoon()
	s.writeStats()
	s.followStats()
	return s
}

func (s *Sheet) leave() {
	s.player.leaving = true
	s.save()
}

func (s *Sheet) saveSoon() {
	switch p := s.player; {
	case p.leaving:
		s.save()
	case !p.saving:
		p.saving = true
		p.Zone().After(saveAfter, func() {
			p.saving = false
			s.save()
		})
	}
}

func (s *Sheet) save() {
	if s.player == nil || !s.entity.Present() {
		return
	}
	v, p := s.service, s.player.Player
	old, now := v.saved.Get(p), saved{map[string]float64{}, map[string]float64{}}
	maps.Copy(now.Points, old.Points)
	maps.Copy(now.Resources, old.Resources)
	for i, a := range v.all {
		x := &s.values[i]
		if now.Points[a.id] = x.points; x.points == 0 {
			delete(now.Points, a.id)
		}
		// One that the character has never had is left out, so that it starts as the content says.
		if _, had := old.Resources[a.id]; a.Resource && a != v.health && (had || x.computed > 0) {
			now.Resources[a.id] = x.current
		}
	}
	if !maps.Equal(now.Points, old.Points) || !maps.Equal(now.Resources, old.Resources) {
		_ = v.saved.Set(p, now) // it fails only for a stored value that cannot be read, which the log has named
	}
}

// sendSoon gathers a tick's changes in one call.
func (s *Sheet) sendSoon() {
	if p := s.player; !p.sending && p.Has(rpc.Attributes) {
		p.sending = true
		p.Zone().After(0, s.send)
	}
}

// changes are the arguments of a call, which a zone uses again for each.
type changes struct{ values, maxima map[string]any }

func (c *changes) emptied() (values, maxima map[string]any) {
	if c.values == nil {
		c.values, c.maxima = map[string]any{}, map[string]any{}
	}
	clear(c.values)
	clear(c.maxima)
	return c.values, c.maxima
}

func (s *Sheet) send() {
	p := s.player
	if p.sending = false; !p.Present() {
		return
	} else if p.Behind() {
		s.sendSoon()
		return
	}
	values, maxima := game.Local[changes](p.Zone()).emptied()
	for i, a := range s.service.all {
		if x := &s.values[i]; x.unsent {
			now, most := x.read(a)
			if values[a.id], x.unsent = now, false; a.Resource {
				maxima[a.id] = most
			}
		}
	}
	if len(values) > 0 {
		rpc.AttributesChanged(p.Player, values, maxima)
	}
	if p.progressUnsent {
		p.progressUnsent = false
		rpc.AttributesProgress(p.Player, int64(s.level), p.experience)
	}
}
