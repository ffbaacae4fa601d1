package pagetest_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/a-h/templ"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/pages"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/pagetest"
	"github.com/waystone-mmo/waystone/web"
)

func TestPagesAndForms(t *testing.T) {
	t.Parallel()
	f := start(t)
	alice, bob := f.Join(gametest.Character{Name: "Alice"}), f.Join(gametest.Character{Name: "Bob"})
	browser, own := f.portal(alice), pathOf(alice)+"/notes"

	f.portal(nil).Get("/notes").Want(200, `href="/notes" aria-current`, "Reader 0 has 0", "/styles/notes.css?v=")
	f.portal(nil).Get("/styles/notes.css").Want(200, ".note")
	f.portal(nil).Get(own).Leads("/login?next=" + strings.ReplaceAll(own, "/", "%2F"))
	browser.Get("/notes").Want(200, " has 1").Lacks("waystone_portal")
	f.portal(bob).Get(own).Want(404, "no such character")
	f.portal(bob).Post(own+"/add", "text", "forged").Want(404)
	browser.With("Sec-Fetch-Site", "cross-site").Post(own+"/add", "text", "forged").Want(403, "another site")

	form := browser.Get(own+"?limit=7").Want(200, "checked").Form("add")
	form.Submit("text", "<b>bold</b>").Leads(own+"?limit=7").Follow().Want(200, "Noted.", "<b>bold</b>").Lacks("<b>")
	form.Submit("text", "<b>bold</b>").Want(303)
	f.wantCount(1, "notes_notes")
	browser.Get(own).Form("add").Submit("text", "<b>bold</b>").Want(303)
	f.wantCount(2, "notes_notes")

	form.Submit().Want(422, "Write something.", `aria-invalid="true"`, `hx-get="`+own+`?limit=7"`)
	form.Submit("text", "no", "urgent", "").Want(409, "Not that.", `value="no"`).Lacks("checked")
	form.Submit("text", "x", "after", "soon").Want(422, "Give after as a whole number")
	form.Submit("text", "fault").Want(500).Lacks("secret")
	browser.HTMX(own, "add").Post(own+"/add", "waystone_form_id", "add", "text", "no").Want(200, "Not that.").Lacks("<html", "bold")
	browser.HTMX(own, "gone").Post(own+"/add", "waystone_form_id", "gone", "text", "no").Want(409, "Not that.").Lacks("<form")
	browser.HTMX(own, "notes").Get(own).Want(200, "bold", "every 2s").Lacks("<html", "<form")

	section := browser.Get(pathOf(alice)).Want(200, "Notes on Alice").Form("quick")
	section.Submit("text", "no").Want(409, "Not that.", "Get a play token")
	section.Submit("text", "panic").Follow().Want(200, "The notes section cannot be shown", "Get a play token")
	if got := f.Panics(); len(got) != 1 || !strings.Contains(got[0], "GET /characters/{id}") {
		t.Errorf("panics: %q", got)
	}
	browser.HTMX(pathOf(alice), "sheet").Get(pathOf(alice)).Want(200, "Bag")
	if got := f.Panics(); len(got) != 1 {
		t.Errorf("a poll of the sheet ran the section: %q", got)
	}
}

