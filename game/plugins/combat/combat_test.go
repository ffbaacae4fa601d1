package combat_test

import (
	"testing"
	"testing/fstest"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

const (
	// Damage is under 5 or given by equipment, where it does not vary.
	content = `
zones.field = { name = "Field", spawn = [16, 16], terrain.size = 256 }
levels = { experience = [0, 100, 300], health = [100, 120, 150] }
combat = { damage = 4, damage_per_level = 0 }
items.gold = { name = "gold" }
items.sword = { name = "Sword", slot = "weapon", damage = 46 }
items.mail = { name = "Mail", slot = "body", armor = 50 }
items.potion = { name = "Potion", stack = 9, consumable = true, heal = 30 }
loot.purse.drops = [{ item = "gold" }]
monsters.boar = { name = "Boar", health = 12, damage = 4, experience = 120, loot = "purse" }
monsters.wolf = { name = "Wolf", health = 40, damage = 4, sight = 10 }
monsters.post = { name = "Post", health = 100000, speed = 0 }
`
)

// den is where a test's monsters live.
var den = game.Vec3{X: 128, Z: 128}

type world struct {
	*gametest.World
	hits   []combat.Hit
	killed []combat.Killed
	// veto is the Before hook for hits.
	veto func(*combat.Hit) error
}

func config(spawn string, plugins ...game.Plugin) gametest.Config {
	text := `spawns.den = { zone = "field", at = [128, 128], ` + spawn + ` }` + content
	return gametest.Config{
		Plugins: append(plugins, inventory.Plugin(), combat.Plugin()),
		Content: fstest.MapFS{"world.toml": {Data: []byte(text)}},
	}
}

func newWorld(t testing.TB, spawn string) *world {
	w := &world{veto: func(*combat.Hit) error { return nil }}
	w.World = gametest.New(t, config(spawn, game.Plugin{ID: "probe", Setup: func(s game.Setup) error {
		game.Before(s, func(_ game.Zone, hit *combat.Hit) error { return w.veto(hit) })
		game.On(s, func(_ game.Zone, hit *combat.Hit) { w.hits = append(w.hits, *hit) })
		game.On(s, func(_ game.Zone, killed *combat.Killed) { w.killed = append(w.killed, *killed) })
		return nil
	}}))
	return w
}

// lone makes a world with one monster, which stands at the den.
func lone(t testing.TB, monster string) (*world, game.Entity) {
	w := newWorld(t, `radius = 0, respawn = "10s", monster = "`+monster+`"`)
	return w, w.monsters()[0]
}

// monsters returns the entities that have a name and are not players.
func (w *world) monsters() (found []game.Entity) {
	for _, e := range w.Zone("").Near(den, 256, nil) {
		if _, isPlayer := e.(game.Player); !isPlayer && e.Name() != "" {
			found = append(found, e)
		}
	}
	return found
}

// joinAt puts a player this many metres east of the den.
func (w *world) joinAt(name string, east float64) *gametest.Client {
	return w.Join(gametest.Character{Name: name, Position: new(den.Add(game.Vec3{X: east}))})
}

func (w *world) damageTo(target game.Entity) (total int) {
	for _, hit := range w.hits {
		if hit.Target == target {
			total += hit.Damage
		}
	}
	return total
}

func swingAt(c *gametest.Client, at game.Vec3) {
	_ = c.Act(gametest.Action{Name: combat.AttackAction, Aim: at.Sub(c.Player().Position())})
}

func setStats(c *gametest.Client, change func(*game.Stats)) {
	stats := c.Player().Stats()
	change(&stats)
	c.Player().SetStats(stats)
}

// vitals returns those of e as c has them, which it must.
func vitals(c *gametest.Client, e game.Entity) rpc.Vitals {
	seen, ok := gametest.Read(c, e, rpc.VitalsComponent)
	if !ok {
		panic("the client has no vitals of " + e.Name())
	}
	return seen
}
