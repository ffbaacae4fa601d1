package zone

import (
	"container/heap"
	"fmt"
	"time"

	"github.com/waystone-mmo/waystone/game"
)

// forever is the longest delay. It keeps the sum of clock and delay in range.
const forever = 100 * 365 * 24 * time.Hour

type timer struct {
	owner
	run      func()
	due      time.Duration
	interval time.Duration // zero for a timer that runs once
	serial   uint64        // orders timers that are due together
	index    int           // in the heap, or -1
}

// timers is a heap, the next one due first.
type timers struct {
	queue  []*timer
	serial uint64
}

func (h *timers) Len() int { return len(h.queue) }

func (h *timers) Less(i, j int) bool {
	a, b := h.queue[i], h.queue[j]
	return a.due < b.due || a.due == b.due && a.serial < b.serial
}

func (h *timers) Swap(i, j int) {
	h.queue[i], h.queue[j] = h.queue[j], h.queue[i]
	h.queue[i].index, h.queue[j].index = i, j
}

func (h *timers) Push(x any) {
	t := x.(*timer)
	h.serial++
	t.index, t.serial = len(h.queue), h.serial
	h.queue = append(h.queue, t)
}

func (h *timers) Pop() any {
	last := len(h.queue) - 1
	t := h.queue[last]
	h.queue[last], h.queue = nil, h.queue[:last]
	t.index = -1
	return t
}

// Now implements game.Zone.
func (z *Zone) Now() time.Duration { return z.now }

// Time implements game.Zone.
func (z *Zone) Time() time.Time { return z.host.Now() }

// After implements game.Zone.
func (z *Zone) After(delay time.Duration, fn func()) (stop func()) {
	// Never at this tick, or a timer that sets itself again would hold it for ever.
	return z.addTimer(min(max(delay, 1), forever), 0, fn)
}

// Every implements game.Zone.
func (z *Zone) Every(interval time.Duration, fn func()) (stop func()) {
	interval = min(max(interval, game.Tick), forever)
	return z.addTimer(interval, interval, fn)
}

func (z *Zone) addTimer(delay, interval time.Duration, fn func()) (stop func()) {
	if z.timers.Len() >= maxTimers {
		panic(fmt.Sprintf("the zone has %d timers, which is the limit", maxTimers))
	}
	t := &timer{owner: z.caller("timer"), run: fn, due: z.now + delay, interval: interval}
	heap.Push(&z.timers, t)
	return func() {
		if t.index >= 0 {
			heap.Remove(&z.timers, t.index)
		}
	}
}

func (z *Zone) runTimers() {
	for z.timers.Len() > 0 && z.timers.queue[0].due <= z.now {
		t := z.timers.queue[0]
		if t.interval > 0 {
			t.due += t.interval
			heap.Fix(&z.timers, 0)
		} else {
			heap.Pop(&z.timers)
		}
		z.do(t.owner, t.run)
	}
}
