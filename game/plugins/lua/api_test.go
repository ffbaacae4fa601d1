package lua_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

func TestScriptsGetEventsAndCanCancelOrChangeActions(t *testing.T) {
	f := start(t, `
		on("joined", function(e) e.player:tell("Welcome to " .. zone.id() .. ", " .. tostring(e.player)) end)
		before("chat.message", function(m)
			if m.text:find("http", 1, true) then return "No links." end
			m.text = m.text:upper()
		end)
		before("travel", function(t) t.to = {position = {x = 3, z = 4}} end)
	`)
	f.alice.Say("local", "http://example.com")
	f.told("Welcome to meadow, Alice", "No links.")
	f.alice.Say("local", "hello")
	contains(t, fmt.Sprint(f.alice.Heard()), "Alice HELLO")

	if err := f.alice.Player().Travel(game.Destination{Zone: "cave"}); err != nil {
		t.Fatal(err)
	}
	f.Settle()
	f.told("Welcome to cave, Alice")
	if at := f.alice.Player().Position(); at.X != 3 || at.Z != 4 {
		t.Errorf("Alice arrived at %v", at)
	}
}

type Riddle struct {
	Player   game.Player
	AskerIDs []int64
	Patience time.Duration
}

func (r *Riddle) Answer(words ...string) { r.Player.Tell(strings.Join(words, "+")) }

func TestPluginsOfferEventsAndFunctions(t *testing.T) {
	f := start(t, `on("lua_test.riddle", function(e)
		e:answer(e.asker_ids[2], e.patience, zone_named("the "))
		e:answer(select(2, zone_named("")), tostring(pcall(function() e.patience = 0 end)))
	end)`, game.Plugin{ID: "sphinx", Requires: []string{lua.ID}, Setup: func(s game.Setup) error {
		s.Events(new(Riddle))
		library, err := game.Use[*lua.Library](s)
		library.Define("zone_named", func(z game.Zone, prefix string) (string, error) {
			if prefix == "" {
				return "", game.Deny("No prefix")
			}
			return prefix + z.ID(), nil
		})
		return err
	}})
	f.Zone("").Emit(&Riddle{f.alice.Player(), []int64{7, 8}, 1500 * time.Millisecond})
	f.told("8+1.5+the meadow", "No prefix+false")
}

func TestCommandsAndTimers(t *testing.T) {
	f := start(t, `
		local ticks = 0
		local stop = every(1, function() ticks = ticks + 1 end)
		after(3.5, stop)
		after(1, function() error("stopped") end)()
		command{name = "ticks", run = function(p, args) after(0.1, function() p:tell(args .. ticks) end) end}
		command{name = "smite", role = "admin", run = function() end}
		command{name = "no", run = function() return "Not now." end}
	`)
	f.Advance(6 * time.Second)
	f.run("ticks n=")
	f.run("smite")
	f.run("no")
	f.Advance(100 * time.Millisecond)
	f.told("There is no command /smite. Try /help.", "Not now.", "n=3")
	if failures := f.Metric("waystone_lua_errors_total"); failures != 0 {
		t.Errorf("%v calls failed", failures)
	}
}

func TestScriptsSpawnAndSteerEntities(t *testing.T) {
	f := start(t, `
		local cat
		on("start", function()
			cat = zone.spawn{name = "Cat", position = {x = 30, z = 32}}
			cat:data().lives = 9
			cat:set_label("tabby")
		end)
		every(0.05, function()
			for _, p in ipairs(zone.players_near(cat:position(), 10)) do cat:walk(p:position(), 4) end
		end)
	`+asCommand(`for _, e in ipairs(zone.near(p:position(), 0.1)) do
			if not e:is_player() then p:tell(e:name() .. " " .. e:data().lives .. " " .. tostring(e == cat and zone.entity(e:id()) == cat)) end
		end`))
	f.run("go")
	f.told()
	f.Advance(time.Second)
	f.run("go")
	f.told("Cat 9 true")
	cat := f.Zone("").Entity(1)
	if label, _ := gametest.Read(f.alice, cat, rpc.LabelComponent); label.Text != "tabby" {
		t.Errorf("Alice sees the label %q", label)
	}
}

func TestSavedValuesAndTransfers(t *testing.T) {
	f := start(t, asCommand(`
		zone.set("asked", (zone.get("asked") or 0) + 1)
		p:set("log", {steps = {"a", "b"}, done = true})
		transfer({
			reason = "quest", moves = {{to = p, item = "gold", count = 5}},
			set = {{player = p, key = "quest", value = "done"}},
			check = function() if p:get("quest") then return "Done already." end end,
		}, function(err)
			if not err then p:set_stats{experience = p:stats().experience + 10} end
			p:tell(table.concat({err or "Paid.", p:holdings().gold, p:stats().experience, zone.get("asked"), p:get("log").steps[2]}, " "))
		end)`))
	f.run("go")
	f.Restart()
	f.alice.Rejoin()
	f.run("go")
	f.told("Paid. 5 10 1 b", "Done already. 5 10 2 b")
}

