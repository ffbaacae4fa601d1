package lua_test

import (
	"testing"
	"time"
)

func TestScriptsCannotReachOutside(t *testing.T) {
	f := start(t, asCommand(`
		for name in ("io os debug package coroutine channel require module dofile loadfile load loadstring getfenv setfenv collectgarbage newproxy _printregs"):gmatch("%S+") do
			if _G[name] then p:tell(name) end
		end
		p:tell(tostring(string.dump) .. tostring(string.gfind) .. tostring(math.randomseed) .. tostring(getmetatable(p)))`))
	f.run("go")
	f.told("nilnilnilfalse")
}

func TestRunawayScriptsAreStopped(t *testing.T) {
	const megabyte = `local s = ("a"):rep(2^20) `
	for name, body := range map[string]string{
		"loop":             `while true do end`,
		"loop in pcall":    `while true do pcall(function() while true do end end) end`,
		"loop in handler":  `xpcall(function() while true do end end, function() while true do end end) p:tell("out")`,
		"tail calls":       `local function f() return f() end f()`,
		"doubling":         `local s = "a" for i = 1, 64 do s = s .. s end`,
		"hoarding":         `local s, t = ("a"):rep(2^19), {} for i = 1, 100 do t[i] = s .. i end`,
		"rep":              `("a"):rep(1e15)`,
		"table.concat":     megabyte + `table.concat({s, s})`,
		"format":           megabyte + `string.format("%s%s", s, s)`,
		"format width":     `string.format("%999999d", 1)`,
		"gsub growth":      `("a"):rep(2000):gsub("a", ("b"):rep(2000))`,
		"backtracking":     `("a"):rep(40):find(("a*"):rep(30) .. "b")`,
		"sparse tables":    `for i = 1, 1e9 do local t = {} t[6e7] = 1 t[6e4] = 1 end`,
		"slow sort":        megabyte + `local t = {} for i = 1, 20000 do t[i] = s:sub(i) end table.sort(t)`,
		"wide saved value": `local t = {1} for i = 1, 15 do t = {t, t, t, t, t, t} end p:set("t", t)`,
		"own event":        `for i = 1, 1e9 do p:set_stats{experience = i} end`,
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, asCommand(body)+` on("stats_changed", function() end) command{name = "ok", run = function(p) p:tell("fine") end}`)
			f.run("go")
			f.run("ok")
			f.told(scriptFailed, "fine")
		})
	}
}

func TestInsertIntoAFullListIsRefused(t *testing.T) {
	f := start(t, asCommand(`
		local list = {}; list[65534] = "item"; table.insert(list, "last"); p:tell(list[65535])
		table.insert(list, "one too many")`))
	f.run("go")
	f.told("last", scriptFailed)
	f.pageShows("scripts/main.lua:3: a list has at most 65535 items")
}

func TestAppendingToAFullListOverwritesNothing(t *testing.T) {
	f := start(t, asCommand(`
		local list = {}; list[65534] = "item"; list[#list + 1] = "last"; p:tell(list[#list])
		p:tell(select(2, pcall(function() list[#list + 1] = "one too many" end)))
		local function append(item) local n = #list; list[n + 1] = item end
		append("beyond"); p:tell(select(2, pcall(append, "over it"))); p:tell(list[65536])`))
	f.run("go")
	f.told("last", "scripts/main.lua:3: a list has at most 65535 items", "scripts/main.lua:4: a list has at most 65535 items", "beyond")
}

func TestLengthIsLuas(t *testing.T) {
	f := start(t, asCommand(`
		local function two() return "abc", true end
		local function first(...) return #... end
		local sized = setmetatable({}, {__len = function() return 7 end})
		p:tell(table.concat({#"", #two(), first("ab", "c"), #{1, 2} + 1, #sized, tostring(pcall(function() return #nil end))}, " "))`))
	f.run("go")
	f.told("0 3 2 3 7 false")
}

func TestCase27ASlowGsubIsStopped(t *testing.T) {
	f := start(t, `local text = ("a"):rep(2^20)
		on("chat.message", function(m)
			text:gsub(".-b", "")
			m.player:tell("finished")
		end)`)
	f.alice.Say("local", "hello")
	f.Step()
	f.told()
	if heard := f.alice.Heard(); len(heard) != 1 {
		t.Errorf("Alice heard %v", heard)
	}
	f.pageShows("scripts/main.lua:3: the script ran for too long")
}

func TestRunawayTimersAreCancelledAndATickHasABudget(t *testing.T) {
	f := start(t, `for i = 1, 3 do every(0.05, function() while true do end end) end`)
	f.Advance(time.Second)
	// Two use up the first tick; the one that was refused then has its turn.
	if failures := f.Metric("waystone_lua_errors_total"); failures != 3+1 {
		t.Errorf("%v calls failed", failures)
	}
	f.pageShows("other scripts have used up this tick")
}
