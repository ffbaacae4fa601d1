package dashboard

import (
	"context"
	"time"

	"github.com/waystone-mmo/waystone/internal/gameinfo"
)

// mapWait is how long a node gets to start sending a map. It sends one a second.
const mapWait = 2500 * time.Millisecond

func (m *Monitor) onMap(zoneMap gameinfo.Map) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.maps[zoneMap.CopyID] = received[gameinfo.Map]{zoneMap, time.Now()}
}

// Map returns where the players of a zone copy are, and keeps its node sending
// that for a few seconds. It reports false if the node does not answer.
func (m *Monitor) Map(ctx context.Context, copyID int64) (gameinfo.Map, bool) {
	ctx, cancel := context.WithTimeout(ctx, mapWait)
	defer cancel()
	answer := make(chan gameinfo.Map, 1)
	defer gameinfo.Maps.Subscribe(m.bus, func(zoneMap gameinfo.Map) {
		if zoneMap.CopyID == copyID && len(answer) == 0 {
			answer <- zoneMap
		}
	})()
	gameinfo.MapRequests.Publish(m.bus, copyID)

	m.mu.Lock()
	latest, ok := m.maps[copyID]
	m.mu.Unlock()
	if ok {
		return latest.message, true
	}
	select {
	case zoneMap := <-answer:
		return zoneMap, true
	case <-ctx.Done():
		return gameinfo.Map{}, false
	}
}
