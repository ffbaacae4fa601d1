package combat

import (
	"time"

	"github.com/waystone-mmo/waystone/game"
)

const (
	// wanderRange is how far from home a monster strolls, at wanderPace of its speed.
	wanderRange = 8
	wanderPace  = 0.3
	// lookEvery is how many ticks apart a monster looks for players.
	lookEvery = 5
	// windUp is the time from the start of a swing to its landing. It is longer
	// than a lagging player needs to see it and start to move.
	windUp = 450 * time.Millisecond
	// patience is how long a monster chases with no chance of a blow.
	patience = 10 * time.Second
	// walkLimit ends a stroll or a way home that never arrives.
	walkLimit = 15 * time.Second
	// corpseTime is how long the dead lie.
	corpseTime = 3 * time.Second
	// creditRange is how near the first attacker must be to get the kill.
	creditRange = 64
)

type mood uint8

const (
	resting mood = iota
	wandering
	chasing
	// A returning monster cannot be hit, or it could be killed from its leash's end.
	returning
	dead
)

// A monster is the component of a live monster or its corpse.
type monster struct {
	entity  game.Entity
	species *species
	spawn   *spawn
	vitals  *vitals
	home    game.Vec3
	health  int
	awake   bool

	mood mood
	// until is when the mood runs out.
	until time.Duration
	// goal is the end of a stroll, or where a chase began.
	goal game.Vec3

	target, firstAttacker game.Player
	swinging              bool
	swungAt, readyAt      time.Duration
}

func (m *monster) setHealth(health int) {
	m.health = max(health, 0)
	m.vitals.show(m.health, m.species.Health, m.species.Level)
}

func (m *monster) rest(z game.Zone) {
	m.mood, m.until = resting, z.Now()+2*time.Second+time.Duration(z.Rand().Int64N(int64(6*time.Second)))
}

// roam is a tick at peace.
func (m *monster) roam(z game.Zone, h *herd) {
	now := z.Now()
	if m.species.Sight > 0 && (int64(now/game.Tick)+int64(m.entity.ID()))%lookEvery == 0 {
		if prey := m.nearestPrey(z, h); prey != nil {
			m.engage(z, prey)
			return
		}
	}
	switch {
	case m.mood == resting && now >= m.until:
		m.mood, m.until = wandering, now+walkLimit
		m.goal = somewhereNear(z, m.home, min(m.spawn.Radius, wanderRange))
	case m.mood == wandering && (now >= m.until || !m.entity.Walk(m.goal, m.species.Speed*wanderPace)):
		m.rest(z)
	}
}

func (m *monster) nearestPrey(z game.Zone, h *herd) (prey game.Player) {
	at, nearest := m.entity.Position(), m.species.Sight
	h.players = z.PlayersNear(at, nearest, h.players[:0])
	for _, p := range h.players {
		if distance := at.Distance(p.Position()); distance <= nearest && p.Stats().Health > 0 {
			prey, nearest = p, distance
		}
	}
	return prey
}

func (m *monster) engage(z game.Zone, p game.Player) {
	m.mood, m.until, m.target = chasing, z.Now()+patience, p
	m.goal, m.readyAt = m.entity.Position(), z.Now()
}

func (c *combat) chase(z game.Zone, m *monster) {
	now, at, prey := z.Now(), m.entity.Position(), m.target
	if !prey.Present() || prey.Stats().Health == 0 || now >= m.until || at.Distance(m.goal) > m.species.Leash {
		m.mood, m.until = returning, now+walkLimit
		m.target, m.firstAttacker, m.swinging = nil, nil, false
		return
	}
	// It stops short of its reach, so that prey that stands still is surely hit.
	const closeIn = 0.8
	distance := at.Distance(prey.Position())
	if distance > m.species.Reach*closeIn {
		m.entity.Walk(prey.Position(), m.species.Speed)
	} else {
		m.entity.Face(prey.Position())
	}
	inReach := distance <= m.species.Reach
	switch {
	case m.swinging && now >= m.swungAt+windUp:
		if m.swinging = false; inReach {
			c.strike(z, m, prey)
		}
	case !m.swinging && inReach && now >= m.readyAt:
		m.swinging, m.swungAt, m.readyAt = true, now, now+m.species.Cooldown
		m.until = m.readyAt + patience
		m.vitals.swings++
	}
}

func (m *monster) goHome(z game.Zone) {
	if z.Now() < m.until && m.entity.Walk(m.goal, m.species.Speed) {
		return
	}
	_ = m.entity.Teleport(m.goal) // in case it is stuck; it has stood there, so this cannot fail
	m.setHealth(m.species.Health)
	m.rest(z)
}

// wound applies a player's hit to m.
func (c *combat) wound(z game.Zone, m *monster, p game.Player, hit *Hit) {
	if m.mood == dead { // A hook has removed it.
		return
	}
	if m.firstAttacker == nil {
		m.firstAttacker = p
	}
	if m.mood != chasing {
		m.engage(z, p)
		c.rouse(z, m)
	}
	m.setHealth(m.health - hit.Damage)
	z.Emit(hit)
	if m.health == 0 {
		c.kill(z, m, p)
	}
}

func (c *combat) kill(z game.Zone, m *monster, p game.Player) {
	at := m.entity.Position()
	if first := m.firstAttacker; first.Present() && first.Position().Distance(at) <= creditRange {
		p = first
	}
	m.mood, m.target, m.firstAttacker = dead, nil, nil
	z.After(corpseTime, m.entity.Remove)
	c.kills.Add(1)

	stats := p.Stats()
	stats.Experience += m.species.Experience
	p.SetStats(stats)
	if m.species.Loot != "" {
		if err := c.items.Drop(z, m.species.Loot, at, p); err != nil {
			c.report("drop loot", "monster", m.species.id, "error", err)
		}
	}
	z.Emit(&Killed{Player: p, Monster: m.species.id, Entity: m.entity})
}
