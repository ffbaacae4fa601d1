package combat

import (
	"errors"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
)

const (
	// windUp is the time from the start of a swing to its landing. It is longer
	// than a lagging player needs to see it and start to move.
	windUp = 450 * time.Millisecond
	// chaseTimeout is how long a monster chases with no chance of a blow.
	chaseTimeout = 10 * time.Second
	// noPathTimeout is that time when there is no way to the target, who is then
	// ignored for ignoreTime.
	noPathTimeout, ignoreTime = 2 * time.Second, 3 * time.Second
	// closeIn is the part of its reach at which a monster stops, so that a target
	// who stands still is surely hit.
	closeIn = 0.8
	// targetLeeway is how far a target moves before a monster leaves its spot, in metres.
	targetLeeway = 0.25
)

func (m *monster) startChase(z game.Zone, p game.Player) {
	m.state, m.stance, m.until = chasing, moving, z.Now()+chaseTimeout
	m.target, m.noPath = p, false
	m.goal, m.readyAt = m.entity.Position(), z.Now()
}

func (m *monster) giveUp(z game.Zone) {
	if m.noPath {
		m.ignored, m.ignoredUntil = m.target, z.Now()+ignoreTime
	}
	m.state, m.stance, m.until = returning, moving, z.Now()+walkLimit
	m.target, m.firstAttacker, m.swinging = nil, nil, false
}

// chase is a tick of a fight.
func (c *combat) chase(z game.Zone, pop *population, m *monster) {
	now, target := z.Now(), m.target
	if !target.Present() || m.unawareOf(target) || target.Stats().Health == 0 || now >= m.until || m.beyondLeash(m.entity.Position()) {
		m.giveUp(z)
		return
	}
	inReach := m.reaches(z, target)
	m.approach(z, pop, inReach)
	switch {
	case m.swinging && now >= m.swungAt+windUp:
		if m.swinging = false; inReach {
			m.until = m.readyAt + chaseTimeout
			c.strike(z, m, target)
		}
	case !m.swinging && inReach && now >= m.readyAt:
		m.swinging, m.swungAt, m.readyAt = true, now, now+m.species.Cooldown
		showSwing(m.entity)
		// A target who dodges where the monster cannot follow does not prolong the fight.
		if !m.noPath {
			m.until = m.readyAt + chaseTimeout
		}
	}
}

// approach moves m one tick's way to a free spot from which it reaches its target.
func (m *monster) approach(z game.Zone, pop *population, inReach bool) {
	now, to, distance := z.Now(), m.target.Position(), m.species.Reach*closeIn
	keepSpot := m.stance != moving && to.Distance(m.targetWas) <= targetLeeway
	switch {
	case m.species.Speed == 0:
		m.stance = standing
	case keepSpot && m.stance == sidestepping:
		m.sidestep(m.species.Speed)
	case keepSpot:
		if !inReach && now >= m.retryAt {
			m.retryAt = now + time.Second
			pop.findTaken(z, m, to, distance)
			m.chooseSpot(z, pop, to, distance)
		}
	case inReach && m.entity.Position().Distance(to) <= distance:
		// A spot beside a target who keeps moving is soon left, so look for one seldom.
		due := now >= m.retryAt || m.target.PositionAgo(game.Tick*2) == to
		if m.targetWas = to; m.stance != standing && due {
			m.retryAt = now + time.Second
			m.stop(z, pop, to, distance)
		}
	default:
		m.stance = moving
		from := m.entity.Position()
		if m.entity.Navigate(to, m.species.Speed) == game.Unreachable {
			m.noPath, m.until = true, min(m.until, max(now, m.readyAt)+noPathTimeout)
		} else if m.entity.Position() != from { // and not just waiting for a path
			if m.noPath {
				m.noPath, m.until = false, now+chaseTimeout
			}
			return
		}
	}
	if m.stance != sidestepping {
		m.entity.Face(to)
	}
}

func (m *monster) beyondLeash(at game.Vec3) bool { return at.Distance(m.goal) > m.species.Leash }

// reaches reports whether a blow of m's would land on p now.
func (m *monster) reaches(z game.Zone, p game.Player) bool {
	from, to := m.entity.Position(), p.Position()
	return from.Distance(to) <= m.species.Reach && visible(z, from, to)
}

// canFightBack reports whether m reaches p, or has a way to them within its leash.
// If not, p may not hurt it, or it could be killed from a ledge at no risk. One
// that never moves is there to be hit.
func (m *monster) canFightBack(z game.Zone, p game.Player) bool {
	if m.species.Speed == 0 || m.reaches(z, p) {
		return true
	}
	from := m.entity.Position()
	corners, err := z.Path(from, p.Position())
	if errors.Is(err, game.ErrBusy) {
		return m.target != p || !m.noPath
	}
	return err == nil && !slices.ContainsFunc(corners[:len(corners)-1], func(corner game.Vec3) bool {
		return corner.Distance(from) > m.species.Leash
	})
}
