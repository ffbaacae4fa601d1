package admin_test

import (
	"encoding/csv"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/test/webtest"
)

func TestCase18ExpiredSessionBansNobody(t *testing.T) {
	t.Parallel()
	w := start(t)
	browser := w.Admin().LogIn("admin")
	w.Exec("UPDATE sessions SET expires_at = now()")

	const page = "/players?q=pe"
	login := "/login?next=" + url.QueryEscape(page)
	browser.HTMX(page, "dialog-body").Get("/ban?account=pete").Leads(login).Lacks("<form")
	browser.HTMX(page, "ban").Post("/ban", "account", "pete", "reason", "x").Leads(login).Lacks("<form")
	if n := w.count("sanctions"); n != 0 {
		t.Errorf("%d were banned", n)
	}
	browser.Post("/login", "username", "admin", "password", webtest.Password, "next", page).Leads(page)
	browser.Get(page).Want(http.StatusOK, "<!doctype html>", "Pete")
}

func TestCase13AdminFormRefusesWildNumbers(t *testing.T) {
	t.Parallel()
	w := start(t)
	browser := w.Admin().LogIn("admin")
	for _, number := range []string{"NaN", "Inf", "-Infinity", "1e38", "1e999"} {
		browser.Post("/characters/1/teleport", "x", "5", "z", number).
			Want(http.StatusUnprocessableEntity, `value="`+number+`"`, `id="teleport-z-note" class="error"`)
		browser.Post("/characters/1/edit", "health", number).Want(http.StatusUnprocessableEntity, `id="edit-health-note" class="error"`)
	}
	if n := w.count("server_commands"); n != 0 {
		t.Errorf("%d commands were queued", n)
	}
	w.Exec("UPDATE characters SET placed = true, x = 'NaN', z = 'Infinity'")
	browser.Get("/characters/1").Want(http.StatusOK, "Spawn point")
}

func TestCase16TextStaysText(t *testing.T) {
	t.Parallel()
	w := start(t)
	browser := w.Admin().LogIn("admin")
	const line = `<b>hi</b> [color=red] <hx-partial hx-target="body">`
	const literal = `&lt;b&gt;hi&lt;/b&gt; [color=red] &lt;hx-partial`
	stream := watch(t, browser, "/chat")
	w.say(line)
	stream.expect("<bdi>Pete</bdi>", literal)

	browser.Post("/mute", "account", "pete", "reason", line+"\nServer: restart\u202e\x00\xff").Want(http.StatusSeeOther)
	browser.Post("/accounts/1/notes", "text", line).Want(http.StatusSeeOther)
	for _, page := range []string{"/chat?q=hi%00", "/accounts/1/chat", "/sanctions", "/audit", "/accounts/1", "/accounts/1/notes"} {
		browser.Get(page).Want(http.StatusOK, literal).Lacks("<b>hi", "<hx-partial", "\u202e", "\nServer")
	}
	for _, page := range []string{"/accounts", "/characters", "/players", "/sanctions", "/chat", "/audit", "/ledger", "/crashes", "/console", "/zones/main/island/1"} {
		browser.Get(page+"?q=%00%ff%27&speaker=%00&actor=%ff&item=%00&cursor=%00").Want(http.StatusOK, "Nothing matches")
	}
}

