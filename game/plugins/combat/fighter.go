package combat

import (
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/attributes"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// Why a fighter cannot act.
const (
	ErrDead    game.Denial = "You cannot do that while you are dead."
	ErrStunned game.Denial = "You are stunned."
)

// A fighter is a player or a monster.
type fighter struct {
	entity game.Entity
	sheet  *attributes.Sheet
	// One of player and monster is nil.
	player  *player
	monster *monster

	dead, stunned bool
	// hitsUnderWay counts the hits whose events are still to be emitted. A death waits for them.
	hitsUnderWay int
	// readyAt is when the next swing is due.
	readyAt time.Duration
	// hunters are the monsters that have it as a foe.
	hunters []*monster
	vitals  rpc.Vitals
}

// fighting is the component of a fighter. It holds a pointer, since a player's fighter
// outlasts a brief disconnection.
type fighting struct{ *fighter }

// fighterOf returns nil for what is no fighter, or has left the zone.
func (v *Service) fighterOf(e game.Entity) *fighter {
	if e == nil || !e.Present() {
		return nil
	}
	if f := game.Get[fighting](e); f != nil {
		return f.fighter
	}
	// An earlier plugin may change a player's health before this one has heard of the player.
	if p, isPlayer := e.(game.Player); isPlayer {
		return v.enlist(p)
	}
	return nil
}

// Alive reports whether e is a living player or monster, and is still in its zone.
func (v *Service) Alive(e game.Entity) bool { return v.alive(v.fighterOf(e)) }

func (v *Service) alive(f *fighter) bool { return f != nil && !f.dead && f.sheet.Get(v.health) > 0 }

// Health returns the part of its health that e has left, from 0 to 1.
func (v *Service) Health(e game.Entity) float64 {
	if f := v.fighterOf(e); f != nil {
		return v.share(f)
	}
	return 0
}

func (v *Service) share(f *fighter) float64 {
	return min(f.sheet.Get(v.health)/max(f.sheet.Max(v.health), 1), 1)
}

// CanAct returns [ErrDead], [ErrStunned] or nil.
func (v *Service) CanAct(e game.Entity) error {
	switch f := v.fighterOf(e); {
	case !v.alive(f):
		return ErrDead
	case f.stunned:
		return ErrStunned
	}
	return nil
}

// SetStunned stops a fighter from acting, or lets it act again. It is for the plugin that
// keeps track of stuns, as effects does, and leaves movement to that.
func (v *Service) SetStunned(e game.Entity, stunned bool) {
	if f := v.fighterOf(e); f != nil {
		if f.stunned = stunned; f.monster != nil {
			f.monster.lookAt = 0
		}
	}
}

func (v *Service) attributeChanged(_ game.Zone, e *attributes.Changed) {
	if e.Attribute != attributes.Health {
		return
	}
	f := v.fighterOf(e.Entity)
	if f == nil {
		return
	}
	if f.player != nil && e.New < e.Old {
		f.player.hurtAt = e.Entity.Zone().Now()
	}
	if f.hitsUnderWay == 0 {
		v.settle(f, nil)
	}
}

// settle shows f's health, and acts on it: f dies, revives or enters a phase.
func (v *Service) settle(f *fighter, attacker *fighter) {
	if !f.entity.Present() {
		return
	}
	v.showVitals(f)
	switch hasHealth := f.sheet.Get(v.health) > 0; {
	case !hasHealth && !f.dead:
		v.die(f, attacker)
	case hasHealth && f.dead && f.player != nil:
		v.revive(f)
	case hasHealth && f.monster != nil:
		v.updatePhase(f.monster)
	}
}

func (v *Service) die(f, killer *fighter) {
	f.dead = true
	death := &Death{Entity: f.entity}
	if killer != nil && killer != f {
		death.Killer = killer.entity
	}
	f.entity.RecordEvent("death", death.Killer, "")
	v.shakeOffHunters(f)
	if f.monster != nil {
		v.killMonster(f.monster, killer, death)
	} else {
		v.killPlayer(f, death)
	}
}
