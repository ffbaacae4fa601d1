package postgres

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/waystone-mmo/waystone/db"
	"github.com/waystone-mmo/waystone/internal/store"
)

const insufficientPrivilege = "42501"

// Migrate brings the schema up to date, one transaction a migration, and
// returns its version before and after. Processes that call it at once take
// turns. It changes nothing in a database that a newer release has migrated.
func Migrate(ctx context.Context, pool *pgxpool.Pool) (from, to int64, err error) {
	ctx = Patient(ctx)
	// The lock has a connection of its own, so that a pool of one is enough.
	conn, err := pgx.ConnectConfig(ctx, pool.Config().ConnConfig)
	if err != nil {
		return 0, 0, fmt.Errorf("connect to migrate: %w", err)
	}
	defer conn.Close(ctx)
	err = pgx.BeginFunc(ctx, conn, func(lock pgx.Tx) error {
		if err := LockSchema(ctx, lock); err != nil {
			return err
		}
		from, to, err = migrate(ctx, pool)
		return err
	})
	// Since PostgreSQL 15, only a database's owner may create tables in it.
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == insufficientPrivilege {
		return 0, 0, fmt.Errorf("cannot set up the database's tables (%s): make the user in DATABASE_URL the owner of the database and of any tables in it", refusal.Message)
	}
	return from, to, err
}

// LockSchema keeps other processes from migrating until tx ends, however long
// tx stays idle.
func LockSchema(ctx context.Context, tx pgx.Tx) error {
	queries := store.New(tx)
	if err := queries.LimitIdleTransactions(ctx, 0, true); err != nil {
		return fmt.Errorf("lock the schema: %w", err)
	}
	if err := queries.LockSchema(ctx); err != nil {
		return fmt.Errorf("lock the schema: %w", err)
	}
	return nil
}

func migrate(ctx context.Context, pool *pgxpool.Pool) (from, to int64, err error) {
	files, err := fs.Sub(db.Schema, "schema")
	if err != nil {
		return 0, 0, err
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, stdlib.OpenDBFromPool(pool), files, goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return 0, 0, fmt.Errorf("read the migrations: %w", err)
	}
	defer provider.Close()
	if from, to, err = provider.GetVersions(ctx); err != nil {
		return 0, 0, fmt.Errorf("read the schema's version: %w", err)
	}
	if from > to {
		return 0, 0, fmt.Errorf("the database is from a newer release of Waystone (schema %d, and this release knows %d): "+
			"run that release, or restore an older backup into another database", from, to)
	}
	if _, err := provider.Up(ctx); err != nil {
		return 0, 0, fmt.Errorf("migrate the database from schema %d: %w", from, err)
	}
	return from, to, nil
}

// Replay runs in tx the migrations after version from, up to version to, in the
// schema that is first on the search path. It records nothing.
func Replay(ctx context.Context, tx pgx.Tx, from, to int64) error {
	for file, version := range migrations() {
		if version <= from || version > to {
			continue
		}
		// A migration has no Down part, and goose's markers are SQL comments.
		text, err := db.Schema.ReadFile(file)
		if err == nil {
			_, err = tx.Exec(ctx, string(text))
		}
		if err != nil {
			return fmt.Errorf("run %s: %w", file, err)
		}
	}
	return nil
}

// LatestVersion returns the version of the schema that this release uses.
func LatestVersion() (latest int64) {
	for _, version := range migrations() {
		latest = version
	}
	return latest
}

// migrations yields each embedded file with its version, oldest first.
func migrations() iter.Seq2[string, int64] {
	return func(yield func(string, int64) bool) {
		files, _ := fs.Glob(db.Schema, "schema/*.sql") // the pattern is well formed
		for _, file := range files {
			if version, err := goose.NumericComponent(file); err == nil && !yield(file, version) {
				return
			}
		}
	}
}