// failing runs each body under pcall, and checks the error that it raises.
func failing(t *testing.T, cases map[string]string) *fixture {
	t.Helper()
	var script strings.Builder
	var wants []string
	for body, want := range cases {
		fmt.Fprintf(&script, "command{name = 'c%d', run = function(p) p:tell(select(2, pcall(function() %s end)) or 'no error') end}\n", len(wants), body)
		wants = append(wants, want)
	}
	f := start(t, script.String())
	for i, want := range wants {
		f.Step()
		f.run(fmt.Sprint("c", i))
		contains(t, fmt.Sprint(f.alice.Told()), want, fmt.Sprintf("scripts/main.lua:%d:", i+1))
	}
	return f
}

func TestMistakesNameTheirLineAndCause(t *testing.T) {
	failing(t, map[string]string{
		`p.tell("hi")`:                                  "want a player, got string",
		`p:tell({})`:                                    "want a string, got table",
		`p:tell("\255")`:                                "not valid UTF-8",
		`p:tell(("x"):rep(9000))`:                       "longer than 8192 bytes",
		`p:set_stats{helth = 1}`:                        "helth: there is no such field",
		`p:teleport{1, 0, 2}`:                           "expected one of: x, y, z",
		`p:set_stats{health = 1.5}`:                     "want a whole number",
		`p:set("f", print)`:                             "a function cannot be saved",
		`p:set("t", {1, a = 2})`:                        "must be a list",
		`local t = {} t.t = t p:set("t", t)`:            "nested more than 16 deep",
		`transfer{moves = {{to = "Alice"}}}`:            "moves: 1: to: want a player",
		`after(1)`:                                      "want a function, got nil",
		`on("joined", print)`:                           "only at the top level",
		`local s = "a" .. nil`:                          "cannot join a string and a nil",
		`local function f() return 1 + f() end f()`:     "stack overflow",
		`zone.spawn{position = {x = 1}, name = {"no"}}`: "name: want a string",
	})
}

func TestCase13LuaTeleportRefusesAbsurdPositions(t *testing.T) {
	f := failing(t, map[string]string{
		`p:teleport{x = 0/0, z = 1}`:                               "want a finite number",
		`p:teleport{x = 1, z = 1/0}`:                               "want a finite number",
		`p:teleport{x = 1, y = -math.huge, z = 1}`:                 "want a finite number",
		`assert(p:teleport{x = 1e38, z = 1})`:                      "is not in Meadow",
		`assert(p:teleport{x = 1, y = 1e38, z = 1})`:               "is not in Meadow",
		`assert(p:travel{zone = "cave", position = {x = 1e38}})`:   "is not in Cave",
		`assert(zone.spawn{name = "Cat", position = {z = -1e38}})`: "is not in Meadow",
	})
	if at := f.alice.Player().Position(); at != f.Zone("").SpawnPoint() {
		t.Errorf("Alice is at %v", at)
	}
}

func TestCase26LargeIDsKeepEveryDigit(t *testing.T) {
	f := start(t, asCommand(`
		p:set("id", p:character_id())
		local id = p:get("id")
		zone.player(id):tell(id .. string.format(" %d %s", id, id))`))
	f.alice = f.Join(gametest.Character{Name: "Big", ID: 9007199254740993})
	f.run("go")
	f.told("9007199254740993 9007199254740993 9007199254740993")

	failing(t, map[string]string{
		`zone.player("9007199254740993" + 0)`: "loses digits",
		`tonumber("9007199254740993")`:        "loses digits",
		`p:set("id", "9007199254740993" * 1)`: "loses digits",
	})
	contains(t, fmt.Sprint(gametest.Check(prepare(t, "\nlocal id = 9007199254740993").config)), "scripts/main.lua:2:", "loses digits")
}

func TestTheManualsExampleWorks(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/lua.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(manual), "```lua")
	example, _, _ = strings.Cut(example, "```")
	f := start(t, example)
	f.alice.Say("local", "see https://example.com")
	f.run("gift")
	f.run("gift")
	f.told("Welcome to meadow, Alice.", "No links, please.", "You get 10 gold.", "You have had yours.")

	f.alice.Walk(game.Vec3{X: 1})
	f.Advance(time.Second)
	f.alice.Walk(game.Vec3{})
	f.Advance(time.Second)
	if near := f.Zone("").Near(f.alice.Player().Position(), 2, nil); len(near) != 2 {
		t.Errorf("the cat did not follow: %d entities are near", len(near))
	}
}
