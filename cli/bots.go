package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/waystone-mmo/waystone/cli/config"
	"github.com/waystone-mmo/waystone/game/bots"
)

type botsCommand struct {
	bots.Plan
	JSON bool `name:"json" help:"Print the report as one JSON object."`

	config.Database `group:"Database:"`
	config.Content  `group:"Content:"`
}

func (c *botsCommand) Run(ctx context.Context, app *app) error {
	if err := requireDatabase(c.Database); err != nil {
		return err
	}
	source, err := app.findContent(c.Content)
	if err != nil {
		return err
	}
	db, err := app.openDatabase(ctx, c.Database)
	if err != nil {
		return err
	}
	defer db.close()

	progress := newStatusLine(app.stderr)
	report, err := bots.Run(ctx, db.pool, source.files, c.Plan, progress)
	progress.clear()
	switch {
	case report.Seconds == 0:
		return err
	case c.JSON:
		return errors.Join(err, json.NewEncoder(app.stdout).Encode(report))
	}
	fmt.Fprint(app.stdout, report)
	return err
}
