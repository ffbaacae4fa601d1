package combat

import (
	"time"

	"github.com/waystone-mmo/waystone/game"
)

// A monster is awake while a player is within wakeCells cells of its own. That
// is at least 64 m, as far as players see, so none is seen asleep.
const (
	cellSize  = 32
	wakeCells = 2
)

// A herd is what the plugin keeps for each zone.
type herd struct {
	// awake holds the monsters that are stepped. The rest are not even visited.
	awake []*monster
	// cells is a coarse map of where players are, row by row.
	cells []presence
	// fastest and largest bound how far to search for what a swing could hit.
	fastest, largest float64

	// Buffers for queries, so that those allocate nothing.
	entities []game.Entity
	players  []game.Player
}

type presence struct{ occupied, watched bool }

// stray returns how far beyond a player's reach the middle of a monster can be,
// if its edge was within reach a while ago.
func (h *herd) stray(ago time.Duration) float64 {
	return h.fastest*(ago+game.Tick).Seconds() + h.largest/2
}

// wake runs once a second, and chooses the monsters to step until the next.
func (c *combat) wake(z game.Zone) {
	h := game.Local[herd](z)
	if h.largest == 0 || len(z.Players()) == 0 && len(h.awake) == 0 {
		return
	}
	side := int(z.Size())/cellSize + 1
	if h.cells == nil {
		h.cells = make([]presence, side*side)
	}
	clear(h.cells)
	for _, p := range z.Players() {
		column, row := cellOf(p.Position())
		if h.cells[row*side+column].occupied {
			continue
		}
		h.cells[row*side+column].occupied = true
		for r := max(row-wakeCells, 0); r <= min(row+wakeCells, side-1); r++ {
			for col := max(column-wakeCells, 0); col <= min(column+wakeCells, side-1); col++ {
				h.cells[r*side+col].watched = true
			}
		}
	}

	before := len(h.awake)
	clear(h.awake)
	h.awake = h.awake[:0]
	for e, m := range game.All[monster](z) {
		column, row := cellOf(e.Position())
		// One that is left in the middle of a fight still has to go home and heal.
		if m.awake = h.cells[row*side+column].watched || m.mood == chasing || m.mood == returning; m.awake {
			h.awake = append(h.awake, m)
		}
	}
	c.awake.Add(float64(len(h.awake) - before))
}

func cellOf(at game.Vec3) (column, row int) { return int(at.X) / cellSize, int(at.Z) / cellSize }

// rouse wakes m now, for one that is struck before the next [combat.wake].
func (c *combat) rouse(z game.Zone, m *monster) {
	if !m.awake {
		h := game.Local[herd](z)
		m.awake, h.awake = true, append(h.awake, m)
		c.awake.Add(1)
	}
}

func (c *combat) stepMonsters(z game.Zone) {
	h := game.Local[herd](z)
	for _, m := range h.awake {
		switch m.mood {
		case resting, wandering:
			m.roam(z, h)
		case chasing:
			c.chase(z, m)
		case returning:
			m.goHome(z)
		case dead:
		}
	}
}
