// Package save writes a node's characters and zones to the database, in batches and
// off the tick: every few seconds, and as each player leaves.
package save

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/node/metrics"
	"github.com/waystone-mmo/waystone/game/internal/node/room"
	"github.com/waystone-mmo/waystone/game/internal/node/task"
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
	// lockedRetries is how often a save returns to the characters that were locked.
	lockedRetries = 5
	// checkpointTimeout is how long a save waits for a zone.
	checkpointTimeout = 2 * time.Second
)

// errLocked means that a character was left out of a save.
var errLocked = errors.New("another transaction has locked the character's row")

// Store is the part of [cluster.Node] that writes characters.
type Store interface {
	Save(context.Context, []cluster.Save) (cluster.Unsaved, error)
	SaveAndRelease(context.Context, []cluster.Save) (cluster.Unsaved, error)
}

// Rooms is the part of [room.Manager] that has what is to be saved.
type Rooms interface {
	Checkpoints(context.Context) []room.Checkpoint
	SaveZone(context.Context, room.Checkpoint) error
}

// Config is what a [Saver] needs.
type Config struct {
	Tasks    *task.Group
	Store    Store
	Rooms    Rooms
	Metrics  *metrics.Metrics
	Interval time.Duration
	// OnLost hears of each character that the node turns out no longer to own.
	OnLost func(cluster.Lease)
}

// A Saver writes one node's characters and zones.
type Saver struct {
	Config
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

// New returns a saver, whose WriteBehind and WriteDepartures must be run.
func New(cfg Config) *Saver {
	s := &Saver{Config: cfg, early: make(chan struct{}, 1), departures: make(chan departure)}
	s.copiedAt.Store(new(time.Now()))
	return s
}

// Lag returns how much play a crash would lose now.
func (s *Saver) Lag() time.Duration { return time.Since(*s.copiedAt.Load()) }

// Soon asks for a save ahead of time. Any goroutine may call it.
func (s *Saver) Soon() {
	select {
	case s.early <- struct{}{}:
	default:
	}
}

// WriteBehind saves everything at each interval. A save that fails is not
// repeated, since the next has newer state.
func (s *Saver) WriteBehind() {
	ticker := time.NewTicker(s.Interval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
		case <-s.early:
			time.Sleep(soonestSave)
		case <-s.Tasks.Context.Done():
			return
		}
		if _, err := s.SaveAll(); err != nil {
			s.Tasks.Warn("a save failed; the next one will catch up", "error", err)
		}
	}
}

// SaveAll writes every character and zone, and returns how many characters.
func (s *Saver) SaveAll() (int, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	began := time.Now()

	// A zone that hangs, or cannot be saved, must not cost anyone else their progress.
	deadline, cancel := context.WithTimeout(context.Background(), checkpointTimeout)
	defer cancel()
	checkpoints := s.Rooms.Checkpoints(deadline)
	hung := deadline.Err() != nil
	var saves []cluster.Save
	var zoneErr error
	for _, c := range checkpoints {
		if zoneErr == nil || errors.Is(zoneErr, cluster.ErrLocked) { // in an outage, one timeout is enough
			zoneErr = cmp.Or(s.Tasks.Try(func(ctx context.Context) error { return s.Rooms.SaveZone(ctx, c) }), zoneErr)
		}
		saves = append(saves, c.Characters...)
	}
	locked, err := s.write(saves)
	// The node's own transfers lock rows too, each for a moment.
	for retries := 0; len(locked) > 0 && retries < lockedRetries && err == nil; retries++ {
		time.Sleep(game.Tick)
		locked, err = s.write(locked)
	}
	switch {
	case err != nil || zoneErr != nil:
		return 0, cmp.Or(err, zoneErr)
	case hung:
		return 0, fmt.Errorf("a zone did not answer within %v", checkpointTimeout)
	case len(locked) > 0:
		return 0, fmt.Errorf("saved all but %d of %d characters, such as number %d: %w", len(locked), len(saves), locked[0].Lease.CharacterID, errLocked)
	}
	s.copiedAt.Store(&began)
	s.Metrics.Saves.Observe(time.Since(began).Seconds())
	return len(saves), nil
}

// write saves characters, and returns those that were locked.
func (s *Saver) write(saves []cluster.Save) (locked []cluster.Save, err error) {
	size := max(savesPerTick, len(saves)/maxSaveTicks+1)
	for first := 0; first < len(saves) && err == nil; first += size {
		if first > 0 {
			time.Sleep(game.Tick)
		}
		batch := saves[first:min(first+size, len(saves))]
		err = s.Tasks.Try(func(ctx context.Context) error {
			unsaved, err := s.Store.Save(ctx, batch)
			for _, save := range batch {
				if slices.Contains(unsaved.Locked, save.Lease) {
					locked = append(locked, save)
				}
			}
			for _, lost := range unsaved.Lost {
				s.OnLost(lost)
			}
			return err
		})
	}
	return locked, err
}

// Depart writes a character for the last time and frees it. It waits through an
// outage of the database or a lock on its row, for as long as the node runs.
func (s *Saver) Depart(save cluster.Save) {
	for attempt := 0; ; attempt++ {
		done := make(chan error, 1)
		select {
		case s.departures <- departure{save, done}:
		case <-s.Tasks.Context.Done():
			s.unsaved.Add(1)
			return
		}
		select {
		case err := <-done:
			if err == nil {
				return
			} else if attempt == lockedRetries {
				s.Tasks.Warn("a character's last save has to wait", "character", save.Lease.CharacterID, "error", err)
			}
		case <-s.Tasks.Context.Done():
		}
		time.Sleep(min(time.Duration(1+attempt)*game.Tick, task.RetryPause))
	}
}

// WriteDepartures writes all who are waiting in one statement, so that a whole
// node's players leave in a few.
func (s *Saver) WriteDepartures() {
	for {
		var batch []departure
		select {
		case d := <-s.departures:
			batch = append(batch, d)
		case <-s.Tasks.Context.Done():
			return
		}
		for more := true; more; {
			select {
			case d := <-s.departures:
				batch = append(batch, d)
			default:
				more = false
			}
		}
		s.writeLast(batch)
	}
}

func (s *Saver) writeLast(batch []departure) {
	saves := make([]cluster.Save, len(batch))
	for i, d := range batch {
		saves[i] = d.save
	}
	var unsaved cluster.Unsaved // a lost lease has nothing left to write
	err := s.Tasks.Retry(func(ctx context.Context) (err error) {
		unsaved, err = s.Store.SaveAndRelease(ctx, saves)
		return err
	})
	for _, d := range batch {
		if slices.Contains(unsaved.Locked, d.save.Lease) {
			d.done <- errLocked
		} else {
			d.done <- err
		}
	}
}

// Unsaved returns how many characters left without their last save.
func (s *Saver) Unsaved() int { return int(s.unsaved.Load()) }
