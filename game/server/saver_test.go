package server

import (
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/node/reason"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
	"github.com/waystone-mmo/waystone/test/tcprelay"
)

func saveEvery(d time.Duration) func(*Config) { return func(c *Config) { c.SaveEvery = d } }

func TestStoppingSavesEveryoneAndEveryZone(t *testing.T) {
	r := newRealm(t)
	s := r.start(saveEvery(time.Hour))
	id := r.enrol(1)[0]
	c := r.join(id)
	r.travel(c, "cave")
	r.ask(c, "earn", "quest")
	r.ask(c, "hurt", "")
	at := r.wander(c)

	r.check(s.stop())
	if got := r.closing(c); got.Reason != "restarting" {
		t.Errorf("the player is told %+v", got)
	}
	if nodes := query[int](r, `SELECT count(*) FROM nodes`); nodes != 0 {
		t.Errorf("%d nodes remain", nodes)
	}

	r.start()
	c = r.join(id)
	if got := c.State(); got.Zone != "cave" || got.Position != at {
		t.Errorf("back in %s at %v, want the cave at %v", got.Zone, got.Position, at)
	}
	if got := r.ask(c, "look", ""); got["gold"] != int64(5) || got["health"] != int64(70) || got["note"] != "quest" || got["visits"] != int64(2) {
		t.Errorf("back with %v", got)
	}
}

func TestPositionsAreWrittenBehind(t *testing.T) {
	r := newRealm(t)
	r.start(saveEvery(100 * time.Millisecond))
	at := r.wander(r.join(r.enrol(1)[0]))
	apptest.Eventually(t, "the position is saved", func() bool { return query[float64](r, `SELECT x FROM characters`) == at.X })
}

func TestPositionsAreSavedWhileAnotherZoneHangs(t *testing.T) {
	r := newRealm(t)
	s := r.start(saveEvery(100*time.Millisecond), func(c *Config) { c.Lease = time.Minute })
	ids := r.enrol(2)
	r.join(ids[0])
	n := s.current.Load()
	first := n.rooms.All()[0]
	c := r.join(ids[1])
	r.travel(c, "cave")

	defer r.hang(first)()
	at := r.wander(c)
	apptest.Eventually(t, "the position is saved", func() bool {
		return query[float64](r, `SELECT x FROM characters WHERE id = $1`, ids[1].CharacterID) == at.X
	})
	if s.current.Load() != n {
		t.Error("it was saved only by a restart of the node")
	}
}

func TestPositionsAreSavedWhenAZoneCannotBe(t *testing.T) {
	r := newRealm(t)
	must(r.pool.Exec(r.ctx, `ALTER TABLE zone_states ADD CONSTRAINT refuse CHECK (false)`))(t)
	r.start(saveEvery(100 * time.Millisecond))
	at := r.wander(r.join(r.enrol(1)[0]))
	apptest.Eventually(t, "the position is saved", func() bool { return query[float64](r, `SELECT x FROM characters`) == at.X })
	must(r.pool.Exec(r.ctx, `ALTER TABLE zone_states DROP CONSTRAINT refuse`))(t) // so that the server can stop
}

func TestCase13BadRowLoadsAtTheSpawnPoint(t *testing.T) {
	r := newRealm(t)
	r.start()
	rows := []string{`x = 'NaN'`, `z = 'Infinity'`, `x = 1e38`, `yaw = 'NaN'`, `zone = 'demolished'`}
	for i, id := range r.enrol(len(rows)) {
		must(r.pool.Exec(r.ctx, `UPDATE characters SET placed = true, zone = 'meadow', x = 20, z = 20 WHERE id = $1`, id.CharacterID))(t)
		must(r.pool.Exec(r.ctx, `UPDATE characters SET `+rows[i]+` WHERE id = $1`, id.CharacterID))(t)
		if got := r.join(id).State(); got.Zone != "meadow" || got.Position.X != 32 || got.Position.Z != 32 {
			t.Errorf("with %s: in %s at %v", rows[i], got.Zone, got.Position)
		}
	}
}

func TestEmptyZoneClosesAndKeepsItsState(t *testing.T) {
	r := newRealm(t)
	r.start(saveEvery(time.Hour), func(c *Config) { c.ZoneIdle = 200 * time.Millisecond })
	c := r.join(r.enrol(1)[0])
	r.travel(c, "cave")
	apptest.Eventually(t, "the meadow closes", func() bool {
		return query[string](r, `SELECT string_agg(zone, ',') FROM zone_copies`) == "cave"
	})
	r.travel(c, "meadow")
	if visits := r.ask(c, "look", "")["visits"]; visits != int64(2) {
		t.Errorf("the meadow remembers %v visits", visits)
	}
}

