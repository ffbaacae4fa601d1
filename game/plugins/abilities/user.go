package abilities

import (
	"errors"
	"fmt"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

const (
	// A cooldown of savedCooldown or more is saved as it begins, so that it outlasts a crash.
	// Every cooldown is saved on leaving a zone.
	savedCooldown = 30 * time.Second
	maxCooldown   = 720 * time.Hour
)

// A user is the component of every player, and of a monster that has used an ability.
type user struct {
	entity game.Entity
	// player is nil for a monster.
	player  game.Player
	readyAt map[*ability]time.Duration
	cast    *cast
	// freeAt is when the last cast was due to end. What follows counts from no sooner.
	freeAt time.Duration
	// thinkAt is when a monster next looks for an ability to use.
	thinkAt time.Duration
	// known and grants are as the client was last told.
	known  []string
	grants int
	shown  rpc.Casting
}

// userOf loads a player's cooldowns on first use. They run on while the player is offline.
func (v *Service) userOf(e game.Entity) *user {
	if u := game.Get[user](e); u != nil {
		return u
	}
	z := e.Zone()
	u := game.Set(e, user{entity: e, readyAt: map[*ability]time.Duration{}})
	if p, isPlayer := e.(game.Player); isPlayer {
		u.player, u.known = p, v.Known(p)
		for id, at := range v.cooldowns.Get(p) {
			if a := v.abilities[id]; a != nil {
				u.readyAt[a] = z.Now() + time.UnixMilli(at).Sub(z.Time())
			}
		}
	}
	return u
}

func (v *Service) find(id string) (*ability, error) {
	if a := v.abilities[id]; a != nil {
		return a, nil
	}
	return nil, fmt.Errorf("the content has no [abilities.%.64s]", id)
}

// Cooldown returns how long e must wait to use an ability again.
func (v *Service) Cooldown(e game.Entity, id string) time.Duration {
	return v.userOf(e).wait(v.abilities[id])
}

// SetCooldown sets that time. At 0 the ability is ready.
func (v *Service) SetCooldown(e game.Entity, id string, wait time.Duration) error {
	a, err := v.find(id)
	if err == nil && e.Present() {
		u := v.userOf(e)
		u.readyAt[a] = e.Zone().Now() + min(max(wait, 0), maxCooldown)
		if u.player != nil {
			v.saveCooldowns(u.player)
		}
		v.sendKnown(u)
	}
	return err
}

func (u *user) wait(a *ability) time.Duration {
	if at, used := u.readyAt[a]; used {
		return max(at-u.entity.Zone().Now(), 0)
	}
	return 0
}

// grace is how early a player's action may arrive. What follows is due no sooner for it.
func (u *user) grace() time.Duration {
	if u.player == nil {
		return 0
	}
	return combat.EarlyGrace
}

func (v *Service) startCooldown(u *user, a *ability) {
	u.readyAt[a] = max(u.freeAt, u.entity.Zone().Now()+u.wait(a)) + a.Cooldown
	if u.player != nil && a.Cooldown >= savedCooldown {
		v.saveCooldowns(u.player)
	}
}

func (v *Service) saveCooldowns(p game.Player) {
	u, saved := v.userOf(p), map[string]int64{}
	for a := range u.readyAt {
		if wait := u.wait(a); wait > 0 {
			saved[a.id] = p.Zone().Time().Add(wait).UnixMilli()
		}
	}
	if len(saved) == 0 && len(v.cooldowns.Get(p)) == 0 {
		return
	}
	if err := v.cooldowns.Set(p, saved); err != nil && !errors.Is(err, game.ErrUnreadable) { // that was logged on loading
		v.log.Error("save cooldowns", "character", p.Name(), "error", err)
	}
}

// checkCost is for players. Monsters pay nothing.
func (v *Service) checkCost(u *user, a *ability) error {
	for _, costs := range [...][]cost{a.healthCosts, a.costs} {
		for _, c := range costs {
			if u.player != nil && v.attributes.Of(u.player).Get(c.resource) < c.amount {
				return game.Deny("Not enough %s.", v.attributes.Definition(c.resource).Name)
			}
		}
	}
	return nil
}

func (v *Service) pay(u *user, costs []cost) {
	if u.player != nil && u.player.Present() {
		for _, c := range costs {
			v.attributes.Of(u.player).Add(c.resource, -c.amount)
		}
	}
}

// show tells onlookers that u has begun a cast, ended one, or used an ability.
func (u *user) show(a *ability, at game.Vec3, used bool) {
	const usesWrap = 64 // one byte
	u.shown.Ability, u.shown.Active, u.shown.At = a.id, u.cast != nil, at
	if used {
		u.shown.Uses = (u.shown.Uses + 1) % usesWrap
	}
	_ = rpc.CastingComponent.Set(u.entity, u.shown) // where other plugins have left no room, the fight must go on
}
