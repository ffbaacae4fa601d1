package room

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/hugepage"
)

const (
	// With fewer players, the processor remembers where all their pages are, and a tick has
	// time to spare for a garbage collection.
	crowdPlayers   = 300
	memoryInterval = 5 * time.Second

	// headroom is the least that a crowd's heap may grow between garbage collections. On a busy
	// core each makes a few ticks late, and a battle fills a small heap in seconds.
	headroom = 384 << 20
	// usualGCPercent is the runtime's own.
	usualGCPercent = 100
)

// TendMemory has a node with a crowd keep its heap on huge pages, and collect garbage
// less often unless GOGC is set.
func (m *Manager) TendMemory() {
	m.Tasks.Every(memoryInterval, func() {
		players := 0
		for _, r := range m.All() {
			players += int(r.seats.Load())
		}
		if os.Getenv("GOGC") == "" {
			debug.SetGCPercent(gcPercent(players, liveHeap()))
		}
		if players >= crowdPlayers {
			hugepage.Gather(m.Tasks.Context, m.awaitLull)
		}
	})
}

// awaitLull waits for the end of a crowd's tick, when there is most time until the next.
func (m *Manager) awaitLull() {
	select {
	case <-m.lull:
	case <-time.After(2 * game.Tick): // the node's players are in smaller rooms
	}
}

func (m *Manager) announceLull(r *Room) {
	if r.seats.Load() >= crowdPlayers {
		select {
		case m.lull <- struct{}{}:
		default:
		}
	}
}

func gcPercent(players int, live uint64) int {
	if players < crowdPlayers || live == 0 {
		return usualGCPercent
	}
	return max(usualGCPercent, int(100*headroom/live))
}

func liveHeap() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