func TestCalls(t *testing.T) {
	t.Parallel()
	f := start(t)
	alice, bob := f.Join(gametest.Character{Name: "Alice"}), f.Join(gametest.Character{Name: "Bob"})
	program, own := f.portal(alice), pathOf(alice)+"/notes"

	f.portal(nil).Call("POST", own, pagetest.JSON{"text": "a"}).Want(401)
	program.With("Authorization", "").Call("POST", own, pagetest.JSON{"text": "a"}).Want(401) // the cookie does not count
	f.portal(bob).Call("POST", own, pagetest.JSON{"text": "a"}).Want(404)
	program.Call("POST", own, pagetest.JSON{"txet": "a"}).Want(422, `"field":"txet"`)
	program.Call("POST", own, pagetest.JSON{"text": ""}).Want(422, `"field":"text"`)
	program.Do("POST", "/api/v1"+own, strings.NewReader(`{"text": "a", "after": 12}`)).Want(201, `"id":"1"`)

	keyed := program.With("Idempotency-Key", "k")
	first := keyed.Call("POST", own, pagetest.JSON{"text": "b", "after": "12"}).Want(201).Field("id")
	if again := keyed.Call("POST", own, pagetest.JSON{"text": "b", "after": "12"}).Field("id"); again != first {
		t.Errorf("a repeated call made note %s, after %s", again, first)
	}
	program.Call("POST", own, pagetest.JSON{"text": "c"}).Want(201)
	next := f.portal(nil).Call("GET", "/notes?limit=2", nil).Want(200, `"b"`).Lacks(`"c"`).Field("next_cursor")
	program.Call("GET", "/notes?cursor="+next, nil).Want(200, `"c"`).Lacks(`"b"`, "next_cursor")

	program.Call("POST", "/notes/bell", nil).Want(204)
	program.Call("POST", "/notes/bell", nil).Want(204)
	program.Call("POST", "/notes/bell", nil).Want(429)
	f.portal(bob).Call("POST", "/notes/bell", nil).Want(204)

	if _, err := f.SQL().Exec(t.Context(), "UPDATE throttles SET count = 600 WHERE key LIKE 'plugins:%'"); err != nil {
		t.Fatal(err)
	}
	program.Call("POST", own, pagetest.JSON{"text": "d"}).Want(429, "too many requests")
}

func TestSanctionsAndEndedSessionsHold(t *testing.T) {
	t.Parallel()
	f := start(t)
	alice := f.Join(gametest.Character{Name: "Alice"})
	staff := f.admin(f.Join(gametest.Character{Name: "Mona", Role: game.RoleModerator}))
	browser, own := f.portal(alice), pathOf(alice)+"/notes"

	browser.Call("DELETE", "/sessions/current", nil).Want(204)
	browser.Call("POST", own, pagetest.JSON{"text": "a"}).Want(401)

	browser = f.portal(alice)
	staff.Post("/mute", "account", f.site.Username(alice), "reason", "Rude", "seconds", "600").Want(303)
	browser.Call("POST", own, pagetest.JSON{"text": "a"}).Want(403, "You are muted")
	staff.Post("/ban", "account", f.site.Username(alice), "reason", "Ruder", "seconds", "600").Want(303)
	browser.Get(own).Want(403, "You are banned")
	browser.Call("POST", own, pagetest.JSON{"text": "a"}).Want(403, "banned")
	browser.Get("/notes").Want(200, "Reader 0")
	f.wantCount(0, "notes_notes")
}

func TestStaffRoutes(t *testing.T) {
	t.Parallel()
	f := start(t)
	alice, ada := f.Join(gametest.Character{Name: "Alice"}), f.Join(gametest.Character{Name: "Ada", Role: game.RoleAdmin})
	viewer := f.admin(f.Join(gametest.Character{Name: "Vera", Role: game.RoleViewer}))
	moderator := f.admin(f.Join(gametest.Character{Name: "Mona", Role: game.RoleModerator}))

	f.admin(nil).Get("/notes").Want(303)
	viewer.Get("/notes").Want(200, `href="/notes" aria-current`)
	account := "/accounts/" + pages.ID(alice.AccountID()).String()
	moderator.Get(account).Want(200).Lacks("Notes of")
	f.admin(ada).Get(account).Want(200, "Notes of "+f.site.Username(alice))

	viewer.Get(pathOf(alice)).Want(200, "Notes on Alice").Form("quick").Submit("text", "a").Want(403)
	moderator.Get(pathOf(ada)).Form("quick").Submit("text", "a").Want(403, "higher role")
	form := moderator.Get(pathOf(alice)).Form("quick")
	form.Submit("text", "no").Want(409, "Not that.")
	f.wantCount(0, "audit_log WHERE action LIKE 'notes.%'")
	form.Submit("text", "Watch her").Want(303)
	form.Submit("text", "Watch her").Follow().Want(200, "carried out once")
	f.wantCount(1, "audit_log WHERE action = 'notes.quick-note' AND target = 'Alice' AND detail LIKE '%Watch her%'")

	viewer.Call("DELETE", "/notes/1", nil).Want(403)
	keyed := moderator.With("Idempotency-Key", "k")
	statuses := make([]int, 2)
	remove := func(i int) func() {
		return func() { statuses[i] = keyed.Do("DELETE", "/api/v1/notes/1", nil).StatusCode }
	}
	if f.site.Together(remove(0), remove(1)); statuses[0] != 204 || statuses[1] != 204 {
		t.Errorf("one call, sent twice at once, gave %v", statuses)
	}
	moderator.Call("DELETE", "/notes/1", nil).Want(404)
	f.wantCount(1, "audit_log WHERE action = 'notes.remove'")
	viewer.Get("/audit").Want(200, "It said: Watch her", `<option value="notes.remove"`)
}

