package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/webtest"
)

func tryLogin(c *webtest.Client, username, password string) *webtest.Reply {
	return c.Call("POST", "/sessions", JSON{"username": username, "password": password})
}

// cookieOf returns the value of the one cookie that c holds.
func cookieOf(t *testing.T, c *webtest.Client) string {
	t.Helper()
	u, _ := url.Parse(c.Base)
	cookies := c.HTTP.Jar.Cookies(u)
	if len(cookies) != 1 {
		t.Fatalf("the browser has the cookies %v", cookies)
	}
	return cookies[0].Value
}

func TestLoginsAreLimitedByAccountAndRevealNone(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	env.Account("alice", rules.Player)
	home := env.Portal().From("198.51.100.7")
	home.Token("alice")

	for i := range 12 {
		stranger := env.Portal().From(fmt.Sprint("203.0.113.", i))
		real, unknown := tryLogin(stranger, "alice", "wrong"), tryLogin(stranger, "nobody", "wrong")
		if real.Text != unknown.Text {
			t.Fatalf("attempt %d tells the accounts apart:\n%s%s", i, real.Text, unknown.Text)
		}
		if i < 10 {
			real.Want(401)
		} else {
			real.Want(429, "15 minutes")
		}
	}
	tryLogin(env.Admin().From("203.0.113.99"), "ALICE", webtest.Password).Want(429)
	env.Portal().From("203.0.113.99").Post("/login", "username", "alice", "password", webtest.Password).Want(429, "Too many")
	home.Token("alice") // strangers cannot lock the owner out

	env.Exec(`UPDATE throttles SET ends_at = now()`)
	env.Portal().From("203.0.113.99").Token("alice")
	if n := webtest.Value[int](env, `SELECT count(*) FROM logins WHERE NOT ok`); n != 10 {
		t.Errorf("the history has %d failures, want 10", n)
	}
}

func TestLoginsAreLimitedByAddress(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	env.Account("alice", rules.Player)
	for i := range 50 {
		tryLogin(env.Portal().From(fmt.Sprint("2001:db8::", i)), fmt.Sprint("guess", i), "wrong").Want(401)
	}
	tryLogin(env.Portal().From("2001:db8::ffff"), "alice", webtest.Password).Want(429)
	env.Portal().From("2001:db8:0:1::1").Token("alice")
	if webtest.Value[bool](env, `SELECT EXISTS (SELECT FROM throttles WHERE key LIKE '%guess%')`) {
		t.Error("what was typed as a name is stored")
	}
}

func TestCase32AClassMistypesAndTheKnownOwnerLogsIn(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	env.Account("alice", rules.Player)
	env.Account("bob", rules.Player)
	// An IPv6 device takes a new address in its network every day.
	for _, school := range [][2]string{{"203.0.113.1", "203.0.113.1"}, {"2001:db8::1", "2001:db8::2"}} {
		env.Portal().From(school[0]).Token("alice")
		today := env.Portal().From(school[1])
		for i := range 50 {
			tryLogin(today, fmt.Sprint("pupil", i), "wrong").Want(401)
		}
		tryLogin(today, "bob", webtest.Password).Want(429)
		tryLogin(today, "alice", webtest.Password).Want(201)
		for range 10 {
			tryLogin(today, "alice", "a guess").Want(401)
		}
		tryLogin(today, "alice", "a guess").Want(429)
	}
}

func TestCodesWithoutAPasswordAreLimited(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	for range 50 {
		env.Portal().From("203.0.113.1").Post("/login/code", "code", "123456").Leads("/login?next=%2F")
	}
	env.Portal().From("203.0.113.1").Post("/login/code", "code", "123456").Want(429, "15 minutes")
	if n := webtest.Value[int](env, `SELECT count(*) FROM cookies`); n != 50 {
		t.Errorf("50 allowed requests and a refused one left %d rows", n)
	}
	env.Portal().From("203.0.113.2").Post("/login/code", "code", "123456").Leads("/login?next=%2F")
}

