package gametest

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/node/jobs"
	"github.com/waystone-mmo/waystone/game/internal/node/messages"
	"github.com/waystone-mmo/waystone/game/internal/node/presence"
	"github.com/waystone-mmo/waystone/internal/store"
)

const (
	worldName = "main"
	nodeID    = 1
)

// background does, on the test's goroutine and by its clock, what a node's loops do:
// it delivers messages, follows presence and runs jobs.
type background struct {
	directory presence.Directory
	outbox    messages.Outbox
	queue     jobs.Queue
	tracker   *presence.Tracker

	clock    atomic.Pointer[time.Time] // World.now, for other goroutines
	woken    atomic.Bool
	nextPoll time.Time
}

// startBackground adds what plugins reach of it to process.
func (w *World) startBackground(process *zone.Process) {
	b := &background{tracker: presence.NewTracker(w.whereabouts)}
	w.background, process.World = b, worldName
	b.clock.Store(new(w.now))
	if w.pool == nil {
		return
	}
	now := func() time.Time { return *b.clock.Load() }
	b.directory = presence.Directory{DB: w.pool, Bus: w.bus}
	b.outbox = messages.Outbox{DB: w.pool, Bus: w.bus, Now: now}
	b.queue = jobs.Queue{DB: w.pool, Kinds: w.runtime.Jobs(), Now: now}
	process.Directory, process.Outbox, process.Scheduler = b.directory, b.outbox, b.queue
	w.t.Cleanup(presence.Changes.Subscribe(w.bus, b.tracker.Touch))
	w.t.Cleanup(messages.WakeUps.Subscribe(w.bus, func([]int64) { b.woken.Store(true) }))
	w.must(b.queue.ScheduleRepeating(context.Background()))
}

// Skip moves the time of day on by d with no steps, and then settles. Use it to reach
// the time of a job, or the end of a message's keep. The zones' timers do not notice, and
// neither does now() in SQL.
func (w *World) Skip(d time.Duration) {
	w.t.Helper()
	w.now = w.now.Add(d)
	w.Settle()
}

// runBackground does what is due, and reports whether there was a message or a job.
// Unless thorough, it asks the database only as often as a node would.
func (w *World) runBackground(thorough bool) (busy bool) {
	w.t.Helper()
	b := w.background
	b.clock.Store(new(w.now))
	if thorough {
		for _, c := range w.clients {
			b.tracker.Touch(c.stored.ID)
		}
	}
	w.must(b.tracker.Refresh(context.Background(), w.now))
	if w.pool == nil {
		return false
	}
	poll := thorough || !w.now.Before(b.nextPoll)
	if poll {
		b.nextPoll = w.now.Add(time.Second)
		busy = w.runJobs()
	}
	if b.woken.Swap(false) || poll {
		busy = w.deliverMessages() || busy
	}
	return busy
}

func (w *World) runJobs() (ran bool) {
	w.t.Helper()
	ctx, queue := context.Background(), w.background.queue
	for len(queue.Kinds) > 0 {
		job, found, err := queue.Claim(ctx, nodeID, nil)
		if w.must(err); !found {
			break
		}
		var failure error
		w.Await(func() { failure = queue.Run(ctx, job) })
		if ran = true; failure != nil {
			w.t.Logf("the job %s failed, and will be tried again: %v", job.Kind, failure)
		}
		w.must(queue.Finish(ctx, job, failure))
	}
	return ran
}

func (w *World) deliverMessages() (delivered bool) {
	w.t.Helper()
	var online []int64
	for _, c := range w.clients {
		if c.Online() {
			online = append(online, c.stored.ID)
		}
	}
	kinds := w.runtime.MessageKinds()
	if len(online) == 0 {
		return false
	}
	batches, err := w.background.outbox.Waiting(context.Background(), kinds, online)
	w.must(err)
	for _, batch := range batches {
		// Nothing here can crash, so the rows need not wait for a save.
		handled, _ := w.withID(batch.CharacterID).player.Receive(batch.Messages, batch.All())
		w.must(store.New(w.pool).RemoveMessages(context.Background(), handled))
		delivered = delivered || len(handled) > 0
	}
	return delivered
}

// notePresence records that c has entered its zone, or has left the world.
func (c *Client) notePresence(online bool) {
	w := c.world
	if w.pool != nil {
		w.must(store.New(w.pool).SetTestPresence(context.Background(), store.SetTestPresenceParams{
			ID: c.stored.ID, Zone: c.zone, Online: online, NodeID: nodeID,
		}))
	}
	w.background.tracker.Touch(c.stored.ID)
	w.background.woken.Store(true)
}

func (w *World) whereabouts(ctx context.Context, ids []int64) ([]game.Whereabouts, error) {
	if w.pool != nil {
		return w.background.directory.Presence(ctx, nil, ids...)
	}
	all := make([]game.Whereabouts, len(ids))
	for i, id := range ids {
		all[i] = game.Whereabouts{CharacterID: id, Deleted: true}
		if c := w.withID(id); c != nil {
			all[i] = game.Whereabouts{CharacterID: id, AccountID: c.stored.AccountID, Name: c.stored.Name, World: worldName}
			if c.Online() {
				all[i].Online, all[i].Zone = true, c.zone
			}
		}
	}
	return all, nil
}

func (h host) Locate(name string, done func(game.Whereabouts, error)) {
	if h.pool != nil {
		done(h.background.directory.Locate(context.Background(), nil, worldName, name))
	} else if c := h.named(name); c != nil {
		found, err := h.whereabouts(context.Background(), []int64{c.stored.ID})
		done(found[0], err)
	} else {
		done(game.Whereabouts{}, game.ErrNoCharacter)
	}
}

func (h host) Watch(ids []int64, changed func([]game.Whereabouts)) (stop func()) {
	return h.background.tracker.Watch(ids, changed)
}

// storeMute gives the database a new character's mute, for [game.Directory.Muted].
func (w *World) storeMute(c zone.Character) {
	if w.pool == nil || c.Mute == nil {
		return
	}
	mute := store.InsertTestMuteParams{AccountID: c.AccountID, Reason: c.Mute.Reason}
	if !c.Mute.Until.IsZero() {
		mute.EndsAt = &c.Mute.Until
	}
	w.must(store.New(w.pool).InsertTestMute(context.Background(), mute))
}
