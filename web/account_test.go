package web_test

import (
	"fmt"
	"net/netip"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/webtest"
)

func TestPasswordResetByMail(t *testing.T) {
	t.Parallel()
	server := new(mailServer)
	env := server.start(t)
	session := env.Portal().LogIn("alice")
	nextToken := func(to string) string {
		t.Helper()
		l := server.next(t, to)
		link := regexp.MustCompile(regexp.QuoteMeta(env.PortalURL) + `/reset\?token=(\w+)`).FindStringSubmatch(l.body)
		if link == nil || l.subject != "Ember: reset your password" || l.login != "PLAIN AGdhbWUAcEBzcw==" {
			t.Fatalf("want a link for %s, got %+v", to, l)
		}
		return link[1]
	}

	stranger := env.Portal().With("Host", "evil.example")
	for _, login := range []string{"nobody", "nobody@example.com", "alice", "ALICE@example.com", "alice", "alice", "bob"} {
		stranger.Post("/forgot", "login", login).Leads("/login")
	}
	token, spare, _ := nextToken("alice@"), nextToken("alice@"), nextToken("alice@")
	bobs := nextToken("bob@") // and no fourth for alice

	visitor := env.Portal()
	visitor.Get("/reset?token="+token).Want(200, "alice")
	visitor.Post("/reset", "token", token, "password", "short").Want(422, "at least 8")
	visitor.Post("/reset", "token", token, "password", "a new password").Leads("/login")
	session.Get("/account").Want(303)
	tryLogin(visitor, "alice", webtest.Password).Want(401)
	tryLogin(visitor, "alice", "a new password").Want(201)

	env.Exec(`UPDATE password_resets SET expires_at = now() FROM accounts WHERE id = account_id AND username = 'bob'`)
	for _, dead := range []string{token, spare, bobs, ""} {
		visitor.Call("POST", "/password-resets/confirm", JSON{"token": dead, "password": "another password"}).Want(404, "expired or has been used")
	}
}

func TestAResetLinkUsedWhileLoggedInAsSomebodyElse(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	env.Account("bob", rules.Player)
	token, err := account.IssueReset(t.Context(), env.Pool, env.Account("alice", rules.Player).ID)
	if err != nil {
		t.Fatal(err)
	}
	bob := env.Portal().LogIn("bob")
	bob.Post("/reset", "token", token, "password", "a new password").Leads("/account")
	bob.Get("/account").Want(200, "The password of alice is changed", "still logged in as bob").Lacks("Your password is changed")
	tryLogin(bob, "alice", "a new password").Want(201)
	tryLogin(bob, "bob", webtest.Password).Want(201)
}

func TestPasswordResetWithoutMail(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	alice := env.Account("alice", rules.Player)
	visitor := env.Portal()
	visitor.Get("/forgot").Want(200, "Ask the staff")
	visitor.Call("POST", "/password-resets", JSON{"login": "alice"}).Want(409, "no_mail")

	visitor.Token("alice")
	for range 10 {
		tryLogin(visitor, "alice", "forgotten")
	}
	token, err := account.IssueReset(t.Context(), env.Pool, alice.ID)
	if err != nil {
		t.Fatal(err)
	}
	got := atOnce(5, func(int) *webtest.Reply {
		return visitor.Call("POST", "/password-resets/confirm", JSON{"token": token, "password": "a new password"})
	})
	if got[204] != 1 {
		t.Errorf("one link used five times gave %v", got)
	}
	tryLogin(visitor, "alice", "a new password").Want(201) // the failures are forgiven
}

func TestChangingPasswordAndEmail(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	env.Account("alice", rules.Player)
	browser, api := env.Portal().LogIn("alice"), env.Portal().Token("alice")
	copied := env.Portal().With("Cookie", "waystone_portal="+cookieOf(t, browser))

	api.Call("PUT", "/account/email", JSON{"current_password": webtest.Password, "email": "a@example.com\r\nBcc: b@example.com"}).Want(422, `"field":"email"`)
	browser.Post("/account/email", "current_password", "wrong", "email", "typed@example.com").Want(422, "not your password", `value="typed@example.com"`)
	api.Call("PUT", "/account/email", JSON{"current_password": webtest.Password, "email": "a@example.com"}).Want(204)
	browser.Get("/account").Want(200, `value="a@example.com"`)

	seenKey := api.Call("POST", "/account/totp", nil).Field("secret")
	browser.Post("/account/password", "current_password", "wrong", "password", "a new password").Want(422).Lacks("a new password")
	browser.Post("/account/password", "current_password", webtest.Password, "password", "a new password").Leads("/account")
	browser.Get("/account").Want(200, "Your password is changed")
	browser.Get("/account/totp").Want(200).Lacks(seenKey)
	copied.Get("/account").Want(303)
	api.Call("GET", "/account", nil).Want(401)

	api = env.Portal().With("Authorization", "Bearer "+tryLogin(env.Portal(), "alice", "a new password").Field("token"))
	api.Call("PUT", "/account/password", JSON{"current_password": "a new password", "password": webtest.Password}).Want(204)
	guess := JSON{"current_password": "a guess", "password": "whatever it is"}
	for range 10 {
		api.Call("PUT", "/account/password", guess).Want(422)
	}
	api.Call("PUT", "/account/password", guess).Want(429)
}

