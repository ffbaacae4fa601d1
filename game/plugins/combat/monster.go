package combat

import (
	"time"

	"github.com/waystone-mmo/waystone/game"
)

const (
	// wanderRange is how far from home a monster strolls, at wanderPace of its speed.
	wanderRange = 8
	wanderPace  = 0.3
	patrolPace  = 0.5
	// lookEvery is how many ticks apart a monster looks for players.
	lookEvery = 5
	// walkLimit ends a stroll or a way home that never arrives, and legLimit a leg of a patrol.
	walkLimit, legLimit = 15 * time.Second, 5 * time.Minute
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
	patrolling
	chasing
	returning
	dead
)

func (s state) idle() bool { return s < chasing }

// A monster is the component of a live monster or its corpse.
type monster struct {
	*fighter
	species *species
	spawn   *spawn
	key     string
	home    game.Vec3
	awake   bool

	state state
	// lookAt is when a monster in a fight next looks about. Whatever it must answer at once resets it.
	lookAt time.Duration
	// until is when the state runs out.
	until time.Duration
	// goal is the end of a stroll or a leg, or where a chase began.
	goal game.Vec3
	// leg is the index of the patrol's next place, and one past the last for home.
	leg int

	stance stance
	// spot is where a sidestep ends.
	spot game.Vec3

	// foes are in the order in which they joined the fight.
	foes   []foe
	target *fighter
	// phase is how many of its phases it has entered.
	phase int
	// targetWas is where the target was when the monster chose where to stand. If
	// that is out of reach, it looks for a nearer spot at retryAt.
	targetWas game.Vec3
	retryAt   time.Duration
	// noPath is whether the last search found no way to the target.
	noPath bool
	// ignored is a foe to whom there was no way, and is not noticed before
	// ignoredUntil.
	ignored      *fighter
	ignoredUntil time.Duration

	swinging bool
	swungAt  time.Duration
}

func (m *monster) rest(z game.Zone, pop *population) {
	m.state, m.until = resting, z.Now()+2*time.Second+time.Duration(z.Rand().Int64N(int64(6*time.Second)))
	if len(m.spawn.patrol) > 0 { // always the same, so that a group keeps together
		m.until = z.Now() + 2*time.Second
	}
	m.stop(z, pop, m.entity.Position(), m.species.Size+gap)
}

// idle is a tick with no fight.
func (v *Service) idle(z game.Zone, pop *population, m *monster) {
	now := z.Now()
	if m.species.Sight > 0 && (int64(now/game.Tick)+int64(m.entity.ID()))%lookEvery == 0 {
		if f := v.notice(z, pop, m); f != nil && m.state.idle() {
			v.addFoe(m, f, 0, true)
			return
		}
	}
	switch speed := m.species.Speed * wanderPace; {
	case m.stance == sidestepping:
		m.sidestep(speed)
	case m.state == resting && now >= m.until:
		m.setOff(z)
	case m.state == wandering && (now >= m.until || !m.entity.Walk(m.goal, speed)):
		m.rest(z, pop)
	case m.state == patrolling && (now >= m.until || m.entity.Navigate(m.goal, m.species.Speed*patrolPace) != game.Moving):
		m.leg = (m.leg + 1) % (len(m.spawn.patrol) + 1)
		m.rest(z, pop)
	}
}

// setOff begins a stroll, or the next leg of a patrol.
func (m *monster) setOff(z game.Zone) {
	m.stance = moving
	patrol := m.spawn.patrol
	if len(patrol) == 0 {
		m.state, m.until = wandering, z.Now()+walkLimit
		m.goal = randomPlace(z, m.entity.Position(), m.home, min(m.spawn.place.Radius, wanderRange))
		return
	}
	m.state, m.until, m.goal = patrolling, z.Now()+legLimit, m.home
	if m.leg < len(patrol) {
		m.goal = patrol[m.leg]
	}
}

// notice returns the nearest player whom m sees and would attack, or nil.
func (v *Service) notice(z game.Zone, pop *population, m *monster) (found *fighter) {
	if z.Now() >= m.ignoredUntil {
		m.ignored = nil
	}
	at, nearest := m.entity.Position(), m.species.Sight
	pop.players = z.PlayersNear(at, nearest, pop.players[:0])
	for _, p := range pop.players {
		distance, f := at.Distance(p.Position()), v.fighterOf(p)
		if distance <= nearest && f != m.ignored && v.alive(f) && Visible(z, at, p.Position()) && v.hostile(m.fighter, f) {
			found, nearest = f, distance
		}
	}
	return found
}

func (v *Service) goHome(z game.Zone, pop *population, m *monster) {
	if z.Now() < m.until && m.entity.Navigate(m.goal, m.species.Speed) == game.Moving {
		return
	}
	_ = m.entity.Teleport(m.goal) // in case it is stuck; it has stood there, so this cannot fail
	m.rest(z, pop)
	v.restore(m.fighter)
}

func (v *Service) killMonster(m *monster, killer *fighter, death *Death) {
	z, p := m.entity.Zone(), m.credit(killer)
	m.state, death.Monster = dead, m.species.id
	v.dropFoes(m)
	_ = m.entity.SetHitbox(game.Hitbox{}) // so that a corpse shields nobody; this cannot fail
	z.After(corpseTime, m.entity.Remove)
	v.noteRespawn(z, m, corpseTime)
	v.kills.Add(1)

	if z.Emit(death); p != nil {
		credited := v.reward(z, m, p)
		z.Emit(&Killed{Player: p, Monster: m.species.id, Entity: m.entity, Credited: credited})
	}
}

// credit returns the player who has earned m's death, or nil.
func (m *monster) credit(killer *fighter) game.Player {
	for _, f := range m.foes {
		if f.struck && f.player != nil && f.entity.Present() && f.entity.Position().Distance(m.entity.Position()) <= creditRange {
			return f.player.Player
		}
	}
	if killer != nil && killer.player != nil {
		return killer.player.Player
	}
	return nil
}
