package lua_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/chat"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
)

const zones = `
[zones.meadow]
name = "Meadow"
start = true
spawn = [32, 32]
terrain = { size = 64 }

[zones.cave]
name = "Cave"
spawn = [16, 16]
terrain = { size = 32 }
`

const scriptFailed = "Something went wrong in a script, and it has been logged."

// A fixture is a world whose content folder is on disk, with Alice in it.
type fixture struct {
	*gametest.World
	t      *testing.T
	dir    string
	config gametest.Config
	alice  *gametest.Client
}

func prepare(t *testing.T, script string, more ...game.Plugin) *fixture {
	t.Helper()
	f := &fixture{t: t, dir: t.TempDir()}
	f.write("zones.toml", zones)
	f.write("scripts/main.lua", script)
	f.config = gametest.Config{
		Plugins:  append([]game.Plugin{chat.Plugin(), lua.Plugin()}, more...),
		Content:  os.DirFS(f.dir),
		Settings: map[string]string{"WAYSTONE_LUA_WATCH": "False"},
	}
	return f
}

func (f *fixture) start() *fixture {
	f.t.Helper()
	f.World = gametest.New(f.t, f.config)
	f.alice = f.Join(gametest.Character{Name: "Alice"})
	return f
}

func start(t *testing.T, script string, more ...game.Plugin) *fixture {
	t.Helper()
	return prepare(t, script, more...).start()
}

// asCommand makes body, on line 1, the command /go, run by the player p.
func asCommand(body string) string {
	return `command{name = "go", run = function(p, args) ` + body + "\nend}"
}

func (f *fixture) write(name, text string) {
	f.t.Helper()
	name = filepath.Join(f.dir, name)
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		f.t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
		f.t.Fatal(err)
	}
}

// run has Alice run a command, and waits for what it starts.
func (f *fixture) run(line string) {
	f.t.Helper()
	p := f.alice.Player()
	p.TellError(p.Run(line))
	f.Settle()
}

func (f *fixture) told(want ...string) {
	f.t.Helper()
	if got := f.alice.Told(); !slices.Equal(got, want) {
		f.t.Errorf("Alice was told %q, want %q", got, want)
	}
}

func (f *fixture) page(method string) string {
	f.t.Helper()
	reply, page := httptest.NewRecorder(), f.Page("Lua scripts")
	f.Await(func() { page.ServeHTTP(reply, httptest.NewRequest(method, "/", nil)) })
	return reply.Body.String()
}

func (f *fixture) pageShows(want ...string) {
	f.t.Helper()
	contains(f.t, f.page(http.MethodGet), want...)
}

func contains(t *testing.T, got string, want ...string) {
	t.Helper()
	for _, part := range want {
		if !strings.Contains(got, part) {
			t.Errorf("want %q in:\n%s", part, got)
		}
	}
}
