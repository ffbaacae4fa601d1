package soak

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

// TestLocksClockAndReadOnly does to a database that allows 15 connections what its
// other users and its host do, while bots trade. Nobody may be dropped.
func TestLocksClockAndReadOnly(t *testing.T) {
	share(t)
	hold := sized(lease()+time.Second, 25*time.Second)
	direct, setClock := startWithFakeClock(t)
	rented := dbtest.AsOwner(t, direct, 15)
	nextRelease := buildNextRelease(t)
	o := newOutage(t, rented, direct, "WAYSTONE_LEASE="+lease().String())

	o.lockSessions(hold)
	o.lockCharacter(sized(0, hold))
	o.turnReadOnly(sized(0, 5*time.Second))
	for range sized(1, 8) {
		o.stepClock(setClock, 10*time.Second)
		o.stepClock(setClock, 0)
	}
	o.migrateBehindAReport(exec.Command(nextRelease, rented), sized(0, hold))

	o.stopTrading()
	o.crowd.audit()
	if restarts := o.server.Metric("waystone_restarts_total"); restarts > 0 {
		t.Errorf("%v parts of the server restarted", restarts)
	}
	o.server.Stop()
}

// holdLock runs sql in a transaction, which stays open until release.
func holdLock(t *testing.T, pool *pgxpool.Pool, sql string, args ...any) (release func()) {
	t.Helper()
	tx, err := pool.Begin(t.Context())
	must(t, err)
	release = func() { tx.Rollback(context.Background()) }
	t.Cleanup(release)
	_, err = tx.Exec(t.Context(), "SET LOCAL idle_in_transaction_session_timeout = 0")
	must(t, err)
	_, err = tx.Exec(t.Context(), sql, args...)
	must(t, err)
	return release
}

// playOn checks, again and again for the given time, that the lease is renewed, a
// walker is saved and trades commit. The walker then leaves.
func (o *outage) playOn(fault string, length time.Duration) (walkerID int64) {
	t, w := o.t, newWalker(o.t, o.pool)
	defer w.Close()
	var worst float64
	for end := time.Now().Add(length); ; {
		heartbeat, x := o.heartbeat(), w.x()
		trades, _ := o.crowd.totals()
		apptest.Eventually(t, fault+": the lease is renewed, the walker is saved and bots trade", func() bool {
			saved, err := w.savedX()
			must(t, errors.Join(err, w.Err()))
			worst = max(worst, (w.x()-saved)/walkSpeed)
			now, _ := o.crowd.totals()
			return saved > x && now > trades && !o.heartbeat().Equal(heartbeat)
		})
		if time.Now().After(end) {
			break
		}
	}
	t.Logf("%s: play went on, with saves at most %.1f s old", fault, worst)
	if *full && worst > 5 {
		t.Errorf("%s: want saves at most 5 s old", fault)
	}
	return w.id
}

func (o *outage) heartbeat() (at time.Time) {
	o.t.Helper()
	must(o.t, o.pool.QueryRow(o.t.Context(), "SELECT heartbeat_at FROM nodes").Scan(&at))
	return at
}

func (o *outage) holds(sql string, args ...any) (is bool) {
	o.t.Helper()
	must(o.t, o.pool.QueryRow(o.t.Context(), sql, args...).Scan(&is))
	return is
}

// lockSessions locks that table while 30 people use the portal.
func (o *outage) lockSessions(length time.Duration) {
	t, alice := o.t, apptest.NewAPI(o.t, o.server.Portal).Login("alice")
	release := holdLock(t, o.pool, "LOCK TABLE sessions")
	ctx, stop := context.WithCancel(t.Context())
	var visitors sync.WaitGroup
	for range 30 {
		visitors.Go(func() {
			for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
				_ = alice.Do("GET", "/characters", nil, nil) // it waits, and fails
			}
		})
	}
	apptest.Eventually(t, "the portal's connections are used up", func() bool {
		return o.holds("SELECT count(*) >= 4 FROM pg_locks WHERE relation = 'sessions'::regclass AND NOT granted")
	})
	o.playOn("sessions locked", length)
	if o.server.Metric("waystone_database_up") != 1 {
		t.Error("a locked table passes for a database that is down")
	}
	stop()
	release()
	visitors.Wait()
	o.checkRecovery()
}

