package combat

import (
	"math"

	"github.com/waystone-mmo/waystone/game"
)

// Reward is the action of paying for a kill, just before [Killed]. [game.Before] hooks may
// change Shares and Looter, as the party plugin does, or cancel it so that nobody is paid.
type Reward struct {
	// Player has the credit, and at first the only share.
	Player game.Player
	// Monster is its id in the content.
	Monster string
	Entity  game.Entity
	Shares  []Share
	// Looter is whose the loot is at first, or nil for anyone's.
	Looter game.Player
}

// A Share is one player's experience from a [Reward].
type Share struct {
	Player     game.Player
	Experience int64
}

func (c *combat) reward(z game.Zone, m *monster, p game.Player) {
	reward := &Reward{Player: p, Monster: m.species.id, Entity: m.entity, Shares: []Share{{p, m.species.Experience}}, Looter: p}
	if err := z.Allow(reward); err != nil {
		p.TellError(err)
		return
	}
	for _, share := range reward.Shares {
		if share.Player != nil && share.Experience > 0 {
			stats := share.Player.Stats()
			stats.Experience += min(share.Experience, math.MaxInt64-stats.Experience)
			share.Player.SetStats(stats)
		}
	}
	if m.species.Loot != "" {
		if err := c.items.Drop(z, m.species.Loot, m.entity.Position(), reward.Looter); err != nil {
			c.report("drop loot", "monster", m.species.id, "error", err)
		}
	}
	z.Emit(reward)
}
