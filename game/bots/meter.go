package bots

import (
	"math"
	"sync/atomic"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/engine/snapshot"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// A meter collects what all the bots sample of their views, while it is on.
type meter struct {
	on                  atomic.Bool
	worldAge, neighbour histogram
	censuses, players   atomic.Uint64
}

// sample is called for each bot at each step. A census goes through everything
// in view, so it is taken less often.
func (m *meter) sample(view *snapshot.View, now time.Time, census bool) {
	if !m.on.Load() {
		return
	}
	age := view.Age(now)
	m.worldAge.add(age)
	if !census {
		return
	}
	players, oldest := uint64(0), view.Tick()
	for seen := range view.Others() {
		if !seen.Has(snapshot.KindLook) {
			continue
		}
		players++
		if dx, dz := float64(seen.X)-view.Own.X, float64(seen.Z)-view.Own.Z; dx*dx+dz*dz <= snapshot.NearRange*snapshot.NearRange {
			oldest = min(oldest, seen.Tick)
		}
	}
	m.censuses.Add(1)
	m.players.Add(players)
	m.neighbour.add(age + time.Duration(view.Tick()-oldest)*movement.Step)
}

// A histogram counts durations by the millisecond, up to about half a minute.
type histogram [1 << 15]atomic.Uint32

func (h *histogram) add(d time.Duration) {
	h[min(max(d.Milliseconds(), 0), int64(len(h)-1))].Add(1)
}

// quantile returns milliseconds, or 0 if nothing was counted.
func (h *histogram) quantile(q float64) int {
	total := 0.0
	for i := range h {
		total += float64(h[i].Load())
	}
	wanted := math.Ceil(total * q)
	for i := range h {
		if wanted -= float64(h[i].Load()); wanted <= 0 {
			return i
		}
	}
	return len(h) - 1
}
