package lua_test

import (
	"runtime"
	"slices"
	"testing"

	"github.com/waystone-mmo/waystone/game"
)

const greeting = `on("start", function() for _, p in ipairs(zone.players()) do p:tell("afresh") end end) `

func TestScriptsThatKeepTooMuchStartAfresh(t *testing.T) {
	const hoard = `t[#t + 1] = ("a"):rep(2^20)`
	for name, script := range map[string]string{
		"global":       `t = {} ` + asCommand(hoard),
		"command":      `local t = {} ` + asCommand(hoard),
		"hook":         `local t = {} on("stats_changed", function() ` + hoard + ` end) ` + asCommand(`p:set_stats{experience = p:stats().experience + 1}`),
		"timers":       asCommand(`local s = ("a"):rep(2^20) after(1000, function() return s end)`),
		"entity":       asCommand(`local t = p:data() ` + hoard),
		"metatable":    `kept = setmetatable({}, {}) ` + asCommand(`local t = getmetatable(kept) `+hoard),
		"gaps":         `t = {} ` + asCommand(`t[#t + 1] = {[60000] = true}`),
		"removed keys": `t, n = {}, 0 ` + asCommand(`for i = 1, 500 do n = n - 1 t[n] = true t[n] = nil end`),
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, greeting+script)
			for calls := 0; !slices.Contains(f.alice.Told(), "afresh"); calls++ {
				if calls == 2000 {
					t.Fatal("the scripts go on")
				}
				f.run("go")
				f.Advance(game.Tick)
			}
			f.pageShows("the scripts kept more than 32 MiB")
		})
	}
}

func TestWhatIsSharedOrDroppedDoesNotAddUp(t *testing.T) {
	f := start(t, greeting+`local s, t = ("a"):rep(2^20), {} t.self = t `+asCommand(`t[#t + 1] = s; t.last = ("b"):rep(2^20)`))
	for range 100 {
		f.run("go")
		f.Advance(game.Tick)
	}
	f.told()
}

func TestAKeptPartDoesNotHoldItsWholeString(t *testing.T) {
	const calls = 200
	for _, part := range []string{`sub(1, 1)`, `match("a")`, `match("(a)")`} {
		f := start(t, `t = {} `+asCommand(`t[#t + 1] = ("a"):rep(2^20):`+part))
		before := liveHeap()
		for range calls {
			f.run("go")
			f.Advance(game.Tick)
		}
		if grown := (liveHeap() - before) >> 20; grown > calls/2 {
			t.Errorf("%d results of %s hold %d MiB", calls, part, grown)
		}
		f.told()
	}
}

func liveHeap() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
