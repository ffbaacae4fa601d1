package room

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/internal/cluster"
)

// CloseIdle closes each room that has been empty for a while.
func (m *Manager) CloseIdle() {
	m.Tasks.Every(m.ZoneIdle/4, func() {
		for _, r := range m.All() {
			switch {
			case r.seats.Load() > 0:
				r.emptySince = time.Time{}
			case r.emptySince.IsZero():
				r.emptySince = time.Now()
			case time.Since(r.emptySince) >= m.ZoneIdle && m.Tasks.Healthy() && m.canSave(r):
				if err := m.Close(r); err != nil && m.Tasks.Context.Err() == nil {
					m.Tasks.Log.Error("close an empty zone", "zone", r.Key.Zone, "error", err)
				}
			}
		}
	})
}

// canSave tries a save of r's state. No zone opens while another is closing, so one
// whose row is locked stays open.
func (m *Manager) canSave(r *Room) bool {
	if !r.ownsState() {
		return true
	}
	saved := m.checkpoints(m.Tasks.Context, r)
	return len(saved) > 0 && m.Tasks.Try(func(ctx context.Context) error { return m.SaveZone(ctx, saved[0]) }) == nil
}

// Close saves those of the rooms that are empty, and gives up their copies. They
// all end within one tick: a node may have a private one for each player.
func (m *Manager) Close(candidates ...*Room) error {
	unlock, err := m.lock(m.Tasks.Context)
	if err != nil {
		return fmt.Errorf("the zones were not saved: %w", err)
	}
	defer unlock()
	empty := m.markClosing(candidates)
	defer m.markClosing(nil)

	closed := callAll(context.Background(), empty, func(r *Room, reply func(Checkpoint)) {
		r.closing = func(state []byte) { reply(Checkpoint{room: r, state: state}) }
	})
	if err := m.vacate(closed); err != nil {
		return err
	}
	for _, c := range closed {
		r := c.room
		m.Tasks.Log.Info("closed a zone", "zone", r.Key.Zone, "instance", r.Key.Instance, "copy", r.Copy.Number)
	}
	if lost := len(empty) - len(closed); lost > 0 {
		return fmt.Errorf("%d of the zones stopped before they were saved", lost)
	}
	return nil
}

// markClosing makes the open and empty ones among candidates the closing rooms,
// in which no seat can be taken, and returns them.
func (m *Manager) markClosing(candidates []*Room) []*Room {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.closing = nil
	for _, r := range candidates {
		if at := slices.Index(m.open, r); at >= 0 && r.seats.Load() == 0 {
			m.open, m.closing = slices.Delete(m.open, at, at+1), append(m.closing, r)
		}
	}
	return m.closing
}

// VacateAll gives up every copy but keeps it running, so that a draining node's
// zones open elsewhere from the state that they have now. No seat is given out again.
// A copy whose row is locked follows when the lock ends, and only its own players wait.
func (m *Manager) VacateAll() error {
	m.draining.Store(true)
	unlock, err := m.lock(m.Tasks.Context)
	if err != nil {
		return err
	}
	defer unlock()
	left := m.Checkpoints(context.Background()) // one that crashed keeps its last save
	return m.Tasks.Retry(func(context.Context) (err error) {
		if left, err = m.tryVacate(left); !errors.Is(err, cluster.ErrLocked) {
			return err
		}
		m.Tasks.Go(func() { _ = m.vacate(left) }) // it fails only once the node has stopped
		return nil
	})
}

// vacate repeats tryVacate until no checkpoint is left.
func (m *Manager) vacate(left []Checkpoint) error {
	return m.Tasks.Retry(func(context.Context) (err error) {
		left, err = m.tryVacate(left)
		return err
	})
}

// tryVacate saves each checkpoint as its zone's last state, and gives up the copy. It
// passes over those that are locked, and stops at any other failure.
func (m *Manager) tryVacate(all []Checkpoint) (left []Checkpoint, failure error) {
	for i, c := range all {
		err := m.Tasks.Try(func(ctx context.Context) error {
			if err := m.saveZone(ctx, c, true); err != nil {
				return err
			}
			return m.Cluster.Vacate(ctx, c.room.Copy.ID)
		})
		if errors.Is(err, cluster.ErrLocked) {
			left, failure = append(left, c), err
		} else if err != nil {
			return append(left, all[i:]...), err
		}
	}
	return left, failure
}
