package server

import (
	"strconv"
	"sync/atomic"
	"testing"
	"time"
)

func TestHeartbeatDuringACloseDoesNotCostTheLastSave(t *testing.T) {
	r := newRealm(t)
	s := r.start(saveEvery(time.Hour))
	r.join(r.enrol(1)[0])
	must(r.pool.Exec(r.ctx, `UPDATE zone_copies SET wanted_at = now() - interval '1 hour'`))(t)
	n := s.current.Load()
	r.probe.closing.Store(new(func() {
		if err := n.renew(); err != nil {
			t.Error(err)
		}
	}))

	r.check(s.stop())
	if got := query[string](r, `SELECT coalesce(min(state::text), 'nothing') FROM zone_states`); got != `{"probe.visits":1}` {
		t.Errorf("the zone saved %s", got)
	}
}

// One after another, a few hundred would take longer than a stop may.
func TestZonesCloseTogether(t *testing.T) {
	const zones = 4
	r := newRealm(t)
	s := r.start()
	for i := range zones {
		must(s.current.Load().rooms.reserve(r.ctx, roomKey{"cave", strconv.Itoa(i)}))(t).seats.Add(-1)
	}
	var closing atomic.Int64
	together := make(chan struct{})
	r.probe.closing.Store(new(func() {
		if closing.Add(1) == zones {
			close(together)
		}
		select {
		case <-together:
		case <-r.ctx.Done():
		}
	}))
	r.check(s.stop())
}