func TestRegistrationShowsEveryMistakeAndIsLimited(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	visitor := env.Portal()
	visitor.Post("/register", "username", `"><i>`, "password", "short", "email", "nope").
		Want(422, "The username may contain only", "at least 8", "Enter an address", `value="&#34;&gt;&lt;i&gt;"`, `value="nope"`).Lacks("<i>")
	visitor.Call("POST", "/accounts", JSON{"username": "longname", "password": "LongName"}).Want(422, "not be the username")
	visitor.Call("POST", "/accounts", JSON{"username": "alice", "password": strings.Repeat("x", 257)}).Want(422, "at most 256")
	visitor.Call("POST", "/accounts", JSON{"username": "alice", "password": webtest.Password, "role": "admin"}).Want(422, `"field":"role"`)

	env.Exec(`UPDATE throttles SET count = 500`)
	visitor.Call("POST", "/accounts", JSON{"username": "alice", "password": webtest.Password}).Want(429)
	visitor.From("203.0.113.1").Call("POST", "/accounts", JSON{"username": "alice", "password": webtest.Password}).Want(201)
}

func TestExportAndDeleteAnAccount(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	env.Character(env.Account("alice", rules.Player), "Rowan")
	env.Character(env.Account("root", rules.Admin), "Other")
	env.Exec(`INSERT INTO chat_log (at, world, zone, channel, account_id, character_id, speaker, text)
		SELECT now(), world, 'island', 'local', account_id, id, name, 'line ' || n FROM characters, generate_series(1, 1001) n;
		UPDATE characters SET state = '{"anticheat.suspect": true}';
		INSERT INTO holdings SELECT id, 'gold', 5 FROM characters;
		INSERT INTO transfers (key, reason) VALUES ('k', 'loot');
		INSERT INTO ledger (transfer_id, character_id, item, change, balance) SELECT 1, id, 'gold', 5, 5 FROM characters`)
	api := env.Portal().Token("alice")

	var data struct{ Characters, Sessions, Logins, Chat, Ledger []JSON }
	env.Portal().LogIn("alice").Post("/account/data/export").Want(200, "Rowan", "loot").Lacks("Other", "argon2", "suspect").Into(&data)
	if got := [...]int{len(data.Characters), len(data.Sessions), len(data.Logins), len(data.Chat), len(data.Ledger)}; got != [...]int{1, 2, 2, 1001, 1} {
		t.Errorf("the export has %v characters, sessions, logins, lines and ledger entries", got)
	}

	confirmed := JSON{"current_password": webtest.Password}
	env.Portal().Token("root").Call("POST", "/account/delete", confirmed).Want(409, "last admin")
	env.Exec(`INSERT INTO sanctions (kind, account_id, reason, issued_by) VALUES ('ban', $1, 'coup', 'root')`, env.Account("rival", rules.Admin).ID)
	env.Portal().Token("root").Call("POST", "/account/delete", confirmed).Want(409, "last admin")
	api.Call("POST", "/account/delete", JSON{"current_password": "wrong"}).Want(422)
	api.Call("POST", "/account/delete", confirmed).Want(204)
	api.Call("GET", "/account", nil).Want(401)
	left := webtest.Value[string](env, `SELECT concat_ws(' ', (SELECT string_agg(name, ',') FROM characters),
		(SELECT string_agg(DISTINCT speaker, ',') FROM chat_log), (SELECT kind FROM server_commands), (SELECT action FROM audit_log))`)
	if left != "Other Other recheck account.delete" {
		t.Errorf("what is left: %s", left)
	}
	env.Account("alice", rules.Player)
}

func TestALongChatHistoryIsErasedAfterItsAccount(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	alice, bob := env.Account("alice", rules.Player), env.Account("bob", rules.Player)
	env.Exec(`INSERT INTO chat_log (id, at, world, zone, channel, account_id, character_id, speaker, text)
		SELECT n * 20, now(), 'main', 'island', 'local', CASE WHEN n % 100 = 0 THEN $2::bigint ELSE $1::bigint END, 1, 'x', ''
		FROM generate_series(1, 8000) n`, alice.ID, bob.ID)
	env.Portal().Token("alice").Call("POST", "/account/delete", JSON{"current_password": webtest.Password}).Want(204)
	apptest.Eventually(t, "the erasure ends", func() bool { return webtest.Value[int](env, `SELECT count(*) FROM chat_erasures`) == 0 })
	if left := webtest.Value[string](env, `SELECT concat_ws(' ', count(*), min(account_id)) FROM chat_log`); left != fmt.Sprint(80, bob.ID) {
		t.Errorf("the lines left, and their account: %s", left)
	}
}

func TestALoginUnderWayEndsWithItsPassword(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	proven := env.Account("alice", rules.Player)
	owner := env.Portal().Token("alice")
	secret := owner.Call("POST", "/account/totp", nil).Field("secret")
	owner.Call("PUT", "/account/totp", JSON{"current_password": webtest.Password, "code": appCode(t, secret, 0)}).Want(200)
	halfWay := env.Portal()
	halfWay.Post("/login", "username", "alice", "password", webtest.Password).Leads("/login/code?next=%2F")

	owner.Call("PUT", "/account/password", JSON{"current_password": webtest.Password, "password": "a new password"}).Want(204)
	owner.Call("GET", "/account", nil).Want(200)
	halfWay.Post("/login/code", "code", appCode(t, secret, 30*time.Second)).Leads("/login?next=%2F")

	// This login had its password checked before the change, and is stored after it.
	late, err := account.IssueToken(t.Context(), env.Pool, proven, account.Origin{Port: account.PortalPort, Address: netip.IPv6Loopback()})
	if err != nil {
		t.Fatal(err)
	}
	env.Portal().With("Authorization", "Bearer "+late.Token).Call("GET", "/account", nil).Want(401)
}
