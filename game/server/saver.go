package server

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/zone"
	"github.com/waystone-mmo/waystone/internal/cluster"
)

const (
	// soonestSave is the least time between two saves, however often plugins ask.
	soonestSave = 250 * time.Millisecond
	// A save is spread over up to maxSaveTicks ticks, savesPerTick characters in
	// each. Where PostgreSQL shares the zones' core, one statement for thousands
	// would hold it for long enough to make several ticks late.
	savesPerTick = 125
	maxSaveTicks = 20
	// copyPatience is how long a save waits for a zone.
	copyPatience = 2 * time.Second
)

// A saver writes a node's characters and zones, in batches and off the tick.
type saver struct {
	node *node
	// early holds at most one request for a save ahead of time.
	early chan struct{}
	// departures is unbuffered: each session waits in it with its own character.
	departures chan departure
	// writing keeps the saves of all in the order of their copies.
	writing sync.Mutex
	// copiedAt is when the newest complete save was taken from the zones.
	copiedAt atomic.Pointer[time.Time]
	unsaved  atomic.Int64
}

type departure struct {
	save cluster.Save
	done chan<- error
}

func newSaver(n *node) *saver {
	sv := &saver{node: n, early: make(chan struct{}, 1), departures: make(chan departure)}
	sv.copiedAt.Store(new(time.Now()))
	return sv
}

// lag returns how much play a crash would lose now.
func (sv *saver) lag() time.Duration { return time.Since(*sv.copiedAt.Load()) }

// soon asks for a save ahead of time. Any goroutine may call it.
func (sv *saver) soon() {
	select {
	case sv.early <- struct{}{}:
	default:
	}
}

// writeBehind saves everything at each interval. A save that fails is not
// repeated, since the next has newer state.
func (sv *saver) writeBehind() {
	n := sv.node
	ticker := time.NewTicker(n.cfg.SaveEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
		case <-sv.early:
			time.Sleep(soonestSave)
		case <-n.ctx.Done():
			return
		}
		if _, err := sv.saveAll(); err != nil && n.confirming() && n.ctx.Err() == nil {
			n.log.Warn("a save failed; the next one will catch up", "error", err)
		}
	}
}

// A worldCopy is what one room gives the saver.
type worldCopy struct {
	room       *room
	characters []cluster.Save
	state      []byte
}

// saveAll writes every character and zone, and returns how many characters.
func (sv *saver) saveAll() (int, error) {
	sv.writing.Lock()
	defer sv.writing.Unlock()
	n, began := sv.node, time.Now()

	// A zone that hangs, or cannot be saved, must not cost anyone else their walk.
	patience, cancel := context.WithTimeout(context.Background(), copyPatience)
	defer cancel()
	copies := askAll(patience, n.rooms.all(), copyWorld)
	hung := patience.Err() != nil
	var saves []cluster.Save
	var zoneErr error
	for _, c := range copies {
		if zoneErr == nil {
			zoneErr = n.try(func(ctx context.Context) error { return c.room.saveState(ctx, c.state) })
		}
		saves = append(saves, c.characters...)
	}
	size := max(savesPerTick, len(saves)/maxSaveTicks+1)
	for first := 0; first < len(saves); first += size {
		if first > 0 {
			time.Sleep(game.Tick)
		}
		if err := sv.write(saves[first:min(first+size, len(saves))]); err != nil {
			return 0, err
		}
	}
	switch {
	case zoneErr != nil:
		return 0, zoneErr
	case hung:
		return 0, fmt.Errorf("a zone did not answer within %v", copyPatience)
	}
	sv.copiedAt.Store(&began)
	n.metrics.saves.Observe(time.Since(began).Seconds())
	return len(saves), nil
}

// write saves characters, and ends the sessions of those whose lease is lost.
func (sv *saver) write(saves []cluster.Save) error {
	n := sv.node
	return n.try(func(ctx context.Context) error {
		lost, err := n.member.Save(ctx, saves)
		for _, lease := range lost {
			if s := n.sessions.holder(lease.CharacterID, lease.Fence); s != nil {
				s.fail(errors.Join(cluster.ErrFenced, unavailable))
			}
		}
		return err
	})
}

// copyWorld runs on the room's goroutine.
func copyWorld(r *room, reply func(worldCopy)) {
	players := r.zone.Players()
	c := worldCopy{room: r, characters: make([]cluster.Save, len(players))}
	for i, player := range players {
		c.characters[i] = cluster.Save{Lease: sessionOf(player).lease(), State: stateOf(r.key, player.(*zone.Player).Saved())}
	}
	if r.ownsState() {
		c.state = r.zone.SavedState()
	}
	reply(c)
}

// saveState writes the zone's plugin state, if this copy owns it.
func (r *room) saveState(ctx context.Context, state []byte) error {
	if !r.ownsState() || state == nil {
		return nil
	}
	if err := r.node.member.SaveZone(ctx, r.copy.ID, state); !errors.Is(err, cluster.ErrFenced) {
		return err
	}
	r.vacated.Store(true)
	return nil
}

// depart writes a character for the last time and frees it. It waits through an
// outage of the database, for as long as the node runs.
func (sv *saver) depart(save cluster.Save) {
	done := make(chan error, 1)
	select {
	case sv.departures <- departure{save, done}:
		select {
		case err := <-done:
			if err == nil {
				return
			}
		case <-sv.node.ctx.Done():
		}
	case <-sv.node.ctx.Done():
	}
	sv.unsaved.Add(1)
}

// writeDepartures writes all who are waiting in one statement, so that a whole
// node's players leave in a few.
func (sv *saver) writeDepartures() {
	n := sv.node
	for {
		var batch []departure
		select {
		case d := <-sv.departures:
			batch = append(batch, d)
		case <-n.ctx.Done():
			return
		}
		for more := true; more; {
			select {
			case d := <-sv.departures:
				batch = append(batch, d)
			default:
				more = false
			}
		}

		saves := make([]cluster.Save, len(batch))
		for i, d := range batch {
			saves[i] = d.save
		}
		err := n.insist(func(ctx context.Context) error {
			_, err := n.member.SaveAndRelease(ctx, saves) // a lost lease has nothing left to write
			return err
		})
		for _, d := range batch {
			d.done <- err
		}
	}
}

func (sv *saver) unsavedError() error {
	if count := sv.unsaved.Load(); count > 0 {
		return fmt.Errorf("the database did not answer for %v, so %d characters stay as they were last saved", stopGrace, count)
	}
	return nil
}

func stateOf(at roomKey, s zone.Saved) cluster.State {
	return cluster.State{
		Zone: at.zone, Instance: at.instance, Placed: s.Placed,
		X: s.Position.X, Y: s.Position.Y, Z: s.Position.Z, Yaw: s.Yaw,
		Health: int32(s.Stats.Health), Level: int32(s.Stats.Level), Experience: s.Stats.Experience,
		Plugins: s.State, Version: s.StateVersion,
	}
}

func savedOf(s cluster.State) zone.Saved {
	return zone.Saved{
		Placed: s.Placed, Position: game.Vec3{X: s.X, Y: s.Y, Z: s.Z}, Yaw: s.Yaw,
		Stats: game.Stats{Health: int(s.Health), Level: int(s.Level), Experience: s.Experience},
		State: s.Plugins, StateVersion: s.Version,
	}
}
