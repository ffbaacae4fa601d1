package postgres_test

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/db"
	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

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

func TestAMigrationBehindAnOpenReadLetsOthersThroughAndSaysWhy(t *testing.T) {
	t.Parallel()
	url := dbtest.URLAt(t, 10) // the next migration alters characters
	game := dbtest.Connect(t, url)
	report, err := dbtest.Connect(t, url+"&application_name=report&pool_max_conns=1").Begin(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer report.Rollback(t.Context())
	if _, err := report.Exec(t.Context(), "SET LOCAL idle_in_transaction_session_timeout = 0; TABLE characters"); err != nil {
		t.Fatal(err)
	}

	migration := apptest.Launch(t, apptest.NewSite(t, "DATABASE_URL="+url).Command("migrate"))
	apptest.Eventually(t, "the migration names what it waits for", func() bool {
		mustExec(t, game, "UPDATE characters SET x = 1") // times out if it queues behind the migration
		return strings.Contains(migration.Log(), fmt.Sprintf("PID %d (waystone, report, open for", report.Conn().PgConn().PID()))
	})
	mustExec(t, game, "UPDATE characters SET x = 1")
	if err := report.Commit(t.Context()); err != nil {
		t.Fatal(err)
	}
	if result := migration.Wait(); result.Code != 0 || !strings.Contains(result.Stdout, "from version 10") {
		t.Errorf("after the report: %+v", result)
	}
}

func TestRolesThatAHostGrantsNewTablesToGetNoneOfOurs(t *testing.T) {
	t.Parallel()
	// Roles belong to the whole server, so two of PostgreSQL's own play the parts.
	const anonymous, analyst = "pg_signal_backend", "pg_read_all_settings"
	const host = `ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT ALL ON TABLES TO ` + anonymous + ` WITH GRANT OPTION;
		ALTER DEFAULT PRIVILEGES GRANT ALL ON SEQUENCES TO PUBLIC;
		CREATE TABLE shop_orders (id integer);`
	for name, url := range map[string]string{"new": dbtest.EmptyURL(t), "released": dbtest.URLAt(t, 11), "current": dbtest.URL(t)} {
		pool := dbtest.Connect(t, url)
		mustExec(t, pool, host+"GRANT ALL ON ALL TABLES IN SCHEMA public TO "+anonymous+", "+analyst+"; GRANT ALL ON ALL SEQUENCES IN SCHEMA public TO PUBLIC")
		if _, _, err := postgres.Migrate(t.Context(), pool); err != nil {
			t.Fatal(err)
		}
		reachable := func(role string) []string {
			rows, _ := pool.Query(t.Context(), `
				SELECT relname::text FROM pg_class WHERE relnamespace = 'public'::regnamespace AND CASE relkind
					WHEN 'S' THEN has_sequence_privilege($1, oid, 'USAGE, SELECT, UPDATE')
					ELSE has_table_privilege($1, oid, 'SELECT, INSERT, UPDATE, DELETE, TRUNCATE, REFERENCES, TRIGGER') END`, role)
			names, err := pgx.CollectRows(rows, pgx.RowTo[string])
			if err != nil {
				t.Fatal(err)
			}
			return names
		}
		if got := reachable(anonymous); !slices.Equal(got, []string{"shop_orders"}) {
			t.Errorf("%s database: the anonymous role reaches %v, want only the studio's table", name, got)
		}
		if name != "new" && !slices.Contains(reachable(analyst), "ledger") {
			t.Errorf("%s database: a grant that the studio made itself is gone", name)
		}
	}
}

func TestAStudiosTableWithOneOfOurNamesKeepsItsGrants(t *testing.T) {
	t.Parallel()
	pool := dbtest.Connect(t, dbtest.EmptyURL(t))
	mustExec(t, pool, "ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO PUBLIC; CREATE TABLE notes ()")
	if _, _, err := postgres.Migrate(t.Context(), pool); err == nil || !strings.Contains(err.Error(), `"notes" already exists`) {
		t.Errorf("got %v", err)
	}
	mustExec(t, pool, "SET LOCAL ROLE pg_monitor; TABLE notes")
}
