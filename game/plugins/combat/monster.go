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
	// walkLimit ends a stroll or a way home that never arrives.
	walkLimit = 15 * time.Second
	// corpseTime is how long the dead lie.
	corpseTime = 3 * time.Second
	// creditRange is how near the first attacker must be to get the kill.
	creditRange = 64
	// heightPerSize makes a monster's hitbox a little taller than it is wide.
	heightPerSize = 1.2
)

type state uint8

const (
	resting state = iota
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
	key     string
	home    game.Vec3
	health  int
	awake   bool

	state state
	// until is when the state runs out.
	until time.Duration
	// goal is the end of a stroll, or where a chase began.
	goal game.Vec3

	stance stance
	// spot is where a sidestep ends.
	spot game.Vec3

	target, firstAttacker game.Player
	// targetWas is where the target was when the monster chose where to stand. If
	// that is out of reach, it looks for a nearer spot at retryAt.
	targetWas game.Vec3
	retryAt   time.Duration
	// noPath is whether the last search found no way to the target.
	noPath bool
	// ignored is a player to whom there was no way, and is not noticed before
	// ignoredUntil.
	ignored      game.Player
	ignoredUntil time.Duration

	swinging         bool
	swungAt, readyAt time.Duration
}

func (m *monster) setHealth(health int) {
	m.health = max(health, 0)
	showHealth(m.entity, m.health, m.species.Health, m.species.Level)
}

func (m *monster) rest(z game.Zone, pop *population) {
	m.state, m.until = resting, z.Now()+2*time.Second+time.Duration(z.Rand().Int64N(int64(6*time.Second)))
	m.stop(z, pop, m.entity.Position(), m.species.Size+gap)
}

// idle is a tick with no fight.
func (m *monster) idle(z game.Zone, pop *population) {
	now := z.Now()
	if m.species.Sight > 0 && (int64(now/game.Tick)+int64(m.entity.ID()))%lookEvery == 0 {
		if p := m.nearestVisiblePlayer(z, pop); p != nil {
			m.startChase(z, p)
			return
		}
	}
	switch speed := m.species.Speed * wanderPace; {
	case m.stance == sidestepping:
		m.sidestep(speed)
	case m.state == resting && now >= m.until:
		m.state, m.stance, m.until = wandering, moving, now+walkLimit
		m.goal = randomPlace(z, m.entity.Position(), m.home, min(m.spawn.place.Radius, wanderRange))
	case m.state == wandering && (now >= m.until || !m.entity.Walk(m.goal, speed)):
		m.rest(z, pop)
	}
}

func (m *monster) nearestVisiblePlayer(z game.Zone, pop *population) (found game.Player) {
	if z.Now() >= m.ignoredUntil {
		m.ignored = nil
	}
	at, nearest := m.entity.Position(), m.species.Sight
	pop.players = z.PlayersNear(at, nearest, pop.players[:0])
	for _, p := range pop.players {
		distance := at.Distance(p.Position())
		if distance <= nearest && p != m.ignored && p.Stats().Health > 0 && !m.unawareOf(p) && visible(z, at, p.Position()) {
			found, nearest = p, distance
		}
	}
	return found
}

// unawareOf reports whether m must leave p alone: its chase would give a hidden player
// away, and its blows would come from nowhere to one who cannot see it.
func (m *monster) unawareOf(p game.Player) bool { return p.Hidden() || m.entity.HiddenFrom(p) }

func (m *monster) goHome(z game.Zone, pop *population) {
	if z.Now() < m.until && m.entity.Navigate(m.goal, m.species.Speed) == game.Moving {
		return
	}
	_ = m.entity.Teleport(m.goal) // in case it is stuck; it has stood there, so this cannot fail
	m.setHealth(m.species.Health)
	m.rest(z, pop)
}

// wound applies a player's hit to m.
func (c *combat) wound(z game.Zone, m *monster, p game.Player, hit *Hit) {
	if m.state == dead { // A hook has removed it.
		return
	}
	if m.firstAttacker == nil {
		m.firstAttacker = p
	}
	if m.state != chasing {
		m.startChase(z, p)
		c.wake(z, m)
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
	m.state, m.target, m.firstAttacker = dead, nil, nil
	_ = m.entity.SetHitbox(game.Hitbox{}) // so that a corpse shields nobody; this cannot fail
	z.After(corpseTime, m.entity.Remove)
	c.kills.Add(1)

	c.reward(z, m, p)
	z.Emit(&Killed{Player: p, Monster: m.species.id, Entity: m.entity})
}
