package admin_test

import (
	"net/http"
	"testing"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/webtest"
)

func TestOnlyAnAdminSeesTheReportsAboutTheirOwnAccount(t *testing.T) {
	t.Parallel()
	w := start(t)
	w.Account("colleague", rules.Moderator)
	w.Character(account.Account{ID: 3}, "Mona")
	w.Exec(`INSERT INTO reports (created_at, source, filed_by, reporter_id, reporter_account_id, account_id, text) VALUES
		(now(), 'player', '', 1, 1, 3, 'unfair'), (now(), 'player', '', 1, 1, 4, 'bossy'), (now(), 'player', '', 2, 3, 1, 'spams')`)
	api, browser := w.Admin().Token("moderator"), w.Admin().LogIn("moderator")

	for _, path := range []string{"/reports", "/reports?status=all", "/reports?q=Mona", "/reports?account_id=1"} {
		api.Call("GET", path, nil).Want(http.StatusOK, "spams", `"open":2`).Lacks("unfair")
	}
	for _, path := range []string{"/reports", "/reports/3", "/accounts/1/reports", "/accounts/3/reports"} {
		browser.Get(path).Want(http.StatusOK, "spams").Lacks("unfair")
	}
	for _, path := range []string{"/reports/1", "/reports/1/replay"} {
		api.Call("GET", path, nil).Want(http.StatusNotFound)
		browser.Get(path).Want(http.StatusNotFound)
	}
	api.Call("POST", "/reports/1/claim", nil).Want(http.StatusNotFound)
	api.Call("DELETE", "/reports/1/claim", nil).Want(http.StatusNotFound)
	api.Call("POST", "/reports/1/close", webtest.JSON{"outcome": "none"}).Want(http.StatusNotFound)
	api.Call("POST", "/clips", webtest.JSON{"character": "Mona", "reason": "x"}).Want(http.StatusForbidden, "yourself")

	// Two moderators must not share one rendering of a live page.
	colleague := w.Admin().LogIn("colleague")
	for _, page := range []string{"/reports", "/"} {
		theirs, own := watch(t, colleague, page), watch(t, browser, page)
		theirs.expect("3 open reports")
		own.expect("2 open reports")
	}

	admin := w.Admin().Token("admin")
	admin.Call("GET", "/reports", nil).Want(http.StatusOK, "unfair", "bossy", `"open":3`)
	admin.Call("POST", "/reports/2/close", webtest.JSON{"outcome": "none"}).Want(http.StatusNoContent)

	admin.Call("POST", "/reports/1/claim", nil).Want(http.StatusNoContent)
	for _, path := range []string{"/audit", "/audit?q=report"} {
		admin.Call("GET", path, nil).Want(http.StatusOK, "none: report 2", "report 1")
		api.Call("GET", path, nil).Want(http.StatusOK, "none: report 2").Lacks("report 1")
		browser.Get(path).Want(http.StatusOK, "none: report 2").Lacks("report 1")
	}
}
