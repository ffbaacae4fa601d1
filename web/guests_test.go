package web_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/webtest"
)

// reserved has a call that guests may not make, which asks in both ways that the web side can.
var reserved = game.Plugin{ID: "reserved", Setup: func(s game.Setup) error {
	server := s.Server()
	pages.CallNoContent(pages.Portal(s), "POST /reserved", "Not for guests", func(r *pages.Request, _ pages.None) error {
		switch limited, err := server.LimitedGuest(r.Context(), nil, r.Account.ID); {
		case err != nil || limited != r.Account.LimitedGuest:
			return errors.Join(err, errors.New("the two answers differ"))
		case limited:
			return game.ErrGuest
		}
		return nil
	})
	return nil
}}

func TestAGuestClaimsItsAccountAndKeepsEverything(t *testing.T) {
	t.Parallel()
	d := startProviders(t, reserved)
	d.Account("root", rules.Admin)
	c, staff := d.Portal(), d.Admin().Token("root")
	made := c.Call("POST", "/guests", nil)
	guest, again := bearer(c, made), JSON{"provider": "guest", "credential": made.Field("credential")}
	id := guest.Call("GET", "/account", nil).Want(200, `"guest":true`).Field("id")
	if got := atOnce(3, func(int) *webtest.Reply { return guest.Call("POST", "/characters/default", nil) }); got[200] != 3 {
		t.Errorf("asking for a character gave %v", got)
	}
	character := webtest.Value[string](d.Env, `SELECT string_agg(name, ' and ') FROM characters`)
	playing := bearer(c, c.Call("POST", "/sessions", again))
	playing.Call("POST", "/characters/default", nil).Want(200, `"`+character+`"`)

	playing.Call("POST", "/reserved", JSON{}).Want(403, `"code":"guest"`)
	staff.Call("PATCH", "/settings", JSON{"guests": "unlimited"}).Want(204)
	playing.Call("POST", "/reserved", JSON{}).Want(204)
	staff.Call("PATCH", "/settings", JSON{"guests": "off"}).Want(204)
	playing.Call("POST", "/reserved", JSON{}).Want(403)
	c.Call("POST", "/guests", nil).Want(403, "guests_off")
	c.Get("/login").Lacks("guest")
	c.Call("POST", "/sessions", again).Want(201)

	guest.Call("PUT", "/account/password", JSON{"password": webtest.Password}).Want(409, "claimed first")
	guest.Call("PUT", "/account/email", JSON{"email": "a@example.com"}).Want(409)
	guest.Call("POST", "/account/logins/guest/unlink", JSON{}).Want(409, "last_login")
	guest.Call("GET", "/account/export", nil).Want(200).Lacks(account.GuestLogin(made.Field("credential")).Subject)
	staff.Call("PUT", "/accounts/"+id+"/role", JSON{"role": "viewer"}).Want(409, "claimed first")

	claim := func(username, password string) *webtest.Reply {
		return guest.Call("POST", "/account/claim", JSON{"username": username, "password": password})
	}
	claim("R00T", webtest.Password).Want(409, "is taken")
	claim("alice", "short").Want(422, "at least 8")
	claim("alice", webtest.Password).Want(200, `"guest":false`, `"id":"`+id+`"`)
	claim("alicia", webtest.Password).Want(409, "not_guest")
	playing.Call("POST", "/reserved", JSON{}).Want(204)
	c.Token("alice").Call("GET", "/characters", nil).Want(200, character)
	c.Call("POST", "/sessions", again).Want(401, "unknown_guest")
}

func TestAGuestWhomStaffLetBackInIsAFullAccount(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	lost := env.Portal().Call("POST", "/guests", nil).Field("credential")
	guest, err := account.ByLogin(t.Context(), env.Pool, account.GuestLogin(lost))
	if err == nil {
		err = pgx.BeginFunc(t.Context(), env.Pool, func(tx pgx.Tx) error { return account.Recover(t.Context(), tx, guest, webtest.Password) })
	}
	if err != nil {
		t.Fatal(err)
	}
	env.Portal().Token(guest.Username).Call("GET", "/account", nil).Want(200, `"guest":false`)
	env.Portal().Call("POST", "/sessions", JSON{"provider": "guest", "credential": lost}).Want(401)
}

