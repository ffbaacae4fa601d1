package backup_test

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/cli/backup"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

// players fits schema 4 and every later one. The third character is deleted, so
// its id must not come back.
const players = `
INSERT INTO accounts (username, username_key, password_hash) VALUES ('Zoë', 'zoe', E'a\tb\n\\.\n\\N'), ('さくら', 'sakura', '');
INSERT INTO characters (account_id, name, name_key, x, experience) VALUES (1, 'A', 'a', 0.1::float8 + 0.2, 9007199254740993), (2, 'B', 'b', 'NaN', 0), (2, 'C', 'c', 0, 0);
DELETE FROM characters WHERE name = 'C';`

const valuables = `
INSERT INTO holdings VALUES (1, 'gold', 5);
INSERT INTO cookies VALUES ('hash', '\x00ff5c0a', now());
INSERT INTO transfers (key, reason) VALUES ('k', 'loot');
INSERT INTO ledger (transfer_id, character_id, item, change, balance) VALUES (1, 1, 'gold', 5, 5);
INSERT INTO audit_log (actor, action) VALUES ('console', 'test');
UPDATE site_settings SET maintenance = true;`

const evidence = `
INSERT INTO reports (created_at, source, filed_by, character_id, account_id, text) VALUES (now(), 'server', '', 1, 1, 'too fast');
INSERT INTO clips (key, data, texts) VALUES ('k', '\x00ff5c0a', ARRAY['', 'NULL', 'a "wolf", {big}\']);
INSERT INTO report_clips VALUES (1, 1);
INSERT INTO clip_players VALUES (1, 0, 1, 1, 'A');
INSERT INTO clip_lines (clip_id, report_id, at, channel, account_id, character_id, speaker, text) VALUES (1, 1, now(), 'whisper', 1, 1, 'A', 'psst');
INSERT INTO map_pictures (hash, png) VALUES ('\x01', '\x89504e470d0a');
INSERT INTO clip_pictures VALUES (1, -1, 1);`

const node = `INSERT INTO nodes (name, world, host, port, capacity, expires_at) VALUES ('n', 'main', 'h', 1, 1, now() + '1 hour');`

func exec(t *testing.T, pool *pgxpool.Pool, sql string) {
	t.Helper()
	if _, err := pool.Exec(t.Context(), sql); err != nil {
		t.Fatal(err)
	}
}

func value(t *testing.T, pool *pgxpool.Pool, sql string) (text string) {
	t.Helper()
	if err := pool.QueryRow(t.Context(), sql).Scan(&text); err != nil {
		t.Fatal(err)
	}
	return text
}

// contents returns every row of every table.
func contents(t *testing.T, pool *pgxpool.Pool) string {
	return value(t, pool, `SELECT string_agg(query_to_xml(format('SELECT t::text FROM %I t ORDER BY 1', tablename), true, true, '')::text, '' ORDER BY tablename)
		FROM pg_tables WHERE schemaname = 'public' AND tablename <> 'goose_db_version'`)
}

