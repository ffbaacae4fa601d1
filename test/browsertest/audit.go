package browsertest

import (
	_ "embed"
	"os"
	"path/filepath"

	"github.com/chromedp/chromedp"
)

// axe is axe-core 4.14.1, whose licence is beside it.
//
//go:embed testdata/axe.min.js
var axe string

// Preloading would fetch the style sheets, which the page's policy does not allow.
const runAxe = `axe.run({preload: false, resultTypes: ["violations"]}).then(({violations}) => violations
	.filter((v) => v.impact === "serious" || v.impact === "critical")
	.flatMap((v) => v.nodes.map((node) => v.id + " at " + node.target + ": " + node.failureSummary))
	.join("\n"))`

// Audit fails the test if axe-core has a serious or critical finding on the page as
// it is now, or if the page is wider than the window.
func (tab *Tab) Audit() {
	tab.t.Helper()
	if findings := tab.findings(); findings != "" {
		tab.t.Errorf("%s is not accessible:\n%s", tab.Eval("location.href"), findings)
	}
}

func (tab *Tab) findings() string {
	tab.t.Helper()
	tab.Until(`document.readyState === "complete"`)
	if tab.Eval("typeof axe") == "undefined" {
		_, err := run(tab, chromedp.Evaluate[bool](axe+";true"))
		tab.check(err)
	}
	findings := tab.Eval(runAxe)
	if tab.Eval("document.documentElement.scrollWidth > document.documentElement.clientWidth") == "true" {
		findings += "\nthe page scrolls sideways"
	}
	return findings
}

// Shot saves a picture of the whole page as name.png, if BROWSERTEST_SHOTS is set.
func (tab *Tab) Shot(name string) {
	tab.t.Helper()
	if folder := os.Getenv("BROWSERTEST_SHOTS"); folder != "" {
		picture, err := run(tab, chromedp.FullScreenshot(100))
		tab.check(err)
		tab.check(os.WriteFile(filepath.Join(folder, name+".png"), picture, 0o600))
	}
}
