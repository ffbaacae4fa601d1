package web_test

import (
	"fmt"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/webtest"
)

func TestCase29ALookUpFindsTheNameThatWasTyped(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	env.Account("root", rules.Admin)
	env.Character(env.Account("Arnie", rules.Player), "Torn")
	visitor, staff := env.Portal(), env.Admin().Token("root")

	visitor.Call("POST", "/accounts", JSON{"username": "Amie", "password": webtest.Password}).Want(409, "looks too much like")
	tryLogin(visitor, "Amie", webtest.Password).Want(401)
	tryLogin(visitor, "ARNIE", webtest.Password).Want(201)
	if reply := staff.Call("POST", "/bans", JSON{"account": "Amie", "reason": "Spam"}); reply.StatusCode < 400 || webtest.Value[int](env, `SELECT count(*) FROM sanctions`) > 0 {
		t.Errorf("a ban on Amie gave %s", reply.Text)
	}
	if c, err := character.ByName(t.Context(), env.Pool, "Tom"); err == nil {
		t.Errorf("Tom is taken for %s", c.Name)
	}
	wantNames(t, names(visitor, "/rankings?q=tom"))
	wantNames(t, names(visitor, "/rankings?q=TOR"), "Torn")
}

func TestCase30NamesWorkAsKeyboardsTypeThem(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	visitor := env.Portal()
	for name, typed := range map[string]string{"علی\u200cرضا": "عليرضا", "ジョン・スミス": "ｼﾞｮﾝ･ｽﾐｽ", "O’Neil": "o'neil", "İpek": "ipek", "Νίκος": "ΝΙΚΟΣ"} {
		visitor.Call("POST", "/accounts", JSON{"username": name, "password": webtest.Password}).Want(201)
		visitor.Call("POST", "/accounts", JSON{"username": typed, "password": webtest.Password}).Want(409)
		env.Portal().Token(typed).Call("POST", "/characters", JSON{"name": name}).Want(201)
		if _, err := character.ByName(t.Context(), env.Pool, typed); err != nil {
			t.Errorf("%q does not find %q: %v", typed, name, err)
		}
	}
}

func TestCase30OnlyStaffHaveTheNamesOfStaff(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	alice := env.Account("alice", rules.Player)
	api, rowan := env.Portal().Token("alice"), fmt.Sprint("/characters/", env.Character(alice, "Rowan").ID)
	for _, name := range []string{"Admin", "moderator", "Adrnin", "GM_Ada"} {
		env.Portal().Call("POST", "/accounts", JSON{"username": name, "password": webtest.Password}).Want(409, "reserved for staff")
		api.Call("POST", "/characters", JSON{"name": name}).Want(409, "reserved for staff")
		api.Call("PATCH", rowan, JSON{"name": name}).Want(409, "reserved for staff")
	}
	env.Character(env.Account("admin", rules.Admin), "GM_Ada")
}

func TestCase31ANameThatStaffTookAwayStaysAway(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	troll := env.Account("troll", rules.Player)
	id := env.Character(troll, "Rudeword").ID
	forceRename := func(owner account.Account, id int64, to string) {
		t.Helper()
		if err := pgx.BeginFunc(t.Context(), env.Pool, func(tx pgx.Tx) error { return character.ForceRename(t.Context(), tx, owner.ID, id, to) }); err != nil {
			t.Fatal(err)
		}
	}
	forceRename(troll, id, "Renamed")

	api, path := env.Portal().Token("troll"), fmt.Sprint("/characters/", id)
	for _, name := range []string{"Rudeword", "RUDEW0RD", "xRudeword2"} {
		api.Call("PATCH", path, JSON{"name": name}).Want(409, "out of use")
		api.Call("POST", "/characters", JSON{"name": name}).Want(409, "out of use")
	}
	api.Call("PATCH", path, JSON{"name": "Polite"}).Want(200)
	api.Call("POST", "/account/delete", JSON{"current_password": webtest.Password}).Want(204)
	again := env.Account("troll", rules.Player)
	env.Portal().Token("troll").Call("POST", "/characters", JSON{"name": "Rudeword"}).Want(409, "out of use")

	id = env.Character(again, "Other").ID
	forceRename(again, id, "Rudeword") // staff can change their minds
	env.Portal().Token("troll").Call("PATCH", fmt.Sprint("/characters/", id), JSON{"name": "RudeWord"}).Want(200)
}

func TestCase31BansAndMutesFollowThePerson(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	cheat := env.Account("cheat", rules.Player)
	env.Character(cheat, "Best")
	env.Character(cheat, "Second")
	env.Character(env.Account("alice", rules.Player), "Rowan")
	visitor, api := env.Portal(), env.Portal().Token("cheat")

	env.Exec(`INSERT INTO sanctions (kind, account_id, reason, issued_by) VALUES ('ban', $1, 'bots', 'root')`, cheat.ID)
	visitor.Call("GET", "/rankings", nil).Want(200, `"rank":1,"name":"Rowan"`).Lacks("Best", "Second")
	env.Exec(`UPDATE sanctions SET kind = 'mute'`)
	wantNames(t, names(visitor, "/rankings"), "Best", "Second", "Rowan")
	api.Call("POST", "/account/delete", JSON{"current_password": webtest.Password}).Want(409, "muted")
	env.Exec(`UPDATE sanctions SET ends_at = now()`)
	api.Call("POST", "/account/delete", JSON{"current_password": webtest.Password}).Want(204)
}
