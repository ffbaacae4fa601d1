package cli

import (
	"io"
	"net/http"
	"strings"
	"testing"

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