func write(t *testing.T, pool *pgxpool.Pool, progress func(backup.Table)) []byte {
	t.Helper()
	var file bytes.Buffer
	if _, err := backup.Write(t.Context(), pool, &file, progress); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func restore(t *testing.T, pool *pgxpool.Pool, file []byte, overwrite bool) error {
	archive, err := backup.Open(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return err
	}
	return archive.Restore(t.Context(), pool, overwrite, ignore)
}

func ignore(backup.Table) {}

func TestABackupIsOneSnapshotAndRestoresExactly(t *testing.T) {
	t.Parallel()
	source, target := dbtest.New(t), dbtest.New(t)
	exec(t, source, players+valuables+evidence)
	want := contents(t, source)
	file := write(t, source, func(table backup.Table) {
		if table.Name == "accounts" { // players go on playing
			exec(t, source, `INSERT INTO accounts (username, username_key, password_hash) VALUES ('Late', 'late', '');
				INSERT INTO characters (account_id, name, name_key) VALUES (3, 'D', 'd'); UPDATE holdings SET count = 6`)
		}
	})
	if err := restore(t, target, file, false); err != nil {
		t.Fatal(err)
	}
	if got := contents(t, target); got != want {
		t.Errorf("restored\n%s\nwant\n%s", got, want)
	}
	if id := value(t, target, `INSERT INTO characters (account_id, name, name_key) VALUES (1, 'E', 'e') RETURNING id::text`); id != "5" {
		t.Errorf("the next character got id %s, which was used before", id)
	}
	if _, err := target.Exec(t.Context(), "DELETE FROM audit_log"); err == nil {
		t.Error("the audit log is no longer append-only")
	}
}

func TestRestoreWaitsForEveryProcessToStop(t *testing.T) {
	t.Parallel()
	pool := dbtest.New(t)
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	reaper := &cluster.Reaper{Pool: pool, Log: slog.New(slog.DiscardHandler), Lease: time.Hour} // as web runs, with no node
	go func() { stopped <- reaper.Serve(ctx) }()
	apptest.Eventually(t, "the process has started", func() bool { return value(t, pool, "SELECT count(*)::text FROM processes") == "1" })
	file := write(t, pool, ignore)

	if err := restore(t, pool, file, true); !errors.Is(err, backup.ErrInUse) {
		t.Errorf("under a running process: %v", err)
	}
	stop()
	<-stopped
	exec(t, pool, "INSERT INTO processes VALUES ('killed', now())")
	for range 2 { // the first must not bring back the process that the backup saw
		if err := restore(t, pool, file, true); err != nil {
			t.Errorf("after it has stopped: %v", err)
		}
	}
}

func TestRestoreOverwritesOnlyWhenToldAndFreesLeases(t *testing.T) {
	t.Parallel()
	pool := dbtest.New(t)
	exec(t, pool, players+valuables+node+"UPDATE characters SET node_id = 1")
	file := write(t, pool, ignore)
	exec(t, pool, "UPDATE holdings SET count = 99")

	if err := restore(t, pool, file, false); !errors.Is(err, backup.ErrNotEmpty) {
		t.Errorf("over accounts: %v", err)
	}
	if err := restore(t, pool, file, true); !errors.Is(err, backup.ErrInUse) {
		t.Errorf("under a running node: %v", err)
	}
	exec(t, pool, "UPDATE nodes SET expires_at = now()")
	if err := restore(t, pool, file, true); err != nil {
		t.Fatal(err)
	}
	if got := value(t, pool, "SELECT (SELECT count FROM holdings) || ' gold, ' || count(node_id) || ' online' FROM characters"); got != "5 gold, 0 online" {
		t.Error(got)
	}
}

// edited returns the archive with one file's text replaced.
func edited(t *testing.T, file []byte, name, from, to string) []byte {
	reader, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	for _, entry := range reader.File {
		if entry.Name != name {
			writer.Copy(entry)
			continue
		}
		r, _ := entry.Open()
		text, _ := io.ReadAll(r)
		w, _ := writer.Create(name)
		io.WriteString(w, strings.Replace(string(text), from, to, 1))
	}
	writer.Close()
	return out.Bytes()
}

func TestABadBackupChangesNothing(t *testing.T) {
	t.Parallel()
	pool := dbtest.New(t)
	exec(t, pool, players+valuables)
	good := write(t, pool, ignore)
	exec(t, pool, "UPDATE holdings SET count = 99; INSERT INTO transfers (key, reason) VALUES ('later', '')")
	before := contents(t, pool)
	flipped := bytes.Clone(good)
	flipped[bytes.Index(good, []byte("tables/ledger.tsv"))+32] ^= 0xff

	for want, file := range map[string][]byte{
		"only part of one":      good[:len(good)/2],
		"not a Waystone backup": []byte("PGDMP"),
		"newer release":         edited(t, good, "manifest.json", `"schema":`, `"schema":99`),
		"should have 1":         edited(t, good, "tables/holdings.tsv", "1\tgold\t5\n", ""),
		"table holdings":        edited(t, good, "tables/holdings.tsv", "5", "-5"),
		"table ledger":          flipped,
	} {
		if err := restore(t, pool, file, true); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if contents(t, pool) != before {
			t.Fatalf("%s: the database changed", want)
		}
	}
	exec(t, pool, "INSERT INTO transfers (key, reason) VALUES ('sequences are untouched too', '')")
}

func TestRestoreFromAnOlderSchemaWithAStudiosOwnTable(t *testing.T) {
	t.Parallel()
	const guilds = "CREATE TABLE guilds (id serial PRIMARY KEY, leader bigint REFERENCES characters);"
	old, target := dbtest.Connect(t, dbtest.URLAt(t, 4)), dbtest.New(t)
	exec(t, old, players+guilds+"INSERT INTO guilds (leader) VALUES (2)")
	file := write(t, old, ignore)

	if err := restore(t, target, file, false); err == nil || !strings.Contains(err.Error(), "table guilds") {
		t.Errorf("with nowhere to put a table: %v", err)
	}
	exec(t, target, guilds)
	if err := restore(t, target, file, false); err != nil {
		t.Fatal(err)
	}
	const same = `SELECT string_agg(concat(username, password_hash, c.name, x, experience, g.id), ',' ORDER BY c.id)
		|| nextval('characters_id_seq') || nextval('guilds_id_seq')
		FROM accounts a JOIN characters c ON c.account_id = a.id LEFT JOIN guilds g ON g.leader = c.id`
	if got, want := value(t, target, same), value(t, old, same); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := value(t, target, "SELECT count(*)::text FROM site_settings"); got != "1" {
		t.Errorf("a later migration's row is there %s times", got)
	}
}

func FuzzOpen(f *testing.F) {
	var seed bytes.Buffer
	writer := zip.NewWriter(&seed)
	manifest, _ := writer.CreateHeader(&zip.FileHeader{Name: "manifest.json"})
	io.WriteString(manifest, `{"format":1,"schema":1,"tables":[{"name":"secrets"}]}`)
	writer.Close()
	f.Add(seed.Bytes())
	f.Fuzz(func(t *testing.T, file []byte) {
		if archive, err := backup.Open(bytes.NewReader(file), int64(len(file))); err == nil && archive.Schema > postgres.LatestVersion() {
			t.Errorf("accepted schema %d", archive.Schema)
		}
	})
}