// cutOff starts a server whose way to the database can be broken.
func (r *realm) cutOff(adjust ...func(*Config)) (*running, *tcprelay.Relay) {
	relay, url := tcprelay.Before(r.t, r.url)
	s := r.start(append(adjust, func(c *Config) { c.Pool, c.Lease = dbtest.Connect(r.t, url), 3*time.Second })...)
	r.t.Cleanup(relay.Resume) // before the server's own clean-up, which saves
	return s, relay
}

func TestNodeWithoutTheDatabaseWalksButConfirmsNothing(t *testing.T) {
	r := newRealm(t)
	s, relay := r.cutOff(saveEvery(100 * time.Millisecond))
	ids := r.enrol(3)
	stays, leaves, newcomer := r.join(ids[0]), r.join(ids[1]), r.pass(ids[2], nil)

	relay.Pause()
	apptest.Eventually(t, "the server knows", func() bool { return !s.Ready() })
	stayedAt, leftAt := r.wander(stays), r.wander(leaves)
	leaves.Close()
	if got := r.ask(stays, "earn", ""); got["error"] != string(game.ErrUnavailable) || got["gold"] != int64(0) {
		t.Errorf("a transfer: %v", got)
	}
	if r.ask(stays, "go", "cave"); r.hear(stays) != string(game.ErrUnavailable) {
		t.Error("a journey was not refused")
	}
	if _, err := joinOnce(r, newcomer); err == nil || err.Error() != reason.Unavailable.Error() {
		t.Errorf("a join: %v", err)
	}

	relay.Resume()
	apptest.Eventually(t, "the saves catch up", func() bool {
		const saved = `SELECT x FROM characters WHERE id = $1`
		return query[float64](r, saved, ids[0].CharacterID) == stayedAt.X && query[float64](r, saved, ids[1].CharacterID) == leftAt.X
	})
	apptest.Eventually(t, "transfers work again", func() bool { return r.ask(stays, "earn", "")["gold"] == int64(5) })
	r.awaitOnline(1)
}

func TestReapedNodeWritesNothingAndSendsItsPlayersAway(t *testing.T) {
	r := newRealm(t)
	s, relay := r.cutOff(saveEvery(100 * time.Millisecond))
	id := r.enrol(1)[0]
	c := r.join(id)
	apptest.Eventually(t, "the first save", func() bool { return query[bool](r, `SELECT placed FROM characters`) })

	relay.Pause()
	r.wander(c)
	// Taking the name does to the node just what a reaper would.
	r.check(must(cluster.Register(r.ctx, r.pool, s.spec))(t).Leave(r.ctx))
	relay.Resume()

	if got := r.closing(c); got.Reason != "restarting" && got.Reason != "unavailable" {
		t.Errorf("the player is told %+v", got)
	}
	<-s.failures
	apptest.Eventually(t, "the server rejoins", s.Ready)
	if got := r.join(id).State().Position; got.X != 32 {
		t.Errorf("the character stands at %v, so a write got through without the lease", got)
	}
}

func TestTransfersAreExactWhileConnectionsBreak(t *testing.T) {
	r := newRealm(t)
	_, relay := r.cutOff()
	id := r.enrol(1)[0]
	c := r.join(id)
	// Each commit takes effect, and only then can its connection be cut.
	must(r.pool.Exec(r.ctx, `
		CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.5); RETURN NULL; END';
		CREATE CONSTRAINT TRIGGER dawdle AFTER INSERT ON transfers INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION dawdle()`))(t)

	go func() {
		for sleeping := false; !sleeping && r.ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
			_ = r.pool.QueryRow(r.ctx, `SELECT count(*) > 0 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'`).Scan(&sleeping)
		}
		relay.Cut()
	}()
	got := r.ask(c, "earn", "x")
	held := must(ledger.Holdings(r.ctx, r.pool, id.CharacterID))(t)
	if got["error"] != "" || got["gold"] != int64(5) || got["note"] != "x" || held["gold"] != 5 {
		t.Errorf("the player is told %v, and the database has %v", got, held)
	}
}
