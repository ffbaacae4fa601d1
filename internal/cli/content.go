package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/waystone-mmo/waystone/game/server"
	"github.com/waystone-mmo/waystone/internal/config"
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
	files, err := c.Files()
	if err != nil {
		return err
	}
	name := cmp.Or(c.ContentDir, "the sample world")
	game, err := server.Load(server.Source{Plugins: app.plugins, Content: files, Getenv: app.env.Setting, Log: app.log})
	if err != nil {
		return fmt.Errorf("%s has mistakes:\n%w", name, err)
	}
	fmt.Fprintf(app.stdout, "No mistakes in %s. The content hash is %s.\n", name, game.Hash())
	return nil
}
