package attributes_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/attributes"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

const (
	field = `zones.field = { name = "Field", spawn = [32, 32], terrain.size = 64 }
`
	rules = field + `
levels = { experience = [0, 100, 300], health = [100, 120, 150] }
attributes.strength = { name = "Strength", base = 10, per_level = 1, max = 100 }
attributes.damage = { name = "Damage", base = 1, from = { strength = 0.5 } }
attributes.mana = { name = "Mana", resource = true, regen = 4, rest = "2s" }
attributes.rage = { name = "Rage", resource = true, base = 50, regen = -10, empty = true }
classes.warrior = { name = "Warrior", order = 1, add = { strength = 4 } }
classes.mage = { name = "Mage", order = 2, add = { mana = 80 }, scale = { health = 0.8 }, per_level = { mana = 10 } }
slots = { head.name = "Head", weapon.name = "Weapon" }
items.helm = { name = "Helm", slot = "head", add = { health = 50, mana = 20 }, data = { set = "iron", tiers = [1, 2] } }
items.sword = { name = "Sword", slot = "weapon", damage = 4, scale = { strength = 1.5 } }
items.club = { name = "Club", slot = "weapon" }
items.ether = { name = "Ether", consumable = true, restores = { mana = 30 } }
`
)

type world struct {
	*gametest.World
	*attributes.Service
	wolf *attributes.Template
	// events has what was emitted, in short.
	events []string
}

func config(text, script string, plugins ...game.Plugin) gametest.Config {
	files := fstest.MapFS{"world.toml": {Data: []byte(text)}}
	if script != "" {
		files["scripts/test.lua"] = &fstest.MapFile{Data: []byte(script)}
	}
	return gametest.Config{Plugins: append([]game.Plugin{inventory.Plugin(), attributes.Plugin(), lua.Plugin()}, plugins...), Content: files}
}

func newWorld(t testing.TB, text, script string, more ...game.Plugin) *world {
	w := &world{}
	note := func(format string, args ...any) { w.events = append(w.events, fmt.Sprintf(format, args...)) }
	probe := game.Plugin{ID: "probe", Requires: []string{attributes.ID}, Setup: func(s game.Setup) (err error) {
		if w.Service, err = game.Use[*attributes.Service](s); text == rules {
			w.wolf = w.Template("wolf", 3, map[string]float64{"health": 40, "damage": 5})
		}
		if _, measuring := t.(*testing.B); !measuring {
			game.On(s, func(_ game.Zone, e *attributes.Changed) { note("%s %v>%v/%v", e.Attribute, e.Old, e.New, e.Max) })
			game.On(s, func(_ game.Zone, e *attributes.LevelChanged) { note("level %v>%v", e.Old, e.New) })
			game.On(s, func(_ game.Zone, e *inventory.Equip) { note("on %s %s", e.Slot, e.Item) })
			game.On(s, func(_ game.Zone, e *inventory.Unequip) { note("off %s %s", e.Slot, e.Item) })
		}
		return err
	}}
	w.World = gametest.New(t, config(text, script, append(more, probe)...))
	return w
}

func (w *world) a(id string) attributes.Attribute {
	a, _ := w.Find(id)
	return a
}

func (w *world) mage(holdings map[string]int64) *gametest.Client {
	return w.Join(gametest.Character{Name: "Ann", Choices: map[string]string{"class": "mage"}, Holdings: holdings})
}

// values returns "a=1 b=2/3" for these attributes of e.
func (w *world) values(e game.Entity, ids ...string) (text string) {
	for i, id := range ids {
		if i > 0 {
			text += " "
		}
		a := w.a(id)
		if text += fmt.Sprintf("%s=%v", id, w.Of(e).Get(a)); w.Definition(a).Resource {
			text += fmt.Sprintf("/%v", w.Of(e).Max(a))
		}
	}
	return text
}

func (w *world) takeEvents() string {
	defer func() { w.events = nil }()
	return fmt.Sprint(w.events)
}

func (w *world) use(c *gametest.Client, item string) {
	c.Call(rpc.Bag, "use", item)
	w.Settle()
}

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s: got %v, want %v", what, got, wanted)
	}
}
