package web_test

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/browsertest"
	"github.com/waystone-mmo/waystone/test/webtest"
	"github.com/waystone-mmo/waystone/web"
)

func withTheme(t *testing.T, files fs.FS) func(*web.Config) {
	t.Helper()
	theme, err := web.LoadTheme(files)
	if err != nil {
		t.Fatal(err)
	}
	return func(c *web.Config) { c.Theme = theme }
}

var (
	themeLink = regexp.MustCompile(`<link rel="stylesheet" href="(/theme/theme\.css\?v=\w+)"><script`)
	// Hidden fields are the only part of a page that may have our name.
	hiddenField = regexp.MustCompile(`<input type="hidden"[^>]*>`)
)

func TestOneStyleSheetIsAThemeAndHidesWhoseThePortalIs(t *testing.T) {
	t.Parallel()
	const css = ":root { --accent: crimson; }"
	env := webtest.Start(t, withTheme(t, fstest.MapFS{
		"theme.css": {Data: []byte(css)}, "README.md": {}, ".env": {}, ".git/logo.png": {}, "notes.psd": {},
	}))
	env.Character(env.Account("alice", rules.Player), "Rowan")
	visitor, alice := env.Portal(), env.Portal().LogIn("alice")
	portal, _ := env.Server.Handlers()
	seen := 0
	for _, route := range webtest.Routes(portal) {
		path, ok := strings.CutPrefix(route, "GET ")
		if !ok || strings.HasPrefix(path, "/api/") {
			continue
		}
		for _, c := range []*webtest.Client{visitor, alice} {
			reply := c.Get(routeParameter.ReplaceAllString(path, "1"))
			if !strings.HasPrefix(reply.Text, "<!doctype") {
				continue
			}
			seen++
			if !themeLink.MatchString(reply.Want(reply.StatusCode, "· 127.0.0.1</title>").Lacks("/static/icon.svg", `"/docs`).Text) {
				reply.Fatalf("the theme is not the last style sheet")
			}
			if strings.Contains(strings.ToLower(hiddenField.ReplaceAllString(reply.Text, "")), "waystone") {
				reply.Fatalf("the page names Waystone")
			}
		}
	}
	if seen < 30 {
		t.Errorf("only %d pages were seen", seen)
	}

	sheet := visitor.Get(themeLink.FindStringSubmatch(visitor.Get("/").Text)[1]).Want(200, css)
	if got := sheet.Header.Get("Cache-Control"); !strings.Contains(got, "immutable") {
		t.Errorf("Cache-Control: %s", got)
	}
	for _, path := range []string{"/docs", "/docs/limits", "/theme/README.md", "/theme/.env", "/theme/.git/logo.png", "/theme/notes.psd", "/theme/", "/pages/rules"} {
		visitor.Get(path).Want(404)
	}
	env.Admin().Get("/login").Want(200, "127.0.0.1 Admin").Lacks("/theme/")
}

func TestAThemesFilesAndPages(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t, withTheme(t, os.DirFS("testdata/theme")))
	visitor := env.Portal().With("Cookie", "waystone_theme=light")
	visitor.Get("/").Want(200,
		"· Ember Reach</title>", `data-theme="dark"`, `rel="icon" href="/theme/icon.svg?v=`, `src="/theme/logo.svg?v=`, `src="/theme/hero.svg?v=`,
		"<h1>The mountain is awake</h1>", "<strong>everyone else</strong>", `<a href="/pages/rules">the rules</a>`,
		`href="steam://store/480">Steam`, `href="https://example.com/forum">Forum`, `href="/pages/privacy">Privacy`,
	).Lacks("journey", "Play now", `action="/theme"`)
	visitor.Get("/pages/rules").Want(200, "<title>Rules", `href="/pages/privacy#what-we-store"`, `src="/theme/hero.svg?v=`).Lacks("moderators", "<!--")
	visitor.Get("/pages/privacy").Want(200, `id="what-we-store"`)
	env.Admin().Get("/theme/hero.svg").Want(200, "<svg")
	visitor.Get("/theme/theme.toml").Want(404)

	env.Character(env.Account("alice", rules.Player), "Rowan")
	env.Portal().LogIn("alice").Get("/characters/1").Want(200, "ember-reach-windows.zip")
}

func TestTheHomePageOffersOnlyTheWaysInThatWork(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t, withExport(t, fakeExport()))
	hero := func() string {
		_, hero, _ := strings.Cut(env.Portal().Get("/").Want(200).Text, `class="hero"`)
		return hero
	}
	for settings, want := range map[string][2]bool{
		"guests = 'limited', registration = 'open'":   {true, true},
		"guests = 'off', registration = 'open'":       {false, true},
		"guests = 'limited', registration = 'closed'": {false, false},
	} {
		env.Exec("UPDATE site_settings SET " + settings)
		if page := hero(); [2]bool{strings.Contains(page, "Play now"), strings.Contains(page, "Create an account")} != want {
			t.Errorf("with %s, want a guest and an account offered as %v:\n%s", settings, want, page)
		}
	}
}

func TestJourneyThroughAThemedPortal(t *testing.T) {
	env := webtest.Start(t, withTheme(t, os.DirFS("testdata/theme")), withExport(t, fakeExport()))
	env.Node("one")
	env.Exec(`INSERT INTO news (title, text, published_at) VALUES
		('The playtest is open', 'Bring a friend: the first hundred get a title.', now() - interval '9 days'),
		('Forges, and a fix for the ferry', E'Guilds can now **hold a forge**.\n\n- The ferry waits for you', now() - interval '2 days'),
		('Double ore this weekend', 'From Friday evening until Sunday night.', now())`)
	tab := browsertest.Open(t)
	tab.Go(env.PortalURL)
	inspect(t, tab, "themed-home")
	const style = `((s) => s.backgroundColor + " " + s.color)(getComputedStyle(document.querySelector(".hero button")))`
	if got := tab.Eval(style); got != "rgb(255, 162, 77) rgb(34, 24, 21)" {
		t.Errorf("the theme's colours give a button %s", got)
	}
	tab.Press("Forges, and a fix for the ferry")
	tab.See("The ferry waits for you")
	tab.Shot("themed-post")
	tab.Press("Rules")
	tab.Until(`document.querySelector(".prose img")?.naturalWidth > 0`)
	tab.Shot("themed-rules")

	tab.Go(env.PortalURL)
	tab.Press("Play now")
	tab.At("/play/")
	tab.Until(`crossOriginIsolated && window.login?.token && login.character_id === "1"`)
	tab.Go(env.PortalURL + "/characters/1")
	tab.Shot("themed-character")
	tab.Press("Play")
	tab.At("/play/?character=1")
}
