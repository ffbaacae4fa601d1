package zone

import (
	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/prefetch"
)

// PrefetchSnapshots starts to load what [Player.AppendSnapshot] will need.
func PrefetchSnapshots(players []game.Player) {
	for _, p := range players {
		prefetch.Value(p.(*Player))
	}
	for _, p := range players {
		prefetch.Value(p.(*Player).viewer)
	}
	for _, p := range players {
		p.(*Player).viewer.Prefetch()
	}
}

// prefetchMoves starts to load what [Player.advance] will need.
func prefetchMoves(players []game.Player) {
	for _, p := range players {
		prefetch.Value(p.(*Player))
	}
	for _, p := range players {
		p := p.(*Player)
		prefetch.Value(p.inputs)
		prefetch.Value(p.seen)
	}
}
