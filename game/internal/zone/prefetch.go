package zone

import (
	"unsafe"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/prefetch"
)

// Chunk is how many players to prefetch for at a time: enough to overlap their
// cache misses, and few enough that the first is still cached at the end.
const Chunk = 32

// Prefetch starts to load the part of each player that every tick reads.
func Prefetch(players []game.Player) {
	for _, player := range players {
		p := player.(*Player)
		prefetch.Head(p, unsafe.Offsetof(p.entity)+unsafe.Offsetof(p.entity.body)+unsafe.Sizeof(p.body))
	}
}

// PrefetchSnapshots starts to load what [Player.AppendSnapshot] will need.
func PrefetchSnapshots(players []game.Player) {
	for _, p := range players {
		p.(*Player).viewer.PrefetchSelf()
	}
	for _, p := range players {
		p.(*Player).viewer.Prefetch()
	}
}

// prefetchMoves starts to load what [Player.advance] will need.
func prefetchMoves(players []game.Player) {
	Prefetch(players)
	for _, player := range players {
		p := player.(*Player)
		p.inputs.Prefetch()
		p.zone.def.Ground.Prefetch(p.body.X, p.body.Z)
		prefetch.Head(p.seen, 1)
		prefetch.Value(&p.trail[(p.zone.tick-1)%trailLength])
	}
}