func TestABrowserKeepsItsGuestAndAnAddressMakesOnlySoMany(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	browser := env.Portal()
	browser.Get("/login").Form("guest").Submit().Leads("/characters")
	name := webtest.Value[string](env, `SELECT username FROM accounts`)
	browser.Post("/logout")

	env.Exec(`UPDATE throttles SET count = 100`)
	env.Portal().Call("POST", "/guests", nil).Want(429, "Too many guests")
	env.Portal().Post("/guest").Want(429)
	env.Portal().From("203.0.113.1").Call("POST", "/guests", nil).Want(201)

	claim := browser.Post("/guest", "next", "/account").Follow().Want(200, name).Form("claim")
	claim.Submit("username", "alice", "password", webtest.Password).Follow().Want(200, "The account is yours")
	browser.Post("/logout")
	browser.From("203.0.113.1").Post("/guest", "next", "/account").Follow().Want(200, "Guest-").Lacks("alice")
}

func TestUnusedGuestsArePurgedThroughTheHooks(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	env.Node("one")
	old := env.Account("registered", rules.Player)
	env.Exec(`UPDATE accounts SET created_at = now() - interval '1 year' WHERE id = $1`, old.ID)
	var want []int64
	refused := int64(0)
	for _, c := range []struct {
		name, change string
		days         int
		purged       bool
	}{
		{"Refusing", "", 8, false},
		{"Fresh", "", 6, false},
		{"Unplayed", "", 8, true},
		{"Resting", `UPDATE characters SET played_at = now() - interval '89 days' WHERE account_id = $1`, 200, false},
		{"Gone", `UPDATE characters SET played_at = now() - interval '91 days' WHERE account_id = $1`, 200, true},
		{"Browsing", `UPDATE sessions SET seen_at = now() WHERE account_id = $1`, 200, false},
		{"Returning", `UPDATE linked_logins SET used_at = now() WHERE account_id = $1`, 200, false},
		{"Online", `UPDATE characters SET node_id = (SELECT min(id) FROM nodes) WHERE account_id = $1`, 200, false},
		{"Banned", `INSERT INTO sanctions (kind, account_id, reason, issued_by) VALUES ('ban', $1, 'x', 'root')`, 200, false},
	} {
		env.Portal().Call("POST", "/guests", nil).Want(201)
		id := webtest.Value[int64](env, `SELECT max(id) FROM accounts`)
		env.Character(account.Account{ID: id}, c.name)
		for _, age := range []string{"accounts SET created_at = $2::int * interval '-1 day' + now() WHERE id", "linked_logins SET used_at = $2::int * interval '-1 day' + now() WHERE account_id",
			"sessions SET seen_at = $2::int * interval '-1 day' + now() WHERE account_id"} {
			env.Exec("UPDATE "+age+" = $1", id, c.days)
		}
		if c.change != "" {
			env.Exec(c.change, id)
		}
		if c.purged {
			want = append(want, id)
		} else if refused == 0 {
			refused = id
		}
	}

	var hooked []int64
	errHook := errors.New("the plugin refuses")
	err := account.PurgeGuests(t.Context(), env.Pool, gameinfo.DataHooks{AccountDeleted: []func(context.Context, pgx.Tx, int64) error{
		func(_ context.Context, _ pgx.Tx, id int64) error {
			if id == refused {
				return errHook
			}
			hooked = append(hooked, id)
			return nil
		},
	}})
	if left := webtest.Value[int](env, `SELECT count(*) FROM accounts`); !errors.Is(err, errHook) || !slices.Equal(hooked, want) || left != 8 {
		t.Errorf("the hook saw %v, want %v; %d accounts are left, and the error is %v", hooked, want, left, err)
	}
}
