package server

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// closeIdle closes each room that has been empty for a while.
func (rs *rooms) closeIdle() {
	n := rs.node
	n.every(n.cfg.ZoneIdle/4, func() {
		for _, r := range rs.all() {
			switch {
			case r.seats.Load() > 0:
				r.emptySince = time.Time{}
			case r.emptySince.IsZero():
				r.emptySince = time.Now()
			case time.Since(r.emptySince) >= n.cfg.ZoneIdle && n.confirming():
				if err := rs.close(r); err != nil && n.ctx.Err() == nil {
					n.log.Error("close an empty zone", "zone", r.key.zone, "error", err)
				}
			}
		}
	})
}

// close saves those of the rooms that are empty, and gives up their copies. They
// all end within one tick: a node may have a private one for each player.
func (rs *rooms) close(candidates ...*room) error {
	n := rs.node
	unlock, err := rs.lock(n.ctx)
	if err != nil {
		return fmt.Errorf("the zones were not saved: %w", err)
	}
	defer unlock()
	empty := rs.markClosing(candidates)
	defer rs.markClosing(nil)

	closed := askAll(context.Background(), empty, func(r *room, reply func(worldCopy)) {
		r.closing = func(state []byte) { reply(worldCopy{room: r, state: state}) }
	})
	for _, c := range closed {
		r := c.room
		if err := n.insist(c.vacate); err != nil {
			return err
		}
		n.log.Info("closed a zone", "zone", r.key.zone, "instance", r.key.instance, "copy", r.copy.Number)
	}
	if lost := len(empty) - len(closed); lost > 0 {
		return fmt.Errorf("%d of the zones stopped before they were saved", lost)
	}
	return nil
}

// markClosing makes the open and empty ones among candidates the closing rooms,
// in which no seat can be taken, and returns them.
func (rs *rooms) markClosing(candidates []*room) []*room {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.closing = nil
	for _, r := range candidates {
		if at := slices.Index(rs.open, r); at >= 0 && r.seats.Load() == 0 {
			rs.open, rs.closing = slices.Delete(rs.open, at, at+1), append(rs.closing, r)
		}
	}
	return rs.closing
}

// vacateAll gives up every copy but keeps it running, so that a draining node's
// zones open elsewhere from the state that they have now.
func (rs *rooms) vacateAll() error {
	n := rs.node
	unlock, err := rs.lock(n.ctx)
	if err != nil {
		return err
	}
	defer unlock()
	for _, c := range askAll(context.Background(), rs.all(), copyWorld) { // one that crashed keeps its last save
		if err := n.insist(c.vacate); err != nil {
			return err
		}
	}
	return nil
}

// vacate saves c as its zone's last state, and gives up the copy.
func (c worldCopy) vacate(ctx context.Context) error {
	r := c.room
	if err := r.saveState(ctx, c.state); err != nil {
		return err
	}
	r.vacated.Store(true)
	return r.node.member.Vacate(ctx, r.copy.ID)
}
