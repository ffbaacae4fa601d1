package content

import (
	"fmt"
	"slices"
)

// Levels is the curve of a character's growth. Index 0 of each list is level 1.
type Levels struct {
	// Experience is the total at which each level is reached.
	Experience []int64 `content:"experience,client,min=0"`
	// Health is the full health at each level.
	Health []int `content:"health,client,min=1,max=1000000"`
	// HasHealth is false if the content gives no health, and Health is the default.
	HasHealth bool
}

// Max returns the highest level.
func (l Levels) Max() int { return len(l.Experience) }

// Level returns the level that a total of experience earns.
func (l Levels) Level(experience int64) int {
	reached, exactly := slices.BinarySearch(l.Experience, experience)
	if exactly {
		reached++
	}
	return max(reached, 1)
}

// MaxHealth returns the full health at a level, or at the nearest on the curve.
func (l Levels) MaxHealth(level int) int {
	return l.Health[min(max(level, 1), len(l.Health))-1]
}

func (s *Set) readLevels() {
	l := &s.Levels
	s.Decode("levels", l)
	if len(l.Experience) == 0 {
		l.Experience = []int64{0}
	}
	if l.HasHealth = len(l.Health) > 0; !l.HasHealth {
		l.Health = slices.Repeat([]int{100}, l.Max())
	}
	if len(l.Experience) != len(l.Health) && s.valid("levels") {
		s.Reportf("levels.health", "has %d values, but experience has %d; each needs one for every level", len(l.Health), len(l.Experience))
	}
	for i, total := range l.Experience {
		if path := fmt.Sprintf("levels.experience.%d", i); i == 0 && total != 0 {
			s.Reportf(path, "must be 0, since characters start at level 1")
		} else if i > 0 && total <= l.Experience[i-1] {
			s.Reportf(path, "must be more than the %d before it", l.Experience[i-1])
		}
	}
}
