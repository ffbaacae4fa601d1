package server

import (
	"testing"
	"testing/fstest"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/plugins/abilities"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
	"github.com/waystone-mmo/waystone/internal/command"
)

func TestCooldownsAndEffectsLastThroughAHandOver(t *testing.T) {
	r := newRealm(t)
	content := fstest.MapFS{"world.toml": {Data: []byte(`
zones.field = { name = "Field", spawn = [16, 16], terrain.size = 64 }
abilities.ward = { name = "Ward", everyone = true, aim = "self", cooldown = "1h", effects = ["ward"] }
effects.ward = { name = "Ward", duration = "1h" }`)}}
	fights := func(c *Config) {
		c.Game = must(Load(Source{Plugins: []game.Plugin{inventory.Plugin(), combat.Plugin(), abilities.Plugin()}, Content: content, Log: c.Log}))(t)
	}
	r.start(fights)
	c := must(bots.Join(r.ctx, r.pass(r.enrol(1)[0], nil), bots.Options{Patient: true}))(t)
	defer c.Close()
	r.check(c.Until(r.ctx, func() bool { return c.State().Seeing }))
	left := func(group *game.Group, method string) int64 { // in milliseconds
		return must(c.Next(r.ctx, group, method))(t).Args[1].([]int64)[0]
	}
	left(rpc.Abilities, "known")
	must(c.Act(bots.Action{Name: abilities.UseAction, Data: []byte("ward")}))(t)
	left(rpc.Effects, "times")

	r.start(fights)
	r.order(command.Drain{NodeID: query[int64](r, `SELECT node_id FROM characters`)})
	const hour, patience = 3_600_000, 300_000
	if cooldown, effect := left(rpc.Abilities, "known"), left(rpc.Effects, "times"); min(cooldown, effect) < hour-patience || max(cooldown, effect) >= hour {
		t.Errorf("on the other node the cooldown has %d ms left, and the effect %d", cooldown, effect)
	}
}
