package server

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/zone"
	"github.com/waystone-mmo/waystone/internal/cluster"
)

// maxCatchUp is how far a room may fall behind and still run every tick. Beyond
// it, game time is lost, which beats a burst that makes the next ticks late too.
const maxCatchUp = 5 * game.Tick

// A room is one copy of a zone, and the goroutine that ticks it.
type room struct {
	node     *node
	key      roomKey
	copy     cluster.Copy
	capacity int
	zone     *zone.Zone
	sender   *sender

	// seats counts the sessions that are in the room or on their way in.
	seats atomic.Int32
	// stopped is closed when the goroutine has ended, or the node has given up.
	stopped <-chan struct{}
	stop    context.CancelFunc
	// vacated is set once the cluster no longer counts this copy as the node's.
	vacated atomic.Bool
	// closing, once set on the room's goroutine, ends the zone after that tick
	// and gets its last state.
	closing func(state []byte)

	// What the tick leaves for the heartbeat and the reports.
	ticked      atomic.Bool
	ticks, late atomic.Int64
	longest     atomic.Int64 // a time.Duration
	entities    atomic.Int64
	watchedAt   atomic.Pointer[time.Time] // when an admin last asked for the map
	emptySince  time.Time                 // closeIdle's
}

// ownsState reports whether this is the one copy whose plugin state is saved.
func (r *room) ownsState() bool {
	return r.key.instance == "" && r.copy.Number == 1 && !r.vacated.Load()
}

// run ticks the zone until it closes. After a panic its state is dropped, and
// its players come back to what was last saved.
func (r *room) run() {
	defer r.stop()
	defer recoverTo(func(cause error, stack []byte) {
		r.node.rooms.crashed(r)
		r.stop()
		r.node.recordCrash(r.key.zone, cause, stack)
	})

	due := time.Now()
	wait := time.NewTimer(0)
	defer wait.Stop()
	for {
		select {
		case <-wait.C:
		case <-r.stopped:
			return
		}
		began := time.Now()
		timing := r.zone.Step()
		if r.closing != nil {
			r.zone.Close()
			r.closing(r.zone.SavedState())
			return
		}
		r.sender.send(r.zone.Players(), r.node.thinning())

		ended := time.Now()
		due = due.Add(game.Tick)
		ticks, late := int64(1), int64(0)
		if behind := ended.Sub(due); behind > maxCatchUp {
			due = due.Add(behind.Truncate(game.Tick))
			ticks += int64(behind / game.Tick)
			late = ticks
		} else if behind > 0 {
			late = 1
		}
		r.record(timing, ended.Sub(began), ticks, late)
		wait.Reset(due.Sub(ended))
	}
}

func (r *room) record(timing zone.Timing, took time.Duration, ticks, late int64) {
	r.node.metrics.tick(timing, took, ticks, late)
	r.ticked.Store(true)
	r.ticks.Add(ticks)
	r.late.Add(late)
	r.entities.Store(int64(r.zone.Entities()))
	if int64(took) > r.longest.Load() {
		r.longest.Store(int64(took))
	}
}
