package backup_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/cli/backup"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

// bothSchemas runs test on a database of the current schema and on one of the first
// release's, whose backup a restore has to migrate.
func bothSchemas(t *testing.T, test func(t *testing.T, source *pgxpool.Pool)) {
	t.Parallel()
	t.Run("current", func(t *testing.T) { test(t, dbtest.New(t)) })
	t.Run("released", func(t *testing.T) { test(t, dbtest.Connect(t, dbtest.URLAt(t, 11))) })
}

func TestRestoreLeavesOtherTablesAlone(t *testing.T) {
	bothSchemas(t, func(t *testing.T, source *pgxpool.Pool) {
		target := dbtest.New(t)
		exec(t, source, players)
		file := write(t, source, ignore)
		exec(t, target, `
			CREATE TABLE shop_orders (id serial, account_id bigint REFERENCES accounts ON DELETE CASCADE);
			INSERT INTO shop_orders (account_id) VALUES (NULL), (NULL);
			CREATE TABLE old_crashes () INHERITS (crashes);
			INSERT INTO old_crashes (id, node, message, stack) VALUES (1, '', '', '');
			CREATE SCHEMA forum; CREATE TABLE forum.posts (author bigint REFERENCES characters)`)
		const others = `SELECT concat((SELECT array_agg(o) FROM shop_orders o), (SELECT last_value FROM shop_orders_id_seq),
			(SELECT array_agg(c) FROM old_crashes c), (SELECT array_agg(p) FROM forum.posts p),
			(SELECT array_agg(pg_get_constraintdef(oid) ORDER BY conname) FROM pg_constraint WHERE conrelid IN ('shop_orders'::regclass, 'forum.posts'::regclass)))`
		unchangedBy := func(overwrite bool) error {
			before := value(t, target, others)
			err := restore(t, target, file, overwrite)
			if after := value(t, target, others); after != before {
				t.Errorf("the other tables went from\n%s\nto\n%s", before, after)
			}
			return err
		}

		if err := unchangedBy(false); err != nil {
			t.Fatal(err)
		}
		exec(t, target, "INSERT INTO shop_orders (account_id) VALUES (2); INSERT INTO forum.posts VALUES (1)")
		if err := unchangedBy(true); err != nil {
			t.Errorf("with references that the backup satisfies: %v", err)
		}
		exec(t, target, `INSERT INTO accounts (username, username_key, password_hash) VALUES ('Late', 'late', '');
			INSERT INTO shop_orders (account_id) VALUES (3)`)
		if err := unchangedBy(true); err == nil || !strings.Contains(err.Error(), "shop_orders is not in the backup") {
			t.Errorf("with a reference to an account that the backup lacks: %v", err)
		}
	})
}

func TestAStudiosRowsAreReplacedOnlyWhenTold(t *testing.T) {
	t.Parallel()
	pool := dbtest.New(t)
	exec(t, pool, "CREATE TABLE shop_orders (id integer); INSERT INTO shop_orders VALUES (1)")
	file := write(t, pool, ignore)
	exec(t, pool, "INSERT INTO shop_orders VALUES (2)")
	if err := restore(t, pool, file, false); !errors.Is(err, backup.ErrNotEmpty) || !strings.Contains(err.Error(), "shop_orders") {
		t.Errorf("over newer orders: %v", err)
	}
	if err := restore(t, pool, file, true); err != nil || value(t, pool, "SELECT sum(id)::text FROM shop_orders") != "1" {
		t.Errorf("when told to: %v", err)
	}
}

func TestTablesOfExtensionsAreSkippedAndThoseOfOtherSchemasNamed(t *testing.T) {
	bothSchemas(t, func(t *testing.T, source *pgxpool.Pool) {
		const (
			create = "CREATE TABLE spatial_ref_sys (srid serial); INSERT INTO spatial_ref_sys DEFAULT VALUES;"
			adopt  = "ALTER EXTENSION plpgsql ADD TABLE spatial_ref_sys; ALTER EXTENSION plpgsql ADD SEQUENCE spatial_ref_sys_srid_seq;"
		)
		exec(t, source, create)
		withIt := write(t, source, ignore) // as the first release made them
		exec(t, source, adopt+"CREATE SCHEMA forum; CREATE TABLE forum.posts ()")
		file := write(t, source, ignore)
		archive, err := backup.Open(bytes.NewReader(file), int64(len(file)))
		if err != nil || bytes.Contains(file, []byte("spatial_ref_sys")) || !slices.Equal(archive.Elsewhere, []string{"forum.posts"}) {
			t.Fatalf("%v: %+v", err, archive)
		}

		target := dbtest.New(t)
		exec(t, target, create+adopt+"INSERT INTO spatial_ref_sys DEFAULT VALUES")
		if err := restore(t, target, withIt, false); err != nil {
			t.Fatal(err)
		}
		if got := value(t, target, "SELECT count(*) || ' rows, then ' || nextval('spatial_ref_sys_srid_seq') FROM spatial_ref_sys"); got != "2 rows, then 3" {
			t.Errorf("the extension's table has %s", got)
		}
	})
}

func TestABackupHoldsNoKeys(t *testing.T) {
	bothSchemas(t, func(t *testing.T, source *pgxpool.Pool) {
		const keys = `INSERT INTO secrets VALUES ('play_token_key', '\xdeadbeef'); INSERT INTO certificates VALUES ('example.com', '\xdeadbeef')`
		exec(t, source, keys)
		file := write(t, source, ignore)
		files, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
		if err != nil {
			t.Fatal(err)
		}
		for _, entry := range files.File {
			if text, err := fs.ReadFile(files, entry.Name); err != nil || bytes.Contains(text, []byte("deadbeef")) {
				t.Errorf("%s has a key, or %v", entry.Name, err)
			}
		}

		target := dbtest.New(t)
		exec(t, target, keys)
		if err := restore(t, target, file, false); err != nil {
			t.Fatal(err)
		}
		got := value(t, target, "SELECT (SELECT count(*) FROM secrets) || ' secrets, ' || count(*) || ' certificate' FROM certificates")
		if got != "0 secrets, 1 certificate" {
			t.Errorf("the target has %s", got)
		}
	})
}

func TestRowsThatAPolicyHidesFailTheBackup(t *testing.T) {
	t.Parallel()
	pool := dbtest.Connect(t, dbtest.AsOwner(t, dbtest.EmptyURL(t), 15))
	exec(t, pool, `CREATE TABLE goose_db_version AS SELECT 1 AS version_id; CREATE TABLE shop_orders AS SELECT 1 AS id;
		ALTER TABLE shop_orders ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY`)
	if _, err := backup.Write(t.Context(), pool, new(bytes.Buffer), ignore); err == nil || !strings.Contains(err.Error(), "row-level security") {
		t.Errorf("got %v", err)
	}
}
