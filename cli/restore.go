package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/waystone-mmo/waystone/cli/backup"
	"github.com/waystone-mmo/waystone/cli/config"
	"github.com/waystone-mmo/waystone/game/server"
)

type restoreCommand struct {
	File            string `arg:"" type:"path" help:"File written by the backup command."`
	Force           bool   `help:"Replace the backup's tables even if they hold data."`
	config.Database `group:"Database:"`
}

func (c *restoreCommand) Run(ctx context.Context, app *app) error {
	file, err := os.Open(c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	archive, err := backup.Open(file, info.Size())
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	db, err := app.openDatabase(ctx, c.Database)
	if err != nil {
		return err
	}
	defer db.close()
	steps, err := app.migratePlugins(ctx, db)
	if err != nil {
		return err
	}
	if err := archive.CheckPlugins(steps); err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	switch err := archive.Restore(ctx, db.pool, c.Force, app.showTable); {
	case errors.Is(err, backup.ErrNotEmpty):
		return fmt.Errorf("%w: restore into a new data folder or database, or add --force to overwrite that", err)
	case errors.Is(err, backup.ErrInUse):
		return fmt.Errorf("%w: stop every Waystone process first, and allow a killed one ten seconds to be missed", err)
	case err != nil:
		return fmt.Errorf("nothing was restored: %w", err)
	}
	app.recordChoice(ctx, c.Database, db)
	fmt.Fprintf(app.stdout, "Restored the backup of %s into %s.\n", archive.MadeAt.Format(time.RFC3339), db.name)
	// Whoever has read the file knows those keys, and they may have been rotated out since.
	if archive.HoldsKeys() {
		if err := server.RotateKeys(ctx, db.pool); err != nil {
			return fmt.Errorf("the backup's keys are in use again, so run `waystone keys rotate`: %w", err)
		}
	}
	return nil
}
