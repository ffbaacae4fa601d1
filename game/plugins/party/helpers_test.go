package party_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/chat"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
	"github.com/waystone-mmo/waystone/game/plugins/party"
	"github.com/waystone-mmo/waystone/game/plugins/report"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

const content = `
party.size = 3
combat = { damage = 4, recovery = 0 }
levels = { experience = [0, 100000], health = [100, 120] }
items.gold = { name = "gold" }
loot.purse.drops = [{ item = "gold" }]
monsters.rat = { name = "Rat", health = 1, speed = 0, experience = 100, loot = "purse" }
spawns.rats = { zone = "field", monster = "rat", at = [200, 200], radius = 0, respawn = "1s" }

[zones.field]
name = "Field"
start = true
spawn = [16, 16]
terrain = { size = 256, height = 0, water = 0, trees = 0 }
portals = [{ name = "Stairs", at = [100, 16], to = "crypt", private = true, delay = "0s" }]

[zones.crypt]
name = "Crypt"
spawn = [16, 16]
terrain = { size = 64, height = 0, water = 0, trees = 0 }
`

const script = `
command{name = "ask", run = function(p)
  local party = party_of(p)
  return party and party.members[1].name .. " " .. party.loot .. " " .. #party_near(p) or "none"
end}`

type world struct {
	*gametest.World
	t       *testing.T
	server  game.Server
	parties *party.Service
	rewards []combat.Reward
}

type player struct {
	*gametest.Client
	w *world
}

func newWorld(t *testing.T) *world { return newWorldOf(t, content) }

func newWorldOf(t *testing.T, content string) *world {
	t.Parallel()
	w := &world{t: t}
	probe := game.Plugin{ID: "probe", Requires: []string{party.ID}, Setup: func(s game.Setup) (err error) {
		game.On(s, func(_ game.Zone, r *combat.Reward) { w.rewards = append(w.rewards, *r) })
		w.server = s.Server()
		w.parties, err = game.Use[*party.Service](s)
		return err
	}}
	w.World = gametest.New(t, gametest.Config{
		Plugins:  []game.Plugin{chat.Plugin(), inventory.Plugin(), combat.Plugin(), party.Plugin(), report.Plugin(), lua.Plugin(), probe},
		Content:  fstest.MapFS{"world.toml": {Data: []byte(content)}, "scripts/ask.lua": {Data: []byte(script)}},
		Database: true,
	})
	return w
}

func (w *world) join(name string) player {
	p := player{w.Join(gametest.Character{Name: name}), w}
	w.Settle()
	return p
}

// form makes a party, which the first leads.
func (w *world) form(members ...player) {
	w.t.Helper()
	for _, m := range members[1:] {
		members[0].run("party invite " + m.Player().Name())
		m.run("party accept")
	}
	for _, m := range members {
		if m.Told(); len(w.parties.Of(m.Player()).Members) != len(members) {
			w.t.Fatalf("%s is in %+v", m.Player().Name(), w.parties.Of(m.Player()))
		}
	}
}

func (p player) run(line string) {
	p.Player().TellError(p.Player().Run(line))
	p.w.Settle()
}

// asks runs a command, and checks all that the player has been told since the last check.
func (p player) asks(line string, want ...string) {
	p.w.t.Helper()
	p.run(line)
	p.told(want...)
}

func (p player) told(want ...string) {
	p.w.t.Helper()
	if got := p.Told(); !slices.Equal(got, want) {
		p.w.t.Errorf("%s was told %q, want %q", p.Player().Name(), got, want)
	}
}

// shown checks the last of each call that the client has had since the last check.
func (p player) shown(want string) {
	p.w.t.Helper()
	last := map[string]string{}
	for _, call := range p.Calls(rpc.Party) {
		last[call.Method] = fmt.Sprint(call.Args)
	}
	if got := strings.TrimSpace(last["state"] + " " + last["vitals"]); got != want {
		p.w.t.Errorf("%s was shown %s, want %s", p.Player().Name(), got, want)
	}
}

func (p player) setHealth(health int) {
	stats := p.Player().Stats()
	stats.Health = health
	p.Player().SetStats(stats)
}

func (p player) goTo(x, z float64) {
	p.Player().TellError(p.Player().Teleport(game.Vec3{X: x, Z: z}))
	p.w.Advance(2 * game.Tick)
	p.w.Settle()
}

func (p player) enterCrypt() {
	p.w.t.Helper()
	if p.goTo(100, 16); p.Player().Zone().ID() != "crypt" {
		p.w.t.Fatalf("%s was told %q at the portal", p.Player().Name(), p.Told())
	}
}

func (w *world) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}
