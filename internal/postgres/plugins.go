package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/store"
)

// MigratePlugins runs those of steps that have not run, as [Migrate] does Waystone's
// own, and returns them. The tables of a plugin that steps does not name stay as they are.
func MigratePlugins(ctx context.Context, pool *pgxpool.Pool, steps []PluginMigration) (ran []PluginMigration, err error) {
	ctx = WithoutTimeout(ctx)
	for {
		var pending []PluginMigration
		err := retryWhileLocked(ctx, pool, func() error {
			return pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) (err error) {
				if pending, err = lockPending(ctx, tx, steps); err != nil {
					return err
				}
				if len(pending) == 0 {
					return protectPlugins(ctx, tx) // the host may have granted them again
				}
				if _, err := tx.Exec(ctx, beginMigration); err != nil {
					return err
				}
				return ApplyPluginMigration(ctx, tx, pending[0])
			})
		})
		if err != nil || len(pending) == 0 {
			return ran, err
		}
		ran = append(ran, pending[0])
	}
}

// lockPending returns the steps that have not run, and keeps others from running them.
func lockPending(ctx context.Context, tx pgx.Tx, steps []PluginMigration) ([]PluginMigration, error) {
	if err := LockSchema(ctx, tx); err != nil {
		return nil, err
	}
	history, err := PluginHistory(ctx, tx)
	if err != nil {
		return nil, err
	}
	pending, err := Missing(history, steps)
	if err != nil {
		return nil, err
	}
	for _, done := range history {
		if own := OfPlugin(steps, done.Plugin); len(own) > 0 && done.Version > own[len(own)-1].Version {
			return nil, fmt.Errorf("the database has run %v, which this server lacks: run the newer version of the plugin, or restore an older backup into another database", done)
		}
	}
	return pending, nil
}

// PluginHistory returns the plugins' migrations that have run, in order.
func PluginHistory(ctx context.Context, db store.DBTX) ([]PluginMigration, error) {
	rows, err := store.New(db).ListPluginMigrations(ctx)
	if err != nil {
		return nil, fmt.Errorf("list the plugins' migrations: %w", err)
	}
	history := make([]PluginMigration, len(rows))
	for i, row := range rows {
		history[i] = PluginMigration{row.Plugin, row.Version, row.Sql}
	}
	return history, nil
}

// OfPlugin returns one plugin's steps.
func OfPlugin(steps []PluginMigration, plugin string) []PluginMigration {
	return slices.DeleteFunc(slices.Clone(steps), func(m PluginMigration) bool { return m.Plugin != plugin })
}

// Missing returns the steps that come after the end of their plugin's history. It
// fails if the two disagree before that.
func Missing(history, steps []PluginMigration) (missing []PluginMigration, err error) {
	seen := map[string]int{}
	for _, step := range steps {
		done, i := OfPlugin(history, step.Plugin), seen[step.Plugin]
		seen[step.Plugin]++
		switch {
		case i >= len(done):
			missing = append(missing, step)
		case step.Version < done[i].Version:
			return nil, fmt.Errorf("%v is new, but %d has run already: give it a higher number", step, done[i].Version)
		case step.Version > done[i].Version:
			return nil, fmt.Errorf("%v has run, and its file is gone: put it back", done[i])
		case !sameSQL(step.SQL, done[i].SQL):
			return nil, fmt.Errorf("%v has been edited since it ran: undo that, and make the change in a new file", step)
		}
	}
	return missing, nil
}

// ApplyPluginMigration runs a step in the schema that is first on the search path, and
// records it there. Its tables are private before anyone can see them.
func ApplyPluginMigration(ctx context.Context, tx pgx.Tx, step PluginMigration) error {
	q := store.New(tx)
	before, err := q.ListRelations(ctx)
	if err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, step.SQL); err != nil {
		return fmt.Errorf("%v%s: %w", step, lineOf(err, step.SQL), err)
	}
	after, err := q.ListRelations(ctx)
	if err != nil {
		return err
	}
	record := store.RecordPluginMigrationParams{Plugin: step.Plugin, Version: step.Version, Sql: step.SQL, Relations: []string{}}
	for _, relation := range after {
		if slices.Contains(before, relation) {
			continue
		}
		if !relation.Here {
			return fmt.Errorf("%v makes %s.%s, which no backup would hold: name no schema", step, relation.Schema, relation.Name)
		}
		record.Relations = append(record.Relations, relation.Name)
	}
	if err := q.RecordPluginMigration(ctx, record); err != nil {
		return fmt.Errorf("record %v: %w", step, err)
	}
	return protectPlugins(ctx, tx)
}

// lineOf says where in sql the database found an error, if it knows.
func lineOf(err error, sql string) string {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	characters := []rune(sql)
	if !ok || failure.Position < 1 || int(failure.Position) > len(characters) {
		return ""
	}
	return fmt.Sprint(", line ", 1+strings.Count(string(characters[:failure.Position-1]), "\n"))
}

func protectPlugins(ctx context.Context, tx pgx.Tx) error {
	if _, err := tx.Exec(ctx, revokeDefaultGrants("SELECT unnest(relations) FROM plugin_migrations")); err != nil {
		return fmt.Errorf("keep other roles out of the plugins' tables: %w", err)
	}
	return nil
}
