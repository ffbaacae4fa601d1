package server

import (
	"context"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

// lock holds a character's row in somebody else's transaction, until unlock.
func (r *realm) lock(id bots.Identity) (unlock func()) {
	tx := must(dbtest.Connect(r.t, r.url).Begin(r.ctx))(r.t)
	unlock = func() { _ = tx.Rollback(context.Background()) }
	r.t.Cleanup(unlock)
	must(tx.Exec(r.ctx, `UPDATE characters SET look = 1 WHERE id = $1`, id.CharacterID))(r.t)
	return unlock
}

func (r *realm) awaitSaved(id bots.Identity, at game.Vec3) {
	r.t.Helper()
	apptest.Eventually(r.t, id.Name+" is saved", func() bool {
		return query[float64](r, `SELECT x FROM characters WHERE id = $1`, id.CharacterID) == at.X
	})
}

func TestALockedCharacterHoldsUpNobodyElse(t *testing.T) {
	r := newRealm(t)
	warnings := &tally{phrase: "has locked the character's row"}
	s := r.start(saveEvery(time.Hour), func(c *Config) { c.Log = slog.New(slog.NewTextHandler(warnings, nil)) })
	ids := r.enrol(2)
	locked, other := r.join(ids[0]), r.join(ids[1])
	unlock := r.lock(ids[0])
	lockedAt, at := r.wander(locked), r.wander(other)

	if got := r.order(command.Save{}); got.Status != command.Failed || !strings.Contains(got.Result, "all but 1 of 2") {
		t.Errorf("a save: %+v", got)
	}
	r.awaitSaved(ids[1], at)
	if got := r.ask(locked, "earn", ""); got["error"] != game.ErrUnavailable.Error() {
		t.Errorf("the locked player's transfer gives %v", got)
	}

	at = r.wander(other)
	r.join(r.enrol(1)[0]) // a third visit, for the zone's state
	stopped := make(chan error, 1)
	go func() { stopped <- s.stop() }()
	r.awaitSaved(ids[1], at)
	apptest.Eventually(t, "the zone is saved, and the lock is logged", func() bool {
		return query[string](r, `SELECT state::text FROM zone_states`) == `{"probe.visits":3}` && warnings.lines.Load() > 0
	})
	unlock()
	r.check(<-stopped)
	r.awaitSaved(ids[0], lockedAt)
}

func TestADeadNodeFailsOverAroundALockedCharacter(t *testing.T) {
	r := newRealm(t)
	_, relay := r.cutOff(func(c *Config) { c.SaveEvery = time.Hour })
	ids := r.enrol(2)
	r.join(ids[0])
	r.join(ids[1])
	unlock := r.lock(ids[0])
	relay.Pause()

	warnings := &tally{phrase: "has locked the rows of the characters"}
	reaper := &cluster.Reaper{Pool: r.pool, Log: slog.New(slog.NewTextHandler(warnings, nil)), Lease: 3 * time.Second}
	var reaping sync.WaitGroup
	t.Cleanup(reaping.Wait)
	reaping.Go(func() { _ = reaper.Serve(r.ctx) })
	b := r.start()
	r.awaitOnline(1)
	r.joinWith(r.pass(ids[1], b), bots.Options{})
	apptest.Eventually(t, "the lock is logged", func() bool { return warnings.lines.Load() > 0 })

	unlock()
	r.joinWith(r.pass(ids[0], b), bots.Options{})
}

// lockZone opens the meadow and then the cave, with a player in each, and holds the
// meadow's saved state in somebody else's transaction.
func (r *realm) lockZone() (inMeadow, inCave *bots.Client, unlock func()) {
	ids := r.enrol(2)
	inMeadow, inCave = r.join(ids[0]), r.join(ids[1])
	r.travel(inCave, "cave")
	r.order(command.Save{})
	tx := must(dbtest.Connect(r.t, r.url).Begin(r.ctx))(r.t)
	unlock = func() { _ = tx.Rollback(context.Background()) }
	r.t.Cleanup(unlock)
	must(tx.Exec(r.ctx, `SET LOCAL idle_in_transaction_session_timeout = 0; UPDATE zone_states SET saved_at = now() WHERE zone = 'meadow'`))(r.t)
	return inMeadow, inCave, unlock
}

func (r *realm) savedVisits(zone string) int {
	return query[int](r, `SELECT (state ->> 'probe.visits')::integer FROM zone_states WHERE zone = $1`, zone)
}

func TestALockedZoneHoldsUpTheSavesOfNoOther(t *testing.T) {
	r := newRealm(t)
	s := r.start(saveEvery(time.Hour))
	inMeadow, _, unlock := r.lockZone()

	r.travel(inMeadow, "cave")
	if got := r.order(command.Save{}); got.Status != command.Failed || r.savedVisits("cave") != 2 {
		t.Errorf("the cave has %d visits after the save %+v", r.savedVisits("cave"), got)
	}

	r.travel(inMeadow, "meadow")
	r.travel(inMeadow, "cave")
	stopped := make(chan error, 1)
	go func() { stopped <- s.stop() }()
	apptest.Eventually(t, "the cave is saved at the stop", func() bool { return r.savedVisits("cave") == 3 })
	unlock()
	if r.check(<-stopped); r.savedVisits("meadow") != 3 {
		t.Errorf("the meadow has %d visits", r.savedVisits("meadow"))
	}
}

func TestALockedZoneThatStandsEmptyKeepsNoOtherShut(t *testing.T) {
	r := newRealm(t)
	s := r.start(func(c *Config) { c.ZoneIdle = 100 * time.Millisecond })
	inMeadow, inCave, unlock := r.lockZone()
	zones := func() (open string) {
		for _, room := range s.current.Load().rooms.All() {
			open += room.Key.Zone + " "
		}
		return open
	}

	r.travel(inMeadow, "hut")
	inCave.Close()
	apptest.Eventually(t, "the cave closes, and the meadow does not", func() bool { return zones() == "meadow hut " })
	r.travel(inMeadow, "cave")
	unlock()
	apptest.Eventually(t, "the meadow closes", func() bool { return zones() == "cave " })
}

func TestALockedZoneHoldsUpOnlyItsOwnPlayersInADrain(t *testing.T) {
	r := newRealm(t)
	a := r.start(saveEvery(time.Hour))
	inMeadow, _, unlock := r.lockZone()
	r.travel(inMeadow, "cave")
	r.travel(inMeadow, "meadow") // a visit that only the drain saves
	b := r.start(saveEvery(time.Hour))
	handedOver := func() int {
		return query[int](r, `SELECT count(*) FROM characters WHERE node_id = $1`, b.current.Load().member.ID)
	}

	drained := make(chan error, 1)
	go func() {
		_, err := a.current.Load().drainer.Drain()
		drained <- err
	}()
	apptest.Eventually(t, "the player in the cave is handed over", func() bool { return handedOver() == 1 })
	unlock()
	if r.check(<-drained); r.savedVisits("meadow") != 3 {
		t.Errorf("the meadow has %d visits", r.savedVisits("meadow"))
	}
	apptest.Eventually(t, "the other player follows", func() bool { return handedOver() == 2 })
}
