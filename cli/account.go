package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/cli/config"
	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/rules"
)

type accountCommand struct {
	Create  accountCreateCommand  `cmd:"" help:"Create an account, such as the first admin."`
	Recover accountRecoverCommand `cmd:"" help:"Set a new password and turn off two-factor authentication, for someone who is locked out."`
}

// An accountChange is what the account commands have in common.
type accountChange struct {
	Name string `arg:"" help:"The username."`
	// Other users of the machine can read arguments, so there is no other way.
	PasswordStdin bool `required:"" help:"Read the password from standard input, without its final newline. A terminal asks for it, and does not show it."`

	config.Database `group:"Database:"`
}

// apply reads the password and runs change, in one transaction with its audit
// entry. It then says what was done, to whom, and in which database.
func (c *accountChange) apply(ctx context.Context, app *app, action, done string, change func(tx pgx.Tx, password string) (account.Account, error)) error {
	password, err := app.readPassword(ctx)
	if err != nil {
		return err
	}
	db, err := app.openDatabase(ctx, c.Database)
	if err != nil {
		return err
	}
	defer db.close()

	var a account.Account
	err = pgx.BeginFunc(ctx, db.pool, func(tx pgx.Tx) error {
		if a, err = change(tx, password); err != nil {
			return err
		}
		return moderation.Audit(ctx, tx, moderation.Entry{Actor: account.Console, Action: action, Target: a.Username, AccountID: a.ID, Detail: string(a.Role)})
	})
	if err != nil {
		return errors.New(strings.ReplaceAll(err.Error(), "\n", " ")) // several refusals, on one line
	}
	fmt.Fprintf(app.stdout, "%s %s in %s.\n", done, a.Username, db.name)
	return nil
}

type accountCreateCommand struct {
	accountChange
	Role  string `enum:"player,viewer,moderator,admin" default:"player" help:"One of ${enum}."`
	Email string `placeholder:"ADDRESS" help:"Where password reset links go."`
}

func (c *accountCreateCommand) Run(ctx context.Context, app *app) error {
	done := "Created the " + c.Role + " account"
	return c.apply(ctx, app, "account.create", done, func(tx pgx.Tx, password string) (account.Account, error) {
		return account.Create(ctx, tx, account.New{Username: c.Name, Password: password, Email: c.Email, Role: rules.Role(c.Role)})
	})
}

type accountRecoverCommand struct{ accountChange }

func (c *accountRecoverCommand) Run(ctx context.Context, app *app) error {
	if err := requireDatabase(c.Database); err != nil {
		return err
	}
	const done = "Set the password, removed the second factor and ended the sessions of"
	return c.apply(ctx, app, "account.recover", done, func(tx pgx.Tx, password string) (account.Account, error) {
		a, err := account.ByName(ctx, tx, c.Name)
		if err != nil {
			return a, err
		}
		return a, account.Recover(ctx, tx, a, password)
	})
}
