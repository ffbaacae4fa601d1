package zone

import (
	"unsafe"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/prefetch"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// The parts of a [Player] that moving and sending use.
const (
	moveFrom, moveTo = unsafe.Offsetof(Player{}.movedAt), unsafe.Offsetof(Player{}.areas)

	sendFrom = unsafe.Offsetof(Player{}.body)
	sendTo   = unsafe.Offsetof(Player{}.state) + unsafe.Sizeof(movement.Body{})
)

// PrefetchSnapshots starts to load what [Player.AppendSnapshot] will need for the first
// few of players. Call it before each, with those that are still to come.
func PrefetchSnapshots(players []game.Player) {
	if len(players) > 9 {
		prefetch.Part(players[9].(*Player), sendFrom, sendTo)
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
		prefetch.Part(players[6].(*Player), moveFrom, moveTo)
	}
	if len(players) > 3 {
		p := players[3].(*Player)
		prefetch.Part(p.inputs, 0, movement.InboxInUse)
		prefetch.Value(&p.trail[(p.zone.tick-1)%trailLength])
		p.seen.Prefetch()
	}
}
