package lua_test

import (
	"context"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"testing"

	"github.com/waystone-mmo/waystone/content"
	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

func TestThePanelReloadsAnotherProcessUnderAConnectedPlayer(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	f := &fixture{t: t, dir: t.TempDir()}
	must(os.CopyFS(f.dir, content.FS))
	f.write("scripts/main.lua", asCommand(`p:tell("one")`))
	site := apptest.NewSite(t, "WAYSTONE_CONTENT_DIR="+f.dir, "WAYSTONE_LUA_WATCH=false")
	web := site.Start("web")
	site.Start("game")
	site.Admin(web)

	jar, err := cookiejar.New(nil)
	must(err)
	post := func(path string, form url.Values) string {
		reply, err := (&http.Client{Jar: jar}).PostForm(web.Admin+path, form)
		must(err)
		defer reply.Body.Close()
		page, err := io.ReadAll(reply.Body)
		must(err)
		return string(page)
	}
	post("/login", url.Values{"username": {"boss"}, "password": {apptest.Password}})

	ctx, cancel := context.WithTimeout(t.Context(), apptest.Patience)
	defer cancel()
	portal, err := bots.NewPortal(ctx, dbtest.Connect(t, site.DatabaseURL))
	must(err)
	ids, err := portal.Enrol(ctx, "", 1, nil)
	must(err)
	player, err := portal.Join(ctx, ids[0], bots.Options{Patient: true})
	must(err)
	defer player.Close()
	answers := func(want string) {
		t.Helper()
		must(player.Say("local", "/go"))
		if _, got, err := player.Hear(ctx, "system"); got != want {
			t.Fatalf("the script said %q (%v), want %q", got, err, want)
		}
	}

	answers("one")
	f.write("scripts/main.lua", asCommand(`p:tell("two")`))
	contains(t, post("/plugins/lua/", nil), "Reloaded.")
	answers("two")
	f.write("scripts/main.lua", "\n\nend")
	contains(t, post("/plugins/lua/", nil), "refused", "scripts/main.lua:3:")
	answers("two")
}