func TestFormsWorkWithoutJavaScript(t *testing.T) {
	t.Parallel()
	w := start(t)
	browser := w.Admin().LogIn("admin")
	on := func(page string) *webtest.Client { return browser.With("Referer", w.AdminURL+page) }

	browser.Get("/kick?character=Pete").Want(http.StatusOK, `value="Pete"`)
	on("/kick").Post("/kick", "character", "Nobody", "reason", "afk").Want(http.StatusNotFound, `value="afk"`, `id="kick-character-note" class="error"`)
	on("/kick").Post("/kick", "character", "Pete", "reason", "afk").Leads("/?command=1")
	browser.Get("/?command=1").Want(http.StatusOK, "queued", "Check again")
	w.answer(1)
	browser.Get("/?command=1").Want(http.StatusOK, "Disconnected.")

	w.Exec("DELETE FROM nodes; UPDATE characters SET node_id = NULL")
	w.give("potion", 3)
	for _, step := range []struct{ page, action, fields, says string }{
		{"/servers", "/servers/maintenance", "on on message Soon", "End maintenance"},
		{"/servers", "/servers/maintenance", "", "Begin maintenance"},
		{"/servers", "/servers/restart", "seconds 60", "No game server is running."},
		{"/characters/1", "/characters/1/grant", "item potion count 3", "Healing potion</a>"},
		{"/characters/1", "/characters/1/edit", "level 777", "queued"},
		{"/characters/1", "/characters/1/teleport", "zone caves x 1.5 z 2", "queued"},
		{"/characters/1", "/characters/1/name", "name Peter", "<h1>Peter"},
		{"/accounts/1", "/accounts/1/role", "role viewer", `value="viewer" selected`},
		{"/accounts/1", "/ban", "account pete reason cheat seconds 60", "banned"},
		{"/sanctions?q=pete", "/sanctions/2/lift", "", "Lifted by"},
		{"/settings", "/settings", "chat_retention_days 9", `value="9"`},
	} {
		reply := on(step.page).Post(step.action, strings.Fields(step.fields)...).Want(http.StatusSeeOther)
		browser.Get(reply.Header.Get("Location")).Want(http.StatusOK, step.says)
	}

	for _, arguments := range []string{`{"grant": {"potion": 3}}`, `{"level": 777}`, `{"place": {"zone": "caves", "x": 1.5, "z": 2}}`} {
		if w.count("server_commands WHERE arguments @> '"+arguments+"'") != 1 {
			t.Errorf("no edit with %s is waiting", arguments)
		}
	}

	link := regexp.MustCompile(`/reset\?token=[^<]+`).FindString(browser.Post("/accounts/1/reset").Want(http.StatusOK).Text)
	w.Portal().Get(link).Want(http.StatusOK, "pete")
	browser.Get("/audit").Lacks(strings.TrimPrefix(link, "/reset?token="))
}

func TestExportHasEveryMatchAndNoFormula(t *testing.T) {
	t.Parallel()
	w := start(t)
	w.Exec(`INSERT INTO audit_log (actor, action, detail)
		SELECT 'admin', CASE WHEN n <= 2100 THEN 'ban' ELSE 'kick' END, '=1+1, "so"' FROM generate_series(1, 2110) n`)
	reply := w.Admin().LogIn("viewer").Get("/audit.csv?action=ban").Want(http.StatusOK)
	rows, err := csv.NewReader(strings.NewReader(reply.Text)).ReadAll()
	if err != nil || len(rows) != 2101 {
		t.Fatalf("%d rows, %v", len(rows), err)
	}
	if first, last := rows[1], rows[2100]; first[0] != "2100" || last[0] != "1" || last[6] != `'=1+1, "so"` {
		t.Errorf("from %q to %q", first, last)
	}
}

func TestPluginPagesGetTheLayoutAndAnAuditEntry(t *testing.T) {
	t.Parallel()
	w := start(t)
	browser := w.Admin().LogIn("moderator")
	browser.Get("/plugins").Want(http.StatusOK, `href="/plugins/scripts/"`).Lacks("Vault")
	browser.Get("/plugins/scripts").Leads("/plugins/scripts/")
	browser.Get("/plugins/scripts/").Want(http.StatusOK, "<h1>Scripts</h1>", "<p>Hello moderator, with 0 cookies.</p>")
	browser.Get("/plugins/scripts/missing").Want(http.StatusNotFound)
	browser.Post("/plugins/scripts/reload", "script", "quest").Leads("/plugins/scripts/?script=quest")
	browser.Get("/audit?action=plugin").Want(http.StatusOK, "POST /plugins/scripts/reload")
}

func TestLiftingABanSaysWhatHappened(t *testing.T) {
	t.Parallel()
	w := start(t)
	w.Exec("DELETE FROM nodes")
	browser := w.Admin().LogIn("moderator")
	outcome := func(path string, fields ...string) *webtest.Reply {
		return browser.Get(browser.Post(path, fields...).Want(http.StatusSeeOther).Header.Get("Location"))
	}
	for range 2 {
		outcome("/ban", "account", "pete", "reason", "cheat").Want(http.StatusOK, "The ban is in force.")
	}
	outcome("/sanctions/1/lift").Want(http.StatusOK, "The ban is lifted. Another ban still holds.")
	outcome("/sanctions/2/lift").Want(http.StatusOK, "The ban is lifted. Nobody").Lacks("in force.", "In force.")
	browser.Get("/audit?action=lift").Want(http.StatusOK, "The ban is lifted. Nobody").Lacks("in force.", "In force.")
}
