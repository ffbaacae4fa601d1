package combat

import (
	"math"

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
	// fastest and largest bound how far to search for what an area covers.
	fastest, largest float64

	respawns        respawnTimes
	respawnsChanged bool

	// Buffers for queries, so that those allocate nothing.
	entities []game.Entity
	players  []game.Player
	taken    []takenSpot
}

type cell struct{ column, row int }

type presence struct{ occupied, watched bool }

// searchMargin returns how far outside an area the middle of a fighter can be whose edge is
// in it, or with rewinding was a moment ago.
func (pop *population) searchMargin(rewinding bool) float64 {
	// Those of a player: the largest radius, and the mean speed of a run with a dash in it.
	const radius, speed = 1.5, 12
	margin := max(pop.largest/2, radius)
	if rewinding {
		margin += max(pop.fastest, speed) * (MaxRewind + game.Tick).Seconds()
	}
	return margin
}

// updateAwake runs once a second, and chooses the monsters to step until the next.
func (v *Service) updateAwake(z game.Zone) {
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
	v.awake.Add(float64(len(pop.awake) - wereAwake))
	v.chasing.Add(float64(pop.chasing - wereChasing))
}

// wake wakes m now, for one that is struck before the next [Service.updateAwake].
func (v *Service) wake(z game.Zone, m *monster) {
	if !m.awake {
		pop := game.Local[population](z)
		m.awake, pop.awake = true, append(pop.awake, m)
		v.awake.Add(1)
	}
}

func (v *Service) stepMonsters(z game.Zone) {
	pop := game.Local[population](z)
	for _, m := range pop.awake {
		switch m.state {
		case resting, wandering, patrolling:
			v.idle(z, pop, m)
		case chasing:
			v.chase(z, pop, m)
		case returning:
			v.goHome(z, pop, m)
		case dead:
		}
	}
}
