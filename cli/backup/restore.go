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

// Restore replaces the backup's tables in a migrated database, in one transaction,
// and leaves every other table as it is, but for those of plugins that came later, which
// start afresh. It makes the tables of a plugin that the database lacks. Unless overwrite is set, the database must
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
		r := &restore{tx: tx, archive: a, progress: progress, rebuilt: map[string]Table{}, loaded: map[string]bool{}, sequences: a.Sequences}
		later, err := r.matchPlugins(ctx)
		if err != nil {
			return err
		}
		if a.Schema < postgres.LatestVersion() || len(later) > 0 {
			if err := r.rebuild(ctx, later); err != nil {
				return fmt.Errorf("migrate the backup from schema %d: %w", a.Schema, err)
			}
		}
		tables, err := r.choose(ctx, schema, overwrite)
		if err != nil {
			return err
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
	loaded    map[string]bool  // the archive's tables that have been read
	sequences map[string]int64
}

// choose returns the tables of schema to replace: those of the backup, and those
// that migrations have added since.
func (r *restore) choose(ctx context.Context, schema string, overwrite bool) ([]Table, error) {
	present, ofExtensions, err := listTables(ctx, r.tx, schema)
	if err != nil {
		return nil, err
	}
	ours, err := store.New(r.tx).ListPluginRelations(ctx)
	if err != nil {
		return nil, fmt.Errorf("list the plugins' tables: %w", err)
	}
	ours = append(ours, postgres.Relations(postgres.LatestVersion())...)
	known := ofExtensions // a backup of schema 11 has the extensions' too
	var chosen []Table
	for _, table := range present {
		known = append(known, table.Name)
		_, inBackup := r.archive.table(table.Name)
		if inBackup && !slices.Contains(ours, table.Name) && !overwrite {
			if err := checkEmpty(ctx, r.tx, schema, table); err != nil {
				return nil, err
			}
		}
		if _, rebuilt := r.rebuilt[table.Name]; inBackup || rebuilt && !leftOut(table.Name) {
			chosen = append(chosen, table)
		}
	}
	for _, table := range r.archive.Tables {
		if !slices.Contains(known, table.Name) && !r.loaded[table.Name] { // a migration may have dropped one that was
			return nil, fmt.Errorf("the backup has a table %s that no migration made: create it first, as by starting the server once with its plugin", table.Name)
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
			if err := r.load(ctx, schema, table); err != nil {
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
func (r *restore) load(ctx context.Context, schema string, target Table) error {
	if _, ok := r.rebuilt[target.Name]; ok {
		return r.copyRebuilt(ctx, schema, target)
	}
	table, ok := r.archive.table(target.Name)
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
	r.loaded[table.Name] = true
	r.progress(table)
	return nil
}
