package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/waystone-mmo/waystone/cli/config"
)

type contentCommand struct {
	Check contentCheckCommand `cmd:"" help:"List each mistake in the content, with its file and line."`
}

type contentCheckCommand struct {
	Dir string `arg:"" optional:"" help:"Folder to check. Unset, the content that the server would use."`

	config.Content `group:"Content:"`
}

func (c *contentCheckCommand) Run(_ context.Context, app *app) error {
	if c.Dir != "" {
		if _, err := os.ReadDir(c.Dir); err != nil {
			return fmt.Errorf("give a folder of content: %w", err)
		}
		c.ContentDir = c.Dir
	}
	source, err := app.findContent(c.Content)
	if err != nil {
		return err
	}
	game, err := app.loadGame(source)
	if err != nil {
		return err
	}
	fmt.Fprintf(app.stdout, "No mistakes in %s. The content hash is %s.\n", source.name, game.Hash())
	return nil
}
