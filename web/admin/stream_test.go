package admin_test

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/webtest"
)

func TestTheDashboardIsLive(t *testing.T) {
	t.Parallel()
	w := start(t)
	viewer, moderator := watch(t, w.Admin().LogIn("viewer"), "/"), watch(t, w.Admin().LogIn("moderator"), "/")
	viewer.expect(`id="now-players">1<`, "Pete", `<div class="actions"></div>`)
	moderator.expect("Pete", ">Kick<", ">Ban<")

	w.report()
	w.Character(w.Account("quinn", rules.Player), "Quinn")
	w.Exec(`UPDATE characters SET node_id = 1;
		INSERT INTO crashes (node, zone, message, stack) VALUES ('north', 'island', 'index out of range', '')`)
	viewer.expect(`id="now-players">2<`, "Quinn", "4.2 ms", "zone island on north", "index out of range", "25.0%", "nil sword", "Restarting in")
}

func TestAStreamOutlivesTroubleWithTheDatabase(t *testing.T) {
	t.Parallel()
	w := start(t)
	stream := watch(t, w.Admin().LogIn("viewer"), "/players")
	stream.expect("Pete")
	w.Exec("ALTER TABLE characters RENAME TO away")
	stream.expect("event: trouble")
	w.Exec("ALTER TABLE away RENAME TO characters")
	stream.expect("Pete")
}

func TestCase21LoggingOutEndsTheStreamAndTheCookie(t *testing.T) {
	t.Parallel()
	w := start(t)
	browser := w.Admin().LogIn("admin")
	address, _ := url.Parse(w.AdminURL)
	oldCookie := w.Admin().With("Cookie", browser.HTTP.Jar.Cookies(address)[0].String())
	oldCookie.Get("/").Want(http.StatusOK)
	closed, open := watch(t, browser, "/"), watch(t, browser, "/")
	closed.expect("Pete")

	browser.Post("/logout").Want(http.StatusSeeOther)
	closed.close()
	open.expectEnd()
	oldCookie.Get("/").Leads("/login?next=%2F")
	oldCookie.HTMX("/", "live").Get("/live/").Want(http.StatusUnauthorized)
}

func TestStreamsEndWithTheRightToThem(t *testing.T) {
	t.Parallel()
	w := start(t)
	api := w.Admin().Token("admin")
	streams := map[string]stream{}
	for _, name := range []string{"viewer", "moderator", "admin"} {
		streams[name] = watch(t, w.Admin().LogIn(name), "/")
	}
	api.Call("POST", "/bans", webtest.JSON{"account": "viewer", "reason": "leaks"}).Want(http.StatusAccepted)
	api.Call("PUT", "/accounts/3/role", webtest.JSON{"role": "player"}).Want(http.StatusAccepted)
	streams["viewer"].expectEnd()
	streams["moderator"].expectEnd()

	w.Exec("UPDATE characters SET name = 'Still'")
	streams["admin"].expect("Still")
	api.Call("PATCH", "/settings", webtest.JSON{"staff_need_totp": true}).Want(http.StatusNoContent)
	streams["admin"].expectEnd()
	api.Call("GET", "/players", nil).Want(http.StatusForbidden, "totp_setup_required")
}

func TestDashboardsShareTheirQueries(t *testing.T) {
	t.Parallel()
	w := start(t)
	browser := w.Admin().LogIn("viewer")
	streams := make([]stream, 50)
	for i := range streams {
		streams[i] = watch(t, browser, "/")
	}
	start, before := time.Now(), w.Pool.Stat().AcquireCount()
	w.Exec("UPDATE characters SET name = 'Peter'")
	for _, s := range streams {
		s.expect("Peter")
	}
	// One dashboard takes about a dozen queries a beat.
	queries, beats := w.Pool.Stat().AcquireCount()-before, int64(time.Since(start)/time.Second)+2
	if queries > 15*beats {
		t.Errorf("%d dashboards made %d queries in at most %d beats", len(streams), queries, beats)
	}
}
