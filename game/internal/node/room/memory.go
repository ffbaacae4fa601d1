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
	crowdPlayers     = 300
	hugePageInterval = 5 * time.Second

	// A crowd's heap may grow by playerHeadroom for each player between garbage collections, up to
	// maxHeadroom. On a busy core each makes a few ticks late, and a battle fills a small heap in seconds.
	playerHeadroom, maxHeadroom = 400 << 10, 384 << 20
	// The runtime takes a percentage, which allows too much from the moment that the heap has
	// grown. So it is worked out anew this often.
	headroomInterval = 200 * time.Millisecond
	// usualGCPercent is the runtime's own.
	usualGCPercent = 100
)

// GatherHugePages has a node with a crowd keep its heap on huge pages.
func (m *Manager) GatherHugePages() {
	m.Tasks.Every(hugePageInterval, func() {
		if m.players() >= crowdPlayers {
			hugepage.Gather(m.Tasks.Context, m.awaitLull)
		}
	})
}

// PaceCollections has a node with a crowd collect garbage less often, unless GOGC is set.
func (m *Manager) PaceCollections() {
	if os.Getenv("GOGC") != "" {
		return
	}
	current := usualGCPercent
	defer debug.SetGCPercent(usualGCPercent)
	m.Tasks.Every(headroomInterval, func() {
		if percent := gcPercent(m.players(), liveMemory()); percent != current {
			current = percent
			debug.SetGCPercent(percent) // stops the world
		}
	})
}

func (m *Manager) players() (count int) {
	for _, r := range m.All() {
		count += int(r.seats.Load())
	}
	return count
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
	if players < crowdPlayers {
		return usualGCPercent
	}
	headroom := uint64(min(players*playerHeadroom, maxHeadroom))
	return max(usualGCPercent, int(100*headroom/live))
}

// liveMemory returns the bytes that the runtime takes its percentage of.
func liveMemory() (bytes uint64) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}, {Name: "/gc/scan/globals:bytes"}}
	metrics.Read(samples)
	for _, s := range samples {
		bytes += s.Value.Uint64()
	}
	return bytes
}