func TestGuessesSentAtOnceAreLimitedToo(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	env.Account("alice", rules.Player)
	c := env.Portal()
	// Each of up to four hashers may have begun before the tenth failure was counted.
	if got := atOnce(40, func(int) *webtest.Reply { return tryLogin(c, "alice", "wrong") }); got[401] > 13 || got[401]+got[429] != 40 {
		t.Errorf("statuses: %v", got)
	}
}

func TestTwoHundredLoginsAtOnceAllGetIn(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	env.Account("alice", rules.Player)
	c, body := env.Portal(), `{"username": "alice", "password": "`+webtest.Password+`"}`
	if got := atOnce(200, func(int) *webtest.Reply { return c.Do("POST", "/api/v1/sessions", strings.NewReader(body)) }); got[201] != 200 {
		t.Errorf("statuses: %v", got)
	}
	env.Admin().Get("/metrics").Want(200, `waystone_web_logins_total{port="portal",result="ok"} 200`)
}

func TestLoginRenewsTheSession(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	env.Account("alice", rules.Player)
	env.Account("mallory", rules.Player)
	planted := cookieOf(t, env.Portal().LogIn("mallory"))
	victim := env.Portal().With("Cookie", "waystone_portal="+planted)

	cookie := victim.Post("/login", "username", "alice", "password", webtest.Password).Cookies()[0]
	if cookie.Value == planted || !cookie.HttpOnly || !strings.Contains(cookie.Raw, "SameSite=Lax") {
		t.Errorf("the cookie after login is %s", cookie.Raw)
	}
	env.Portal().With("Cookie", "waystone_portal="+planted).Get("/account").Want(303)
	env.Portal().With("Cookie", "waystone_portal="+cookie.Value).Get("/account").Want(200, "alice")
	if webtest.Value[bool](env, `SELECT EXISTS (SELECT FROM cookies WHERE hash = $1)`, cookie.Value) {
		t.Error("the database holds the cookie itself")
	}
}

func TestLoginReturnsOnlyToOurOwnPages(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	env.Account("alice", rules.Player)
	for next, want := range map[string]string{
		"/rankings?q=a": "/rankings?q=a", "": "/", "//example.com": "/", `/\example.com`: "/", "/\t/example.com": "/", "https://example.com": "/",
	} {
		env.Portal().Post("/login", "username", "alice", "password", webtest.Password, "next", next).Leads(want)
	}
}

func TestPortalSessionOpensNothingOnTheAdminPort(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	env.Account("root", rules.Admin)
	env.Account("alice", rules.Player)
	cookie, token := cookieOf(t, env.Portal().LogIn("root")), env.Portal().Token("root").Header.Get("Authorization")
	intruder := env.Admin().With("Cookie", "waystone_portal="+cookie+"; waystone_admin="+cookie, "Authorization", token)

	_, handler := env.Server.Handlers()
	open := []string{"/healthz", "/readyz", "/metrics", "/static/*", "/login", "/login/code", "/logout", "/theme", "/setup", "/api/v1/openapi.json"}
	for _, route := range webtest.Routes(handler) {
		method, path, _ := strings.Cut(route, " ")
		if slices.Contains(open, path) || (method != "GET" && method != "POST") {
			continue
		}
		reply := intruder.Do(method, routeParameter.ReplaceAllString(path, "1"), nil)
		if reply.StatusCode != http.StatusUnauthorized && !strings.HasPrefix(reply.Header.Get("Location"), "/login") {
			t.Errorf("%s gave %s", route, reply.Status)
		}
	}

	env.Portal().With("Authorization", env.Admin().Token("root").Header.Get("Authorization")).Call("GET", "/account", nil).Want(401)
	env.Portal().LogIn("root").Call("GET", "/account", nil).Want(401) // the API takes no cookie
	tryLogin(env.Admin(), "alice", webtest.Password).Want(403, "not staff")
	env.Admin().Post("/login", "username", "alice", "password", webtest.Password).Want(403, "not staff")
}

