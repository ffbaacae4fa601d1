//go:build !linux

package private

import "context"

// isServer leaves the question to pg_ctl, which reads the same process id.
func (c *cluster) isServer(int) bool {
	return c.run(context.Background(), "pg_ctl", "status", "-D", c.dir) == nil
}
