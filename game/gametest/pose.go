package gametest

import "github.com/waystone-mmo/waystone/game"

// Pose returns where the client's snapshots last put e, to within 1.4 cm and 0.4°. It
// fails the test if the client does not see e.
func (c *Client) Pose(e game.Entity) (at game.Vec3, yaw, pitch float64) {
	seen := c.seen(e)
	if seen == nil {
		c.world.t.Helper()
		c.world.t.Fatalf("%s does not see entity %d", c.stored.Name, e.ID())
		return at, 0, 0
	}
	return game.Vec3{X: float64(seen.X), Y: float64(seen.Y), Z: float64(seen.Z)}, seen.Yaw(), seen.Pitch()
}
