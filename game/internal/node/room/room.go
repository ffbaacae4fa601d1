// Package room runs zones. A room is one copy of a zone with the goroutine that
// ticks it and sends its snapshots, and a [Manager] opens and closes them.
package room

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/net/transport"
	"github.com/waystone-mmo/waystone/game/internal/node/task"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
)

// maxCatchUp is how far a room may fall behind and still run every tick. Beyond
// it, game time is lost, which beats a burst that makes the next ticks late too.
const maxCatchUp = 5 * game.Tick

// A Key names a zone, or a private instance of one.
type Key struct{ Zone, Instance string }

// A Client is the connection of a player in a room.
type Client interface {
	zone.Client
	// Lease is the node's right to save the character.
	Lease() cluster.Lease
	Conn() *transport.Conn
	// Prefetch starts to load what Conn and SendSnapshot will need of the client itself.
	Prefetch()
	// SendSnapshot adds p's snapshot to batch, if the client takes snapshots. It
	// encodes it in buffer.
	SendSnapshot(p *zone.Player, batch *transport.Batch, buffer []byte, overloaded bool)
}

// A Room is one copy of a zone, and the goroutine that ticks it.
type Room struct {
	Key  Key
	Copy cluster.Copy
	// Zone belongs to the room's goroutine: reach it with [Call], Post or Deliver.
	Zone *zone.Zone
	// Stopped is closed when the goroutine has ended, or the node has given up.
	Stopped <-chan struct{}

	stop context.CancelFunc
	// seats counts the sessions that are in the room or on their way in.
	seats atomic.Int32
	// vacated is set once the cluster no longer counts this copy as the node's.
	vacated atomic.Bool
	// saving is held to write the zone's state, so that an older checkpoint cannot
	// follow the last.
	saving sync.Mutex
	// savedLast is set on the room's goroutine once a drain has copied its state.
	savedLast bool
	// checkpoints counts those taken. It belongs to the room's goroutine.
	checkpoints int
	// closing, once set on the room's goroutine, ends the zone after that tick
	// and gets its last state.
	closing    func(state []byte)
	emptySince time.Time // belongs to CloseIdle

	// What the tick leaves for the heartbeat and the reports.
	ticked      atomic.Bool
	ticks, late atomic.Int64
	longest     atomic.Int64 // a time.Duration
	entities    atomic.Int64
}

// Release gives up a seat that [Manager.Reserve] took.
func (r *Room) Release() { r.seats.Add(-1) }

// Entities returns how many the zone had at its last tick.
func (r *Room) Entities() int { return int(r.entities.Load()) }

// Report describes the room since the last call, and says whether most of its
// ticks were late.
func (r *Room) Report() (_ gameinfo.ZoneReport, late bool) {
	ticks := r.ticks.Swap(0)
	return gameinfo.ZoneReport{
		CopyID: r.Copy.ID, Zone: r.Key.Zone, Instance: r.Key.Instance, Number: r.Copy.Number,
		Players: int(r.seats.Load()), Entities: r.Entities(), Tick: time.Duration(r.longest.Swap(0)),
	}, 2*r.late.Swap(0) > ticks
}

// ownsState reports whether this is the one copy whose plugin state is saved.
func (r *Room) ownsState() bool {
	return r.Key.Instance == "" && r.Copy.Number == 1 && !r.vacated.Load()
}

// isOverflow reports whether this is a public copy in which a change of plugin state
// would not be saved.
func (r *Room) isOverflow() bool {
	return r.Key.Instance == "" && (!r.ownsState() || r.savedLast)
}

// run ticks the zone until it closes. After a panic its state is dropped, and
// its players come back to what was last saved.
func (m *Manager) run(r *Room) {
	defer r.stop()
	defer task.Recover(func(cause error, stack []byte) {
		m.crashed(r)
		r.stop()
		m.OnCrash(r.Key.Zone, cause, stack)
	})

	snapshots := sender{listener: m.Listener}
	due := time.Now()
	wait := time.NewTimer(0)
	defer wait.Stop()
	for {
		select {
		case <-wait.C:
		case <-r.Stopped:
			return
		}
		began := time.Now()
		timing := r.Zone.Step()
		if r.closing != nil {
			r.Zone.Close()
			r.closing(r.Zone.SavedState())
			return
		}
		snapshots.send(r.Zone.PlayersByPlace(), m.Thin())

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
		m.Metrics.Tick(timing, ended.Sub(began), ticks, late)
		r.record(ended.Sub(began), ticks, late)
		wait.Reset(due.Sub(ended))
		if late == 0 {
			m.announceLull(r)
		}
	}
}

func (r *Room) record(took time.Duration, ticks, late int64) {
	r.ticked.Store(true)
	r.ticks.Add(ticks)
	r.late.Add(late)
	r.entities.Store(int64(r.Zone.Entities()))
	if int64(took) > r.longest.Load() {
		r.longest.Store(int64(took))
	}
}
