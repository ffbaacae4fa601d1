package admin_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/test/webtest"
)

func (w world) whisper(text string) {
	w.t.Helper()
	w.Exec(`INSERT INTO chat_log (at, world, zone, channel, account_id, character_id, speaker, recipient, text)
		VALUES (now(), 'main', 'island', 'whisper', 1, 1, 'Pete', 'Quinn', $1)`, text)
}

// withPersonalData plants what a viewer must not read, and returns it.
func withPersonalData(t *testing.T) (world, []string) {
	w := start(t)
	w.whisper("rendezvous")
	w.say("hello all")
	w.Exec("UPDATE accounts SET email = 'pete@mail.example' WHERE id = 1")
	w.Portal().From("192.0.2.9").LogIn("pete")
	admin := w.Admin().From("192.0.2.77").Token("admin")
	admin.Call("POST", "/console", webtest.JSON{"line": "dump"}).Want(http.StatusAccepted)
	w.answer(0)
	admin.Call("POST", "/bans", webtest.JSON{"address": "198.51.100.0/24", "reason": "bots"}).Want(http.StatusAccepted)
	admin.Call("DELETE", "/sanctions/1", nil).Want(http.StatusAccepted)
	admin.Call("PATCH", "/settings", webtest.JSON{"chat_retention_days": 7}).Want(http.StatusNoContent)
	admin.Call("GET", "/chat?q=rendezvous", nil).Want(http.StatusOK)
	return w, []string{"rendezvous", "mail.example", "203.0.113.5", "192.0.2.9", "192.0.2.77", "198.51.100.0", "pong", "chat_retention_days"}
}

func TestAViewerReadsNothingPersonal(t *testing.T) {
	t.Parallel()
	w, personal := withPersonalData(t)
	_, handler := w.Server.Handlers()
	notThePanels := regexp.MustCompile(`/(static|debug|terrain|openapi|metrics|setup)|/plugins/.`)
	readAll := func(name string) string {
		browser, api := w.Admin().LogIn(name), w.Admin().Token(name)
		var all strings.Builder
		for _, route := range webtest.Routes(handler) {
			path, get := strings.CutPrefix(parameter.ReplaceAllString(strings.Replace(route, "/zones/*", "/zones/main/island/1", 1), "1"), "GET ")
			switch {
			case !get || notThePanels.MatchString(path):
			case strings.HasPrefix(path, "/api/"):
				all.WriteString(api.Get(path).Text)
			case strings.HasPrefix(path, "/live"):
				if browser.Do(http.MethodHead, path, nil).StatusCode == http.StatusOK {
					all.WriteString(watch(t, browser, strings.TrimPrefix(path, "/live")).first())
				}
			default:
				all.WriteString(browser.Get(path + "?command=1").Text)
			}
		}
		return all.String()
	}
	asAdmin, asViewer := readAll("admin"), readAll("viewer")
	for _, secret := range personal {
		if !strings.Contains(asAdmin, secret) {
			t.Errorf("an admin cannot read %q", secret)
		}
		if before, _, found := strings.Cut(asViewer, secret); found {
			t.Errorf("a viewer reads %q after: %s", secret, before[max(0, len(before)-300):])
		}
	}

	viewer, moderator := w.Admin().Token("viewer"), w.Admin().Token("moderator")
	for search, status := range map[string]int{
		"/accounts?q=pete@": 403, "/accounts?q=192.0.2.9": 403, "/sanctions?q=198.51.100.1": 403, "/chat?channel=Whisper": 403, "/accounts/1/logins": 403,
		"/chat?q=rendezvous": 200, "/audit?q=198.51.100": 200, "/audit?q=rendezvous": 200, "/audit?q=dump": 200,
	} {
		moderator.Call("GET", search, nil).Want(http.StatusOK, `"id"`)
		viewer.Call("GET", search, nil).Want(status).Lacks(`"id"`)
	}
	viewer.Call("GET", "/chat?speaker=pete", nil).Want(http.StatusOK, "hello all").Lacks("rendezvous")
	viewer.Call("GET", "/audit?action=ban", nil).Want(http.StatusOK, `"target":"an address"`)
	moderator.Call("GET", "/settings", nil).Want(http.StatusForbidden)
	moderator.Call("GET", "/overview", nil).Want(http.StatusOK, `"maintenance":false`).Lacks("retention")
	moderator.Call("GET", "/audit", nil).Want(http.StatusOK, `"settings"`).Lacks("retention")
}

