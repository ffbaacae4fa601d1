package cli

import (
	"context"
	"fmt"

	"github.com/waystone-mmo/waystone/cli/config"
	"github.com/waystone-mmo/waystone/game/server"
	"github.com/waystone-mmo/waystone/internal/postgres"
)

type migrateCommand struct {
	config.Database `group:"Database:"`
}

func (c *migrateCommand) Run(ctx context.Context, app *app) error {
	db, err := app.connect(ctx, c.Database)
	if err != nil {
		return err
	}
	defer db.close()
	from, to, err := postgres.Migrate(ctx, db.pool)
	if err != nil {
		return err
	}
	if from == to {
		fmt.Fprintf(app.stdout, "The schema is up to date, at version %d.\n", to)
	} else {
		fmt.Fprintf(app.stdout, "Migrated the schema from version %d to %d.\n", from, to)
	}
	_, err = app.migratePlugins(ctx, db)
	return err
}

// migratePlugins brings the plugins' tables up to date, and returns all their migrations.
func (a *app) migratePlugins(ctx context.Context, db *database) ([]postgres.PluginMigration, error) {
	steps, err := server.Migrations(a.plugins)
	if err != nil {
		return nil, err
	}
	ran, err := postgres.MigratePlugins(ctx, db.pool, steps)
	for _, step := range ran {
		a.log.Info("migrated a plugin's tables", "plugin", step.Plugin, "to", step.Version)
	}
	return steps, err
}
