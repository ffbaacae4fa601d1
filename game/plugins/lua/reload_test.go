package lua_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
)

// version is a script that shows its name in every way that a script can.
func version(name string) string {
	return strings.ReplaceAll(`
		on("start", function() zone.spawn{name = "NAME", position = zone.spawn_point()} end)
		every(1, function() for _, p in ipairs(zone.players()) do p:tell("tick NAME") end end)
		command{name = "NAME", run = function(p) p:tell("ran NAME") end}
		command{name = "which", run = function(p) p:tell("NAME") end}`, "NAME", name)
}

func (f *fixture) runs(name string) {
	f.t.Helper()
	f.run("which")
	f.Advance(time.Second)
	f.told(name, "tick "+name)
	for _, id := range []string{"meadow", "cave"} {
		var names []string
		for _, e := range f.Zone(id).Near(game.Vec3{}, 100, nil) {
			names = append(names, e.Name())
		}
		if names = slices.DeleteFunc(names, func(n string) bool { return n == "Alice" }); !slices.Equal(names, []string{name}) {
			f.t.Errorf("%s has %q, want only %s", id, names, name)
		}
	}
}

var liveVersion = regexp.MustCompile(`Version <code>(\w+)</code>`)

func TestReloadingFromThePanelReplacesEverything(t *testing.T) {
	f := start(t, version("one"))
	f.runs("one")
	player, before := f.alice.Player(), liveVersion.FindString(f.page(http.MethodGet))

	f.write("scripts/main.lua", version("two"))
	page := f.page(http.MethodPost)
	contains(t, page, "Reloaded.", "scripts/main.lua")
	if after := liveVersion.FindString(page); before == "" || after == before || !player.Present() {
		t.Errorf("%q became %q, and Alice is present: %v", before, after, player.Present())
	}
	f.runs("two")
	f.run("one")
	f.told("There is no command /one. Try /help.")
}

func TestABrokenScriptLeavesTheOldVersionRunning(t *testing.T) {
	f := start(t, version("one"))
	live := liveVersion.FindString(f.page(http.MethodGet))
	for script, want := range map[string]string{
		"\nlocal x = = 1":      `scripts/more.lua:2: syntax error near "="`,
		"\n\nif true then\n":   "scripts/more.lua:3: syntax error at the end of the file",
		"\nbreak":              "scripts/more.lua:2: no loop to break",
		"\nmissing()":          "scripts/more.lua:2: attempt to call a non-function",
		"\nwhile true do end":  "scripts/more.lua:2: the script ran for too long",
		"\nzone.players()":     "scripts/more.lua:2: the zone cannot be used while scripts load",
		"\non('joind', print)": `scripts/more.lua:2: on knows no "joind"`,
		"\ncommand{name='help', run=function() end}":                   "scripts/more.lua:2: the command /help exists already",
		"x = " + strings.Repeat("{", 2000) + strings.Repeat("}", 2000): "scripts/more.lua:1: the code is nested too deeply",
	} {
		f.write("scripts/more.lua", script)
		_, err := f.Console(game.RoleAdmin, "lua_reload")
		contains(t, fmt.Sprint(err), want)
		f.runs("one")
	}
	f.write("scripts/more.lua", "\nerror('<b>')")
	contains(t, f.page(http.MethodPost), live, "refused", "scripts/more.lua:2: &lt;b&gt;")
	contains(t, fmt.Sprint(gametest.Check(f.config)), "scripts/more.lua:2: <b>")
}

func TestScriptsReloadWhenSaved(t *testing.T) {
	f := prepare(t, version("one"))
	f.config.Settings = nil
	f.start().runs("one")
	f.write("scripts/main.lua", version("two"))
	for deadline := time.Now().Add(time.Minute); f.alice.Player().Run("two") != nil && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
		f.Settle()
	}
	f.told("ran two")
}

func TestEditorsLeaveTheVersionAlone(t *testing.T) {
	f := start(t, version("one"))
	before, _ := f.Console(game.RoleAdmin, "lua_reload")
	f.write("scripts/main.lua", "\uFEFF"+strings.ReplaceAll(version("one"), "\n", "\r\n"))
	for _, leftover := range []string{".#main.lua", "main.lua~", "#main.lua#", "~$main.lua", ".git/hook.lua", "notes.txt"} {
		f.write("scripts/"+leftover, "not Lua")
	}
	if after, err := f.Console(game.RoleAdmin, "lua_reload"); err != nil || after != before {
		t.Errorf("%q became %q: %v", before, after, err)
	}
	f.runs("one")
}

func TestLinkedFoldersAreFollowed(t *testing.T) {
	f := prepare(t, "")
	link := func(target, name string) {
		if err := os.Symlink(filepath.Join(f.dir, target), filepath.Join(f.dir, name)); err != nil {
			t.Skipf("this system makes no symbolic links: %v", err)
		}
	}
	f.write("shared/quest.lua", version("one"))
	link("shared", "scripts/quests")
	f.start().runs("one")

	link("shared", "shared/loop")
	_, err := f.Console(game.RoleAdmin, "lua_reload")
	contains(t, fmt.Sprint(err), "scripts/quests/loop/loop", "nested more than 16 deep")
}
