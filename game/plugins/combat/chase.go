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
	// reactionTime is the longest that a monster goes without a look, while it and its target stand still.
	reactionTime = 200 * time.Millisecond
)

// A Tactic lets a monster do more than strike. It is called at least every 200 ms of a fight, with
// the ids of the abilities of the monster's phase, if there are any. While it reports busy, it is
// called at each tick, and the monster neither moves nor strikes.
type Tactic func(monster, target game.Entity, abilities []string) (busy bool)

// AddTactic is for the plugin that knows what abilities are. Call it only from [game.Plugin.Setup].
func (v *Service) AddTactic(t Tactic) { v.tactics = append(v.tactics, t) }

func (m *monster) startChase(z game.Zone, f *fighter) {
	m.state, m.goal, m.readyAt = chasing, m.entity.Position(), z.Now()
	m.turnOn(z, f)
}

func (m *monster) turnOn(z game.Zone, f *fighter) {
	m.target, m.stance, m.until = f, moving, z.Now()+chaseTimeout
	m.noPath, m.swinging, m.lookAt = false, false, 0
}

func (m *monster) giveUp(z game.Zone) {
	m.state, m.stance, m.until = returning, moving, z.Now()+walkLimit
	m.swinging, m.phase = false, 0
	z.Emit(&GaveUp{Entity: m.entity, Monster: m.species.id})
}

// chase is a tick of a fight.
func (v *Service) chase(z game.Zone, pop *population, m *monster) {
	if z.Now() < m.lookAt {
		return
	}
	target := v.chooseTarget(z, m)
	switch {
	case len(m.foes) == 0:
		m.giveUp(z)
	case target == nil: // its foes are logging in again
	case m.stunned || v.useTactics(m, target):
		m.swinging, m.until = false, m.until+game.Tick
	case m.target == target: // unless a tactic has ended the fight
		v.closeAndStrike(z, pop, m, target)
	}
}

// chooseTarget drops the foes that m can fight no longer, and turns on the worst of the rest.
func (v *Service) chooseTarget(z game.Zone, m *monster) *fighter {
	for {
		f := m.worstFoe()
		if f == nil {
			m.target = nil
			return nil
		}
		if f != m.target {
			m.turnOn(z, f)
		}
		escaped := m.beyondLeash(m.entity.Position()) && m.beyondLeash(f.entity.Position())
		if !escaped && z.Now() < m.until && v.vulnerable(f) && !unaware(m.fighter, f) {
			return f
		}
		if m.noPath {
			m.ignored, m.ignoredUntil = f, z.Now()+ignoreTime
		}
		v.dropFoe(m, f)
	}
}

func (v *Service) useTactics(m *monster, target *fighter) (busy bool) {
	abilities := m.abilities()
	return len(abilities) > 0 && slices.ContainsFunc(v.tactics, func(t Tactic) bool { return t(m.entity, target.entity, abilities) })
}

func (v *Service) closeAndStrike(z game.Zone, pop *population, m *monster, target *fighter) {
	now, inReach := z.Now(), m.reaches(z, target)
	settled := m.keepsSpot(target.entity.Position())
	m.approach(z, pop, inReach)
	if settled && m.stance == standing {
		m.lookAt = now + reactionTime // before the blow, whose hooks may reset it
	}
	switch {
	case m.swinging && now >= m.swungAt+windUp:
		if m.swinging = false; inReach {
			m.until = m.readyAt + chaseTimeout
			if errors.Is(v.strike(m.fighter, target.entity), ErrNotHostile) {
				v.dropFoe(m, target)
			}
		}
	case !m.swinging && inReach && now >= m.readyAt:
		m.swungAt, m.readyAt = now, now+m.species.Cooldown
		if m.swinging = m.species.Damage > 0 || len(m.abilities()) == 0; m.swinging {
			v.showSwing(m.fighter)
		}
		// A target who dodges where the monster cannot follow does not prolong the fight.
		if !m.noPath {
			m.until = m.readyAt + chaseTimeout
		}
	}
	if m.swinging {
		m.lookAt = min(m.lookAt, m.swungAt+windUp)
	} else if inReach {
		m.lookAt = min(m.lookAt, m.readyAt)
	}
}

// approach moves m one tick's way to a free spot from which it reaches its target.
func (m *monster) approach(z game.Zone, pop *population, inReach bool) {
	now, to, distance := z.Now(), m.target.entity.Position(), m.species.Reach*closeIn
	keepSpot := m.keepsSpot(to)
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
		due := now >= m.retryAt || m.target.entity.PositionAgo(game.Tick*2) == to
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

func (m *monster) keepsSpot(target game.Vec3) bool {
	return m.stance != moving && target.Distance(m.targetWas) <= targetLeeway
}

func (m *monster) beyondLeash(at game.Vec3) bool { return at.Distance(m.goal) > m.species.Leash }

// reaches reports whether a blow of m's would land on f now.
func (m *monster) reaches(z game.Zone, f *fighter) bool {
	from, to := m.entity.Position(), f.entity.Position()
	return from.Distance(to) <= m.species.Reach && Visible(z, from, to)
}

// canFightBack reports whether m reaches f, or has a way to them within its leash.
// If not, f may not hurt it, or it could be killed from a ledge at no risk. One
// that never moves is there to be hit.
func (m *monster) canFightBack(z game.Zone, f *fighter) bool {
	known := m.foe(f)
	if m.species.Speed == 0 || known != nil && z.Now() < known.reachableUntil || m.reaches(z, f) {
		return true
	}
	from := m.entity.Position()
	corners, err := z.Path(from, f.entity.Position())
	if errors.Is(err, game.ErrBusy) {
		return m.target != f || !m.noPath
	}
	reachable := err == nil && !slices.ContainsFunc(corners[:len(corners)-1], func(corner game.Vec3) bool {
		return corner.Distance(from) > m.species.Leash
	})
	if reachable && known != nil {
		known.reachableUntil = z.Now() + noPathTimeout
	}
	return reachable
}
