package browsertest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/test/apptest"
)

// The journeys pass by finding nothing, which means something only if they could.
func TestFaultsAreNoticed(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "script-src 'none'")
		io.WriteString(w, `<!doctype html><input><p style="color: #eee; width: 9000px">Faint</p><script>blocked()</script>`)
	}))
	defer server.Close()
	tab := Open(t)
	tab.Expect("Content Security Policy")
	tab.Go(server.URL)

	findings := tab.findings()
	for _, want := range []string{"label", "color-contrast", "scrolls sideways"} {
		if !strings.Contains(findings, want) {
			t.Errorf("%s is not among the findings:\n%s", want, findings)
		}
	}
	apptest.Eventually(t, "the console's error is recorded", func() bool {
		tab.mu.Lock()
		defer tab.mu.Unlock()
		return len(tab.errors) > 0
	})
}
