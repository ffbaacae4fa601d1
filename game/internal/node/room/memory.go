package room

import (
	"time"

	"github.com/waystone-mmo/waystone/game/internal/hugepage"
)

const (
	// With fewer players, the processor remembers where all their pages are.
	hugePagePlayers  = 300
	hugePageInterval = 5 * time.Second
)

// UseHugePages keeps the heap on huge pages while the node has a crowd.
func (m *Manager) UseHugePages() {
	m.Tasks.Every(hugePageInterval, func() {
		players := 0
		for _, r := range m.All() {
			players += int(r.seats.Load())
		}
		if players >= hugePagePlayers {
			hugepage.Gather(m.Tasks.Context)
		}
	})
}
