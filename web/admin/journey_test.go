package admin_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/waystone-mmo/waystone/test/browsertest"
	"github.com/waystone-mmo/waystone/test/webtest"
)

func logIn(tab *browsertest.Tab, username string) {
	tab.Fill("Username", username)
	tab.Fill("Password", webtest.Password)
	tab.Press("Log in")
	tab.See("Log out")
}

func kick(tab *browsertest.Tab) {
	tab.PressIn("#player-1", "Kick")
	tab.Fill("Reason", "away too long")
	tab.PressIn("#kick", "Kick")
}

func TestJourneyOfAnAdmin(t *testing.T) {
	w := start(t)
	w.report()
	w.say("selling gold")
	w.Exec("INSERT INTO crashes (node, message, stack) VALUES ('north', 'index out of range', 'goroutine 1')")
	tab := browsertest.Open(t)
	defer tab.Close() // before the server stops, which its streams would report
	tab.Go(w.AdminURL)
	logIn(tab, "admin")
	tab.See("4.2 ms")
	tab.Until(`document.querySelectorAll(".plot canvas").length === 4`)

	// By keyboard: the dialog takes the focus, and a mistake keeps it open.
	tab.PressIn("#player-1", "Ban")
	tab.Until(`document.activeElement.id === "ban-reason"`)
	tab.Keys(" \r")
	tab.See("The reason must not be empty.")
	tab.Audit()
	tab.Shot("admin-dialog")
	tab.Until(`document.activeElement.id === "ban-reason"`)
	tab.Keys("gold seller\r")
	tab.See("Waiting for the game servers")
	w.answer(1)
	tab.See("Applied to 1 player online.")

	kick(tab)
	tab.See("Waiting for the game servers")
	w.Exec("UPDATE command_deliveries SET failure = 'It went wrong.'")
	w.answer(0)
	tab.See("It went wrong.")
	tab.Press("Broadcast")
	tab.Fill("Message", "Hello")
	tab.PressIn("#broadcast", "Broadcast")
	w.answer(1)
	tab.See("Shown to 1 player.")
	tab.Press("Cancel the restart")
	w.answer(1)
	tab.See("The restart is cancelled.")

	tab.PressIn("#zone-1", "The Island")
	tab.See("Live")
	tab.Do(chromedp.Click("#dot-1 circle"))
	tab.At("/characters/1")
	tab.Fill("Count", "5")
	tab.Press("Transfer")
	w.answer(1)
	tab.See("pong")

	tab.Go(w.AdminURL + "/chat")
	tab.Fill("Whole words", "cheap")
	tab.See("Nothing matches")
	w.say("cheap swords")
	tab.See("cheap swords")
	tab.Miss("selling gold")

	tab.Press("Sanctions")
	tab.Press("Lift")
	w.answer(0)
	tab.See("Lifted by admin")
	tab.Press("Console")
	tab.Fill("Command", "ping")
	tab.Press("Run")
	w.answer(0)
	tab.See("pong")
	tab.Press("Ledger")
	tab.Press("Check the ledger")
	tab.See("The ledger balances")

	// Pages take turns between a desk in the light and a phone in the dark.
	pages := strings.Fields(`/ / /players /zones/main/island/1 /accounts /accounts/1 /characters/1 /characters /sanctions /chat /audit
		/servers /plugins /plugins/scripts/ /crashes /console /ledger /accounts/1/notes /settings /accounts/4/logins /history`)
	for i, page := range pages {
		phone := i%2 == 1
		tab.Resize(map[bool]int64{false: 1400, true: 360}[phone], 800)
		tab.Dark(phone)
		tab.Go(w.AdminURL + page)
		tab.Audit()
		tab.Shot("admin" + strings.ReplaceAll(page, "/", "-") + map[bool]string{true: "-phone"}[phone])
	}
}

func TestCase18InABrowser(t *testing.T) {
	w := start(t)
	tab := browsertest.Open(t)
	defer tab.Close() // before the server stops, which its streams would report
	tab.Go(w.AdminURL + "/accounts/1/sanctions?in_force=true")
	logIn(tab, "moderator")
	tab.Press("Ban")
	tab.Fill("Reason", "too late")
	w.Exec("UPDATE sessions SET expires_at = now()")
	tab.PressIn("#ban", "Ban")
	logIn(tab, "moderator")
	tab.At("/accounts/1/sanctions?in_force=true")
	if n := w.count("sanctions"); n != 0 {
		t.Errorf("%d were banned", n)
	}

	// A live page goes to the login form by itself.
	tab.Press("Online")
	tab.See("Live")
	w.Exec("DELETE FROM sessions")
	tab.At("/login?next=%2Fplayers")
}
