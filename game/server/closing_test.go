package server

import (
	"context"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/node/room"
	"github.com/waystone-mmo/waystone/test/apptest"
)

func TestHeartbeatDuringACloseDoesNotCostTheLastSave(t *testing.T) {
	r := newRealm(t)
	s := r.start(saveEvery(time.Hour))
	r.join(r.enrol(1)[0])
	must(r.pool.Exec(r.ctx, `UPDATE zone_copies SET wanted_at = now() - interval '1 hour'`))(t)
	n := s.current.Load()
	r.probe.closing.Store(new(func() {
		if err := n.lease.Renew(); err != nil {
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
		must(s.current.Load().rooms.Reserve(r.ctx, room.Key{Zone: "cave", Instance: strconv.Itoa(i)}, true))(t).Release()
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

func TestSlowWorkThatIgnoresItsContextHoldsUpNoZone(t *testing.T) {
	r := newRealm(t)
	s := r.start(func(c *Config) { c.ZoneIdle = 200 * time.Millisecond })
	c := r.join(r.enrol(1)[0])
	release := make(chan struct{})
	defer close(release)
	z := s.current.Load().rooms.All()[0].Zone
	z.Post(func() {
		z.Go(func(context.Context) error {
			<-release
			return nil
		}, func(error) {})
	})

	r.travel(c, "cave")
	apptest.Eventually(t, "the meadow closes", func() bool {
		return query[string](r, `SELECT string_agg(zone, ',') FROM zone_copies`) == "cave"
	})
	r.travel(c, "hut")

	late, cancel := context.WithCancel(r.ctx)
	cancel()
	if err := s.runtime.Stop(late); err == nil {
		t.Error("stopping the plugins does not report the work")
	}
}
