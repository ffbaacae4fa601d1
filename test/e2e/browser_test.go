package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/browsertest"
	"github.com/waystone-mmo/waystone/test/godottest"
)

// watchSockets keeps a page's WebSockets, each with all that it has been sent, and notices
// a script's error. It also gives the example the test's portal in place of its default, as a
// studio would in its code.
const watchSockets = `{
	const aim = (url) => typeof url === "string" ? url.replace("127.0.0.1:8082", %q) : url;
	const plainFetch = fetch;
	fetch = (url, options) => plainFetch(aim(url), options);
	const plainError = console.error;
	console.error = (...words) => (window.broken ||= String(words).includes("SCRIPT ERROR"), plainError(...words));
	sockets = [];
	WebSocket = class extends WebSocket {
		text = "";
		count = 0;
		constructor(url, ...more) {
			super(aim(url), ...more);
			sockets.push(this);
			this.addEventListener("message", ({data}) => (this.count++, this.text += new TextDecoder().decode(data)));
		}
	};
}`

// skipDrawing makes a page draw nothing unless window.draws is set. Without a GPU, a frame of
// the example can take seconds.
const skipDrawing = `for (const name of Object.keys(WebGL2RenderingContext.prototype).filter((name) => /^(draw(Arrays|Elements)|blit|clear$)/.test(name))) {
	const draw = WebGL2RenderingContext.prototype[name];
	WebGL2RenderingContext.prototype[name] = function (...args) { if (window.draws) draw.apply(this, args); };
}`

// loadingTime is enough for an engine that was built without optimisation.
const loadingTime = 5 * time.Minute

// A browserGame is the example in a tab.
type browserGame struct {
	*browsertest.Tab
	t *testing.T
}

// playsOn waits until the game's only open socket leads to a node, and brings snapshots.
func (g browserGame) playsOn(node *apptest.Process) {
	g.t.Helper()
	_, port, _ := net.SplitHostPort(node.Game)
	g.Until(`window.broken || ((open) => open.length === 1 && open[0].url.endsWith("&port=` + port + `") && open[0].count > 40)(sockets.filter((s) => s.readyState === 1))`)
	if g.Eval("window.broken") == "true" {
		g.t.Fatal("a script of the game has failed")
	}
}

type savedCharacter struct {
	Online   bool
	Position struct{ X, Z float64 }
}

// walk holds a key until the server has saved the character a metre from where it was.
func (g browserGame) walk(key string, saved func() savedCharacter) {
	g.t.Helper()
	from := saved().Position
	g.Hold(key, func() {
		apptest.Eventually(g.t, "the character has walked", func() bool {
			to := saved().Position
			return math.Hypot(to.X-from.X, to.Z-from.Z) > 1
		})
	})
}

func TestGodotInTheBrowser(t *testing.T) {
	export := os.Getenv("GODOT_WEB_EXPORT")
	if export == "" {
		t.Skip("there is no Godot web export of the example: set GODOT_WEB_EXPORT to its folder")
	}
	godottest.Need(t)
	site := apptest.NewSite(t, "WAYSTONE_DTLS=required")
	web, first := site.With("WAYSTONE_WEB_EXPORT_DIR="+export).Start("web"), site.Start("game")
	alice, bob := apptest.NewAPI(t, web.Portal).Register("alice"), apptest.NewAPI(t, web.Portal).Register("bob")
	id := newCharacter(alice, "Rowan")
	saved := func() (c savedCharacter) {
		alice.Must("GET", "/characters/"+id, nil, &c)
		return c
	}

	game := browserGame{browsertest.Open(t, "enable-unsafe-swiftshader"), t}
	game.Patience = loadingTime
	game.Expect("pointer lock") // which a page gets only at a click
	for _, slowStart := range []string{"still waiting on run dependencies", "dependency: wasm-instantiate", "(end of list)"} {
		game.Expect(slowStart)
	}
	game.Resize(480, 270)
	game.OnEveryPage(skipDrawing)
	game.OnEveryPage(fmt.Sprintf(watchSockets, strings.TrimPrefix(web.Portal, "http://")))
	game.Go(web.Portal + "/characters/" + id)
	game.Fill("Username", "alice")
	game.Fill("Password", apptest.Password)
	game.Press("Log in")
	game.Press("Play")
	game.At("/play/?character=" + id)
	defer game.Close() // before the servers stop, which its sockets would report
	defer func() {
		if t.Failed() {
			t.Log(game.Eval(`sockets.map((s) => [s.url, s.readyState, s.count]).join("\n")`))
		}
	}()
	game.playsOn(first)
	game.Patience = 2 * time.Minute

	t.Log("chat")
	native := godottest.Start(t)
	pass, _ := json.Marshal(play(bob, newCharacter(bob, "Hazel")))
	native.Do(`[Waystone.portal.set("url", %q), Waystone.join(%s)]`, web.Portal, pass)
	native.Until(`Waystone.own != null and place_of("Rowan") != []`)
	game.Keys("\r")
	game.Frames(3)
	game.Keys("Hello from a browser\r")
	native.Shows("Rowan: Hello from a browser")
	native.Do(`Waystone.say("local", "Hello from a desktop")`)
	native.Shows("Hazel: Hello from a desktop")
	game.Until(`sockets.some((s) => s.text.includes("Hello from a desktop"))`)
	if os.Getenv("BROWSERTEST_SHOTS") != "" {
		native.Do(`walk("W", 3.0)`)
		native.Until(`events.has("walked")`)
		game.Resize(960, 540)
		game.Frames(3)
		game.Eval("draws = true")
		game.Frames(2)
		game.Shot("browser")
		game.Eval("draws = false")
		game.Resize(480, 270)
	}
	native.Quit()
	game.walk("S", saved)

	t.Log("hand-over")
	second := site.Start("game")
	apptest.Eventually(t, "the first node may know of the second", second.Ready)
	first.Stop()
	game.playsOn(second)
	game.walk("W", saved)

	t.Log("hidden")
	game.Hide(func() {
		time.Sleep(time.Minute)
		if saved().Online {
			t.Error("the character of a hidden tab is still in the world")
		}
	})
	game.playsOn(second)
	game.walk("S", saved)

	t.Log("on another site")
	page, err := os.ReadFile(filepath.Join(export, "index.html"))
	if err != nil {
		t.Fatal(err)
	}
	files := http.NewServeMux()
	files.Handle("/", http.FileServer(http.Dir(export)))
	files.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Write(bytes.Replace(page, []byte(`"args":[]`), []byte(`"args":["--","--guest"]`), 1))
	})
	elsewhere := httptest.NewServer(files)
	defer elsewhere.Close()
	game.Patience = loadingTime
	game.Go(elsewhere.URL)
	game.playsOn(second)
}
