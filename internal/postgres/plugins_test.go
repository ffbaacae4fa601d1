package postgres_test

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

// files takes names and texts in turn.
func files(pairs ...string) fstest.MapFS {
	folder := fstest.MapFS{}
	for pair := range slices.Chunk(pairs, 2) {
		folder["schema/"+pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return folder
}

func migrateMail(t *testing.T, pool *pgxpool.Pool, pairs ...string) (int, error) {
	steps, err := postgres.ReadPluginMigrations("mail", files(pairs...))
	if err != nil {
		return 0, err
	}
	ran, err := postgres.MigratePlugins(t.Context(), pool, steps)
	return len(ran), err
}

func scalar(t *testing.T, pool *pgxpool.Pool, sql string) (text string) {
	t.Helper()
	if err := pool.QueryRow(t.Context(), sql).Scan(&text); err != nil {
		t.Fatal(err)
	}
	return text
}

func TestProcessesThatStartTogetherRunEachPluginMigrationOnce(t *testing.T) {
	t.Parallel()
	url := dbtest.URL(t)
	pool := dbtest.Connect(t, url)
	mustExec(t, pool, "ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO PUBLIC; ALTER DEFAULT PRIVILEGES GRANT ALL ON SEQUENCES TO PUBLIC")
	schema := []string{
		"10_seed.sql", "INSERT INTO \"Mail, box\" DEFAULT VALUES",
		"2_tables.sql", "\uFEFF-- +goose Up\r\nCREATE TABLE \"Mail, box\" (id serial);\r\n-- +goose Down\r\nDROP TABLE \"Mail, box\";",
		"._2_tables.sql", "\x00", "README.md", "",
	}
	var starts sync.WaitGroup
	for range 4 {
		own := dbtest.Connect(t, url+"&pool_max_conns=1")
		starts.Go(func() {
			if _, err := migrateMail(t, own, schema...); err != nil {
				t.Error(err)
			}
		})
	}
	starts.Wait()
	const state = `SELECT concat(count(*), has_table_privilege('pg_monitor', '"Mail, box"', 'SELECT'), has_sequence_privilege('pg_monitor', '"Mail, box_id_seq"', 'USAGE')) FROM "Mail, box"`
	if got := scalar(t, pool, state); got != "1ff" {
		t.Errorf("rows and others' rights: %s", got)
	}
	mustExec(t, pool, `GRANT ALL ON "Mail, box" TO PUBLIC`)
	if ran, err := migrateMail(t, pool, schema...); ran != 0 || err != nil || scalar(t, pool, state) != "1ff" {
		t.Errorf("the next start ran %d (%v), and left %s", ran, err, scalar(t, pool, state))
	}
}

func TestAPluginsMistakesInMigrationsAreNamedAndChangeNothing(t *testing.T) {
	t.Parallel()
	pool := dbtest.New(t)
	const first, second = "CREATE TABLE mail (text text DEFAULT '--a');", "CREATE INDEX ON mail (text);"
	if _, err := migrateMail(t, pool, "2.sql", first, "4.sql", second); err != nil {
		t.Fatal(err)
	}
	if _, err := migrateMail(t, pool, "2_mail.sql", "-- It's mail; commit;\n"+strings.ReplaceAll(first, " (", "\n("), "4.sql", second); err != nil {
		t.Errorf("with another comment and spacing: %v", err)
	}
	for want, schema := range map[string][]string{
		"no .sql file":                       {"a.txt", ""},
		"must begin with its number":         {"mail.sql", first},
		"the same number":                    {"2_a.sql", first, "02_b.sql", first},
		"UTF-8":                              {"2.sql", "\xff\xfeC\x00"},
		"BEGIN or COMMIT":                    {"2.sql", "BEGIN;\n" + first + "\nCOMMIT;"},
		`schema "public"`:                    {"2.sql", "CREATE TABLE public.mail ()"},
		"2 of plugin mail has been edited":   {"2.sql", strings.Replace(first, "--a", "--b", 1), "4.sql", second},
		"give it a higher number":            {"2.sql", first, "3.sql", "", "4.sql", second},
		"its file is gone":                   {"4.sql", second},
		"newer version of the plugin":        {"2.sql", first},
		"migration 5 of plugin mail, line 2": {"2.sql", first, "4.sql", second, "5.sql", "DROP TABLE mail;\nSELECT nothing;"},
		"other.mail, which no backup":        {"2.sql", first, "4.sql", second, "5.sql", "CREATE SCHEMA other; CREATE TABLE other.mail ()"},
	} {
		if _, err := migrateMail(t, pool, schema...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if got := scalar(t, pool, "SELECT concat(count(*), to_regclass('mail')) FROM plugin_migrations"); got != "2mail" {
		t.Errorf("afterwards: %s", got)
	}
}

func FuzzReadPluginMigrations(f *testing.F) {
	f.Add("0001_a.sql", "\uFEFF/* a */ SELECT '--';\r\n-- +goose Down\nCOMMIT;")
	f.Fuzz(func(t *testing.T, name, text string) {
		if steps, err := postgres.ReadPluginMigrations("p", files(name, text)); err == nil {
			if missing, err := postgres.Missing(steps, steps); err != nil || len(missing) > 0 || strings.ContainsRune(steps[0].SQL, 0) {
				t.Errorf("%q: %v, %v", steps, missing, err)
			}
		}
	})
}

func TestCase44AForeignKeyWithNoRuleDoesNotStopADeletion(t *testing.T) {
	t.Parallel()
	pool := dbtest.New(t)
	mustExec(t, pool, `
		INSERT INTO accounts (username, username_key, password_hash) VALUES ('a', 'a', ''), ('b', 'b', '');
		INSERT INTO characters (account_id, name, name_key) VALUES (1, 'A', 'a'), (2, 'B', 'b');
		CREATE TABLE guilds (id int PRIMARY KEY, leader bigint REFERENCES characters);
		CREATE TABLE "My pets" (id int PRIMARY KEY, owner bigint NOT NULL REFERENCES characters, mother int REFERENCES "My pets");
		CREATE TABLE tricks (pet int NOT NULL REFERENCES "My pets");
		CREATE TABLE orders (account bigint REFERENCES accounts ON DELETE RESTRICT);
		INSERT INTO guilds VALUES (1, 1), (2, 2);
		INSERT INTO "My pets" VALUES (1, 1, NULL), (2, 2, 1);
		INSERT INTO tricks VALUES (1), (2);
		INSERT INTO orders VALUES (2)`)
	remove := func(id int64) error {
		return pgx.BeginFunc(t.Context(), pool, func(tx pgx.Tx) error { return postgres.DeleteRow(t.Context(), tx, "accounts", id) })
	}
	if err := remove(1); err != nil {
		t.Fatal(err)
	}
	if err := remove(2); !errors.Is(err, postgres.ErrReferenced) {
		t.Errorf("against ON DELETE RESTRICT: %v", err)
	}
	got := scalar(t, pool, `SELECT concat_ws(' ', (SELECT string_agg(name, '') FROM characters), (SELECT string_agg(g::text, '' ORDER BY id) FROM guilds g),
		(SELECT string_agg(p::text, '') FROM "My pets" p), (SELECT string_agg(k::text, '') FROM tricks k))`)
	if want := "B (1,)(2,2) (2,2,) (2)"; got != want {
		t.Errorf("left %s, want %s", got, want)
	}
}
