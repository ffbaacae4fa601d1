package zone

import (
	"unsafe"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/prefetch"
)

// everyTick is how much of a [Player] a tick uses.
const everyTick = unsafe.Offsetof(Player{}.index)

// PrefetchSnapshots starts to load what [Player.AppendSnapshot] will need for the first
// few of players. Call it before each, with those that are still to come.
func PrefetchSnapshots(players []game.Player) {
	if len(players) > 9 {
		prefetch.Head(players[9].(*Player), everyTick)
	}
	if len(players) > 4 {
		players[4].(*Player).viewer.Prefetch()
	}
	if len(players) > 2 {
		players[2].(*Player).viewer.PrefetchSlots()
	}
}

// prefetchMoves is PrefetchSnapshots for [Player.advance].
func prefetchMoves(players []game.Player) {
	if len(players) > 6 {
		prefetch.Head(players[6].(*Player), everyTick)
	}
	if len(players) > 3 {
		p := players[3].(*Player)
		prefetch.Value(p.inputs)
		p.seen.Prefetch()
	}
}
