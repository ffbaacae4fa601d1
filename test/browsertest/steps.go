package browsertest

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// finder is JavaScript for the first visible element that matches a selector and
// has a name, inside a scope. The page's content comes before its navigation.
const finder = `((scope, selector, name) => {
	if (document.readyState !== "complete") return;
	const named = (e) => [e.textContent, e.ariaLabel, e.labels?.[0]?.textContent].some((s) => s?.trim() === name);
	return (scope ? [scope] : ["main", "body"])
		.flatMap((root) => [...document.querySelectorAll(root)])
		.flatMap((root) => [...root.querySelectorAll(selector)])
		.find((e) => named(e) && e.checkVisibility());
})(%s, %s, %s)`

func quote(s string) string {
	quoted, _ := json.Marshal(s) // a string always encodes
	return string(quoted)
}

// Go loads a page.
func (tab *Tab) Go(url string) {
	tab.t.Helper()
	tab.Do(chromedp.Navigate(url))
}

// Back presses the browser's Back button.
func (tab *Tab) Back() {
	tab.t.Helper()
	tab.Eval(`history.back(), ""`)
}

// Eval returns the value of a JavaScript expression, as a string.
func (tab *Tab) Eval(expression string) string {
	tab.t.Helper()
	value, err := run(tab, chromedp.Evaluate[string]("Promise.resolve(("+expression+")).then(String)", chromedp.EvalAwaitPromise))
	tab.check(err)
	return value
}

// Until waits for a JavaScript expression to be true, across page loads.
func (tab *Tab) Until(expression string) {
	tab.t.Helper()
	tab.until(expression, expression)
}

func (tab *Tab) until(what, expression string) {
	tab.t.Helper()
	for deadline := time.Now().Add(tab.Patience); ; time.Sleep(50 * time.Millisecond) {
		ok, err := run(tab, chromedp.Evaluate[bool]("Boolean("+expression+")"))
		if ok {
			return
		}
		if time.Now().After(deadline) {
			tab.t.Fatalf("gave up waiting for %s (last error: %v) at %s", what, err, tab.Eval(`location.href + "\n" + document.body.innerText`))
		}
	}
}

// See waits for a loaded page to show text.
func (tab *Tab) See(text string) {
	tab.t.Helper()
	tab.until(quote(text), `document.readyState === "complete" && document.body.innerText.includes(`+quote(text)+`)`)
}

// Miss waits for a loaded page not to show text.
func (tab *Tab) Miss(text string) {
	tab.t.Helper()
	tab.until(quote(text)+" to go", `document.readyState === "complete" && !document.body.innerText.includes(`+quote(text)+`)`)
}

// At waits for a page to have loaded whose path and query are these.
func (tab *Tab) At(path string) {
	tab.t.Helper()
	tab.until("the page "+path, `document.readyState === "complete" && location.pathname + location.search === `+quote(path))
}

// Fill replaces what is in the field with this label. For a select, value is an
// option's value.
func (tab *Tab) Fill(label, value string) {
	tab.t.Helper()
	tab.FillIn("", label, value)
}

// FillIn is [Tab.Fill] inside the elements that match a selector.
func (tab *Tab) FillIn(scope, label, value string) {
	tab.t.Helper()
	field := fmt.Sprintf(finder, quote(scope), quote("input, textarea, select"), quote(label))
	tab.until("the field "+quote(label), `((e) => e && (e.focus(), e.select?.(), document.activeElement === e))(`+field+`)`)
	if tab.Eval("document.activeElement.tagName") == "SELECT" {
		tab.Eval(`((e) => { e.value = ` + quote(value) + `;
			for (const type of ["input", "change"]) e.dispatchEvent(new Event(type, {bubbles: true})) })(document.activeElement)`)
		return
	}
	_, err := chromedp.Call(tab.ctx, input.InsertText, input.InsertTextParams{Text: value})
	tab.check(err)
}

// Press clicks the button, link, summary or checkbox with this name, and says yes
// if the page asks whether to go on.
func (tab *Tab) Press(name string) {
	tab.t.Helper()
	tab.PressIn("", name)
}

// PressIn is [Tab.Press] inside the elements that match a selector.
func (tab *Tab) PressIn(scope, name string) {
	tab.t.Helper()
	control := fmt.Sprintf(finder, quote(scope), quote("button, a, summary, input"), quote(name))
	tab.until("the control "+quote(name), `((e) => e && (e.focus(), e.click(), true))(`+control+`)`)
}

// Keys types on the keyboard, where "\t" is Tab and "\r" is Enter.
func (tab *Tab) Keys(keys string) {
	tab.t.Helper()
	tab.Do(chromedp.KeyEvent(keys))
}

// Hold keeps the key of a capital letter down until during returns.
func (tab *Tab) Hold(letter string, during func()) {
	tab.t.Helper()
	send := func(kind input.DispatchKeyEventType) {
		_, err := chromedp.Call(tab.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kind, Key: strings.ToLower(letter), Code: "Key" + letter})
		tab.check(err)
	}
	send(input.DispatchKeyEventTypeKeyDown)
	during()
	send(input.DispatchKeyEventTypeKeyUp)
}

// Frames waits until the page has drawn n more.
func (tab *Tab) Frames(n int) {
	tab.t.Helper()
	for range n {
		tab.Eval("new Promise(requestAnimationFrame)")
	}
}
