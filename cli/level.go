package cli

import (
	"context"

	"github.com/waystone-mmo/waystone/game/leveltool"
)

type levelCommand struct {
	Check levelCheckCommand `cmd:"" help:"Print what a level has, and what is wrong with it."`
	Query levelQueryCommand `cmd:"" help:"Answer questions about rays and walks, one JSON object a line, from standard input."`
}

type levelFile struct {
	File string `arg:"" help:"A level file, as the addon bakes it."`
}

type levelCheckCommand struct{ levelFile }

func (c *levelCheckCommand) Run(app *app) error {
	level, err := leveltool.Open(c.File)
	if err != nil {
		return err
	}
	return level.Check(app.stdout)
}

type levelQueryCommand struct{ levelFile }

func (c *levelQueryCommand) Run(ctx context.Context, app *app) error {
	level, err := leveltool.Open(c.File)
	if err != nil {
		return err
	}
	// A read of standard input cannot be cancelled, so Ctrl-C leaves it behind.
	done := make(chan error, 1)
	go func() { done <- level.Query(app.stdin, app.stdout) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
