package cli

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/test/apptest"
)

func TestTheTitleNamesBothSites(t *testing.T) {
	t.Parallel()
	page := func(url string) string {
		response, err := http.Get(url)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		return string(body)
	}
	site := apptest.NewSite(t)
	if got := page(site.Start("web").Portal + "/login"); !strings.Contains(got, "· Waystone</title>") || !strings.Contains(got, `href="/docs"`) {
		t.Errorf("with no title, the portal has:\n%s", got)
	}

	titled := site.With("WAYSTONE_TITLE=Ash & <Ember>").Start("web")
	for url, want := range map[string]string{titled.Portal: "Ash &amp; &lt;Ember&gt;", titled.Admin: "Ash &amp; &lt;Ember&gt; Admin"} {
		if got := page(url + "/login"); !strings.Contains(got, "· "+want+"</title>") || strings.Contains(got, "Waystone") || strings.Contains(got, `href="/docs"`) {
			t.Errorf("want the title %s, and nothing of Waystone, in:\n%s", want, got)
		}
	}
}

func TestThemesAreFoundAndCheckedBeforeTheDatabase(t *testing.T) {
	t.Parallel()
	builtIn := game.Plugin{ID: "theme", Theme: fstest.MapFS{"theme.toml": {Data: []byte(`title = "Built in"`)}}}
	a := &app{plugins: []game.Plugin{builtIn}}
	for dir, want := range map[string]string{"": "Built in", "../web/testdata/theme": "Ember Reach"} {
		if theme, err := a.loadTheme(dir); err != nil || theme.Title != want {
			t.Errorf("from %q: got %v and %v, want %s", dir, theme, err, want)
		}
	}

	site := apptest.NewPrivateSite(t)
	if err := os.WriteFile(filepath.Join(site.Dir, "theme.toml"), []byte("\ntitel = 1"), 0o600); err != nil {
		t.Fatal(err)
	}
	for setting, want := range map[string]string{
		"WAYSTONE_THEME_DIR=.":      "theme.toml:2: there is no key titel",
		"WAYSTONE_THEME_DIR=none":   "WAYSTONE_THEME_DIR must be",
		"WAYSTONE_WEB_EXPORT_DIR=.": "no .html file",
	} {
		if result := site.With(setting).Run("", "web"); result.Code != 1 || !strings.Contains(result.Stderr, want) {
			t.Errorf("%s gave code %d and:\n%s", setting, result.Code, result.Stderr)
		}
	}
	if _, err := os.Stat(filepath.Join(site.DataDir, "postgres")); err == nil {
		t.Error("a database was made first")
	}
}
