package cli

import (
	"context"
	"errors"

	"github.com/waystone-mmo/waystone/cli/config"
	"github.com/waystone-mmo/waystone/game/movetool"
)

type movesCommand struct {
	Check movesCheckCommand `cmd:"" help:"Take the same random steps in Go and in Godot, and show the first that differs."`
}

type movesCheckCommand struct {
	Project string `arg:"" help:"Folder of the Godot project."`
	Godot   string `default:"godot" help:"Godot's editor."`
	Moves   string `default:"res://moves" help:"The project's folder of moves."`
	Steps   int    `default:"1000" help:"Steps with each profile in each zone."`
	Seed    uint64 `default:"1" help:"Chooses the steps."`

	config.Content `group:"Content:"`
}

func (c *movesCheckCommand) Run(ctx context.Context, app *app) error {
	if c.Steps < 1 || c.Steps > 100_000 {
		return errors.New("--steps must be from 1 to 100000")
	}
	source, err := app.findContent(c.Content)
	if err != nil {
		return err
	}
	return movetool.Check(ctx, movetool.Options{
		Plugins: app.plugins, Content: source.files, Getenv: app.env.Setting,
		Godot: c.Godot, Project: c.Project, Moves: c.Moves, Steps: c.Steps, Seed: c.Seed,
	}, app.stdout)
}
