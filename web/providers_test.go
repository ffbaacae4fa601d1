package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"golang.org/x/oauth2"

	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/logintest"
	"github.com/waystone-mmo/waystone/test/webtest"
)

const dave, erin = "76561190000000001", "76561190000000002"

var nora = logintest.User{ID: "200000000000000002", Name: "nora"}

func TestASteamTicketLogsInOnce(t *testing.T) {
	t.Parallel()
	d := startProviders(t)
	c := d.Portal()
	send := func(ticket string) *webtest.Reply {
		return c.Call("POST", "/sessions", JSON{"provider": "steam", "credential": ticket})
	}
	id := func(reply *webtest.Reply) string { return bearer(c, reply).Call("GET", "/account", nil).Field("id") }

	ticket := d.steam.Issue(logintest.SteamTicket{SteamID: dave})
	if got := atOnce(4, func(int) *webtest.Reply { return send(ticket) }); got[201] != 1 || got[401] != 3 {
		t.Errorf("one ticket sent four times gave %v", got)
	}
	for _, respelt := range []string{strings.ToUpper(ticket), ticket[:1000], ticket[:1000] + "00"} {
		send(respelt).Want(401, "used once already")
	}
	if first, again, other := id(d.bySteam(dave)), id(d.bySteam(dave)), id(d.bySteam(erin, "username", "Erin")); first != again || first == other {
		t.Errorf("two logins of one player and one of another gave the accounts %s, %s and %s", first, again, other)
	}

	send("abcd").Want(401, "Invalid ticket", "login_refused")
	send("not hex").Want(401, "hexadecimal")
	send("").Want(422, `"field":"credential"`)
	send(d.steam.Issue(logintest.SteamTicket{SteamID: "7", Identity: "another service"})).Want(401)
	send(d.steam.Issue(logintest.SteamTicket{SteamID: "7", PublisherBanned: true})).Want(401, "banned from the game")
	for _, body := range []string{``, `{}`, `<html>`, `{"response":{"params":{"result":"OK"}}}`, `{"response":{"params":{"result":"Expired","steamid":"7"}}}`} {
		d.steam.Break(logintest.SteamPath, logintest.Answer(200, body))
		d.bySteam("7").Want(503, "Steam is not answering")
	}
	d.steam.Break("", nil)
	c.Call("POST", "/sessions", JSON{"provider": "discord", "credential": "x"}).Want(422, "through a browser")
	c.Call("POST", "/sessions", JSON{"provider": "nope\x00", "credential": "x"}).Want(422, "no provider")
	d.Admin().Call("POST", "/sessions", JSON{"provider": "steam", "credential": ticket}).Want(422, "only a username and a password")
	tryLogin(c, "Erin", "").Want(401)
	d.wantAccounts(2)

	d.Exec(`UPDATE throttles SET count = 100 WHERE key LIKE 'credential-from%'`)
	d.bySteam(dave).Want(429)
}

func TestABrowserLogsInAtAProvider(t *testing.T) {
	t.Parallel()
	d := startProviders(t)
	d.Account("nora", rules.Player)
	d.Exec(`UPDATE accounts SET email = 'n@example.com', email_state = 'verified'`)
	user := logintest.User{ID: nora.ID, Name: "nora", Claims: JSON{"email": "n@example.com", "email_verified": true}}
	d.Portal().Get("/login").Want(200, "Continue with Discord", "Continue with Google", "Play as a guest").Lacks("Steam")
	d.Admin().Get("/login").Want(200).Lacks("Discord", "guest")

	// Neither a name, an address nor another provider's id leads to an account.
	for _, provider := range []string{"discord", "google"} {
		browser := d.Portal()
		form := d.visit(browser, provider, user).Follow().Want(200, "No account has your").Form("sign-up")
		form.Submit().Want(409, "is taken")
		form.Submit("username", "at_"+provider).Leads("/characters")
		form.Submit("username", "twice").Want(404)

		browser = d.Portal()
		d.visit(browser, provider+"?next=//elsewhere.example", user).Leads("/")
		browser.Get("/account").Want(200, "at_"+provider)
		d.visit(d.Portal(), provider, logintest.User{Declines: true}).Want(401, "cancelled")
	}
	d.wantAccounts(3)
	d.Portal().Get("/login/steam").Want(404)
}

