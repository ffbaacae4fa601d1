package backup

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/store"
)

// scratch is where a backup of an older schema is rebuilt and migrated. It
// exists only inside the restore's transaction.
const scratch = "waystone_restore"

// matchPlugins runs the plugins' migrations that the backup has and the database
// lacks, and returns those that the database has and the backup lacks.
func (r *restore) matchPlugins(ctx context.Context) (later []postgres.PluginMigration, err error) {
	history, err := postgres.PluginHistory(ctx, r.tx)
	if err != nil {
		return nil, err
	}
	missing, err := postgres.Missing(history, r.archive.Plugins)
	if err != nil {
		return nil, fmt.Errorf("the backup's plugins' tables were not made as the database's were: %w", err)
	}
	for _, step := range missing {
		if err := postgres.ApplyPluginMigration(ctx, r.tx, step); err != nil {
			return nil, err
		}
	}
	return postgres.Missing(r.archive.Plugins, history)
}

// rebuild makes the backup's schema in scratch, fills it, and migrates it as a
// running database would have been. The plugins' later migrations come last.
func (r *restore) rebuild(ctx context.Context, later []postgres.PluginMigration) error {
	queries := store.New(r.tx)
	search, err := queries.GetSearchPath(ctx)
	if err != nil {
		return err
	}
	if _, err := r.tx.Exec(ctx, "CREATE SCHEMA "+scratch); err != nil {
		return err
	}
	if err := queries.SetSearchPath(ctx, strings.Join(slices.Insert(search.WithExtensions, 0, scratch), ", ")); err != nil {
		return err
	}
	if err := postgres.Replay(ctx, r.tx, 0, r.archive.Schema); err != nil {
		return err
	}
	for _, step := range r.archive.Plugins {
		if _, err := r.tx.Exec(ctx, step.SQL); err != nil {
			return fmt.Errorf("%v: %w", step, err)
		}
	}
	if err := r.fillScratch(ctx); err != nil {
		return err
	}
	if err := postgres.Replay(ctx, r.tx, r.archive.Schema, postgres.LatestVersion()); err != nil {
		return err
	}
	for _, step := range later {
		// A deferred check would otherwise keep the next step from altering its table.
		if _, err := r.tx.Exec(ctx, step.SQL+"\n; SET CONSTRAINTS ALL IMMEDIATE"); err != nil {
			return fmt.Errorf("%v: %w", step, err)
		}
		// The step may have adopted a table that the plugin used to make by itself.
		if err := r.fillScratch(ctx); err != nil {
			return err
		}
	}
	if err := r.describeScratch(ctx); err != nil {
		return err
	}
	return queries.SetSearchPath(ctx, search.Path)
}

// fillScratch loads the tables of scratch that the backup has, each once.
func (r *restore) fillScratch(ctx context.Context) error {
	tables, _, err := listTables(ctx, r.tx, scratch)
	tables = slices.DeleteFunc(tables, func(t Table) bool {
		_, inBackup := r.archive.table(t.Name)
		return !inBackup || r.loaded[t.Name]
	})
	if err != nil || len(tables) == 0 {
		return err
	}
	return r.fill(ctx, scratch, tables)
}

func (r *restore) describeScratch(ctx context.Context) error {
	tables, _, err := listTables(ctx, r.tx, scratch)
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
	return nil
}

// copyRebuilt fills a table of schema from scratch.
func (r *restore) copyRebuilt(ctx context.Context, schema string, target Table) error {
	source := r.rebuilt[target.Name]
	values := make([]string, len(source.Columns))
	for i, column := range source.Columns {
		values[i] = pgx.Identifier{column}.Sanitize()
		// Each schema has its own copy of an enum, and only text passes between them.
		if at := slices.Index(target.Columns, column); at >= 0 && target.types[at] != "" {
			values[i] += "::text::" + target.types[at]
		}
	}
	to, columns := source.in(schema)
	from, _ := source.in(scratch)
	_, err := r.tx.Exec(ctx, fmt.Sprintf("INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE SELECT %s FROM ONLY %s", to, columns, strings.Join(values, ", "), from))
	return err
}
