package news

import (
	"regexp"
	"testing"

	"github.com/waystone-mmo/waystone/internal/store"
)

func TestAPostShowsOnlyThePortalsPictures(t *testing.T) {
	for address, want := range map[string]bool{
		"/theme/a.png": true, "a.png": false, "https://example.com/a.png": false,
		"//example.com/a.png": false, "///example.com/a.png": false, "http:/example.com/a.png": false,
	} {
		if _, err := CleanText("![a](" + address + ")"); (err == nil) != want {
			t.Errorf("a picture at %s gave the error %v", address, err)
		}
	}
}

// The API gives this HTML to launchers and sites that lack the portal's policy.
func TestAPostsHTMLRunsNoScript(t *testing.T) {
	script := regexp.MustCompile(`(?i)<script|<img src=x|href="\s*(javascript|data):`)
	for _, text := range []string{
		"<script>alert(1)</script>", "Hi <img src=x onerror=alert(1)>", "<javascript:alert(1)>", "[a](JaVaScRiPt:alert(1))",
		"[a](javascript&colon;alert(1))", "[a](java&#9;script:alert(1))", "[a](data:text/html,x)", "[a]\n\n[a]: javascript:alert(1)",
	} {
		if html := (Store{}).render(store.News{Text: text}).HTML; html == "" || script.MatchString(html) {
			t.Errorf("%q gave %s", text, html)
		}
	}
}
