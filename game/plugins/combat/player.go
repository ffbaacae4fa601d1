package combat

import (
	"fmt"
	"math"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// deadModifier is the speed modifier that keeps a corpse still.
const deadModifier = "combat.dead"

// A fighter is the component of every player.
type fighter struct {
	// readyAt is when the next swing is due.
	readyAt time.Duration
	hurtAt  time.Duration
	// cancelRespawn is not nil while the player is dead.
	cancelRespawn func()
}

// fighterOf makes the component on first use, since an earlier plugin may change
// a player's stats before this one has heard of the player.
func fighterOf(p game.Player) *fighter {
	if f := game.Get[fighter](p); f != nil {
		return f
	}
	now := p.Zone().Now()
	return game.Set(p, fighter{readyAt: now, hurtAt: now})
}

func checkAlive(p game.Player) error {
	if p.Stats().Health == 0 {
		return game.Deny("You cannot do that while you are dead.")
	}
	return nil
}

func (c *combat) joined(z game.Zone, e *game.Joined) { c.reconcileStats(z, e.Player) }

func (c *combat) statsChanged(z game.Zone, e *game.StatsChanged) {
	if e.Player.Stats().Health < e.Old.Health {
		fighterOf(e.Player).hurtAt = z.Now()
	}
	c.reconcileStats(z, e.Player)
}

// reconcileStats brings p's stats into agreement with each other, and acts on them.
func (c *combat) reconcileStats(z game.Zone, p game.Player) {
	stats, known := p.Stats(), c.knownLevel.Get(p)+1
	switch earned := c.levels.Level(stats.Experience); {
	case stats.Level == earned:
	case stats.Level != known: // An admin has set the level, so experience follows.
		stats.Level = min(stats.Level, c.levels.Max())
		stats.Experience = c.levels.Experience(stats.Level)
	default:
		if earned > stats.Level && stats.Health > 0 {
			stats.Health = c.levels.MaxHealth(earned)
			p.Tell(fmt.Sprintf("You have reached level %d.", earned))
		}
		stats.Level = earned
	}
	full := c.levels.MaxHealth(stats.Level)
	stats.Health = min(stats.Health, full)
	if stats.Level != known {
		p.TellError(c.knownLevel.Set(p, stats.Level-1))
	}
	if stats != p.Stats() {
		p.SetStats(stats) // which comes back here, with nothing left to correct
		return
	}

	f := fighterOf(p)
	showHealth(p, stats.Health, full, stats.Level)
	if p.Has(rpc.Combat) {
		rpc.CombatStats(p, int64(stats.Health), int64(full), int64(stats.Level), stats.Experience)
	}
	switch dead := f.cancelRespawn != nil; {
	case stats.Health == 0 && !dead:
		f.cancelRespawn = z.After(c.rules.Respawn, func() { c.respawn(z, p) })
		p.TellError(p.ModifySpeed(deadModifier, 0, 0))
		c.deaths.Add(1)
		z.Emit(&Died{Player: p})
	case stats.Health > 0 && dead:
		f.cancelRespawn()
		f.cancelRespawn = nil
		p.RestoreSpeed(deadModifier)
		z.Emit(&Revived{Player: p})
	}
}

// respawn does nothing to a player who has left. They were saved dead, and wait
// again when they return.
func (c *combat) respawn(z game.Zone, p game.Player) {
	if p.Present() {
		p.TellError(p.Teleport(z.SpawnPoint()))
		changeHealth(p, c.levels.MaxHealth(p.Stats().Level))
	}
}

func (c *combat) wounds(p game.Player) int {
	stats := p.Stats()
	return c.levels.MaxHealth(stats.Level) - stats.Health
}

func changeHealth(p game.Player, change int) {
	stats := p.Stats()
	stats.Health += change
	p.SetStats(stats)
}

// recoverHealth runs once a second.
func (c *combat) recoverHealth(z game.Zone) {
	for _, p := range z.Players() {
		stats := p.Stats()
		if wounds := c.wounds(p); wounds > 0 && stats.Health > 0 && z.Now()-fighterOf(p).hurtAt >= c.rules.Rest {
			full := float64(stats.Health + wounds)
			changeHealth(p, min(wounds, int(math.Ceil(full*c.rules.Recovery))))
		}
	}
}

func (c *combat) beforeUse(_ game.Zone, use *inventory.Use) error {
	if item, _ := c.items.Item(use.Item); item.Heal > 0 && c.wounds(use.Player) == 0 {
		return game.Deny("You are not hurt.")
	}
	return checkAlive(use.Player)
}

func (c *combat) used(_ game.Zone, use *inventory.Use) {
	item, _ := c.items.Item(use.Item)
	if checkAlive(use.Player) == nil { // A blow may have landed during the commit.
		changeHealth(use.Player, min(item.Heal, c.wounds(use.Player)))
	}
}
