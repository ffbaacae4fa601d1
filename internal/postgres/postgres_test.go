package postgres_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/db"
	"github.com/waystone-mmo/waystone/internal/apptest"
	"github.com/waystone-mmo/waystone/internal/dbtest"
	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/tcprelay"
)

func TestConnectErrorsAreOneLineWithARemedyAndNoPassword(t *testing.T) {
	t.Parallel()
	_, server, _ := strings.Cut(dbtest.EmptyURL(t), "@")
	for url, want := range map[string]string{
		fmt.Sprintf("postgres://u:hunter2@127.0.0.1:%d/d", apptest.FreePort(t)): "refused): start PostgreSQL",
		"postgres://waystone:hunter2@" + server:                                 "password authentication failed",
		"postgres://u:x@hunter2@127.0.0.1/d":                                    "percent-encoded",
		"postgres://u:1/hunter2@127.0.0.1/d":                                    "percent-encoded",
		"postgres://u:hunter2%zz@127.0.0.1/d":                                   "percent-encoded",
		"mysql://u:hunter2@127.0.0.1/d":                                         "postgres://USER",
	} {
		_, err := postgres.Connect(t.Context(), url)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s: got %v, want %q", url, err, want)
		}
	}
}

func TestNodesMigratingAtOnceTakeTurns(t *testing.T) {
	t.Parallel()
	url := dbtest.EmptyURL(t) + "&pool_max_conns=1"
	var migrated atomic.Int32
	var nodes sync.WaitGroup
	for range 3 {
		pool := dbtest.Connect(t, url)
		nodes.Go(func() {
			from, to, err := postgres.Migrate(t.Context(), pool)
			if err != nil || to != postgres.LatestVersion() {
				t.Errorf("migrated to %d: %v", to, err)
			}
			if from != to {
				migrated.Add(1)
			}
		})
	}
	nodes.Wait()
	if migrated.Load() != 1 {
		t.Errorf("%d nodes did the work", migrated.Load())
	}
}

func TestADatabaseFromANewerReleaseIsRefused(t *testing.T) {
	t.Parallel()
	pool := dbtest.New(t)
	if _, err := pool.Exec(t.Context(), "INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)"); err != nil {
		t.Fatal(err)
	}
	if _, _, err := postgres.Migrate(t.Context(), pool); err == nil || !strings.Contains(err.Error(), "newer release") {
		t.Errorf("got %v", err)
	}
}

func TestAUserWhoMayNotCreateTablesIsToldTheRemedy(t *testing.T) {
	t.Parallel()
	url := dbtest.EmptyURL(t)
	mustExec(t, dbtest.Connect(t, url), "REVOKE CREATE ON SCHEMA public FROM PUBLIC") // the default since PostgreSQL 15
	_, _, err := postgres.Migrate(t.Context(), dbtest.Connect(t, url+"&role=pg_monitor"))
	if err == nil || !strings.Contains(err.Error(), "permission denied") || !strings.Contains(err.Error(), "the owner of the database") {
		t.Errorf("got %v", err)
	}
}

// Replay runs whole files inside one transaction.
func TestMigrationsOnlyGoUpAndAreTransactional(t *testing.T) {
	files, _ := fs.Glob(db.Schema, "schema/*.sql")
	for _, file := range files {
		text, _ := db.Schema.ReadFile(file)
		for _, banned := range []string{"+goose Down", "+goose NO TRANSACTION", "public."} {
			if strings.Contains(string(text), banned) {
				t.Errorf("%s has %q", file, banned)
			}
		}
	}
}

func TestCase23QueriesOnSilencedConnectionsTimeOut(t *testing.T) {
	t.Parallel()
	network, url := tcprelay.Before(t, dbtest.URL(t))
	pool := dbtest.Connect(t, url)
	const insert = "INSERT INTO secrets VALUES ('contested', '')"
	tx, err := pool.Begin(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if _, err := tx.Exec(t.Context(), insert); err != nil {
		t.Fatal(err)
	}
	mustExec(t, pool, "SELECT") // leaves an idle connection, too
	network.Silence()

	if err := tx.Commit(t.Context()); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a commit with no deadline of its own gave %v", err)
	}
	// The server must also give up the lock of the transaction that it will
	// never hear from again.
	apptest.Eventually(t, "the same row can be written", func() bool {
		_, err := pool.Exec(t.Context(), insert)
		return err == nil
	})
}

func TestAPatientQueryOutlastsTheTimeout(t *testing.T) {
	t.Parallel()
	pool := dbtest.Connect(t, dbtest.EmptyURL(t))
	sleep := fmt.Sprintf("SELECT pg_sleep(%f)", postgres.QueryTimeout.Seconds()+0.5)
	if _, err := pool.Exec(postgres.Patient(t.Context()), sleep); err != nil {
		t.Error(err)
	}
}

func mustExec(t *testing.T, pool *pgxpool.Pool, sql string) {
	t.Helper()
	if _, err := pool.Exec(t.Context(), sql); err != nil {
		t.Fatal(err)
	}
}