func TestACallbackWorksOnceAndOnlyInItsOwnBrowser(t *testing.T) {
	t.Parallel()
	d := startProviders(t)
	d.signUp("discord", nora)
	own, other := d.Portal(), d.Portal()
	callback, others := d.approve(own.Get("/login/discord")), d.approve(other.Get("/login/discord"))

	d.Portal().Get(callback).Want(400, "another browser")
	other.Get(callback).Want(400)
	own.Get(strings.Replace(callback, "discord", "google", 1)).Want(400)
	own.Get("/login/discord/callback").Want(400)
	if got := atOnce(3, func(int) *webtest.Reply { return own.Get(callback) }); got[303] != 1 {
		t.Errorf("one callback sent three times gave %v", got)
	}
	own.Get(callback).Want(400)

	// Somebody else's code under one's own state fails PKCE.
	thief := d.Portal()
	stolen, _, _ := strings.Cut(others, "&")
	_, state, _ := strings.Cut(d.approve(thief.Get("/login/discord")), "&")
	thief.Get(stolen+"&"+state).Want(401, "did not confirm")
}

func TestAnIDTokenThatIsNotRightLogsNobodyIn(t *testing.T) {
	t.Parallel()
	d := startProviders(t)
	d.google.Break("/.well-known/openid-configuration", logintest.Answer(500, "down"))
	d.Portal().Get("/login/google").Want(503, "Google is not answering")
	d.google.Break("", nil)
	d.signUp("google", nora)

	d.visit(d.Portal(), "google", logintest.User{ID: nora.ID, Forged: true}).Want(503)
	for _, claims := range []JSON{
		{"nonce": "of another login"}, {"aud": "another client"}, {"iss": "https://elsewhere.example"}, {"sub": ""},
		{"exp": time.Now().Add(-time.Hour).Unix()}, {"aud": []string{logintest.ClientID, "other"}, "azp": "other"},
	} {
		browser := d.Portal()
		d.visit(browser, "google", logintest.User{ID: nora.ID, Claims: claims}).Want(503)
		browser.Get("/account").Want(303)
	}
	d.discord.Break("/api/v10/users/@me", logintest.Answer(200, `{"username": "no id"}`))
	d.visit(d.Portal(), "discord", nora).Want(503)
}

func TestLinkingAndUnlinking(t *testing.T) {
	t.Parallel()
	d := startProviders(t)
	alice := d.Account("alice", rules.Player)
	d.Account("mod", rules.Moderator)
	browser, api := d.Portal().LogIn("alice"), d.Portal().Token("alice")
	confirmed := JSON{"current_password": webtest.Password}
	linkSteam := func(id, password string) *webtest.Reply {
		ticket := d.steam.Issue(logintest.SteamTicket{SteamID: id})
		return api.Call("POST", "/account/logins", JSON{"provider": "steam", "credential": ticket, "current_password": password})
	}
	api.Call("POST", "/account/logins/password/unlink", confirmed).Want(409, "last_login")
	d.bySteam(erin).Want(201)
	linkSteam(dave, "wrong").Want(422, "not your password")
	linkSteam(erin, webtest.Password).Want(409, "login_taken")
	linkSteam(dave, webtest.Password).Want(204)
	linkSteam("7", webtest.Password).Want(409, "Unlink it first")
	bearer(d.Portal(), d.bySteam(dave)).Call("GET", "/account", nil).Want(200, "alice")

	d.discord.As(nora)
	link := browser.Get("/account/logins").Form("link")
	link.Submit("provider", "discord", "current_password", "wrong").Want(422)
	browser.Get(d.approve(link.Submit("provider", "discord", "current_password", webtest.Password))).Follow().Want(200, "You can log in with Discord", "nora")
	byDiscord := d.Portal()
	d.visit(byDiscord, "discord", nora).Leads("/")

	path := "/accounts/" + api.Call("GET", "/account", nil).Field("id")
	d.Admin().LogIn("mod").Get(path+"/logins").Want(200, dave, nora.ID, "<td>discord</td>")
	d.Admin().Token("mod").Call("GET", path+"/linked-logins", nil).Want(200, dave, `"password"`)
	api.Call("GET", "/account/export", nil).Want(200, dave, nora.ID)

	// A link that was begun before the session ended must not finish after.
	d.google.As(nora)
	late := d.approve(link.Submit("provider", "google", "current_password", webtest.Password))
	api.Call("POST", "/account/logins/discord/unlink", confirmed).Want(204)
	byDiscord.Get("/account").Want(303)
	browser.Get(late).Want(401)
	api.Call("POST", "/account/logins/discord/unlink", confirmed).Want(404)

	// A provider that the server no longer offers is no way in.
	d.Exec(`INSERT INTO linked_logins (account_id, provider, subject, name) VALUES ($1, 'gone', '1', '')`, alice.ID)
	got := atOnce(2, func(i int) *webtest.Reply {
		return api.Call("POST", "/account/logins/"+[]string{"password", "steam"}[i]+"/unlink", confirmed)
	})
	if got[204] != 1 {
		t.Errorf("unlinking both logins at once gave %v", got)
	}
}