// lockCharacter locks the rows of a walker and of a trader, whose trades then fail.
func (o *outage) lockCharacter(length time.Duration) {
	t, locked := o.t, newWalker(o.t, o.pool)
	defer locked.Close()
	release := holdLock(t, o.pool, "UPDATE characters SET look = look WHERE id IN ($1, $2)", locked.id, o.crowd.all[0].CharacterID)
	leaver := o.playOn("characters locked", length)
	apptest.Eventually(t, "another player's departure is saved", func() bool {
		return o.holds("SELECT node_id IS NULL FROM characters WHERE id = $1", leaver)
	})
	walked := locked.x()
	release()
	locked.awaitSaveBeyond(walked)
	o.checkRecovery()
}

// turnReadOnly is a failover: connections are cut, and for a while new ones lead to
// a server that refuses writes. Those stay read-only for as long as they live.
func (o *outage) turnReadOnly(length time.Duration) {
	t := o.t
	for _, sql := range []string{
		"ALTER ROLE game SET default_transaction_read_only = on",
		"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'game'",
	} {
		_, err := o.pool.Exec(t.Context(), sql)
		must(t, err)
	}
	over := time.After(length)
	apptest.Eventually(t, "a write is refused as read-only", func() bool { return o.login() != nil && strings.Contains(o.server.Log(), "read-only") })
	apptest.Eventually(t, "the metric and /readyz say so", func() bool { return o.server.Metric("waystone_database_up") == 0 && !o.server.Ready() })
	<-over
	heartbeat := o.heartbeat()
	_, err := o.pool.Exec(t.Context(), "ALTER ROLE game RESET default_transaction_read_only")
	must(t, err)

	back := time.Now()
	if err := o.login(); err != nil {
		t.Errorf("the first login afterwards: %v", err)
	}
	apptest.Eventually(t, "the world is back", func() bool {
		return o.server.Metric("waystone_database_up") == 1 && o.holds("SELECT EXISTS (SELECT FROM live_nodes WHERE heartbeat_at <> $1)", heartbeat)
	})
	took := time.Since(back)
	t.Logf("read-only: the world was back after %v", took.Round(100*time.Millisecond))
	if *full && took > 3*time.Second {
		t.Error("want at most 3 s")
	}
	o.checkRecovery()
}

func (o *outage) stepClock(set func(time.Duration), offset time.Duration) {
	set(offset)
	var now time.Time
	must(o.t, o.pool.QueryRow(o.t.Context(), "SELECT now()").Scan(&now))
	if ahead := time.Until(now); (ahead - offset).Abs() > 4*time.Second {
		o.t.Fatalf("the database's clock is %v ahead, want %v", ahead, offset)
	}
	time.Sleep(sized(3*cluster.HeartbeatInterval(lease()), lease()+2*time.Second)) // the reaper's rounds, in which nothing may happen
	o.checkRecovery()
}

func (o *outage) migrateBehindAReport(migrate *exec.Cmd, length time.Duration) {
	t := o.t
	release := holdLock(t, o.pool, "SELECT count(*) FROM characters")
	migration := apptest.Launch(t, migrate)
	apptest.Eventually(t, "the migration says what it waits for", func() bool { return strings.Contains(migration.Log(), "on characters") })
	o.playOn("a migration waiting", length)
	release()
	if result := migration.Wait(); result.Code != 0 || !o.holds("SELECT count(title) = 0 FROM characters") {
		t.Errorf("the migration ended with %+v", result)
	}
	o.checkRecovery()
}

// buildNextRelease returns a program that migrates to a schema with one more column.
func buildNextRelease(t *testing.T) string {
	dir := t.TempDir()
	program, migration, overlay := filepath.Join(dir, "migrate"), filepath.Join(dir, "next.sql"), filepath.Join(dir, "overlay.json")
	must(t, os.WriteFile(migration, []byte("ALTER TABLE characters ADD COLUMN title text;"), 0o600))
	replacements, err := json.Marshal(map[string]any{"Replace": map[string]string{filepath.Join(apptest.Root(), "db/schema/9999_next.sql"): migration}})
	must(t, err)
	must(t, os.WriteFile(overlay, replacements, 0o600))
	build := exec.Command("go", "build", "-buildvcs=false", "-overlay", overlay, "-o", program, "./testdata/migrate")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return program
}
