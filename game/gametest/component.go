package gametest

import "github.com/waystone-mmo/waystone/game"

// Read returns e's component as the client has it, if the client has been sent it.
func Read[T any](c *Client, e game.Entity, component game.Component[T]) (value T, ok bool) {
	kind, served := c.world.runtime.ComponentKind(component.Schema)
	if !served {
		c.world.t.Helper()
		c.world.t.Fatalf("no plugin serves the component %s", component.Name)
	}
	return component.Decode(c.Component(e, kind))
}
