package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/waystone-mmo/waystone/cli/backup"
	"github.com/waystone-mmo/waystone/cli/config"
	"github.com/waystone-mmo/waystone/internal/atomicfile"
)

type backupCommand struct {
	File            string `arg:"" type:"path" help:"File to write. One that exists is replaced once the new one is whole."`
	config.Database `group:"Database:"`
}

func (c *backupCommand) Run(ctx context.Context, app *app) error {
	if info, err := os.Stat(c.File); c.File == "-" || (err == nil && !info.Mode().IsRegular()) {
		return fmt.Errorf("%s is not an ordinary file: name the file to write, such as waystone.backup", c.File)
	}
	if err := requireDatabase(c.Database); err != nil {
		return err
	}
	// No migration: the backup before an upgrade is of the database as it is.
	db, err := app.connect(ctx, c.Database)
	if err != nil {
		return err
	}
	defer db.close()
	var manifest backup.Manifest
	err = atomicfile.Write(c.File, func(file *os.File) error {
		buffered := bufio.NewWriterSize(file, 1<<20)
		if manifest, err = backup.Write(ctx, db.pool, buffered, app.showTable); err != nil {
			return err
		}
		return buffered.Flush()
	})
	if err != nil {
		return fmt.Errorf("no backup was written to %s: %w", c.File, err)
	}
	fmt.Fprintf(app.stdout, "Backed up %d tables of %s to %s. It holds password hashes and two-factor secrets: keep it private.\n", len(manifest.Tables), db.name, c.File)
	if len(manifest.Elsewhere) > 0 {
		fmt.Fprintf(app.stdout, "Not in it, because they are in other schemas: %s.\n", strings.Join(manifest.Elsewhere, ", "))
	}
	return nil
}

func (a *app) showTable(table backup.Table) {
	fmt.Fprintf(a.stderr, "%-24s %12d rows\n", table.Name, table.Rows)
}
