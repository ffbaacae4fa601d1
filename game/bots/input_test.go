package bots

import (
	"testing"
	"testing/fstest"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/content"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

func TestAClientThatPredictsFliesActsAndStopsGettingItsState(t *testing.T) {
	t.Parallel()
	files := fstest.MapFS{"world.toml": field["world.toml"], "movement.toml": {Data: []byte("movement.fly_speed = 10")}}
	ctx, pool := serveContent(t, files)
	portal, ids := enrol(t, pool, 1, area{x: 100, z: 100})
	c, err := portal.Join(ctx, ids[0], Options{Patient: true, predictIn: content.Read(files)})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()

	c.Hold(Input{Direction: game.Vec3{X: 1, Y: 1}})
	err = c.Until(ctx, func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		view := c.view()
		return view != nil && view.Own.Y > 12 && c.link.outbox.Placed && len(view.State) == 0
	})
	if err != nil {
		t.Fatal(err)
	}
	id, err := c.Act(Action{Name: "unheard of"})
	if err != nil {
		t.Fatal(err)
	}
	if refused, err := c.Next(ctx, rpc.World, "refused"); err != nil || refused.Int(0) != id {
		t.Errorf("action %d got %+v, %v", id, refused, err)
	}
}
