package abilities_test

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/internal/test/leveltest"
	"github.com/waystone-mmo/waystone/game/plugins/abilities"
	"github.com/waystone-mmo/waystone/game/plugins/attributes"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
	"github.com/waystone-mmo/waystone/game/plugins/effects"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
)

// The yard has a thin wall along x = 10 from z = -6 to 6, and a roof at a height of 3 m around (-12, -12).
var yard = sync.OnceValue(func() []byte {
	v := leveltest.V
	return new(leveltest.Builder).Floor(20).Box(v(10, 0, -6), v(10.1, 4, 6)).Box(v(-16, 3, -16), v(-8, 3.1, -8)).Navigable().Bytes()
})

const content = `
zones.yard = { name = "Yard", start = true, level = "yard.level", spawn = [0, 0, 0] }
zones.pit = { name = "Pit", spawn = [16, 16], terrain.size = 64, pvp = true }
levels = { experience = [0, 100], health = [100, 100] }
combat = { damage = 4, damage_per_level = 0, spread = 0, recovery = 0 }
attributes.mana = { name = "Mana", resource = true, base = 50 }
classes.mage = { name = "Mage" }
monsters.post = { name = "Post", health = 100, speed = 0, reach = 0.5 }
monsters.boar = { name = "Boar", health = 100 }
effects.stun = { name = "Stun", duration = "1s", stun = true }
effects.mark = { name = "Mark" }
`

type world struct {
	*gametest.World
	*abilities.Service
	t          *testing.T
	combat     *combat.Service
	effects    *effects.Service
	attributes *attributes.Service
	ann        *gametest.Client
	// used lists the abilities that have gone off.
	used []string
}

func config(more, script string, plugins ...game.Plugin) gametest.Config {
	return gametest.Config{
		Plugins: append(plugins, inventory.Plugin(), combat.Plugin(), abilities.Plugin(), lua.Plugin()),
		Content: fstest.MapFS{
			"world.toml": {Data: []byte(content)}, "more.toml": {Data: []byte(more)},
			"yard.level": {Data: yard()}, "scripts/test.lua": {Data: []byte(script)},
		},
	}
}

// spell returns an ability that everyone knows.
func spell(id, keys string) string {
	return "abilities." + id + ` = { name = "Spell", everyone = true, ` + keys + " }\n"
}

// newWorld has Ann in the middle of the yard, on a link of 150 ms.
func newWorld(t *testing.T, more string, script ...string) *world {
	w := &world{t: t}
	probe := game.Plugin{ID: "probe", Requires: []string{combat.ID, abilities.ID, effects.ID, attributes.ID}, Setup: func(s game.Setup) (err error) {
		game.On(s, func(_ game.Zone, use *abilities.Use) { w.used = append(w.used, use.Ability) })
		w.combat, _ = game.Use[*combat.Service](s)
		w.effects, _ = game.Use[*effects.Service](s)
		w.attributes, _ = game.Use[*attributes.Service](s)
		w.Service, err = game.Use[*abilities.Service](s)
		return err
	}}
	w.World = gametest.New(t, config(more, strings.Join(script, "\n"), probe))
	w.ann = w.Join(gametest.Character{Name: "Ann", RTT: 150 * time.Millisecond})
	w.Advance(time.Second)
	return w
}

func at(x, z float64) game.Vec3 { return game.Vec3{X: x, Z: z} }

func (w *world) spawn(id string, position game.Vec3) game.Entity {
	w.t.Helper()
	e, err := w.combat.Spawn(w.Zone(""), id, position)
	if err != nil {
		w.t.Fatal(err)
	}
	return e
}

func (w *world) use(id string, aim game.Vec3, target game.Entity) error {
	return w.ann.Act(gametest.Action{Name: abilities.UseAction, Aim: aim, Target: target, Data: []byte(id)})
}

func (w *world) expect(got, want error) {
	w.t.Helper()
	if !errors.Is(got, want) {
		w.t.Errorf("got %v, want %v", got, want)
	}
}

func (w *world) expectUsed(want ...string) {
	w.t.Helper()
	if !slices.Equal(w.used, want) {
		w.t.Errorf("%q went off, want %q", w.used, want)
	}
	w.used = nil
}

// lost returns the health that e lacks of its 100.
func (w *world) lost(e game.Entity) int { return 100 - int(100*w.combat.Health(e)+0.5) }

func (w *world) mana() float64 {
	mana, _ := w.attributes.Find("mana")
	return w.attributes.Of(w.ann.Player()).Get(mana)
}
