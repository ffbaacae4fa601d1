package combat

import (
	"math"
	"time"

	"github.com/waystone-mmo/waystone/game"
)

// A monster is awake while a player is within wakeCells cells of its own. That is as
// far as players see, so none is seen asleep. One with a longer sight never sleeps.
const wakeCells = 2

// leastCell, in metres, keeps the monsters awake that may notice a player.
const leastCell = 32

// A population is what the plugin keeps for each zone.
type population struct {
	// awake holds the monsters that are stepped. The rest are not even visited.
	awake []*monster
	// cells is a coarse map of where players are.
	cells map[cell]presence
	// chasing is the zone's share of the metric.
	chasing int
	// fastest and largest bound how far to search for what a swing could hit.
	fastest, largest float64

	// Buffers for queries, so that those allocate nothing.
	entities []game.Entity
	players  []game.Player
	taken    []takenSpot
}

type cell struct{ column, row int }

type presence struct{ occupied, watched bool }

// searchMargin returns how far beyond a player's reach the middle of a monster can be,
// if its edge was within reach a while ago.
func (pop *population) searchMargin(ago time.Duration) float64 {
	return pop.fastest*(ago+game.Tick).Seconds() + pop.largest/2
}

// updateAwake runs once a second, and chooses the monsters to step until the next.
func (c *combat) updateAwake(z game.Zone) {
	pop := game.Local[population](z)
	if pop.largest == 0 || len(z.Players()) == 0 && len(pop.awake) == 0 {
		return
	}
	if pop.cells == nil {
		pop.cells = map[cell]presence{}
	}
	clear(pop.cells)
	cellSize := max(z.Sight()/wakeCells, leastCell)
	cellOf := func(at game.Vec3) cell {
		return cell{int(math.Floor(at.X / cellSize)), int(math.Floor(at.Z / cellSize))}
	}
	for _, p := range z.Players() {
		own := cellOf(p.Position())
		if pop.cells[own].occupied {
			continue
		}
		for row := own.row - wakeCells; row <= own.row+wakeCells; row++ {
			for column := own.column - wakeCells; column <= own.column+wakeCells; column++ {
				at := cell{column, row}
				pop.cells[at] = presence{occupied: at == own || pop.cells[at].occupied, watched: true}
			}
		}
	}

	wereAwake, wereChasing := len(pop.awake), pop.chasing
	clear(pop.awake)
	pop.awake, pop.chasing = pop.awake[:0], 0
	for e, m := range game.All[monster](z) {
		watched := pop.cells[cellOf(e.Position())].watched || e.Sight() > z.Sight()
		// One that is left in the middle of a fight still has to go home and heal.
		if m.awake = watched || m.state == chasing || m.state == returning; m.awake {
			pop.awake = append(pop.awake, m)
		}
		if m.state == chasing {
			pop.chasing++
		}
	}
	c.awake.Add(float64(len(pop.awake) - wereAwake))
	c.chasing.Add(float64(pop.chasing - wereChasing))
}

// wake wakes m now, for one that is struck before the next [combat.updateAwake].
func (c *combat) wake(z game.Zone, m *monster) {
	if !m.awake {
		pop := game.Local[population](z)
		m.awake, pop.awake = true, append(pop.awake, m)
		c.awake.Add(1)
	}
}

func (c *combat) stepMonsters(z game.Zone) {
	pop := game.Local[population](z)
	for _, m := range pop.awake {
		switch m.state {
		case resting, wandering:
			m.idle(z, pop)
		case chasing:
			c.chase(z, pop, m)
		case returning:
			m.goHome(z, pop)
		case dead:
		}
	}
}