func TestCase21LogoutOutlivesALateWrite(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	env.Account("root", rules.Admin)
	browser := env.Admin().LogIn("root")
	stolen := env.Admin().With("Cookie", "waystone_admin="+cookieOf(t, browser))
	stolen.Get("/account").Want(200)

	// A request that began before the logout writes the cookie's data back after it.
	env.Exec(`CREATE TABLE loaded AS SELECT * FROM cookies`)
	browser.Post("/logout").Leads("/login")
	env.Exec(`INSERT INTO cookies SELECT * FROM loaded`)
	stolen.Get("/account").Leads("/login?next=%2Faccount")
}

func TestSessionsCanBeListedAndEnded(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	env.Account("alice", rules.Player)
	env.Account("mallory", rules.Player)
	phone := env.Portal().From("203.0.113.5").With("User-Agent", "<Phone>").LogIn("alice")
	game, api := env.Portal().Token("alice"), env.Portal().Token("alice")

	var list struct{ Items []account.Session }
	api.Call("GET", "/sessions?q=113.5", nil).Into(&list)
	if len(list.Items) != 1 || list.Items[0].UserAgent != "<Phone>" || list.Items[0].API || list.Items[0].Current {
		t.Fatalf("found %+v", list.Items)
	}
	path := fmt.Sprint("/sessions/", list.Items[0].ID)
	env.Portal().Token("mallory").Call("DELETE", path, nil).Want(404)
	phone.Get("/account/sessions").Want(200, "<Phone>").Lacks("<Phone>")
	api.Call("DELETE", path, nil).Want(204)
	phone.Get("/account").Want(303)

	api.Call("DELETE", "/sessions", nil).Want(204)
	game.Call("GET", "/account", nil).Want(401)
	api.Call("DELETE", "/sessions/current", nil).Want(204)
	api.Call("GET", "/account", nil).Want(401)

	env.Exec(`UPDATE sessions SET expires_at = now(); UPDATE cookies SET expires_at = now(); UPDATE logins SET at = now() - interval '181 days'`)
	if err := account.Sweep(t.Context(), env.Pool); err != nil {
		t.Fatal(err)
	}
	if n := webtest.Value[int](env, `SELECT (SELECT count(*) FROM sessions) + (SELECT count(*) FROM cookies) + (SELECT count(*) FROM logins)`); n != 0 {
		t.Errorf("%d expired rows were not swept", n)
	}
}

func TestSecondFactor(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	env.Account("alice", rules.Player)
	api, older := env.Portal().Token("alice"), env.Portal().Token("alice")
	withCode := func(code string) *webtest.Reply {
		return env.Portal().Call("POST", "/sessions", JSON{"username": "alice", "password": webtest.Password, "code": code})
	}
	confirmed := JSON{"current_password": webtest.Password}

	secret := api.Call("POST", "/account/totp", nil).Want(200, "otpauth://totp/").Field("secret")
	withCode("").Want(201) // not on until a code confirms it
	first := appCode(t, secret, 0)
	api.Call("PUT", "/account/totp", JSON{"current_password": "wrong", "code": first}).Want(422, `"field":"current_password"`)
	api.Call("PUT", "/account/totp", JSON{"current_password": webtest.Password, "code": "12345"}).Want(422, `"field":"code"`)
	var old, recovery struct {
		Codes []string `json:"recovery_codes"`
	}
	api.Call("PUT", "/account/totp", JSON{"current_password": webtest.Password, "code": first}).Want(200).Into(&old)
	older.Call("GET", "/account", nil).Want(401)
	api.Call("POST", "/account/totp", nil).Want(409).Lacks(secret)

	withCode("").Want(401, "totp_required")
	withCode(first).Want(401, "wrong_code")
	withCode(appCode(t, secret, 5*time.Minute)).Want(401, "wrong_code")
	next := appCode(t, secret, 30*time.Second)
	if got := atOnce(4, func(int) *webtest.Reply { return withCode(next[:3] + " " + next[3:]) }); got[201] != 1 {
		t.Errorf("one code sent four times gave %v", got)
	}

	api.Call("POST", "/account/totp/recovery", confirmed).Want(200).Into(&recovery)
	withCode(old.Codes[0]).Want(401)
	withCode(strings.ReplaceAll(strings.ToUpper(recovery.Codes[0]), "-", "－")).Want(201)
	withCode(recovery.Codes[0]).Want(401)

	browser := env.Portal()
	browser.Post("/login/code", "code", recovery.Codes[1]).Leads("/login?next=%2F")
	browser.Post("/login", "username", "alice", "password", webtest.Password).Leads("/login/code?next=%2F")
	browser.Get("/characters").Want(303)
	for range 9 {
		withCode("abcdef").Want(401)
	}
	browser.Post("/login/code", "code", recovery.Codes[1]).Want(429)

	api.Call("POST", "/account/totp/disable", confirmed).Want(204)
	withCode("").Want(201)
}

