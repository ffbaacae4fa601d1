package web_test

import (
	"regexp"
	"testing"

	"github.com/waystone-mmo/waystone/test/webtest"
)

func TestOnlyAVerifiedAddressResetsAPassword(t *testing.T) {
	t.Parallel()
	server := new(mailServer)
	env := server.start(t)
	nextLink := func(to string) string {
		t.Helper()
		l := server.next(t, to)
		link := regexp.MustCompile(`/account/verify\?token=\w+`).FindString(l.body)
		if link == "" {
			t.Fatalf("want a link for %s, got %+v", to, l)
		}
		return link
	}
	resets := func() int { return webtest.Value[int](env, `SELECT count(*) FROM reset_mails WHERE purpose = 'reset'`) }

	carol := env.Portal()
	carol.Post("/register", "username", "carol", "password", webtest.Password, "email", "typo@example.com").Want(303)
	mistyped := nextLink("typo@")
	env.Portal().Get(mistyped).Want(303)
	env.Portal().LogIn("bob").Get(mistyped).Form("verify").Submit().Want(404, "is not for bob")
	forget(env, "carol")
	forget(env, "typo@example.com")

	carol.Post("/account/email", "current_password", webtest.Password, "email", "carol@example.com").Follow().Want(200, "Not verified")
	verify := carol.Get(nextLink("carol@")).Form("verify")
	carol.Get(mistyped).Form("verify").Submit().Want(404)
	api := env.Portal().Token("carol")
	for _, status := range []int{204, 204, 429} {
		api.Call("POST", "/account/email/verification", nil).Want(status)
	}
	nextLink("carol@")
	nextLink("carol@")
	if forget(env, "carol"); resets() != 0 {
		t.Error("an address that is not verified was sent a reset link")
	}

	verify.Submit().Follow().Want(200, "Verified")
	verify.Submit().Want(404)
	api.Call("PUT", "/account/email", JSON{"current_password": webtest.Password, "email": "carol@example.com"}).Want(204)
	forget(env, "carol")
	if l := server.next(t, "carol@"); l.subject != "Ember: reset your password" {
		t.Errorf("the mail is %+v", l)
	}
}

func TestAnAddressFromTheLastReleaseResetsUntilItIsChanged(t *testing.T) {
	t.Parallel()
	server := new(mailServer)
	env := server.start(t)
	env.Exec(`UPDATE accounts SET email_state = DEFAULT`)
	forget(env, "alice")
	server.next(t, "alice@")

	api := env.Portal().Token("bob")
	api.Call("GET", "/account", nil).Want(200, `"email_verified":false`)
	api.Call("PUT", "/account/email", JSON{"current_password": webtest.Password, "email": "new@example.com"}).Want(204)
	forget(env, "bob")
	if n := webtest.Value[int](env, `SELECT count(*) FROM reset_mails WHERE purpose = 'reset'`); n != 1 {
		t.Errorf("%d reset mails were queued, want only alice's", n)
	}
}
