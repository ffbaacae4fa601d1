package attributes

import (
	"fmt"
	"math"

	"github.com/waystone-mmo/waystone/game"
)

// Level returns the entity's level.
func (s *Sheet) Level() int { return s.level }

// Experience returns a player's total of experience.
func (s *Sheet) Experience() int64 {
	if s.player == nil {
		return 0
	}
	return s.player.experience
}

// AddExperience gives a player experience, if the hooks for [ExperienceGained] allow it.
func (s *Sheet) AddExperience(amount int64) {
	if s.player == nil || amount <= 0 || !s.entity.Present() {
		return
	}
	p := s.player.Player
	gain := &ExperienceGained{Player: p, Amount: amount}
	if err := p.Zone().Allow(gain); err != nil || gain.Amount <= 0 {
		p.TellError(err)
		return
	}
	stats := p.Stats()
	stats.Experience += min(gain.Amount, math.MaxInt64-stats.Experience)
	p.SetStats(stats)
	p.Zone().Emit(gain)
}

// followStats takes over what has been set in the player's [game.Stats], and corrects those.
func (s *Sheet) followStats() {
	p, levels := s.player, s.service.levels
	stats, oldLevel := p.Stats(), s.level
	if a := s.service.health; a != nil && stats.Health != p.health {
		p.health = stats.Health
		s.setCurrent(a, float64(stats.Health))
		s.values[a.index].restored = float64(stats.Health) // it may have come with a level that allows it
	}

	earned := false
	switch level := levels.Level(stats.Experience); {
	case levels.Max() == 1 || level == stats.Level: // With no curve, the two mean nothing to each other.
	case stats.Level != oldLevel: // The level was set, so experience follows.
		stats.Level = min(stats.Level, levels.Max())
		stats.Experience = levels.Experience(stats.Level)
	default:
		stats.Level, earned = level, level > oldLevel
	}
	if stats.Level != oldLevel || stats.Experience != p.experience {
		s.level, p.experience, p.progressUnsent = stats.Level, stats.Experience, true
		s.sendSoon()
	}
	if s.level != oldLevel {
		s.grow(p.class)
		s.recompute()
	}
	if earned && s.Alive() {
		for _, a := range s.service.all {
			if a.Resource && !a.Empty {
				s.setCurrent(a, a.start())
			}
		}
		p.Tell(fmt.Sprintf("You have reached level %d.", s.level))
	}
	if !p.entering {
		s.endRestoring()
	}
	s.writeStats()
	s.update()
	if stats.Level != oldLevel {
		p.Zone().Emit(&LevelChanged{Player: p.Player, Old: oldLevel, New: stats.Level})
	}
}

// writeStats makes the player's [game.Stats] agree with the sheet, and reports whether
// they did not.
func (s *Sheet) writeStats() bool {
	p := s.player
	stats := game.Stats{Health: p.Stats().Health, Level: s.level, Experience: p.experience}
	if a := s.service.health; a != nil {
		stats.Health = int(math.Ceil(s.values[a.index].current))
	}
	if p.health = stats.Health; stats == p.Stats() {
		return false
	}
	p.SetStats(stats)
	return true
}
