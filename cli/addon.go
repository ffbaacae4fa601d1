package cli

import (
	"fmt"

	"github.com/waystone-mmo/waystone/cli/scaffold"
)

type addonCommand struct {
	Update addonUpdateCommand `cmd:"" help:"Give a Godot project the addon that goes with this server."`
}

type addonUpdateCommand struct {
	Project string `arg:"" optional:"" default:"client" help:"The folder of project.godot (default: ${default})."`
}

func (c *addonUpdateCommand) Run(app *app) error {
	update, err := scaffold.UpdateAddon(c.Project)
	for _, name := range update.Written {
		fmt.Fprintln(app.stdout, "wrote", name)
	}
	for _, name := range update.Removed {
		fmt.Fprintln(app.stdout, "removed", name)
	}
	if update.Backup != "" {
		fmt.Fprintf(app.stdout, "\nThe files that were there are in %s.\n", update.Backup)
	}
	if err != nil {
		return err
	}
	if len(update.Written)+len(update.Removed) == 0 {
		fmt.Fprintln(app.stdout, "The addon is up to date.")
	} else {
		fmt.Fprintln(app.stdout, `If the project is open in Godot, reload it. If it has a contract of its own, run "contract gen".`)
	}
	return nil
}
