package cli

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/waystone-mmo/waystone/cli/config"
	"github.com/waystone-mmo/waystone/internal/postgres/privatedb"
)

type serveCommand struct {
	processSettings
	config.Web  `group:"Portal and admin panel:"`
	config.Game `group:"Game server:"`
}

func (c *serveCommand) Run(ctx context.Context, app *app) error {
	// With DATABASE_URL there is a data folder only if one is asked for.
	if c.DatabaseURL == "" || c.DataDir != "" {
		dir, err := c.Folder()
		if err != nil {
			return err
		}
		lock, err := lockServe(dir)
		if err != nil {
			return err
		}
		defer lock.Close()
		if c.NodeName == "" {
			c.NodeName = c.nameNode(dir)
		}
	}
	return app.runProcess(ctx, c.processSettings, &c.Web, &c.Game)
}

// lockServe makes sure that no other serve has the data folder. The system
// releases the lock however the process ends.
func lockServe(dir string) (*flock.Flock, error) {
	if err := privatedb.MakeDir(dir); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, "serve.lock"))
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot lock the data folder (%w): set WAYSTONE_DATA_DIR to a folder that you can write", err)
	} else if !locked {
		return nil, fmt.Errorf("another serve is already running on the data folder %s: stop it, or give this one another WAYSTONE_DATA_DIR", dir)
	}
	return lock, nil
}

// nameNode gives the node the same name at every start from dir, which is how
// it reclaims its leases at once after a crash.
func (c *serveCommand) nameNode(dir string) string {
	if c.DatabaseURL == "" {
		return "serve" // the only one that this database can have
	}
	host, _ := os.Hostname() // the folder still tells nodes apart
	return fmt.Sprintf("%s-%.3x", host, sha256.Sum256([]byte(dir)))
}
