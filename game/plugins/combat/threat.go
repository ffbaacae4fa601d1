package combat

import (
	"math"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
)

// threatLead is how far a foe must outdo the target before a monster turns, so that it does
// not waver between equals.
const threatLead = 1.1

// A foe is someone whom a monster is fighting.
type foe struct {
	*fighter
	threat float64
	struck bool
	// reachableUntil spares a search for a path at each of the foe's blows.
	reachableUntil time.Duration
}

// AddThreat has a monster fight target, and adds to the threat by which it chooses among its
// foes. A point of damage is a point of threat, and the amount may be negative.
func (v *Service) AddThreat(monster, target game.Entity, amount float64) error {
	m, f := v.fighterOf(monster), v.fighterOf(target)
	if m == nil || m.monster == nil || !v.vulnerable(m) || math.IsNaN(amount) || !v.Hostile(monster, target) {
		return ErrNotHostile
	}
	v.addFoe(m.monster, f, min(max(amount, -maxAmount), maxAmount), true)
	return nil
}

// Provoke starts or prolongs a fight as a hit does, for what is hostile but does no damage.
func (v *Service) Provoke(attacker, target game.Entity, threat float64) {
	if a, t := v.fighterOf(attacker), v.fighterOf(target); a != nil && a != t && v.vulnerable(t) {
		v.provoke(a, t, threat)
	}
}

// Target returns whom a monster is attacking, or nil.
func (v *Service) Target(monster game.Entity) game.Entity {
	if f := v.fighterOf(monster); f != nil && f.monster != nil && f.monster.target != nil && f.monster.target.entity.Present() {
		return f.monster.target.entity
	}
	return nil
}

func (v *Service) provoke(attacker, target *fighter, threat float64) {
	m := target.monster
	switch {
	case m == nil && attacker.player != nil:
		v.duel(attacker)
		v.duel(target)
	case m != nil && !attacker.dead:
		v.addFoe(m, attacker, threat, true)
		if known := m.foe(attacker); known != nil {
			known.struck = true
		}
		if attacker == m.target && !m.noPath { // so that it does not tire of one who shoots and runs
			m.until = max(m.until, m.entity.Zone().Now()+chaseTimeout)
		}
	}
}

// assist draws a helper into the fights of the one they helped.
func (v *Service) assist(helper, helped *fighter, threat float64) {
	if helper.player != nil && helped.player != nil && helped.player.duelUntil > 0 {
		v.duel(helper)
	}
	for _, m := range slices.Clone(helped.hunters) {
		if v.alive(helper) && v.hostile(m.fighter, helper) && m.state == chasing {
			v.addFoe(m, helper, threat, false)
		}
	}
}

func (m *monster) foe(f *fighter) *foe {
	for i := range m.foes {
		if m.foes[i].fighter == f {
			return &m.foes[i]
		}
	}
	return nil
}

func (v *Service) addFoe(m *monster, f *fighter, threat float64, callsForHelp bool) {
	if known := m.foe(f); known != nil {
		if known.threat = max(known.threat+threat, 0); f != m.target || threat < 0 {
			m.lookAt = 0
		}
		return
	}
	m.lookAt = 0
	m.foes = append(m.foes, foe{fighter: f, threat: max(threat, 0)})
	f.hunters = append(f.hunters, m)
	v.updateLinger(f)
	if m.state == chasing {
		return
	}
	z := m.entity.Zone()
	m.startChase(z, f)
	v.wake(z, m)
	z.Emit(&Engaged{Entity: m.entity, Target: f.entity, Monster: m.species.id})
	if callsForHelp && m.species.Help > 0 {
		v.callForHelp(z, m, f)
	}
}

// callForHelp brings in the idle monsters nearby who would call too. They do not pass the
// call on, or one blow could raise a whole zone.
func (v *Service) callForHelp(z game.Zone, m *monster, f *fighter) {
	for _, e := range v.Within(z, Area{Centre: m.entity.Position(), Radius: m.species.Help}) {
		other := v.fighterOf(e)
		if other == nil || other.monster == nil || other.monster.species.Help == 0 {
			continue
		}
		if v.vulnerable(f) && v.hostile(other, f) && other.monster.state.idle() {
			v.addFoe(other.monster, f, 0, false)
		}
	}
}

func (v *Service) dropFoe(m *monster, f *fighter) {
	m.foes = slices.DeleteFunc(m.foes, func(other foe) bool { return other.fighter == f })
	f.hunters = slices.DeleteFunc(f.hunters, func(other *monster) bool { return other == m })
	if m.target == f {
		m.target, m.lookAt = nil, 0
	}
	v.updateLinger(f)
}

func (v *Service) dropFoes(m *monster) {
	for len(m.foes) > 0 {
		v.dropFoe(m, m.foes[len(m.foes)-1].fighter)
	}
}

func (v *Service) shakeOffHunters(f *fighter) {
	for len(f.hunters) > 0 {
		v.dropFoe(f.hunters[len(f.hunters)-1], f)
	}
}

// worstFoe returns the one in the zone whom m should attack, or nil.
func (m *monster) worstFoe() (worst *fighter) {
	most := -1.0
	for _, f := range m.foes {
		threat := f.threat
		if f.fighter == m.target {
			threat = threat*threatLead + math.SmallestNonzeroFloat64
		}
		if threat > most && f.entity.Present() {
			worst, most = f.fighter, threat
		}
	}
	return worst
}