func TestCase31BansAndTheSecondFactorFollowEveryLogin(t *testing.T) {
	t.Parallel()
	d := startProviders(t)
	api := bearer(d.Portal(), d.bySteam(dave, "username", "dave"))
	d.Exec(`INSERT INTO linked_logins (account_id, provider, subject, name) SELECT id, 'discord', $1, '' FROM accounts`, nora.ID)
	var recovery struct {
		Codes []string `json:"recovery_codes"`
	}
	secret := api.Call("POST", "/account/totp", nil).Field("secret")
	api.Call("PUT", "/account/totp", JSON{"code": appCode(t, secret, 0)}).Want(200).Into(&recovery)

	body := JSON{"provider": "steam", "credential": d.steam.Issue(logintest.SteamTicket{SteamID: dave})}
	d.Portal().Call("POST", "/sessions", body).Want(401, "totp_required")
	body["code"] = recovery.Codes[0]
	second := bearer(d.Portal(), d.Portal().Call("POST", "/sessions", body))

	browser := d.Portal()
	d.visit(browser, "discord", nora).Leads("/login/code?next=%2F")
	browser.Get("/account").Want(303)
	browser.Post("/login/code", "code", recovery.Codes[1]).Leads("/")
	browser.Get("/account/data").Want(200).Lacks("Log in again")

	api.Call("DELETE", "/sessions", nil).Want(204)
	second.Call("GET", "/account", nil).Want(401)
	browser.Get("/account").Want(303)

	ban(d.Env, "dave")
	d.bySteam(dave, "code", recovery.Codes[2]).Want(403, "banned")
	api.Call("POST", "/account/logins/steam/unlink", JSON{}).Want(409, "banned or muted")
	d.Exec(`INSERT INTO sanctions (kind, addresses, reason, issued_by) VALUES ('ban', '127.0.0.1/32', 'cheating', 'root')`)
	d.bySteam(erin).Want(403, "banned")
	d.Portal().Call("POST", "/guests", nil).Want(403, "banned")
	d.visit(d.Portal(), "google", nora).Follow().Form("sign-up").Submit().Want(403, "banned")
	d.wantAccounts(1)
}

