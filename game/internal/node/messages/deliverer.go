package messages

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/node/session"
	"github.com/waystone-mmo/waystone/game/internal/node/task"
	"github.com/waystone-mmo/waystone/internal/store"
)

const (
	// gatherFor makes one query of the wake-ups of a tick.
	gatherFor = 50 * time.Millisecond
	// pollEvery is how late a message is whose wake-up was lost.
	pollEvery = 2 * time.Second
	// sweepEvery is how often expired messages are removed, sweepAtOnce at a time.
	sweepEvery  = 10 * time.Second
	sweepAtOnce = 5000
)

// A Deliverer hands the messages of one node's characters to their zones.
type Deliverer struct {
	Tasks    *task.Group
	Outbox   Outbox
	Sessions *session.Manager
	// Kinds are those that the node's plugins handle. The rest wait.
	Kinds []string

	mu       sync.Mutex
	woken    map[int64]bool
	receipts map[int64]receipt // by character
}

// A receipt says which rows may go once a character's state is stored at a version.
type receipt struct {
	fence, version int64
	ids            []int64
}

// Wake has the characters' messages read soon, if they are on this node. It never waits.
func (d *Deliverer) Wake(characterIDs []int64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, id := range characterIDs {
		if len(d.Sessions.Of(id)) > 0 {
			if d.woken == nil {
				d.woken = map[int64]bool{}
			}
			d.woken[id] = true
		}
	}
}

// Run delivers until the node stops.
func (d *Deliverer) Run() {
	d.receipts = map[int64]receipt{}
	polled, swept := time.Now(), time.Now()
	try := func(work func(context.Context) error) {
		if err := d.Tasks.Try(work); err != nil { // the next poll makes up for it
			d.Tasks.Log.Debug("deliver messages", "error", err)
		}
	}
	d.Tasks.Every(gatherFor, func() {
		if time.Since(polled) >= pollEvery {
			polled = time.Now()
			try(d.removeSaved)
			for _, s := range d.Sessions.All() {
				d.Wake([]int64{s.Token.CharacterID})
			}
		}
		try(d.deliver)
		if time.Since(swept) >= sweepEvery {
			swept = time.Now()
			try(func(ctx context.Context) error { return store.New(d.Outbox.DB).SweepMessages(ctx, sweepAtOnce) })
		}
	})
}

func (d *Deliverer) deliver(ctx context.Context) error {
	d.mu.Lock()
	woken := slices.Collect(maps.Keys(d.woken))
	d.woken = nil
	d.mu.Unlock()
	if len(woken) == 0 {
		return nil
	}
	batches, err := d.Outbox.Waiting(ctx, d.Kinds, woken)
	for _, batch := range batches {
		for _, s := range d.Sessions.Of(batch.CharacterID) {
			// Under another fence the batch is out of date: some of it may have been
			// handled elsewhere, and forgotten since.
			if r, p := s.Player(); p != nil && s.Fence() == batch.Fence {
				r.Zone.Post(func() {
					if p.Present() {
						ids, version := p.Receive(batch.Messages, batch.All())
						d.keep(batch.CharacterID, receipt{batch.Fence, version, ids})
					}
				})
			}
		}
	}
	return err
}

// keep prefers an earlier receipt, since the saves of a character whose state keeps
// changing would never catch up with the latest.
func (d *Deliverer) keep(characterID int64, r receipt) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.receipts[characterID].fence != r.fence && len(r.ids) > 0 {
		d.receipts[characterID] = r
	}
}

// removeSaved removes the rows whose handling has been saved. Those of a character
// that has left go after its next login, or when they expire.
func (d *Deliverer) removeSaved(ctx context.Context) error {
	var rows store.RemoveSavedMessagesParams
	d.mu.Lock()
	sent := maps.Clone(d.receipts)
	d.mu.Unlock()
	for characterID, r := range sent {
		for _, id := range r.ids {
			rows.Ids, rows.CharacterIds = append(rows.Ids, id), append(rows.CharacterIds, characterID)
			rows.Fences, rows.Versions = append(rows.Fences, r.fence), append(rows.Versions, r.version)
		}
	}
	if len(sent) == 0 {
		return nil
	}
	unsaved, err := store.New(d.Outbox.DB).RemoveSavedMessages(ctx, rows)
	if err != nil {
		return err
	}
	for _, characterID := range unsaved {
		delete(sent, characterID)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	for characterID := range sent {
		delete(d.receipts, characterID)
	}
	return nil
}
