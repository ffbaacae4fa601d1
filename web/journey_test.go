package web_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/browsertest"
	"github.com/waystone-mmo/waystone/test/webtest"
)

// inspect audits the page on a desk in the light and on a phone in the dark.
func inspect(t *testing.T, tab *browsertest.Tab, name string) {
	t.Helper()
	tab.Audit()
	tab.Shot(name)
	tab.Resize(360, 740)
	tab.Dark(true)
	tab.Audit()
	tab.Shot(name + "-phone")
	tab.Resize(1280, 800)
	tab.Dark(false)
}

func logIn(tab *browsertest.Tab, username string) {
	tab.Fill("Username", username)
	tab.Fill("Password", webtest.Password)
	tab.Press("Log in")
}

func appCode(t *testing.T, secret string, offset time.Duration) string {
	t.Helper()
	code, err := totp.GenerateCode(secret, time.Now().Add(offset))
	if err != nil {
		t.Fatal(err)
	}
	return code
}

func TestJourneyFromVisitorToPlayer(t *testing.T) {
	env := webtest.Start(t)
	node := env.Node("one")
	env.Account("Taken", rules.Player)
	tab := browsertest.Open(t)
	tab.Go(env.PortalURL)
	inspect(t, tab, "home")

	// By keyboard alone, from the field that has the focus.
	tab.Press("Create an account")
	tab.Until(`document.activeElement.name === "username" && document.readyState === "complete"`)
	tab.Keys("taken\tshort\tzoe@example.com\r")
	tab.See("The password must have at least 8 characters.")
	tab.Until(`document.activeElement.name === "password" && document.activeElement.ariaInvalid === "true"`)
	inspect(t, tab, "register")
	tab.Keys(webtest.Password + "\r")
	tab.See("That username is taken")
	tab.Until(`document.querySelector("[name=email]").value === "zoe@example.com"`)
	tab.Fill("Username", "Zoë")
	tab.Fill("Password", webtest.Password)
	tab.Press("Create account")
	tab.See("No characters yet")
	tab.Shot("characters-empty")

	tab.Fill("Name", "さくら")
	tab.Press("Create character")
	tab.See("さくら is ready to play.")
	tab.See("At the spawn point")
	tab.Press("Get a play token")
	tab.See("game.example.com:7777")
	tab.Until(`JSON.parse(document.getElementById("play-reply").value).token.split(".").length === 3`)
	tab.Until(`document.activeElement.id === "play-reply"`)
	tab.Keys("\t\r")
	tab.See("Copied")

	// What a game server saves shows up by itself, and disturbs nothing half typed.
	tab.Fill("Name", "Saku")
	env.Exec(`UPDATE characters SET node_id = $1, zone = 'caves', placed = true, x = 32, z = 96, level = 7, experience = 12345`, node)
	env.Exec(`INSERT INTO holdings SELECT id, item, n FROM characters, (VALUES ('gold', 1250), ('sword', 1), ('potion', 4)) AS v (item, n)`)
	for _, text := range []string{"Online", "The Caves", "At x 32, y 0, z 96", "12,345", "Iron sword", "1,250"} {
		tab.See(text)
	}
	tab.Until(`marker.cx.baseVal.value === 25 && marker.cy.baseVal.value === 75`)
	inspect(t, tab, "character")
	env.Exec(`UPDATE characters SET node_id = NULL`)
	tab.Press("Rename")
	tab.See("Saku is the new name.")

	tab.Press("Move to the spawn point")
	tab.See("Saku will be moved as soon as the game server answers.")
	tab.Press("Delete character")
	tab.See("Saku is deleted.")
	tab.Press("Restore character")
	tab.See("Saku is back.")
	tab.Press("All characters")
	tab.See("Level 7 · The Caves")
	inspect(t, tab, "characters")

	env.Exec(`INSERT INTO uptime SELECT 'main', d::date, CASE n WHEN 3 THEN 70000 WHEN 9 THEN 85000 ELSE 86400 END, d, d + interval '1 day'
		FROM generate_series(1, 40) n, date_trunc('day', now() - n * interval '1 day', 'UTC') d`)
	for _, page := range []string{"rankings", "worlds", "status", "docs", "docs/web-api"} {
		tab.Go(env.PortalURL + "/" + page)
		inspect(t, tab, strings.ReplaceAll(page, "/", "-"))
	}

	tab.Press("Dark")
	tab.Until(`document.readyState === "complete" && getComputedStyle(document.documentElement).colorScheme === "dark"`)
	tab.At("/docs/web-api")
}