func TestStaffCanBeMadeToUseASecondFactor(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	env.Account("root", rules.Admin)
	env.Exec(`UPDATE site_settings SET staff_need_totp = true`)
	env.Admin().Token("root").Call("GET", "/players", nil).Want(403, "totp_setup_required")
	browser := env.Admin().LogIn("root")
	browser.Get("/").Leads("/account/totp")
	browser.Get("/account/totp").Want(200, "Staff must turn on")

	code := appCode(t, webtest.Value[string](env, `SELECT secret FROM authenticators`), 0)
	browser.Post("/account/totp", "code", code, "current_password", webtest.Password).Want(200, "Save your recovery codes")
	browser.Get("/").Want(200)
}

func TestCase14BanShutsThePortalUntilItEnds(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	env.Node("one")
	env.Account("root", rules.Admin)
	play := fmt.Sprint("/characters/", env.Character(env.Account("alice", rules.Player), "Rowan").ID, "/play")
	staff, api, browser := env.Admin().Token("root"), env.Portal().Token("alice"), env.Portal().LogIn("alice")
	sanction := func(path string, body JSON) {
		if reply := staff.Call("POST", path, body); reply.StatusCode >= 300 {
			t.Fatal(reply.Text)
		}
	}
	sanction("/mutes", JSON{"account": "alice", "reason": "Spam"})
	sanction("/bans", JSON{"account": "alice", "reason": "Rude <b>words", "seconds": 60})
	end := webtest.Value[time.Time](env, `SELECT ends_at FROM sanctions WHERE kind = 'ban'`).UTC().Format(time.TimeOnly)

	api.Call("POST", play, nil).Want(403, `"code":"banned"`, "Rude", end)
	api.Call("GET", "/characters", nil).Want(403)
	tryLogin(env.Portal(), "alice", webtest.Password).Want(403, "Rude")
	tryLogin(env.Portal(), "alice", "wrong").Want(401).Lacks("Rude")
	browser.Post(play).Want(403, "Rude <b>words", end).Lacks("<b>")
	if browser.HTMX("/characters", "characters").Get("/characters").Header.Get("HX-Refresh") != "true" {
		t.Error("an open page is not made to show the ban")
	}
	// The reason and one's data stay within reach, but not a clean slate.
	env.Portal().LogIn("alice").Get("/account").Want(200, "You are banned until <time", "Rude <b>words", end)
	api.Call("GET", "/account", nil).Want(200, `"ban":{"reason":"Rude`, `"mute":{"reason":"Spam"}`)
	api.Call("GET", "/account/export", nil).Want(200, "Rude")
	api.Call("POST", "/account/delete", JSON{"current_password": webtest.Password}).Want(409, "banned")

	env.Exec(`UPDATE sanctions SET ends_at = ends_at - interval '61 seconds'`)
	api.Call("POST", play, nil).Want(200)
	browser.Get("/characters").Want(200, "You are muted in chat permanently", "Spam").Lacks("banned")
}