func TestReadingWhispersIsAudited(t *testing.T) {
	t.Parallel()
	w := start(t)
	w.say("hello all")
	moderator := w.Admin().LogIn("moderator")
	w.Account("second", "moderator")
	streams := []stream{watch(t, moderator, "/chat"), watch(t, w.Admin().LogIn("second"), "/chat")}
	if n := w.count("audit_log"); n != 0 {
		t.Errorf("public lines left %d entries", n)
	}

	for _, line := range []string{"psst", "again"} {
		w.whisper(line)
		for _, s := range streams {
			s.expect(line)
		}
	}
	for _, actor := range []string{"moderator", "second"} {
		// Two, if the period of an entry ended meanwhile.
		if n := w.count("audit_log WHERE action = 'chat.whispers' AND actor = '" + actor + "'"); n != 1 && n != 2 {
			t.Errorf("%s's stream left %d entries", actor, n)
		}
	}
	moderator.Get("/accounts/1/chat?q=psst").Want(http.StatusOK, "Quinn")
	w.Admin().Token("admin").Call("GET", "/chat?speaker=Pete", nil).Want(http.StatusOK, "psst")
	if w.count("audit_log WHERE target = 'pete' AND detail = 'q=psst'") != 1 || w.count("audit_log WHERE actor = 'admin' AND detail = 'speaker=Pete'") != 1 {
		t.Error("a search of whispers left no entry")
	}

	w.ExpectErrors()
	w.Exec("ALTER TABLE audit_log ADD CHECK (action <> 'chat.whispers') NOT VALID")
	moderator.Get("/chat?channel=whisper").Want(http.StatusInternalServerError).Lacks("psst")
}

func TestNobodyWritesANoteOnAHigherRole(t *testing.T) {
	t.Parallel()
	w := start(t)
	w.Admin().Token("moderator").Call("POST", "/accounts/4/notes", webtest.JSON{"text": "x"}).Want(http.StatusForbidden, "higher role")
	browser := w.Admin().LogIn("moderator")
	browser.Get("/accounts/4/notes").Want(http.StatusOK).Lacks("New note")
	browser.Post("/accounts/4/notes", "text", "x").Want(http.StatusForbidden, "higher role")
	if n := w.count("notes"); n != 0 {
		t.Errorf("%d notes were written", n)
	}
}

func TestAPluginsChannelIsAsPrivateAsAWhisper(t *testing.T) {
	t.Parallel()
	w := start(t)
	w.say("hello all")
	w.whisper("ambush at dawn")
	w.Exec("UPDATE chat_log SET channel = 'party:1', recipient = '' WHERE channel = 'whisper'")

	viewer := w.Admin().Token("viewer")
	viewer.Call("GET", "/chat", nil).Want(http.StatusOK, "hello all").Lacks("ambush")
	viewer.Call("GET", "/chat?q=dawn", nil).Want(http.StatusOK).Lacks("ambush")
	viewer.Call("GET", "/chat?channel=party:1", nil).Want(http.StatusForbidden)
	viewer.Call("GET", "/chat?channel=World", nil).Want(http.StatusOK)
	w.Admin().Token("moderator").Call("GET", "/chat", nil).Want(http.StatusOK, "ambush")
	if n := w.count("audit_log WHERE action = 'chat.whispers'"); n != 1 {
		t.Errorf("reading it left %d entries", n)
	}
}
