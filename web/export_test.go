package web_test

import (
	"compress/gzip"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/webtest"
	"github.com/waystone-mmo/waystone/web"
)

// fakeExport has the files of one that is named after its project. Its page logs in as the addon does.
func fakeExport() fstest.MapFS {
	return fstest.MapFS{
		"My Game.html": {Data: []byte(`<!DOCTYPE html><html><head><link rel="icon" href="data:,"></head><script>
			fetch(document.querySelector("[name=portal-login]").content, {method: "POST"}).then((r) => r.json()).then((r) => window.login = r)
			</script>`)},
		"My Game.offline.html": {},
		"My Game.wasm":         {Data: []byte(strings.Repeat("\x00asm", 1000))},
		"My Game.pck":          {Data: []byte("GDPC one")},
		"project.godot":        {},
	}
}

func withExport(t *testing.T, files fs.FS) func(*web.Config) {
	t.Helper()
	export, err := web.OpenExport(files)
	if err != nil {
		t.Fatal(err)
	}
	return func(c *web.Config) { c.Export = export }
}

func TestAFolderThatIsNoExportIsRefused(t *testing.T) {
	t.Parallel()
	page := &fstest.MapFile{Data: []byte("<HEAD lang=en>")}
	for want, files := range map[string]fstest.MapFS{
		"no .html file":     {"project.godot": {}},
		"no .wasm file":     {"index.html": page, "other.html": page, "index.pck": {}},
		"a.html and b.html": {"a.html": page, "b.html": page, "a.wasm": {}},
		"no <head> tag":     {"a.html": {Data: []byte("<header>")}, "a.wasm": {}},
	} {
		if _, err := web.OpenExport(files); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheExportIsServedCompressedAndCached(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := os.CopyFS(dir, fakeExport()); err != nil {
		t.Fatal(err)
	}
	visitor := webtest.Start(t, withExport(t, os.DirFS(dir))).Portal()
	visitor.Get("/play?character=3").Leads("/play/?character=3")
	for _, path := range []string{"/play/", "/play/My%20Game.html"} {
		h := visitor.Get(path).Want(200, `<head><meta name="portal-login" content="/play/session">`).Header
		if h.Get("Cross-Origin-Opener-Policy") != "same-origin" || h.Get("Cross-Origin-Embedder-Policy") != "require-corp" {
			t.Errorf("an export with threads would not start under %v", h)
		}
	}

	wasm := visitor.With("Accept-Encoding", "gzip, br").Get("/play/My%20Game.wasm").Want(200)
	unzipped, err := gzip.NewReader(strings.NewReader(wasm.Text))
	if err != nil {
		t.Fatal(err)
	}
	plain, _ := io.ReadAll(unzipped)
	if len(wasm.Text) > 200 || string(plain) != string(fakeExport()["My Game.wasm"].Data) || wasm.Header.Get("Content-Type") != "application/wasm" {
		t.Errorf("the engine came as %d bytes with %v", len(wasm.Text), wasm.Header)
	}

	pack := visitor.With("Accept-Encoding", "identity").Get("/play/My%20Game.pck").Want(200, "GDPC one")
	again := visitor.With("If-None-Match", pack.Header.Get("ETag"))
	again.Get("/play/My%20Game.pck").Want(304)
	if err := os.WriteFile(filepath.Join(dir, "My Game.pck"), []byte("GDPC second"), 0o600); err != nil {
		t.Fatal(err)
	}
	again.Get("/play/My%20Game.pck").Want(200, "GDPC second")

	for _, name := range []string{"project.godot", "none.pck", "%2e%2e/" + filepath.Base(dir) + "/My%20Game.pck", "%00.pck", "session"} {
		visitor.Get("/play/" + name).Want(404)
	}
}

func TestTheGameSharesItsBrowsersSession(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t, withExport(t, fakeExport()))
	owner := env.Account("alice", rules.Player)
	env.Character(owner, "Rowan")
	env.Character(env.Account("bob", rules.Player), "Hazel")
	visitor, alice := env.Portal(), env.Portal().LogIn("alice")

	visitor.Post("/play/session").Want(200, "{}")
	visitor.Get("/play/?character=1").Leads("/login?next=%2Fplay%2F%3Fcharacter%3D1")
	alice.Get("/characters/1").Want(200, `href="/play/?character=1"`)
	alice.Get("/play/?character=1").Want(200, `content="/play/session?character=1"`).Lacks("wst_")
	for _, other := range []string{"2", "x", ""} {
		alice.Get("/play/?character=" + other).Want(404)
		alice.Post("/play/session?character="+other).Want(404, `"status":404`)
	}

	login := alice.Post("/play/session?character=1").Want(200, `"character_id":"1"`)
	if got := login.Header.Get("Access-Control-Allow-Origin"); got != "" {
		t.Errorf("the token may be read by %q", got)
	}
	alice.Post("/play/session").Want(200, login.Field("token")).Lacks("character_id") // another tab
	game := env.Portal().With("Authorization", "Bearer "+login.Field("token"))
	game.Call("GET", "/sessions", nil).Want(200, `"api":false`).Lacks(`"current":false`)

	alice.Post("/logout")
	game.Call("GET", "/account", nil).Want(401)
	token := alice.LogIn("alice").Post("/play/session").Field("token")
	game.Call("GET", "/account", nil).Want(401)
	game.With("Authorization", "Bearer "+token).Call("DELETE", "/sessions/current", nil).Want(204)
	alice.Get("/characters").Leads("/login?next=%2Fcharacters")

	env.Account("root", rules.Admin)
	alice.LogIn("alice")
	env.Admin().Token("root").Call("POST", "/bans", JSON{"account": "alice", "reason": "selling gold"}).Want(202)
	alice.Get("/play/").Want(403, "selling gold")
	alice.Post("/play/session").Want(403, `"code":"banned"`)
}
