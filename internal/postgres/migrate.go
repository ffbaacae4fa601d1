package postgres

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"log/slog"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/waystone-mmo/waystone/db"
	"github.com/waystone-mmo/waystone/internal/store"
)

const (
	// While a migration waits for a table's lock, every query of the running game
	// on that table waits behind it. So it waits no longer than migrationLockTimeout,
	// and tries again after migrationRetry.
	migrationLockTimeout = 200 * time.Millisecond
	migrationRetry       = time.Second
	// retriesPerWarning is how often a migration that cannot begin says so.
	retriesPerWarning = 10
)

// Migrate brings the schema up to date, one transaction a migration, and
// returns its version before and after. Processes that call it at once take
// turns. It changes nothing in a database that a newer release has migrated.
// It logs whatever it waits for.
func Migrate(ctx context.Context, pool *pgxpool.Pool) (from, to int64, err error) {
	ctx = WithoutTimeout(ctx)
	// It takes two connections, for the lock and for the work, which is all that a running
	// server may have left. A larger pool opens another while the first is being released.
	pool = Reserve(pool)
	defer pool.Close()
	conn, err := pgx.ConnectConfig(ctx, pool.Config().ConnConfig)
	if err == nil {
		defer conn.Close(ctx)
		err = pgx.BeginFunc(ctx, conn, func(lock pgx.Tx) error {
			if err := LockSchema(ctx, lock); err != nil {
				return err
			}
			from, to, err = migrate(ctx, pool)
			return err
		})
	}
	if failure, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		return 0, 0, explainConnect(failure.Config, failure)
	}
	// Since PostgreSQL 15, only a database's owner may create tables in it.
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == insufficientPrivilege {
		return 0, 0, fmt.Errorf("cannot set up the database's tables (%s): make the user in DATABASE_URL the owner of the database and of any tables in it", refusal.Message)
	}
	return from, to, err
}

// LockSchema keeps other processes from migrating until tx ends, however long
// tx stays idle.
func LockSchema(ctx context.Context, tx pgx.Tx) error {
	defer time.AfterFunc(2*migrationRetry, func() { slog.Info("waiting for another process's migration or restore") }).Stop()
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
	var steps []*goose.Migration
	for version, text := range migrations() {
		steps = append(steps, goose.NewGoMigration(version, &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
			return apply(ctx, tx, version, text)
		}}, nil))
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, stdlib.OpenDBFromPool(pool), nil,
		goose.WithGoMigrations(steps...), goose.WithDisableGlobalRegistry(true))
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
	if _, err := pool.Exec(ctx, protectOwn(from)); err != nil {
		return 0, 0, fmt.Errorf("keep other roles out of Waystone's tables: %w", err)
	}
	if 0 < from && from < to {
		slog.Info("migrating the database", "from", from, "to", to)
	}
	err = retryWhileLocked(ctx, pool, func() error {
		_, err := provider.Up(ctx)
		return err
	})
	if err != nil {
		return 0, 0, fmt.Errorf("migrate the database from schema %d: %w", from, err)
	}
	return from, to, nil
}

// retryWhileLocked repeats a migration for as long as other transactions are in its way.
func retryWhileLocked(ctx context.Context, pool *pgxpool.Pool, migrate func() error) error {
	for attempt := 0; ; attempt++ {
		if err := migrate(); !Contended(err) {
			return err
		}
		if attempt%retriesPerWarning == 0 {
			slog.Warn("the migration is waiting for other transactions to end; pg_terminate_backend(PID) ends one", "open", openTransactions(ctx, pool))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(migrationRetry):
		}
	}
}

// beginMigration first asks for the lock that a backup holds, which disturbs no player.
var beginMigration = fmt.Sprintf("SET LOCAL lock_timeout = %d; LOCK TABLE goose_db_version IN ROW EXCLUSIVE MODE", migrationLockTimeout.Milliseconds())

// apply runs one migration. Its tables are private before anyone can see them.
func apply(ctx context.Context, tx *sql.Tx, version int64, text string) error {
	for _, statements := range []string{beginMigration, text, protectOwn(version)} {
		if _, err := tx.ExecContext(ctx, statements); err != nil {
			return err
		}
	}
	return nil
}

// openTransactions describes the sessions that may be in a migration's way.
func openTransactions(ctx context.Context, pool *pgxpool.Pool) string {
	holders, err := store.New(pool).ListLockHolders(ctx, migrationLockTimeout.Seconds())
	if err != nil {
		return "unknown: " + err.Error()
	}
	lines := make([]string, len(holders))
	for i, h := range holders {
		lines[i] = fmt.Sprintf("PID %d (%s) on %s", h.Pid, h.Client, h.Tables)
	}
	return strings.Join(lines, "; ")
}

// Replay runs in tx the migrations after version from, up to version to, in the
// schema that is first on the search path. It records nothing.
func Replay(ctx context.Context, tx pgx.Tx, from, to int64) error {
	for version, text := range migrations() {
		if version <= from || version > to {
			continue
		}
		if _, err := tx.Exec(ctx, text); err != nil {
			return fmt.Errorf("run migration %d: %w", version, err)
		}
	}
	return nil
}

// LatestVersion returns the version of the schema that this release uses.
func LatestVersion() (latest int64) {
	for version := range migrations() {
		latest = version
	}
	return latest
}

// migrations yields the version and the SQL of each embedded file, oldest first.
// A file runs as it is: it has no Down part, and goose's markers are SQL comments.
func migrations() iter.Seq2[int64, string] {
	return func(yield func(int64, string) bool) {
		files, _ := fs.Glob(db.Schema, "schema/*.sql") // the pattern is well formed
		for _, file := range files {
			text, _ := db.Schema.ReadFile(file) // it is embedded
			if version, err := goose.NumericComponent(file); err == nil && !yield(version, string(text)) {
				return
			}
		}
	}
}
