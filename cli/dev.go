package cli

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/waystone-mmo/waystone/cli/reload"
)

// devCommand is a command, and not a setting of serve, so that no variable or .env that
// is copied to a real server can make that one reload.
type devCommand struct{ serveCommand }

func (c *devCommand) Run(ctx context.Context, app *app) (err error) {
	if c.ContentDir, err = filepath.Abs(cmp.Or(c.ContentDir, "content")); err != nil {
		return err
	}
	if _, err := app.findContent(c.Content); err != nil {
		return err
	}
	if c.DataDir == "" {
		if c.DataDir, err = c.ownDataDir(); err != nil {
			return err
		}
	}
	program, err := os.Executable()
	if err != nil {
		return fmt.Errorf("find this program's file: %w", err)
	}
	// This share keeps the private PostgreSQL up between one server and the next.
	db, err := app.connect(ctx, c.Database)
	if err != nil {
		return err
	}
	defer db.close()

	prepare := func(cmd *exec.Cmd) *exec.Cmd {
		cmd.Env = append(os.Environ(), "WAYSTONE_CONTENT_DIR="+c.ContentDir, "WAYSTONE_DATA_DIR="+c.DataDir)
		cmd.Stdout, cmd.Stderr = app.stdout, app.stderr
		return cmd
	}
	serve := append(slices.Clone(app.args), "--attached")
	serve[slices.Index(serve, "dev")] = "serve"
	return reload.Run(ctx, reload.Config{
		Dir: c.ContentDir, Log: app.log,
		Serve: func() *exec.Cmd { return prepare(exec.Command(program, serve...)) },
		Check: func(ctx context.Context) error {
			return prepare(exec.CommandContext(ctx, program, "content", "check")).Run()
		},
	})
}

// ownDataDir keeps the characters of each game in development apart from those of
// every other, and from serve's.
func (c *devCommand) ownDataDir() (string, error) {
	usual, err := c.Folder()
	if err != nil {
		return "", err
	}
	name := fmt.Sprintf("%s-%.3x", filepath.Base(filepath.Dir(c.ContentDir)), sha256.Sum256([]byte(c.ContentDir)))
	return filepath.Join(usual, "dev", name), nil
}