func blank(*pages.Request) (templ.Component, error) { return templ.NopComponent, nil }

func nothing(*pages.Request, pages.None) error { return nil }

func TestMistakesStopStartUp(t *testing.T) {
	t.Parallel()
	for want, register := range map[string]func(portal, admin *pages.Site){
		"plugin notes has GET /notes already": func(p, _ *pages.Site) { p.Page("/notes", blank) },
		"has DELETE /notes/{note} already": func(_, a *pages.Site) {
			pages.CallNoContent(a, "DELETE /notes/{other}", "", nothing, pages.Audited("x"))
		},
		"a path is like":         func(p, _ *pages.Site) { p.Page("/{anything}", blank) },
		"the same name":          func(p, _ *pages.Site) { p.Page("/a/{b}/{b}", blank) },
		"after /characters {id}": func(p, _ *pages.Site) { p.Page("/characters/{who}/a", blank) },
		"is not in the path":     func(p, _ *pages.Site) { p.Page("/accounts/{id}/a", blank) },
		"cannot be public":       func(p, _ *pages.Site) { p.Page("/characters/{id}/a", blank, pages.Public()) },
		"the viewer role":        func(_, a *pages.Site) { a.Page("/a", blank, pages.Public()) },
		"no role":                func(p, _ *pages.Site) { p.Page("/a", blank, pages.Role("owner")) },
		"in the navigation":      func(p, _ *pages.Site) { p.Page("/a/{b}", blank, pages.InNav("A")) },
		"a method and a path":    func(p, _ *pages.Site) { pages.CallNoContent(p, "/a", "", nothing) },
		"for the audit log":      func(_, a *pages.Site) { pages.CallNoContent(a, "POST /a", "", nothing) },
		"must be a struct": func(p, _ *pages.Site) {
			pages.CallNoContent(p, "POST /a", "", func(*pages.Request, string) error { return nil })
		},
	} {
		wrong := game.Plugin{ID: "wrong", Setup: func(s game.Setup) error {
			register(pages.Portal(s), pages.Admin(s))
			return nil
		}}
		if err := gametest.Check(gametest.Config{Plugins: []game.Plugin{notesPlugin(), wrong}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestABuiltInPathStopsStartUp(t *testing.T) {
	t.Parallel()
	catalog, pool, bus := gametest.New(t, gametest.Config{Database: true}).Web()
	page := func(path string) []*gameinfo.Route {
		return []*gameinfo.Route{{Plugin: "wrong", Method: http.MethodGet, Path: path}}
	}
	for _, routes := range []gameinfo.Web{
		{Portal: page("/login")}, {Portal: page("/docs/guilds")}, {Portal: page("/characters/new")}, {Portal: page("/api/other")},
		{Portal: []*gameinfo.Route{{Plugin: "wrong", Kind: gameinfo.CallRoute, Method: http.MethodPost, Path: "/characters/{id}/play"}}},
		{Admin: page("/audit")}, {Admin: page("/accounts/{id}/notes")},
	} {
		catalog.Web = routes
		_, err := web.New(t.Context(), web.Config{
			Pool: pool, Bus: bus, Catalog: catalog, Metrics: prometheus.NewRegistry(), PortalURL: "http://localhost", AdminURL: "http://localhost",
		})
		if route := append(routes.Portal, routes.Admin...)[0]; err == nil || !strings.Contains(err.Error(), route.Path+" already") {
			t.Errorf("%s: got %v", route.Path, err)
		}
	}
}
