package manual

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestLoad(t *testing.T) {
	pages, err := Load(fstest.MapFS{
		"about.md": {Data: []byte("# About `it`\n\nOne\ntwo.\n\n[next](getting-started.md#run) [*code*](../game/doc.go) [out](https://example.com)" +
			" ![chart](img/a.png) <script>x</script>\n\n| n |\n| --: |\n| 1 |\n")},
		"getting-started.md": {Data: []byte("# Start\n\n## Run\n")},
		"README.md":          {Data: []byte("# Manual\n## First\n- [a](getting-started.md)\n## Then\n- [b](about.md)\n")},
		"img/a.png":          {},
	})
	if err != nil || len(pages) != 2 {
		t.Fatalf("got %v, %v", pages, err)
	}
	if about := pages[1]; pages[0].Slug != "getting-started" || about.Title != "About it" || about.Summary != "One two." || about.Section != "Then" {
		t.Errorf("got %+v", pages)
	}
	html := pages[0].HTML + pages[1].HTML
	for _, want := range []string{
		`<h2 id="run">`, `href="/docs/getting-started#run"`, `</a> <em>code</em> <a href="https://example.com"`, `src="/docs/img/a.png"`, `align="right"`,
	} {
		if !strings.Contains(html, want) {
			t.Errorf("no %s in %s", want, html)
		}
	}
	if strings.Contains(html, "<script") {
		t.Errorf("raw HTML came through: %s", html)
	}
}
