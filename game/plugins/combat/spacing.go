package combat

import (
	"math"
	"slices"

	"github.com/waystone-mmo/waystone/game"
)

// Monsters pass through one another while they move, so that none blocks a doorway.
// One that stops where another stands steps aside to a free spot.
type stance uint8

const (
	moving stance = iota
	sidestepping
	standing
)

const (
	// gap is the room that a monster leaves between itself and the next, in metres.
	gap = 0.05
	// spotRings is how many circles of spots are tried, each outside the last.
	spotRings = 4
	// mostNeighbours bounds the search: among more, there is hardly room.
	mostNeighbours = 256
	// storeyHeight is the difference in height at which two monsters do not touch.
	storeyHeight = 1.8
)

// A takenSpot is where a monster stands, or is about to.
type takenSpot struct {
	at   game.Vec3
	size float64
}

// stop makes m stand where it is. If that is taken, it sidesteps to a spot on the
// circle of this radius around centre, or on a wider one. With no room, it stays.
func (m *monster) stop(z game.Zone, pop *population, centre game.Vec3, radius float64) {
	m.stance = standing
	at := m.entity.Position()
	if pop.findTaken(z, m, at, 0); !pop.isTaken(at, m.species.Size) {
		return
	}
	width := m.species.Size + gap
	pop.findTaken(z, m, centre, radius+(spotRings-1)*width)
	for ring := range spotRings {
		if m.chooseSpot(z, pop, centre, radius+float64(ring)*width) {
			return
		}
	}
}

// chooseSpot starts a sidestep to the nearest free spot on a circle, if there is
// one. It goes by the last [population.findTaken].
func (m *monster) chooseSpot(z game.Zone, pop *population, centre game.Vec3, radius float64) bool {
	const mostSpots = 32
	if len(pop.taken) > mostNeighbours {
		return false
	}
	from := m.entity.Position()
	bearing := from.Sub(centre).Yaw()
	spots := min(int(4*math.Pi*radius/m.species.Size)+1, mostSpots)
	for i := range spots {
		turns := (i + 1) / 2 * (i%2*2 - 1) // 0, 1, -1, 2, -2...
		spot := centre.Add(game.Heading(bearing + 2*math.Pi*float64(turns)/float64(spots)).Scale(radius))
		if pop.isTaken(spot, m.species.Size) || !Visible(z, centre, spot) {
			continue
		}
		if floor, ok := walkableTo(z, from, spot); ok {
			m.stance, m.spot = sidestepping, floor
			return true
		}
	}
	return false
}

func (m *monster) sidestep(speed float64) {
	if !m.entity.Walk(m.spot, speed) {
		m.stance = standing
	}
}

// findTaken lists the spots of others that could be in m's way within radius of centre.
func (pop *population) findTaken(z game.Zone, m *monster, centre game.Vec3, radius float64) {
	// One that is sidestepping is some way from its spot.
	const sidestepLength = 4
	pop.entities = z.Near(centre, radius+pop.largest+sidestepLength, pop.entities[:0])
	pop.taken = pop.taken[:0]
	for _, e := range pop.entities {
		switch other := game.Get[monster](e); {
		case other == nil || other == m || other.state == dead:
		case other.stance == standing:
			pop.taken = append(pop.taken, takenSpot{e.Position(), other.species.Size})
		case other.stance == sidestepping:
			pop.taken = append(pop.taken, takenSpot{other.spot, other.species.Size})
		}
	}
}

func (pop *population) isTaken(at game.Vec3, size float64) bool {
	return slices.ContainsFunc(pop.taken, func(other takenSpot) bool {
		way, apart := other.at.Sub(at), (size+other.size)/2
		return way.X*way.X+way.Z*way.Z < apart*apart && math.Abs(way.Y) < storeyHeight
	})
}
