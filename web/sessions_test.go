package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/webtest"
)

func TestTheSearchOfSessionsFindsTheNamesThatTheListShows(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	env.Account("ada", rules.Viewer)
	env.Portal().With("User-Agent", "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) Chrome/130.0 Safari/537.36 Edg/130.0").LogIn("ada")
	env.Portal().With("User-Agent", "GodotEngine/4.3 (Windows)").Token("ada")
	browser := env.Admin().With("User-Agent", "Mozilla/5.0 (X11; Linux x86_64) Firefox/130.0").LogIn("ada")
	for search, want := range map[string]string{
		"edge": "Edge on macOS", "macOS": "Edge on macOS", "Godot on Windows": "Godot on Windows",
		"game or api": "Godot on Windows", "Admin panel": "Firefox on Linux",
	} {
		page := browser.Get("/account/sessions?q="+url.QueryEscape(search)).Want(http.StatusOK, ">"+want+"<")
		if n := strings.Count(page.Text, "last seen"); n != 1 {
			t.Errorf("%q finds %d sessions", search, n)
		}
	}
}