func TestWithoutAPasswordARecentLoginConfirms(t *testing.T) {
	t.Parallel()
	d := startProviders(t)
	d.signUp("discord", logintest.User{ID: "1", Name: "somebody"})
	browser, api := d.signUp("discord", nora), bearer(d.Portal(), d.bySteam(dave, "username", "dave"))
	d.Exec(`UPDATE sessions SET proved_at = now() - interval '11 minutes'`)

	api.Call("PUT", "/account/password", JSON{"password": webtest.Password}).Want(403, "log_in_again")
	api.Call("POST", "/account/delete", JSON{}).Want(403, "log_in_again")
	api.Call("GET", "/account/export", nil).Want(200)
	bearer(d.Portal(), d.bySteam(dave)).Call("PUT", "/account/password", JSON{"password": webtest.Password}).Want(204)
	tryLogin(d.Portal(), "dave", webtest.Password).Want(201)
	bearer(d.Portal(), d.bySteam(dave)).Call("POST", "/account/delete", JSON{}).Want(422, "not your password")

	remove := browser.Get("/account/data").Want(200, "/account/confirm?next=%2Faccount%2Fdata").Form("delete")
	remove.Submit().Want(403, "log in again")
	const confirm = "discord?confirm=true&next=/account/data"
	d.visit(browser, confirm, logintest.User{ID: "1"}).Want(403, "not linked to this account")
	d.visit(browser, confirm, nora).Leads("/account/data")
	remove.Submit().Leads("/")
	if webtest.Value[bool](d.Env, `SELECT EXISTS (SELECT FROM linked_logins WHERE subject = $1)`, nora.ID) {
		t.Error("the login outlived its account")
	}
}

func TestAGameLogsInThroughABrowser(t *testing.T) {
	t.Parallel()
	d := startProviders(t)
	d.Account("alice", rules.Player)
	verifier := oauth2.GenerateVerifier()
	link := "/connect?challenge=" + oauth2.S256ChallengeFromVerifier(verifier)
	credential := func(reply *webtest.Reply) JSON {
		to, err := url.Parse(onward(reply))
		if err != nil || to.Host != "127.0.0.1:4242" {
			t.Fatalf("the browser was sent to %v", to)
		}
		return JSON{"provider": "browser", "credential": to.Query().Get("code") + "." + verifier}
	}
	game, browser := d.Portal(), d.Portal()
	for _, bad := range []string{"/connect", link + "x", link + "&port=80", link + "&port=4242@elsewhere.example"} {
		browser.Get(bad).Want(400)
	}

	approve := browser.Get(link+"&port=4242").Follow().Form("login").Submit("username", "alice", "password", webtest.Password).
		Follow().Want(200, "alice", "If somebody sent you this link")
	post := func() *webtest.Reply { return browser.Post(approve.Request.URL.RequestURI()) }
	good := credential(post())
	code, _, _ := strings.Cut(good["credential"].(string), ".")
	// Whoever made the link has the verifier, and whoever watches the browser has the code.
	for _, half := range []string{"." + verifier, verifier, "AAAA-AAAA-AAAA." + verifier, code, code + "." + oauth2.GenerateVerifier()} {
		game.Call("POST", "/sessions", JSON{"provider": "browser", "credential": half}).Want(401)
	}
	bearer(game, game.Call("POST", "/sessions", good)).Call("GET", "/account", nil).Want(200, "alice")
	game.Call("POST", "/sessions", good).Want(401)

	expired := credential(post())
	d.Exec(`UPDATE browser_codes SET expires_at = now()`)
	game.Call("POST", "/sessions", expired).Want(401)
	ended := credential(post())
	d.Portal().Token("alice").Call("DELETE", "/sessions", nil).Want(204)
	game.Call("POST", "/sessions", ended).Want(401)

	// An old browser session cannot be turned into a recent login.
	browser = d.signUp("google", nora)
	d.Exec(`UPDATE sessions SET proved_at = now() - interval '1 hour'`)
	bearer(game, game.Call("POST", "/sessions", credential(post()))).Call("POST", "/account/delete", JSON{}).Want(403, "log_in_again")

	// A guest claims its account with a login that the browser hands over.
	guest := bearer(game, game.Call("POST", "/guests", nil))
	guest.Call("POST", "/account/logins", credential(post())).Want(401)
	d.discord.As(nora)
	handed := func() JSON { return credential(browser.Get(d.approve(browser.Post(link + "&port=4242&link=discord")))) }
	game.Call("POST", "/sessions", handed()).Want(401)
	guest.Call("POST", "/account/logins", handed()).Want(204)
	guest.Call("GET", "/account", nil).Want(200, `"guest":false`, `"Player-`) // nora is taken
	guest.Call("GET", "/account/logins", nil).Want(200, "discord").Lacks("guest")
	guest.Call("PUT", "/account/password", JSON{"password": webtest.Password}).Want(204) // with no second login
}

