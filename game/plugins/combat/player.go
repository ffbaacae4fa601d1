package combat

import (
	"maps"
	"math"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
)

const (
	// deadModifier is the speed modifier that keeps a corpse still.
	deadModifier = "combat.dead"
	// rejoinTime is how long a fight waits for a character that a new login is taking over.
	rejoinTime = 4 * time.Second
)

// A player is the part of a [fighter] that monsters lack.
type player struct {
	game.Player
	hurtAt, leftAt time.Duration
	// duelUntil is when a fight with another player is over.
	duelUntil     time.Duration
	cancelRespawn func()
	sentStats     [4]int64
}

// absentees are a zone's fighters who have just left in a fight, by character id.
type absentees map[int64]*fighter

// enlist makes p a fighter. One who is back from a moment's absence is in the same fight.
func (v *Service) enlist(p game.Player) *fighter {
	z, sheet := p.Zone(), v.attributes.Of(p)
	if f := game.Get[fighting](p); f != nil { // making the sheet has emitted a change
		return f.fighter
	}
	absent := *game.Local[absentees](z)
	f := absent[p.CharacterID()]
	if delete(absent, p.CharacterID()); f == nil {
		f = &fighter{readyAt: z.Now(), player: new(player)}
	}
	f.entity, f.sheet, f.stunned = p, sheet, false
	*f.player = player{Player: p, hurtAt: z.Now(), duelUntil: f.player.duelUntil}
	game.Set(p, fighting{f})
	return f
}

func (v *Service) joined(z game.Zone, e *game.Joined) {
	f := v.fighterOf(e.Player)
	if f.player.duelUntil > 0 { // logging in again and again must not run the time out
		f.player.duelUntil = z.Now() + v.rules.Linger
	}
	v.updateLinger(f)
	v.settle(f, nil)
}

func (v *Service) left(z game.Zone, e *game.Left) {
	f, absent := v.fighterOf(e.Player), game.Local[absentees](z)
	if f.player.leftAt = z.Now(); !f.inFight() {
		return
	}
	if *absent == nil {
		*absent = absentees{}
	}
	(*absent)[e.Player.CharacterID()] = f
}

// InFight reports whether a monster is after e, e is a monster that is after someone, or e
// has just fought another player.
func (v *Service) InFight(e game.Entity) bool {
	f := v.fighterOf(e)
	return f != nil && f.inFight()
}

func (f *fighter) inFight() bool {
	return len(f.hunters) > 0 || f.player != nil && f.player.duelUntil > 0 || f.monster != nil && len(f.monster.foes) > 0
}

// updateLinger is called when f's fight begins or ends.
func (v *Service) updateLinger(f *fighter) {
	switch {
	case f.player == nil:
	case f.inFight():
		f.player.SetLinger(v.rules.Linger)
	default:
		f.player.SetLinger(0)
	}
}

func (v *Service) duel(f *fighter) {
	if v.rules.Linger > 0 && !f.dead {
		f.player.duelUntil = f.entity.Zone().Now() + v.rules.Linger
		v.updateLinger(f)
	}
}

func (v *Service) beforeTravel(_ game.Zone, t *game.Travel) error {
	switch {
	case !v.Alive(t.Player):
		return ErrDead
	case v.rules.Linger > 0 && !t.ByStaff && v.InFight(t.Player):
		return game.Deny("You cannot leave in the middle of a fight.")
	}
	return nil
}

func (v *Service) beforeAction(_ game.Zone, a *game.InputAction) error {
	if v.fighterOf(a.Player).stunned {
		return game.ErrRefused
	}
	return nil
}

func (v *Service) killPlayer(f *fighter, death *Death) {
	p := f.player
	z, who := p.Zone(), p.Player
	p.duelUntil = 0
	v.updateLinger(f)
	p.cancelRespawn = z.After(v.rules.Respawn, func() { v.respawn(who) })
	p.TellError(p.ModifySpeed(deadModifier, 0, 0))
	v.deaths.Add(1)
	z.Emit(death)
	z.Emit(&Died{Player: who})
}

func (v *Service) revive(f *fighter) {
	p := f.player
	f.dead = false
	p.cancelRespawn()
	p.RestoreSpeed(deadModifier)
	p.Zone().Emit(&Revived{Player: p.Player})
}

// respawn does nothing to a player who has left. They were saved dead, and wait
// again when they return.
func (v *Service) respawn(p game.Player) {
	if f := v.fighterOf(p); f != nil {
		p.TellError(p.Teleport(p.Zone().SpawnPoint()))
		v.restore(f)
	}
}

// restore gives f its full health, whatever share the content starts that at.
func (v *Service) restore(f *fighter) {
	f.sheet.Refill()
	f.sheet.Set(v.health, f.sheet.Max(v.health))
}

// tendPlayers runs once a second, to heal those who rest and end the fights that are over.
func (v *Service) tendPlayers(z game.Zone) {
	now := z.Now()
	for _, p := range z.Players() {
		f := v.fighterOf(p)
		if until := f.player.duelUntil; until > 0 && now >= until {
			f.player.duelUntil = 0
			v.updateLinger(f)
		}
		if v.alive(f) && v.share(f) < 1 && now-f.player.hurtAt >= v.rules.Rest {
			f.sheet.Add(v.health, math.Ceil(f.sheet.Max(v.health)*v.rules.Recovery))
		}
	}
	maps.DeleteFunc(*game.Local[absentees](z), func(_ int64, f *fighter) bool {
		if now-f.player.leftAt < rejoinTime {
			return false
		}
		v.shakeOffHunters(f)
		return true
	})
}

func (v *Service) beforeUse(_ game.Zone, use *inventory.Use) error {
	if item, _ := v.items.Item(use.Item); item.Heal > 0 && v.Health(use.Player) == 1 {
		return game.Deny("You are not hurt.")
	}
	return v.CanAct(use.Player)
}

func (v *Service) used(_ game.Zone, use *inventory.Use) {
	if item, _ := v.items.Item(use.Item); item.Heal > 0 {
		_, _ = v.Heal(Heal{Target: use.Player, Amount: item.Heal, Cause: use.Item}) // a blow may have killed them during the commit
	}
}
