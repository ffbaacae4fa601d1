package combat

import (
	"slices"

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
	Experience int64 `lua:"round"`
}

// reward pays for a kill, and returns those who have a share in it.
func (v *Service) reward(z game.Zone, m *monster, p game.Player) (credited []game.Player) {
	credited = []game.Player{p}
	reward := &Reward{Player: p, Monster: m.species.id, Entity: m.entity, Shares: []Share{{p, m.species.Experience}}, Looter: p}
	if err := z.Allow(reward); err != nil {
		p.TellError(err)
		return credited
	}
	for _, share := range reward.Shares {
		f := v.fighterOf(share.Player)
		if f == nil {
			continue
		}
		if share.Experience > 0 {
			f.sheet.AddExperience(share.Experience)
		}
		if !slices.Contains(credited, share.Player) {
			credited = append(credited, share.Player)
		}
	}
	if m.species.Loot != "" {
		if err := v.items.Drop(z, m.species.Loot, m.entity.Position(), reward.Looter); err != nil {
			v.log.Error("drop loot", "monster", m.species.id, "error", err)
		}
	}
	z.Emit(reward)
	return credited
}
