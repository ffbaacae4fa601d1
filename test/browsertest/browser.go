package browsertest

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/waystone-mmo/waystone/test/apptest"
)

// A Tab is one tab of a browser. Its methods fail the test, so they are for the
// test's own goroutine.
type Tab struct {
	t   testing.TB
	ctx context.Context
	// Close closes the tab, and if it is the first the whole browser.
	Close func()
	// Patience is how long one step may take, on a machine that may be very busy.
	Patience time.Duration

	mu       sync.Mutex
	errors   []string
	expected []string
}

// Open starts a browser with no cookies, and skips the test if there is none. Each of
// flags is a switch of Chromium's to turn on.
func Open(t testing.TB, flags ...string) *Tab {
	t.Helper()
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(apptest.Need(t, "chromium")), chromedp.Headless, chromedp.DisableGPU, chromedp.NoFirstRun,
		chromedp.WindowSize(1280, 900), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	}
	for _, flag := range append(flags,
		"disable-quic", "disable-background-networking", "disable-component-update", "disable-sync",
		"disable-extensions", "disable-dev-shm-usage",
	) {
		options = append(options, chromedp.Flag(flag, true))
	}
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	return newTab(t, ctx)
}

// NewTab opens another tab, which shares this one's cookies and connections.
func (tab *Tab) NewTab() *Tab {
	tab.t.Helper()
	return newTab(tab.t, tab.ctx)
}

func newTab(t testing.TB, parent context.Context) *Tab {
	t.Helper()
	ctx, cancel := chromedp.NewContext(parent)
	tab := &Tab{t: t, ctx: ctx, Close: cancel, Patience: apptest.Patience}
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("start Chromium: %v", err)
	}
	console, dialogs := chromedp.Console(ctx), chromedp.Events(ctx, page.JavascriptDialogOpening)
	var listeners sync.WaitGroup
	listeners.Go(func() {
		for message, err := range console {
			if err == nil && (message.Type == "error" || message.IsException()) {
				tab.mu.Lock()
				tab.errors = append(tab.errors, message.Text+" ("+message.URL+")")
				tab.mu.Unlock()
			}
		}
	})
	listeners.Go(func() {
		for _, err := range dialogs {
			if err == nil { // a dialog left open shows up as a step that times out
				_, _ = chromedp.Call(ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
			}
		}
	})
	t.Cleanup(func() {
		cancel()
		listeners.Wait()
		for _, message := range tab.errors {
			if !slices.ContainsFunc(tab.expected, func(part string) bool { return strings.Contains(message, part) }) {
				t.Errorf("console error: %s", message)
			}
		}
	})
	return tab
}

// Expect excuses console errors that contain part, such as "status of 403" where
// the test asks for a page that is refused.
func (tab *Tab) Expect(part string) { tab.expected = append(tab.expected, part) }

// Resize sets the size of the window's inside.
func (tab *Tab) Resize(width, height int64) {
	tab.t.Helper()
	tab.Do(chromedp.EmulateViewport(width, height))
}

// Dark sets whether the system prefers dark colours.
func (tab *Tab) Dark(dark bool) {
	tab.t.Helper()
	scheme := "light"
	if dark {
		scheme = "dark"
	}
	// Without transitions, colours are final at once.
	_, err := chromedp.Call(tab.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
		{Name: "prefers-color-scheme", Value: scheme}, {Name: "prefers-reduced-motion", Value: "reduce"},
	}})
	tab.check(err)
}

// DisableScripts turns JavaScript off for the pages that follow. [Tab.Audit] needs it.
func (tab *Tab) DisableScripts() {
	tab.t.Helper()
	_, err := chromedp.Call(tab.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	tab.check(err)
}

// OnEveryPage runs a script at the start of each page that follows.
func (tab *Tab) OnEveryPage(script string) {
	tab.t.Helper()
	_, err := chromedp.Call(tab.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
	tab.check(err)
}

// Hide minimises the tab's window until during returns.
func (tab *Tab) Hide(during func()) {
	tab.t.Helper()
	window, err := chromedp.Call(tab.ctx, browser.GetWindowForTarget, browser.GetWindowForTargetParams{})
	tab.check(err)
	set := func(state browser.WindowState) {
		_, err := chromedp.Call(tab.ctx, browser.SetWindowBounds, browser.SetWindowBoundsParams{WindowID: window.WindowID, Bounds: &browser.Bounds{WindowState: state}})
		tab.check(err)
	}
	set(browser.WindowStateMinimized)
	tab.Until("document.hidden")
	during()
	set(browser.WindowStateNormal)
	tab.Until("!document.hidden")
}

// Do runs steps for which there is no method.
func (tab *Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	_, err := run(tab, chromedp.Steps(steps...))
	tab.check(err)
}

func run[T any](tab *Tab, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(tab.ctx, tab.Patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func (tab *Tab) check(err error) {
	tab.t.Helper()
	if err != nil {
		tab.t.Fatalf("Chromium: %v", err)
	}
}