func TestJourneyThroughAccountSecurity(t *testing.T) {
	env := webtest.Start(t)
	env.Account("alice", rules.Player)
	tab := browsertest.Open(t)
	tab.Go(env.PortalURL + "/account")
	inspect(t, tab, "login")
	logIn(tab, "alice")
	tab.At("/account")
	inspect(t, tab, "account")

	tab.Press("Two-factor")
	tab.See("Add the key to your app")
	tab.Until(`document.querySelector(".qr").naturalWidth > 0`)
	inspect(t, tab, "totp")
	tab.Fill("Code from the app", appCode(t, tab.Eval("secret.textContent"), 0))
	tab.Fill("Current password", webtest.Password)
	tab.Press("Turn on")
	tab.See("Save your recovery codes")
	inspect(t, tab, "recovery")
	recovery := strings.Fields(tab.Eval("codes.textContent"))

	tab.Press("Log out")
	logIn(tab, "alice")
	tab.Fill("Code", recovery[0])
	tab.Press("Log in")
	tab.At("/characters")

	other := env.Portal().From("203.0.113.9").With("User-Agent", "Mozilla/5.0 (Windows NT 10.0) Firefox/140.0")
	other.Post("/login", "username", "alice", "password", webtest.Password)
	other.Post("/login/code", "code", recovery[1]).Leads("/")
	tab.Go(env.PortalURL + "/account/sessions")
	tab.See("Firefox on Windows")
	inspect(t, tab, "sessions")
	tab.Press("End")
	tab.See("That session has ended.")
	other.Get("/account").Leads("/login?next=%2Faccount")

	tab.Press("Your data")
	tab.See("Download your data")
	inspect(t, tab, "data")
	tab.Fill("Current password", webtest.Password)
	tab.Press("Delete my account")
	tab.See("Your account is deleted.")
}

func TestJourneyWithoutJavaScript(t *testing.T) {
	env := webtest.Start(t)
	env.Node("one")
	tab := browsertest.Open(t)
	tab.Expect("status of 422")
	tab.DisableScripts()
	tab.Go(env.PortalURL + "/register")
	tab.Until(`typeof htmx === "undefined"`)
	tab.Fill("Username", "alice")
	tab.Fill("Password", webtest.Password)
	tab.Press("Create account")
	tab.Fill("Name", "Two words")
	tab.Press("Create character")
	tab.See("The name must not contain spaces.")
	tab.Until(`document.querySelector("[name=name]").value === "Two words"`)
	tab.Fill("Name", "Rowan")
	tab.Press("Create character")
	tab.Press("Get a play token")
	tab.See("game.example.com:7777")

	tab.Press("Rankings")
	tab.At("/rankings")
	tab.Fill("Search by name", "nobody")
	tab.Press("Search")
	tab.See("No ranked character matches")
	tab.Press("Log out")
	tab.At("/login")
}

func TestCase22BackAndReopenGiveAWholePage(t *testing.T) {
	env := webtest.Start(t)
	alice := env.Account("alice", rules.Player)
	for _, name := range []string{"Rowan", "Hazel"} {
		env.Character(alice, name)
	}
	tab := browsertest.Open(t)
	wholePage := func(tab *browsertest.Tab, path, search string) {
		t.Helper()
		tab.At(path)
		tab.Until(fmt.Sprintf(`document.querySelectorAll(".masthead").length === 1 && document.querySelector("[name=q]").value === %q`, search))
	}
	tab.Go(env.PortalURL + "/rankings")
	tab.Fill("Search by name", "row")
	tab.Miss("Hazel")
	tab.At("/rankings?q=row&by=level")
	tab.Press("Worlds")
	tab.At("/worlds")

	tab.Back()
	wholePage(tab, "/rankings?q=row&by=level", "row")
	tab.See("Rowan")
	tab.Miss("Hazel")
	tab.Back()
	wholePage(tab, "/rankings", "")
	tab.See("Hazel")

	reopened := tab.NewTab()
	reopened.Go(env.PortalURL + "/rankings?q=row")
	wholePage(reopened, "/rankings?q=row", "row")
}

func TestCase18PageGoesToLoginAndComesBack(t *testing.T) {
	env := webtest.Start(t)
	env.Account("alice", rules.Admin)
	tab := browsertest.Open(t)
	tab.Go(env.AdminURL + "/account/sessions?q=127")
	logIn(tab, "alice")
	tab.At("/account/sessions?q=127")
	token := env.Admin().Token("alice")

	env.Exec(`UPDATE sessions SET expires_at = now() WHERE token_hash IS NULL`)
	tab.Press("End all other sessions")
	tab.At("/login?next=%2Faccount%2Fsessions%3Fq%3D127")
	logIn(tab, "alice")
	tab.At("/account/sessions?q=127")
	token.Call("GET", "/account", nil).Want(200)
}
