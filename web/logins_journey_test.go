package web_test

import (
	"testing"

	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/browsertest"
	"github.com/waystone-mmo/waystone/test/logintest"
	"github.com/waystone-mmo/waystone/test/webtest"
)

func TestLoginsInABrowserOnAPhone(t *testing.T) {
	d := startProviders(t)
	d.Account("root", rules.Admin)
	d.discord.As(nora)
	d.google.As(nora)
	tab := browsertest.Open(t)
	tab.Resize(390, 750)
	check := func(name, text string) {
		t.Helper()
		tab.See(text)
		tab.Shot("logins-" + name)
		if tab.Eval(`String(document.documentElement.scrollWidth > innerWidth)`) != "false" {
			t.Errorf("the page %s is wider than a phone", name)
		}
	}

	tab.Go(d.PortalURL + "/login")
	check("login", "Continue with Discord")
	tab.Audit()
	tab.Press("Play as a guest")
	tab.At("/characters")
	tab.Go(d.PortalURL + "/account")
	check("guest", "Claim this account")
	tab.Go(d.PortalURL + "/account/logins")
	tab.Press("Link Google")
	tab.See("You can log in with Google")
	tab.Press("Link Discord")
	check("linked", "You can log in with Discord")
	tab.Audit()

	tab.Go(d.PortalURL + "/connect?provider=discord&challenge=E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM")
	check("connect", "The game will be logged in as nora")
	tab.Press("Continue")
	check("code", "Type this code")
	// The content security policy must let this form lead to the provider.
	tab.Go(d.PortalURL + "/connect?link=discord&challenge=E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM")
	tab.Press("Continue")
	tab.See("Type this code")

	tab.Go(d.AdminURL + "/login?next=/invitations")
	tab.Fill("Username", "root")
	tab.Fill("Password", webtest.Password)
	tab.Press("Log in")
	tab.Fill("Number of codes", "3")
	tab.Press("Make codes")
	tab.See("These codes are ready")
	tab.Press("Done")
	check("invitations", "0 of 1")

	d.Exec(`UPDATE site_settings SET registration = 'invitation'`)
	d.discord.As(logintest.User{ID: "7", Name: "olga"})
	tab.Go(d.PortalURL + "/account")
	tab.Press("Log out")
	tab.At("/login")
	tab.Go(d.PortalURL + "/register")
	check("register", "Invitation code")
	tab.Press("Continue with Discord")
	check("sign-up", "No account has your Discord login")
	tab.Fill("Invitation code", webtest.Value[string](d.Env, `SELECT min(code) FROM invitations`))
	tab.Press("Create account")
	tab.See("Welcome, olga")
}
