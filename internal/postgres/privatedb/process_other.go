//go:build !linux

package privatedb

import (
	"context"
	"os"
)

// claimCluster has nothing to add where every process can see every other.
func claimCluster(string) (*os.File, error) { return nil, nil }

// isServer leaves the question to pg_ctl, which reads the same process id.
func (c *cluster) isServer(int) bool {
	return run(c.command(context.Background(), "pg_ctl", "status", "-D", c.dir)) == nil
}
