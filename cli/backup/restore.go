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
	ErrNotEmpty = errors.New("the database is not empty")
	ErrInUse    = errors.New("Waystone is running on the database")
)

// scratch is where a backup of an older schema is rebuilt and migrated. It
// exists only inside the restore's transaction.
const scratch = "waystone_restore"

// Restore replaces the backup's tables in a migrated database, in one transaction,
// and leaves every other table as it is. Unless overwrite is set, the database must
// have no accounts, and no rows in a studio's table that the backup has too. It
// calls progress after each table.
func (a *Archive) Restore(ctx context.Context, pool *pgxpool.Pool, overwrite bool, progress func(Table)) error {
	ctx = postgres.WithoutTimeout(ctx)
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
		r := &restore{tx: tx, archive: a, progress: progress, rebuilt: make(map[string]Table), sequences: a.Sequences}
		tables, err := r.choose(ctx, schema, overwrite)
		if err != nil {
			return err
		}
		if a.Schema < postgres.LatestVersion() {
			if err := r.rebuild(ctx, schema); err != nil {
				return fmt.Errorf("migrate the backup from schema %d: %w", a.Schema, err)
			}
		}
		if err := r.fill(ctx, schema, tables); err != nil {
			return err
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
		return fmt.Errorf("%w (it has accounts)", ErrNotEmpty)
	case target.InUse:
		return ErrInUse
	}
	return nil
}

type restore struct {
	tx        pgx.Tx
	archive   *Archive
	progress  func(Table)
	rebuilt   map[string]Table // the tables in scratch, once it is migrated
	sequences map[string]int64
}

// choose returns the tables of schema to replace: those of the backup, and those
// that Waystone's migrations have added since.
func (r *restore) choose(ctx context.Context, schema string, overwrite bool) ([]Table, error) {
	present, ofExtensions, err := listTables(ctx, r.tx, schema)
	if err != nil {
		return nil, err
	}
	ours := postgres.Relations(postgres.LatestVersion())
	known := slices.Concat(ours, ofExtensions) // a backup of schema 11 has the extensions' too
	var chosen []Table
	for _, table := range present {
		known = append(known, table.Name)
		_, inBackup := r.archive.table(table.Name)
		isOurs := slices.Contains(ours, table.Name)
		if inBackup && !isOurs && !overwrite {
			if err := checkEmpty(ctx, r.tx, schema, table); err != nil {
				return nil, err
			}
		}
		if inBackup || isOurs && table.Name != certificatesTable {
			chosen = append(chosen, table)
		}
	}
	for _, table := range r.archive.Tables {
		if !slices.Contains(known, table.Name) {
			return nil, fmt.Errorf("the backup has a table %s that Waystone did not make: create it first, as by starting the server once with its plugin", table.Name)
		}
	}
	return chosen, nil
}

func checkEmpty(ctx context.Context, tx pgx.Tx, schema string, table Table) error {
	name, _ := table.in(schema)
	found, err := tx.Exec(ctx, fmt.Sprintf("LOCK TABLE ONLY %s IN SHARE MODE; SELECT FROM ONLY %[1]s LIMIT 1", name))
	if err == nil && found.RowsAffected() > 0 {
		return fmt.Errorf("%w (it has rows in the table %s, which is in the backup too)", ErrNotEmpty, table.Name)
	}
	return err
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
	tables, _, err := listTables(ctx, r.tx, scratch)
	if err != nil {
		return err
	}
	if err := r.fill(ctx, scratch, tables); err != nil {
		return err
	}
	if err := postgres.Replay(ctx, r.tx, r.archive.Schema, postgres.LatestVersion()); err != nil {
		return err
	}
	if tables, _, err = listTables(ctx, r.tx, scratch); err != nil {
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

// fill empties the given tables of schema and loads them, with their triggers off:
// they guard against changes, or make rows that the backup has already.
func (r *restore) fill(ctx context.Context, schema string, tables []Table) error {
	var names []string
	var disable, enable string
	for _, table := range tables {
		name, _ := table.in(schema)
		names = append(names, name)
		disable += "ALTER TABLE " + name + " DISABLE TRIGGER USER;"
		enable += "ALTER TABLE " + name + " ENABLE TRIGGER USER; ANALYZE " + name + ";"
	}
	return withoutForeignKeys(ctx, r.tx, names, func() error {
		// ONLY spares the tables that inherit from one of these.
		if _, err := r.tx.Exec(ctx, disable+"TRUNCATE ONLY "+strings.Join(names, ", ONLY ")+"; SET CONSTRAINTS ALL DEFERRED"); err != nil {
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
	})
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
	table, ok := r.archive.table(tableName)
	if !ok {
		return nil
	}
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
	r.progress(table)
	return nil
}
