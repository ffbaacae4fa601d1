package backup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/store"
)

// Why a restore is refused.
var (
	ErrNotEmpty = errors.New("the database already has accounts")
	ErrInUse    = errors.New("Waystone is running on the database")
)

// scratch is where a backup of an older schema is rebuilt and migrated. It
// exists only inside the restore's transaction.
const scratch = "waystone_restore"

// Restore replaces everything in a migrated database with the backup, in one
// transaction. Unless overwrite is set, the database must have no accounts. It
// calls progress after each table.
func (a *Archive) Restore(ctx context.Context, pool *pgxpool.Pool, overwrite bool, progress func(Table)) error {
	ctx = postgres.Patient(ctx)
	return pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		if err := postgres.LockSchema(ctx, tx); err != nil {
			return err
		}
		schema, err := prepare(ctx, tx, "EXCLUSIVE")
		if err != nil {
			return err
		}
		if err := checkTarget(ctx, tx, overwrite); err != nil {
			return err
		}
		r := &restore{tx: tx, archive: a, progress: progress, loaded: make(map[string]bool), rebuilt: make(map[string]Table), sequences: a.Sequences}
		if a.Schema < postgres.LatestVersion() {
			if err := r.rebuild(ctx, schema); err != nil {
				return fmt.Errorf("migrate the backup from schema %d: %w", a.Schema, err)
			}
		}
		if err := r.fill(ctx, schema); err != nil {
			return err
		}
		for _, table := range a.Tables {
			if !r.loaded[table.Name] {
				return fmt.Errorf("the backup has a table %s that Waystone did not make: create it first, as by starting the server once with its plugin", table.Name)
			}
		}
		if len(r.rebuilt) > 0 {
			if _, err := tx.Exec(ctx, "DROP SCHEMA "+scratch+" CASCADE"); err != nil {
				return err
			}
		}
		return store.New(tx).ForgetNodes(ctx)
	})
}

func checkTarget(ctx context.Context, tx pgx.Tx, overwrite bool) error {
	// Without the lock, an account made after the check would be erased.
	if _, err := tx.Exec(ctx, "LOCK TABLE accounts IN SHARE MODE"); err != nil {
		return err
	}
	target, err := store.New(tx).DescribeRestoreTarget(ctx)
	switch {
	case err != nil:
		return err
	case target.Accounts > 0 && !overwrite:
		return ErrNotEmpty
	case target.InUse:
		return ErrInUse
	}
	return nil
}

type restore struct {
	tx        pgx.Tx
	archive   *Archive
	progress  func(Table)
	loaded    map[string]bool  // the archive's tables that have been read
	rebuilt   map[string]Table // the tables in scratch, once it is migrated
	sequences map[string]int64
}

// rebuild makes the backup's schema in scratch, fills it, and migrates it as a
// running database would have been.
func (r *restore) rebuild(ctx context.Context, home string) error {
	queries := store.New(r.tx)
	if _, err := r.tx.Exec(ctx, "CREATE SCHEMA "+scratch); err != nil {
		return err
	}
	if err := queries.UseSchema(ctx, scratch); err != nil {
		return err
	}
	if err := postgres.Replay(ctx, r.tx, 0, r.archive.Schema); err != nil {
		return err
	}
	if err := r.fill(ctx, scratch); err != nil {
		return err
	}
	if err := postgres.Replay(ctx, r.tx, r.archive.Schema, postgres.LatestVersion()); err != nil {
		return err
	}
	tables, err := listTables(ctx, r.tx, scratch)
	if err != nil {
		return err
	}
	for _, table := range tables {
		r.rebuilt[table.Name] = table
	}
	if r.sequences, err = readSequences(ctx, r.tx, scratch); err != nil {
		return err
	}
	for name, next := range r.archive.Sequences {
		r.sequences[name] = max(r.sequences[name], next) // a studio's own are not in scratch
	}
	return queries.UseSchema(ctx, home)
}

// fill empties every table of schema and loads it, with its triggers off: they
// guard against changes, or make rows that the backup has already.
func (r *restore) fill(ctx context.Context, schema string) error {
	tables, err := listTables(ctx, r.tx, schema)
	if err != nil {
		return err
	}
	var names []string
	var disable, enable string
	for _, table := range tables {
		name, _ := table.in(schema)
		names = append(names, name)
		disable += "ALTER TABLE " + name + " DISABLE TRIGGER USER;"
		enable += "ALTER TABLE " + name + " ENABLE TRIGGER USER; ANALYZE " + name + ";"
	}
	if _, err := r.tx.Exec(ctx, disable+"TRUNCATE "+strings.Join(names, ", ")+"; SET CONSTRAINTS ALL DEFERRED"); err != nil {
		return fmt.Errorf("empty the tables: %w", err)
	}
	for _, table := range tables {
		if err := r.load(ctx, schema, table.Name); err != nil {
			return fmt.Errorf("restore table %s: %w", table.Name, err)
		}
	}
	if _, err := r.tx.Exec(ctx, "SET CONSTRAINTS ALL IMMEDIATE;"+enable); err != nil {
		return fmt.Errorf("check the restored tables: %w", err)
	}
	return writeSequences(ctx, r.tx, schema, r.sequences)
}

// load fills one table from scratch if it was rebuilt there, else from the
// archive if it is there.
func (r *restore) load(ctx context.Context, schema, tableName string) error {
	if table, ok := r.rebuilt[tableName]; ok {
		to, columns := table.in(schema)
		from, _ := table.in(scratch)
		_, err := r.tx.Exec(ctx, fmt.Sprintf("INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE SELECT %[2]s FROM %[3]s", to, columns, from))
		return err
	}
	i := slices.IndexFunc(r.archive.Tables, func(t Table) bool { return t.Name == tableName })
	if i < 0 {
		return nil
	}
	table := r.archive.Tables[i]
	file, err := r.archive.files.Open(table.file())
	if err != nil {
		return fmt.Errorf("the backup is damaged: %w", err)
	}
	defer file.Close()
	name, columns := table.in(schema)
	copied, err := r.tx.Conn().PgConn().CopyFrom(ctx, file, fmt.Sprintf("COPY %s (%s) FROM STDIN", name, columns))
	if err != nil {
		return err
	}
	if copied.RowsAffected() != table.Rows {
		return fmt.Errorf("the backup is damaged: it has %d rows and should have %d", copied.RowsAffected(), table.Rows)
	}
	r.loaded[tableName] = true
	r.progress(table)
	return nil
}
