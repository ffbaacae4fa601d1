package admin_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/browsertest"
	"github.com/waystone-mmo/waystone/test/webtest"
	"github.com/waystone-mmo/waystone/views"
	"github.com/waystone-mmo/waystone/web"
)

// formToken loads a page, and returns the token in the form that posts to action.
func formToken(t *testing.T, browser *webtest.Client, page, action string) string {
	t.Helper()
	_, form, _ := strings.Cut(browser.Get(page).Want(http.StatusOK).Text, `"post" action="`+action+`"`)
	form, _, _ = strings.Cut(form, "</form>")
	found := regexp.MustCompile(`name="` + views.FormTokenField + `" value="(\w+)"`).FindStringSubmatch(form)
	if found == nil {
		t.Fatalf("%s has no token in a form for %s", page, action)
	}
	return found[1]
}

func TestEachFormActsOnce(t *testing.T) {
	t.Parallel()
	w := start(t)
	w.Exec("DELETE FROM nodes") // so that nothing waits for an answer
	browser := w.Admin().LogIn("admin")
	send := func(token, action, fields string) *webtest.Reply {
		return browser.Post(action, append(strings.Fields(fields), views.FormTokenField, token)...)
	}
	for _, form := range []struct{ page, action, fields string }{
		{"/ban", "/ban", "account pete reason cheat"},
		{"/sanctions", "/sanctions/1/lift", ""},
		{"/broadcast", "/broadcast", "text hello"},
		{"/console", "/console", "line help"},
		{"/accounts/1/notes", "/accounts/1/notes", "text warned"},
		{"/accounts/1", "/accounts/1/reset", ""},
		{"/servers", "/servers/save", ""},
		{"/plugins/scripts/", "reload", "script quest"},
		{"/characters/1", "/characters/1/grant", "item gold count 5"},
	} {
		token, before := formToken(t, browser, form.page, form.action), w.count("audit_log")
		if !strings.HasPrefix(form.action, "/") {
			form.action = form.page + form.action
		}
		var clicks sync.WaitGroup
		for range 3 {
			clicks.Go(func() {
				if reply := send(token, form.action, form.fields); reply.StatusCode >= http.StatusBadRequest {
					t.Errorf("%s: a repeat got status %d", form.action, reply.StatusCode)
				}
			})
		}
		clicks.Wait()
		if n := w.count("audit_log") - before; n != 1 {
			t.Errorf("%s acted %d times", form.action, n)
		}
	}

	// A refusal does not use a form up, and other values or a new page are a new action.
	token := formToken(t, browser, "/broadcast", "/broadcast")
	send(token, "/broadcast", "").Want(http.StatusUnprocessableEntity)
	first := send(token, "/broadcast", "text hello").Want(http.StatusSeeOther).Header.Get("Location")
	send(token, "/broadcast", "text hello").Leads(first)
	send(token, "/broadcast", "text goodbye").Want(http.StatusSeeOther)
	if n := w.count("server_commands WHERE kind = 'broadcast'"); n != 3 {
		t.Errorf("%d broadcasts, want 3", n)
	}
}

func TestDoubleClicksInABrowser(t *testing.T) {
	var plain, upload, inPlace atomic.Int32
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<FORM METHOD=POST action="plain"><button id="plain">Plain</button></FORM>
			<form method="post" action="upload" enctype="multipart/form-data"><input type="hidden" name="a" value="b"><button id="upload">Upload</button></form>
			<button id="in-place" hx-post="in-place" hx-target="#out">In place</button><p id="out"></p>`)
	})
	slowly := func(count *atomic.Int32) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(300 * time.Millisecond) // the second click comes meanwhile
			if r.Context().Err() == nil {
				fmt.Fprint(w, "Ran ", count.Add(1), r.FormValue("a"))
			}
		}
	}
	mux.Handle("POST /plain", slowly(&plain))
	mux.Handle("POST /upload", slowly(&upload))
	mux.Handle("POST /in-place", slowly(&inPlace))
	w := start(t, func(c *web.Config) {
		c.Catalog.Pages = []gameinfo.Page{{Slug: "tools", Title: "Tools", Role: "viewer", Handler: mux}}
	})
	w.report()
	tab := browsertest.Open(t)
	defer tab.Close() // before the server stops, which its streams would report
	tab.Go(w.AdminURL)
	logIn(tab, "admin")
	twice := func(selector string) {
		tab.Eval(`((e) => { e.click(); setTimeout(() => e.click(), 150) })(document.querySelector("` + selector + `"))`)
	}

	// A button that came by the stream. htmx sends the second click when the first is answered.
	tab.See("Live")
	tab.See("Cancel the restart")
	twice("#alerts button")
	tab.See("Waiting for the game servers")

	for id, count := range map[string]*atomic.Int32{"#plain": &plain, "#upload": &upload} {
		tab.Go(w.AdminURL + "/plugins/tools/")
		twice(id)
		apptest.Eventually(t, id+" runs", func() bool { return count.Load() > 0 })
		tab.Until(`location.pathname !== "/plugins/tools/" || document.querySelector(".notice.good")`)
	}
	tab.Go(w.AdminURL + "/plugins/tools/")
	tab.Eval(`window.first = document.querySelector(".plugin-page").getAttribute("hx-headers:inherited")`)
	twice("#in-place")
	tab.See("Ran 1")
	tab.Until(`window.first !== document.querySelector(".plugin-page").getAttribute("hx-headers:inherited")`)
	tab.Do(chromedp.Click("#in-place"))
	tab.See("Ran 2")

	got := fmt.Sprint(w.count("server_commands"), plain.Load(), upload.Load(), inPlace.Load(), w.count("audit_log"))
	if got != "1 1 1 2 5" {
		t.Errorf("commands, the plugin's three counts and audit entries are %s", got)
	}
}