func TestRegistrationIsClosedOrByInvitationForEveryLogin(t *testing.T) {
	t.Parallel()
	d := startProviders(t)
	d.Account("root", rules.Admin)
	staff, c := d.Admin().Token("root"), d.Portal()
	d.bySteam(dave).Want(201)
	signUp := d.visit(d.Portal(), "discord", nora).Follow().Form("sign-up")
	ways := []func(invitation string) *webtest.Reply{
		func(invitation string) *webtest.Reply {
			return c.Call("POST", "/accounts", JSON{"username": "alice", "password": webtest.Password, "invitation": invitation})
		},
		func(invitation string) *webtest.Reply {
			return c.Call("POST", "/guests", JSON{"invitation": invitation})
		},
		func(invitation string) *webtest.Reply { return d.Portal().Post("/guest", "invitation", invitation) },
		func(invitation string) *webtest.Reply { return d.bySteam(erin, "invitation", invitation) },
		func(invitation string) *webtest.Reply { return signUp.Submit("invitation", invitation) },
	}
	invite := func(body JSON) (id, code string) {
		var made struct{ Items []struct{ ID, Code string } }
		staff.Call("POST", "/invitations", body).Want(201).Into(&made)
		return made.Items[0].ID, made.Items[0].Code
	}
	staff.Call("POST", "/invitations", JSON{"count": 501}).Want(422, `"field":"count"`)
	staff.Call("PATCH", "/settings", JSON{"registration": "shut"}).Want(422, `"field":"registration"`)
	_, expired := invite(JSON{"days": 1})
	d.Exec(`UPDATE invitations SET expires_at = now()`)
	id, withdrawn := invite(JSON{})
	staff.Call("DELETE", "/invitations/"+id, nil).Want(204)
	_, code := invite(JSON{"uses": len(ways) + 1, "note": "<b>testers"})

	c.Get("/news").Want(200, `href="/register"`)
	staff.Call("PATCH", "/settings", JSON{"registration": "closed"}).Want(204)
	for _, page := range []string{"/", "/login", "/news"} {
		c.Get(page).Want(200, `href="/login"`).Lacks(`href="/register"`)
	}
	c.Call("GET", "/login-options", nil).Want(200, `"registration":"closed"`, `"guests":false`)
	for _, way := range ways {
		way(code).Want(403, "not taking new players")
	}
	d.bySteam(dave).Want(201)

	staff.Call("PATCH", "/settings", JSON{"registration": "invitation"}).Want(204)
	c.Call("POST", "/accounts", JSON{"username": "root", "password": webtest.Password, "invitation": code}).Want(409) // and no use is spent
	for _, way := range ways {
		way("").Want(403, "need an invitation")
		for _, bad := range []string{expired, withdrawn, "AAAA\x00", strings.Repeat("é", 6)} {
			way(bad).Want(403, "is wrong, has expired")
		}
		if reply := way(" " + strings.ToLower(strings.ReplaceAll(code, "-", ""))); reply.StatusCode != http.StatusCreated && reply.StatusCode != http.StatusSeeOther {
			reply.Fatalf("the invitation was refused")
		}
	}
	if got := atOnce(4, func(int) *webtest.Reply { return ways[1](code) }); got[201] != 1 {
		t.Errorf("the last use, asked for four times, gave %v", got)
	}
	d.wantAccounts(2 + len(ways) + 1)
	d.Admin().LogIn("root").Get("/invitations").Want(200, code, "6 of 6", "&lt;b&gt;testers")
	staff.Call("GET", "/audit", nil).Want(200, "invitation.create").Lacks(code)
}
