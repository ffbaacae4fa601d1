package monitor

import (
	"context"
	"time"

	"github.com/waystone-mmo/waystone/internal/live"
)

// mapWait is how long a node gets to start sending a map. It sends one a second.
const mapWait = 2500 * time.Millisecond

func (m *Monitor) hearMap(zoneMap live.Map) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.maps[zoneMap.CopyID] = heard[live.Map]{zoneMap, time.Now()}
}

// Map returns where the players of a zone copy are, and keeps its node sending
// that for a few seconds. It reports false if the node does not answer.
func (m *Monitor) Map(ctx context.Context, copyID int64) (live.Map, bool) {
	ctx, cancel := context.WithTimeout(ctx, mapWait)
	defer cancel()
	answer := make(chan live.Map, 1)
	defer live.Maps.Subscribe(m.bus, func(zoneMap live.Map) {
		if zoneMap.CopyID == copyID && len(answer) == 0 {
			answer <- zoneMap
		}
	})()
	live.MapRequests.Publish(m.bus, copyID)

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
		return live.Map{}, false
	}
}
