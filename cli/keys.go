package cli

import (
	"context"
	"fmt"

	"github.com/waystone-mmo/waystone/cli/config"
	"github.com/waystone-mmo/waystone/game/server"
	"github.com/waystone-mmo/waystone/internal/playtoken"
)

type keysCommand struct {
	Rotate keysRotateCommand `cmd:"" help:"Replace the key that signs play tokens and the generated DTLS certificate. Nobody is disconnected."`
}

type keysRotateCommand struct {
	config.Database `group:"Database:"`
}

func (c *keysRotateCommand) Run(ctx context.Context, app *app) error {
	if err := requireDatabase(c.Database); err != nil {
		return err
	}
	db, err := app.openDatabase(ctx, c.Database)
	if err != nil {
		return err
	}
	defer db.close()
	if err := server.RotateKeys(ctx, db.pool); err != nil {
		return err
	}
	fmt.Fprintf(app.stdout, "Added new keys. Servers change over by themselves, and the old keys stop working in %.0f minutes.\n", playtoken.RotationTime.Minutes())
	return nil
}
