package zone

import (
	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/prefetch"
)

// Chunk is how many players to prefetch for at a time: enough to overlap their
// cache misses, and few enough that the first is still cached at the end.
const Chunk = 32

// PrefetchSnapshots starts to load what [Player.AppendSnapshot] will need.
func PrefetchSnapshots(players []game.Player) {
	for _, p := range players {
		prefetch.Value(p.(*Player).viewer)
	}
	for _, p := range players {
		p.(*Player).viewer.Prefetch()
	}
}

// prefetchMoves starts to load what [Player.advance] will need.
func prefetchMoves(players []game.Player) {
	for _, player := range players {
		p := player.(*Player)
		p.inputs.Prefetch()
		prefetch.Value(p.seen)
		prefetch.Value(&p.trail[p.zone.tick%trailLength])
	}
}
