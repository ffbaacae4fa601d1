package server

import (
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/test/apptest"
)

func joinOnce(r *realm, pass cluster.Pass) (*bots.Client, error) {
	c, err := bots.Join(r.ctx, pass, bots.Options{})
	if err == nil {
		r.t.Cleanup(c.Close)
	}
	return c, err
}

func TestPanicRestartsTheNodeFromItsLastSave(t *testing.T) {
	r := newRealm(t)
	s := r.start(saveEvery(time.Hour))
	id := r.enrol(1)[0]
	c := r.join(id)
	saved := r.wander(c)
	r.order(command.Save{})
	r.wander(c)

	s.current.Load().tasks.Go(func() { panic("a broken invariant") })
	if err := <-s.failures; !strings.Contains(err.Error(), "a broken invariant") {
		t.Errorf("Serve returned %v", err)
	}
	if got := r.closing(c); got.Reason != "restarting" {
		t.Errorf("the player is told %+v", got)
	}
	if got := query[string](r, `SELECT zone || message || stack FROM crashes`); !strings.HasPrefix(got, "panic: a broken invariant") || !strings.Contains(got, "crash_test.go") {
		t.Errorf("the dashboard gets %q", got)
	}
	apptest.Eventually(t, "the server is back", s.Ready)
	if got := r.join(id).State().Position; got != saved {
		t.Errorf("back at %v, want %v", got, saved)
	}
}

func TestPanicInAZoneRestartsOnlyThatZone(t *testing.T) {
	r := newRealm(t)
	s := r.start(saveEvery(time.Hour))
	ids := r.enrol(2)
	victim, bystander := r.join(ids[0]), r.join(ids[1])
	r.travel(bystander, "cave")
	r.order(command.Save{})
	r.ask(victim, "hurt", "")

	n := s.current.Load()
	meadow, _ := n.sessions.Of(ids[0].CharacterID)[0].Player()
	meadow.Zone.Post(func() { panic("a broken invariant") })
	if got := r.closing(victim); got.Reason != "restarting" {
		t.Errorf("the player is told %+v", got)
	}
	if health := r.ask(r.join(ids[0]), "look", "")["health"]; health != int64(100) {
		t.Errorf("the damaged state was saved: health is %v", health)
	}
	if r.ask(bystander, "look", ""); s.current.Load() != n {
		t.Error("the whole node restarted")
	}
	if zone := query[string](r, `SELECT zone FROM crashes`); zone != "meadow" {
		t.Errorf("the crash is blamed on %q", zone)
	}
}

func TestHungZoneStopsTheHeartbeat(t *testing.T) {
	r := newRealm(t)
	s := r.start(func(c *Config) { c.Lease = 3 * time.Second })
	r.join(r.enrol(1)[0])

	wake := r.hang(s.current.Load().rooms.All()[0])
	apptest.Eventually(t, "the lease runs out", func() bool { return query[int](r, `SELECT count(*) FROM live_nodes`) == 0 })
	wake()
	apptest.Eventually(t, "the lease is renewed", func() bool { return query[int](r, `SELECT count(*) FROM live_nodes`) == 1 })
}

func TestOverloadedNodeKeepsItsPlayersAndQueuesNewcomers(t *testing.T) {
	r := newRealm(t)
	s := r.start()
	ids := r.enrol(2)
	playing := r.join(ids[0])

	n := s.current.Load()
	z := n.rooms.All()[0].Zone
	var dawdle func()
	dawdle = func() {
		time.Sleep(80 * time.Millisecond)
		z.Post(dawdle)
	}
	z.Post(dawdle)
	apptest.Eventually(t, "the node thins its updates", n.gate.PastCapacity)
	if got := r.refusal(r.pass(ids[1], nil), bots.Options{}); got.Reason != "queued" {
		t.Errorf("a newcomer is told %+v", got)
	}
	r.ask(playing, "look", "")
}
