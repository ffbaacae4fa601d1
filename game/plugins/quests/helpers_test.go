package quests_test

import (
	"fmt"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/abilities"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
	"github.com/waystone-mmo/waystone/game/plugins/npc"
	"github.com/waystone-mmo/waystone/game/plugins/quests"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

const base = `
zones.field = { name = "Field", start = true, spawn = [32, 32], terrain.size = 64 }
zones.cave = { name = "Cave", spawn = [16, 16], terrain.size = 32 }
levels.experience = [0, 100, 300]
bag.slots = 2
classes.knight = { name = "Knight", order = 1 }
classes.witch = { name = "Witch", order = 2 }
items.gold.name = "gold"
items.tail = { name = "Tail", stack = 10 }
items.ring = { name = "Ring", slot = "charm" }
items.wand.name = "Wand"
monsters.rat = { name = "Rat", health = 1 }
monsters.bat = { name = "Bat", health = 1 }
abilities.hex = { name = "Hex", aim = "self", granted = true }
npcs.mayor = { name = "Mayor", zone = "field", at = [32, 30] }
npcs.smith = { name = "Smith", zone = "field", at = [34, 32] }
npcs.hermit = { name = "Hermit", zone = "cave", at = [16, 14] }
`

// A town is a world with one player, Ann.
type town struct {
	*gametest.World
	*gametest.Client
	t      *testing.T
	files  fstest.MapFS
	quests *quests.Service
	combat *combat.Service
}

func config(content, script string, more ...game.Plugin) gametest.Config {
	return gametest.Config{
		Plugins:  append(more, inventory.Plugin(), combat.Plugin(), abilities.Plugin(), npc.Plugin(), quests.Plugin(), lua.Plugin()),
		Content:  fstest.MapFS{"base.toml": {Data: []byte(base)}, "quests.toml": {Data: []byte(content)}, "scripts/test.lua": {Data: []byte(script)}},
		Settings: map[string]string{"WAYSTONE_LUA_WATCH": "false"},
	}
}

func newTown(t *testing.T, content, script string, holdings map[string]int64) *town {
	w := &town{t: t}
	c := config(content, script, game.Plugin{ID: "probe", Requires: []string{quests.ID, combat.ID}, Setup: func(s game.Setup) (err error) {
		w.combat, _ = game.Use[*combat.Service](s)
		w.quests, err = game.Use[*quests.Service](s)
		return err
	}})
	w.files, w.World = c.Content.(fstest.MapFS), gametest.New(t, c)
	w.Client = w.Join(gametest.Character{Name: "Ann", Holdings: holdings})
	w.news()
	return w
}

// edit restarts the server with other quests.
func (w *town) edit(content string) {
	w.files["quests.toml"].Data = []byte(content)
	w.Restart()
	w.Rejoin()
}

// greet returns the choices that an NPC offers.
func (w *town) greet(name string) (choices []string) {
	for _, e := range w.Player().Zone().Near(w.Player().Position(), 10, nil) {
		if e.Name() == name {
			w.Call(rpc.Talk, "greet", int(e.ID()))
		}
	}
	for _, call := range w.Calls(rpc.Talk) {
		if choices = nil; call.Method == "dialogue" {
			choices = call.Args[2].([]string)
		}
	}
	return slices.DeleteFunc(slices.Clone(choices), func(choice string) bool { return choice == "Goodbye." })
}

func (w *town) wantChoices(name string, want ...string) {
	w.t.Helper()
	if got := w.greet(name); !slices.Equal(got, want) {
		w.t.Errorf("%s offers %q, want %q", name, got, want)
	}
}

// ask greets the mayor, and makes a call about a quest.
func (w *town) ask(method string, args ...any) {
	w.greet("Mayor")
	w.Call(rpc.Quests, method, args...)
	w.Settle()
}

func (w *town) kill(monster string, count int) {
	w.t.Helper()
	for range count {
		e, err := w.combat.Spawn(w.Player().Zone(), monster, w.Player().Position())
		if err == nil {
			_, err = w.combat.Damage(combat.Hit{Attacker: w.Player(), Target: e, Damage: 9})
		}
		if err != nil {
			w.t.Fatal(err)
		}
	}
}

// news returns the plugin's calls since the last.
func (w *town) news() (got []string) {
	w.Settle()
	w.Step()
	for _, call := range w.Calls(rpc.Quests) {
		got = append(got, fmt.Sprint(call.Method, call.Args))
	}
	return got
}

func (w *town) wantNews(want ...string) {
	w.t.Helper()
	if got := w.news(); !slices.Equal(got, want) {
		w.t.Errorf("the client got\n%q, want\n%q", got, want)
	}
}

func (w *town) wantTold(want string) {
	w.t.Helper()
	if told := w.Told(); !slices.Contains(told, want) {
		w.t.Errorf("Ann was told %q, want %q", told, want)
	}
}

func (w *town) wantStatus(id string, want quests.Status) {
	w.t.Helper()
	if got, err := w.quests.Status(w.Player(), id); got != want || err != nil {
		w.t.Errorf("%s is %s (%v), want %s", id, got, err, want)
	}
}

func (w *town) wantPaid(gold, experience int64) {
	w.t.Helper()
	if p := w.Player(); p.Holding(game.Gold) != gold || p.Stats().Experience != experience {
		w.t.Errorf("Ann has %d gold and %+v, want %d and %d experience", p.Holding(game.Gold), p.Stats(), gold, experience)
	}
}
