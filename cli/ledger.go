package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/waystone-mmo/waystone/cli/config"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/postgres"
)

type ledgerCommand struct {
	Check ledgerCheckCommand `cmd:"" help:"Compare what characters hold with the ledger, also while the game runs."`
}

type ledgerCheckCommand struct {
	config.Database `group:"Database:"`
}

func (c *ledgerCheckCommand) Run(ctx context.Context, app *app) error {
	if err := requireDatabase(c.Database); err != nil {
		return err
	}
	db, err := app.openDatabase(ctx, c.Database)
	if err != nil {
		return err
	}
	defer db.close()
	differences, err := ledger.Check(postgres.WithoutTimeout(ctx), db.pool)
	if err != nil {
		return err
	}
	for _, difference := range differences {
		fmt.Fprintln(app.stdout, difference)
	}
	if len(differences) > 0 {
		return errors.New("the ledger does not balance")
	}
	fmt.Fprintln(app.stdout, "The ledger balances.")
	return nil
}
