package cluster

import (
	"errors"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/test/dbtest"
)

// A reaperRig runs a reaper by hand, on a fake clock. Six rounds are one lease of
// the nodes that addNode makes.
type reaperRig struct {
	t      *testing.T
	pool   *pgxpool.Pool
	reaper *Reaper
	clock  time.Time
}

func newReaperRig(t *testing.T) *reaperRig {
	pool := dbtest.New(t)
	return &reaperRig{t: t, pool: pool, reaper: &Reaper{Pool: pool, Log: slog.New(slog.DiscardHandler), Lease: time.Hour}, clock: time.Now()}
}

// run runs rounds, after each of which the living nodes renew their leases.
func (r *reaperRig) run(rounds int, living ...*Node) {
	r.t.Helper()
	for range rounds {
		r.clock = r.clock.Add(HeartbeatInterval(r.reaper.Lease))
		if err := r.reaper.round(r.t.Context(), r.pool, func() time.Time { return r.clock }); err != nil {
			r.t.Fatal(err)
		}
		for _, node := range living {
			must(node.Renew(r.t.Context(), Load{}))(r.t)
		}
	}
}

func (r *reaperRig) has(node *Node) bool {
	return must(r.pool.Exec(r.t.Context(), "SELECT FROM nodes WHERE id = $1", node.ID))(r.t).RowsAffected() == 1
}

func TestReaperWaitsOneLeaseAfterAnOutage(t *testing.T) {
	t.Parallel()
	r := newReaperRig(t)
	dead, late := addNode(t, r.pool, "dead"), addNode(t, r.pool, "late")
	token := addCharacter(t, r.pool, "ann")
	lease := claim(t, dead, token)
	zone := must(dead.Place(t.Context(), Request{Zone: "island", Capacity: 10}))(t)
	r.run(5)

	r.clock = r.clock.Add(5 * time.Hour) // no answer from the database
	if r.run(6); !r.has(dead) {
		t.Fatal("a node was reaped before the database had answered for a full lease")
	}
	must(late.Renew(t.Context(), Load{}))(t)
	if r.run(1, late); must(late.Inspect(t.Context(), another(token)))(t).Owner != 0 {
		t.Fatal("the dead node keeps its character")
	}

	if _, err := dead.Renew(t.Context(), Load{}); !errors.Is(err, ErrNodeGone) {
		t.Errorf("the reaped node renews with %v", err)
	}
	if lost := must(dead.Save(t.Context(), saveAt(lease, 1)))(t).Lost; len(lost) != 1 {
		t.Error("the reaped node saved a character")
	}
	if err := dead.SaveZone(t.Context(), zone.ID, []byte("{}")); !errors.Is(err, ErrFenced) {
		t.Errorf("the reaped node saves its zone with %v", err)
	}
}

func TestAStepOfTheDatabasesClockChangesNoVerdict(t *testing.T) {
	t.Parallel()
	for _, step := range []string{"1 day", "-1 day"} {
		r := newReaperRig(t)
		dead, healthy := addNode(t, r.pool, "dead"), addNode(t, r.pool, "healthy")
		r.run(10, dead, healthy)
		// Against now(), this is what a step does to the rows.
		must(r.pool.Exec(t.Context(), "UPDATE nodes SET heartbeat_at = heartbeat_at - $1::interval, expires_at = expires_at - $1::interval", step))(t)
		if r.run(2); !r.has(healthy) {
			t.Fatalf("a step of %s removed a healthy node", step)
		}
		if r.run(5, healthy); r.has(dead) {
			t.Errorf("after a step of %s, a dead node outlives its lease", step)
		}
	}
}

func TestANodeWhoseRowIsLockedIsNotTakenForDead(t *testing.T) {
	t.Parallel()
	r := newReaperRig(t)
	node := addNode(t, r.pool, "a")
	lock := must(r.pool.Begin(t.Context()))(t)
	must(lock.Exec(t.Context(), "SELECT FROM nodes FOR UPDATE"))(t)
	r.run(10)
	if err := lock.Rollback(t.Context()); err != nil {
		t.Fatal(err)
	}
	if r.run(2); !r.has(node) {
		t.Fatal("the node had no time for a heartbeat")
	}
	if r.run(4); r.has(node) {
		t.Error("the node stays although it is silent")
	}
}

func TestADeadNodeIsRemovedAroundALockedZoneCopy(t *testing.T) {
	t.Parallel()
	r, ctx := newReaperRig(t), t.Context()
	island, cave := Request{Zone: "island", Capacity: 10}, Request{Zone: "cave", Capacity: 10}
	dead := addNode(t, r.pool, "dead")
	held := must(dead.Place(ctx, island))(t)
	must(dead.Place(ctx, cave))(t)
	heir := addNode(t, r.pool, "heir")
	lock := must(r.pool.Begin(ctx))(t)
	defer lock.Rollback(ctx)
	must(lock.Exec(ctx, "UPDATE zone_copies SET players = 1 WHERE zone = 'island'"))(t)

	if r.run(7, heir); r.has(dead) || must(heir.Place(ctx, cave))(t).Node.ID != heir.ID {
		t.Fatal("the dead node stays, or keeps the cave")
	}
	if err := r.reaper.freeZones(ctx); err == nil || !strings.Contains(err.Error(), `["island"]`) {
		t.Errorf("the lock is reported as %v", err)
	}
	if _, err := heir.Place(ctx, island); !errors.Is(err, ErrZoneMoving) {
		t.Errorf("the locked zone is placed with %v", err)
	}
	if _, _, err := dead.PlaceFirst(ctx, "hut", 10); err == nil {
		t.Error("the removed node opens a zone")
	}
	if err := dead.SaveZone(ctx, held.ID, []byte("{}")); !errors.Is(err, ErrFenced) {
		t.Errorf("the removed node saves its zone with %v", err)
	}

	if err := lock.Rollback(ctx); err != nil {
		t.Fatal(err)
	}
	if placed := must(heir.Place(ctx, island))(t); placed.Number != 1 || placed.Node.ID != heir.ID {
		t.Errorf("after the lock, the island is placed as %+v", placed)
	}
}
