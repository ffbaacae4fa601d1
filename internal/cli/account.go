package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/config"
	"github.com/waystone-mmo/waystone/internal/moderation"
)

type accountCommand struct {
	Create  accountCreateCommand  `cmd:"" help:"Create an account, such as the first admin."`
	Recover accountRecoverCommand `cmd:"" help:"Set a new password and turn off two-factor authentication, for someone who is locked out."`
}

// passwordInput takes a password from standard input, since other users of the
// machine can read arguments.
type passwordInput struct {
	PasswordStdin bool `required:"" help:"Read the password from standard input, without its final newline."`
}

func (passwordInput) read(app *app) (string, error) {
	// Enough for the longest password, and for one too long to be seen as that.
	input, err := io.ReadAll(io.LimitReader(app.stdin, 8*account.MaxPassword))
	if err != nil {
		return "", fmt.Errorf("read the password from standard input: %w", err)
	}
	password, ended := strings.CutSuffix(string(input), "\n")
	if ended {
		password = strings.TrimSuffix(password, "\r")
	}
	return password, nil
}

type accountCreateCommand struct {
	Name  string `arg:"" help:"The username."`
	Role  string `enum:"player,viewer,moderator,admin" default:"player" help:"One of ${enum}."`
	Email string `help:"Where password reset links go."`

	Password        passwordInput `embed:""`
	config.Database `group:"Database:"`
}

func (c *accountCreateCommand) Run(ctx context.Context, app *app) error {
	password, err := c.Password.read(app)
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
		if a, err = account.Create(ctx, tx, account.New{Username: c.Name, Password: password, Email: c.Email, Role: account.Role(c.Role)}); err != nil {
			return err
		}
		return moderation.Audit(ctx, tx, moderation.Entry{
			Actor: "console", Action: "account.create", Target: a.Username, AccountID: a.ID, Detail: string(a.Role),
		})
	})
	if err != nil {
		return errors.New(strings.ReplaceAll(err.Error(), "\n", " ")) // several refusals, on one line
	}
	fmt.Fprintf(app.stdout, "Created the %s account %s.\n", a.Role, a.Username)
	return nil
}

type accountRecoverCommand struct {
	Name string `arg:"" help:"The username."`

	Password        passwordInput `embed:""`
	config.Database `group:"Database:"`
}

func (c *accountRecoverCommand) Run(ctx context.Context, app *app) error {
	if err := requireDatabase(c.Database); err != nil {
		return err
	}
	password, err := c.Password.read(app)
	if err != nil {
		return err
	}
	db, err := app.openDatabase(ctx, c.Database)
	if err != nil {
		return err
	}
	defer db.close()

	a, err := account.ByName(ctx, db.pool, c.Name)
	if err != nil {
		return err
	}
	err = pgx.BeginFunc(ctx, db.pool, func(tx pgx.Tx) error {
		if err := account.Recover(ctx, tx, a, password); err != nil {
			return err
		}
		return moderation.Audit(ctx, tx, moderation.Entry{Actor: "console", Action: "account.recover", Target: a.Username, AccountID: a.ID})
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(app.stdout, "%s has the new password, no second factor and no sessions.\n", a.Username)
	return nil
}
