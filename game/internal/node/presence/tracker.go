package presence

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/node/task"
)

const (
	// Nothing on the bus tells of a node's death or of a saved change of zone, so
	// those who are online are read often. The rest, who may be far more, are read
	// only in case a message was lost, or they were renamed or deleted.
	onlineEvery  = 4 * time.Second
	offlineEvery = 30 * time.Second
	// refreshEvery gathers the changes of a busy moment into one query.
	refreshEvery = 100 * time.Millisecond
	// readAtOnce is how many characters one query asks for.
	readAtOnce = 5000
)

// A Tracker follows the characters that a node's players watch. Each is read once,
// however many watch it.
type Tracker struct {
	read func(ctx context.Context, ids []int64) ([]game.Whereabouts, error)

	mu      sync.Mutex
	entries map[int64]*entry
	// stale are the characters to read next, and fresh the watchers that have yet
	// to be told anything.
	stale    map[int64]bool
	fresh    map[*watcher]bool
	nextScan time.Time
}

type entry struct {
	last     game.Whereabouts // zero until it has been read
	due      time.Time
	watchers map[*watcher]bool
}

type watcher struct {
	ids    []int64
	notify func([]game.Whereabouts)
}

// NewTracker returns a tracker that gets whereabouts from read, one for each id.
func NewTracker(read func(ctx context.Context, ids []int64) ([]game.Whereabouts, error)) *Tracker {
	return &Tracker{read: read, entries: map[int64]*entry{}, stale: map[int64]bool{}, fresh: map[*watcher]bool{}}
}

// Watch has a later Refresh call notify, which must not wait, with the whereabouts of
// all the characters, and from then on with those that change.
func (t *Tracker) Watch(ids []int64, notify func([]game.Whereabouts)) (stop func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	w := &watcher{ids, notify}
	t.fresh[w] = true
	for _, id := range ids {
		if t.entries[id] == nil {
			t.entries[id], t.stale[id] = &entry{watchers: map[*watcher]bool{}}, true
		}
		t.entries[id].watchers[w] = true
	}
	return func() { t.stop(w) }
}

func (t *Tracker) stop(w *watcher) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.fresh, w)
	for _, id := range w.ids {
		if e := t.entries[id]; e != nil {
			if delete(e.watchers, w); len(e.watchers) == 0 {
				delete(t.entries, id)
				delete(t.stale, id)
			}
		}
	}
}

// Touch has the next Refresh read a character, if anyone watches it.
func (t *Tracker) Touch(id int64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.entries[id] != nil {
		t.stale[id] = true
	}
}

// Run refreshes until the node stops.
func (t *Tracker) Run(tasks *task.Group) {
	tasks.Every(refreshEvery, func() {
		if err := tasks.Try(func(ctx context.Context) error { return t.Refresh(ctx, time.Now()) }); err != nil {
			tasks.Log.Debug("read who is online", "error", err)
			time.Sleep(task.RetryPause)
		}
	})
}

// Refresh reads the characters that are due, and tells their watchers. Only one
// goroutine may call it.
func (t *Tracker) Refresh(ctx context.Context, now time.Time) error {
	due := t.takeDue(now)
	for len(due) > 0 {
		count := min(len(due), readAtOnce)
		found, err := t.read(ctx, due[:count])
		if err != nil {
			for _, id := range due {
				t.Touch(id)
			}
			return err
		}
		t.record(found, now)
		due = due[count:]
	}
	t.introduce()
	return nil
}

func (t *Tracker) takeDue(now time.Time) []int64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !now.Before(t.nextScan) {
		t.nextScan = now.Add(time.Second)
		for id, e := range t.entries {
			if !now.Before(e.due) {
				t.stale[id] = true
			}
		}
	}
	defer clear(t.stale)
	return slices.Sorted(maps.Keys(t.stale))
}

func (t *Tracker) record(found []game.Whereabouts, now time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	changes := map[*watcher][]game.Whereabouts{}
	for _, next := range found {
		e := t.entries[next.CharacterID]
		if e == nil {
			continue
		}
		if e.due = now.Add(offlineEvery); next.Online {
			e.due = now.Add(onlineEvery)
		}
		if e.last == next {
			continue
		}
		e.last = next
		for w := range e.watchers {
			if !t.fresh[w] {
				changes[w] = append(changes[w], next)
			}
		}
	}
	for w, changed := range changes {
		w.notify(changed)
	}
}

// introduce gives the new watchers their whole lists.
func (t *Tracker) introduce() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for w := range t.fresh {
		if slices.ContainsFunc(w.ids, func(id int64) bool { return t.entries[id].due.IsZero() }) {
			continue // it began during this refresh
		}
		all := make([]game.Whereabouts, len(w.ids))
		for i, id := range w.ids {
			all[i] = t.entries[id].last
		}
		delete(t.fresh, w)
		w.notify(all)
	}
}
