package combat

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
)

const (
	// A respawn of savedRespawn or more is saved. No zone closes sooner after a kill.
	savedRespawn = time.Minute
	// A monster with a respawn of rareRespawn or more lives only where its death can be saved.
	rareRespawn = time.Hour
)

// respawnTimes says when each dead monster is due back, by its key, in Unix seconds.
type respawnTimes map[string]int64

func (v *Service) populate(z game.Zone) {
	pop := game.Local[population](z)
	pop.respawns = respawnTimes{}
	saved, overflow := v.savedRespawns.Get(z), errors.Is(v.savedRespawns.Err(z), game.ErrNotSaved)
	for _, s := range v.spawns {
		if s.Zone != z.ID() || overflow && s.Respawn >= rareRespawn {
			continue
		}
		for n := range s.Count {
			key := s.key(n)
			// The content may have shortened the time since.
			if wait := min(time.Unix(saved[key], 0).Sub(z.Time()), s.Respawn+corpseTime); wait > 0 {
				pop.respawns[key] = saved[key]
				z.After(wait, func() { v.replace(z, s, key) })
			} else {
				v.replace(z, s, key)
			}
		}
	}
}

// replace adds one of a spawn's monsters, which has the same key on every node.
func (v *Service) replace(z game.Zone, s *spawn, key string) {
	if _, err := v.spawn(z, s, key); err != nil {
		v.log.Error("spawn a monster; trying again later", "monster", s.Monster, "zone", z.ID(), "error", err)
		z.After(s.Respawn, func() { v.replace(z, s, key) })
		return
	}
	if pop := game.Local[population](z); pop.respawns[key] != 0 {
		delete(pop.respawns, key)
		pop.respawnsChanged = true
	}
}

// removed replaces a monster, whether it died or another plugin took it away.
func (v *Service) removed(z game.Zone, e *game.Removed) {
	m := game.Get[monster](e.Entity)
	if m == nil {
		return
	}
	if m.state != dead {
		m.state, m.dead = dead, true
		v.dropFoes(m)
		v.shakeOffHunters(m.fighter)
		v.noteRespawn(z, m, 0)
	}
	if s, key := m.spawn, m.key; s.Respawn > 0 {
		z.After(s.Respawn, func() { v.replace(z, s, key) })
	}
}

// noteRespawn is for a monster that will be removed after a delay.
func (v *Service) noteRespawn(z game.Zone, m *monster, delay time.Duration) {
	if m.spawn.Respawn < savedRespawn {
		return
	}
	pop := game.Local[population](z)
	pop.respawns[m.key], pop.respawnsChanged = z.Time().Add(delay+m.spawn.Respawn).Unix(), true
	if m.spawn.Respawn >= rareRespawn {
		z.Save() // about as soon as its loot can be
	}
}

// saveRespawns keeps the longest waits, if not all fit in a state.
func (v *Service) saveRespawns(z game.Zone, _ *game.ZoneSaving) {
	pop := game.Local[population](z)
	if !pop.respawnsChanged {
		return
	}
	pop.respawnsChanged = false
	kept, room := respawnTimes{}, game.MaxStateSize-len("{}")
	latestFirst := func(a, b string) int { return cmp.Or(cmp.Compare(pop.respawns[b], pop.respawns[a]), cmp.Compare(a, b)) }
	for _, key := range slices.SortedFunc(maps.Keys(pop.respawns), latestFirst) {
		if room -= len(key) + len(`"":10000000000,`); room >= 0 {
			kept[key] = pop.respawns[key]
		}
	}
	if err := v.savedRespawns.Set(z, kept); err != nil {
		v.log.Error("save when monsters respawn", "zone", z.ID(), "error", err)
	}
}
