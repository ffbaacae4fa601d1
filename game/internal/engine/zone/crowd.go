package zone

import (
	"cmp"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

const (
	// With fewer than crowdSize players, all that a tick reads fits in the processor's cache.
	crowdSize = 200
	sortTicks = movement.TickRate
)

// PlayersByPlace is [Zone.Players] in the order in which to serve them. In a crowd,
// neighbours follow one another, and find what they both see or touch still in the cache.
func (z *Zone) PlayersByPlace() []game.Player { return z.byPlace }

func (z *Zone) sortCrowd() {
	if len(z.byPlace) >= crowdSize && z.tick%sortTicks == 0 {
		slices.SortFunc(z.byPlace, func(a, b game.Player) int { return cmp.Compare(a.(*Player).seen.Cell(), b.(*Player).seen.Cell()) })
	}
}
