package web_test

import (
	"testing"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/webtest"
)

func TestALinkBegunAsAGuestDoesNotOutlastAClaim(t *testing.T) {
	t.Parallel()
	d := startProviders(t)
	d.discord.As(nora)
	begin := func() (browser *webtest.Client, callback string) {
		browser = d.Portal()
		browser.Post("/guest").Want(303)
		return browser, d.approve(browser.Post("/account/logins/link", "provider", "discord"))
	}

	browser, callback := begin()
	browser.Post("/account/claim", "username", "alice", "password", webtest.Password).Want(303)
	browser.Get(callback).Want(403, "log in again")
	d.Portal().Token("alice").Call("GET", "/account/logins", nil).Want(200).Lacks("discord")

	browser, callback = begin()
	browser.Get(callback).Follow().Want(200, "You can log in with Discord")
}

func TestANewPasswordWarnsOfLinkedLogins(t *testing.T) {
	t.Parallel()
	const warning = "linked logins still work"
	env := webtest.Start(t)
	alice := env.Account("alice", rules.Player)
	reset := func() *webtest.Reply {
		token, err := account.IssueReset(t.Context(), env.Pool, alice.ID)
		if err != nil {
			t.Fatal(err)
		}
		return env.Portal().Post("/reset", "token", token, "password", webtest.Password).Follow()
	}
	reset().Want(200, "password is changed").Lacks(warning)

	env.Exec(`INSERT INTO linked_logins (account_id, provider, subject, name) VALUES ($1, 'steam', '1', '')`, alice.ID)
	reset().Want(200, warning)
	env.Portal().LogIn("alice").Post("/account/password", "current_password", webtest.Password, "password", "another password").Follow().Want(200, warning)
}
