package web_test

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/playtoken"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/webtest"
)

type JSON = webtest.JSON

// names follows a list's cursors to its end, and returns the name of each item.
func names(c *webtest.Client, path string) (all []string) {
	for cursor := ""; ; {
		var page struct {
			Items []struct{ Name string }
			Next  string `json:"next_cursor"`
		}
		c.Call("GET", path+cursor, nil).Want(200).Into(&page)
		for _, item := range page.Items {
			all = append(all, item.Name)
		}
		if cursor = "&cursor=" + page.Next; page.Next == "" {
			return all
		}
	}
}

func wantNames(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// atOnce runs n requests together, and counts their statuses.
func atOnce(n int, request func(i int) *webtest.Reply) map[int]int {
	var (
		all      sync.WaitGroup
		mu       sync.Mutex
		statuses = map[int]int{}
	)
	for i := range n {
		all.Go(func() {
			status := request(i).StatusCode
			mu.Lock()
			defer mu.Unlock()
			statuses[status]++
		})
	}
	all.Wait()
	return statuses
}

func TestAPIFromRegisteringToAPlayToken(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	env.Portal().Call("POST", "/accounts", JSON{"username": "ada", "password": webtest.Password, "email": "ada@example.com"}).Want(201)
	api := env.Portal().Token("ADA")
	api.Call("GET", "/characters", nil).Want(200, `{"items":[]}`)
	id := api.Call("POST", "/characters", JSON{"name": "Ada", "look": 7}).Want(201, `"zone":"island"`, `"online":false`, `"look":7`).Field("id")

	api.Call("POST", "/characters/"+id+"/play", nil).Want(503, "world is not running")
	env.Node("one")
	reply := api.Call("POST", "/characters/"+id+"/play", nil).Want(200, `"host":"game.example.com"`, `"port":7777`)
	signer, _ := playtoken.New(t.Context(), env.Pool)
	token, err := signer.Verify(reply.Field("token"))
	if err != nil || fmt.Sprint(token.CharacterID) != id || time.Until(token.ExpiresAt) > 5*time.Minute {
		t.Errorf("the play token is %+v, %v", token, err)
	}

	renewal := JSON{"previous_token": reply.Field("token")}
	api.Call("POST", "/characters/"+id+"/play", renewal).Want(200)
	env.Exec(`UPDATE characters SET fence = 1, joined = 1, play_id = 'another device'`)
	api.Call("POST", "/characters/"+id+"/play", renewal).Want(409, `"code":"replaced"`)
	api.Call("POST", "/characters/"+id+"/play", JSON{"previous_token": "forged"}).Want(401, "invalid_token")
}

func TestResumeFindsAServerForATicket(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	alice := env.Account("alice", rules.Player)
	c := env.Character(alice, "Rowan")
	env.Node("one")
	env.Exec(`UPDATE characters SET fence = 4, joined = 4`)
	signer, _ := playtoken.New(t.Context(), env.Pool)
	resume := func(fence int64, lifetime time.Duration) *webtest.Reply {
		ticket, _, _ := signer.Sign(playtoken.Grant{AccountID: alice.ID, CharacterID: c.ID, Fence: fence}, lifetime)
		return env.Portal().Call("POST", "/resume", JSON{"ticket": ticket})
	}
	resume(4, time.Minute).Want(200, "game.example.com")
	resume(3, time.Minute).Want(401, "used_token")
	resume(4, -time.Minute).Want(401, "expired_token")
	env.Portal().Call("POST", "/resume", JSON{"ticket": "forged"}).Want(401, "invalid_token")
}

func TestCharactersAreOnlyTheirOwners(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	env.Node("one")
	path := fmt.Sprint("/characters/", env.Character(env.Account("alice", rules.Player), "Rowan").ID)
	env.Account("mallory", rules.Admin)
	api, browser := env.Portal().Token("mallory"), env.Portal().LogIn("mallory")

	wantNames(t, names(api, "/characters?limit=9"))
	api.Call("GET", path, nil).Want(404)
	api.Call("PATCH", path, JSON{"name": "Stolen"}).Want(404)
	api.Call("DELETE", path, nil).Want(404)
	for _, action := range []string{"/play", "/unstick", "/restore"} {
		api.Call("POST", path+action, nil).Want(404)
	}
	browser.Get(path).Want(404)
	for _, action := range []string{"/play", "/unstick", "/restore", "/rename", "/delete"} {
		browser.Post(path+action, "name", "Stolen").Want(404)
	}
	env.Portal().Token("alice").Call("GET", path, nil).Want(200, "Rowan").Lacks("restore_by")
}

func TestRenameDeleteRestoreAndPurge(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	alice := env.Account("alice", rules.Player)
	path := fmt.Sprint("/characters/", env.Character(alice, "Rowan").ID)
	env.Character(alice, "Hazel")
	api := env.Portal().Token("alice")
	env.Exec(`UPDATE characters SET node_id = $1 WHERE name = 'Rowan'`, env.Node("one"))
	env.Exec(`INSERT INTO holdings SELECT id, 'sword', 2 FROM characters`)

	api.Call("PATCH", path, JSON{"name": "HAZEL"}).Want(409, "taken")
	api.Call("PATCH", path, JSON{"name": "ROWAN"}).Want(200, "ROWAN", `"online":true`)
	api.Call("DELETE", path, nil).Want(204)
	if n := webtest.Value[int](env, `SELECT count(*) FROM server_commands WHERE kind = 'recheck'`); n != 2 {
		t.Errorf("the game server was told of %d changes, want 2", n)
	}
	wantNames(t, names(api, "/characters?limit=1"), "Hazel")
	wantNames(t, names(api, "/characters?deleted=true"), "ROWAN")
	wantNames(t, names(api, "/rankings?limit=1"), "Hazel")
	api.Call("POST", path+"/play", nil).Want(404)
	api.Call("POST", "/characters", JSON{"name": "Rowan"}).Want(409)

	api.Call("POST", path+"/restore", nil).Want(200, `"name":"Iron sword","count":2`)
	wantNames(t, names(api, "/characters?limit=1"), "ROWAN", "Hazel")
	wantNames(t, names(api, "/characters?q=ZEL"), "Hazel")

	env.Exec(`UPDATE characters SET deleted_at = now() - CASE name WHEN 'Hazel' THEN interval '29 days' ELSE interval '31 days' END`)
	if err := character.Purge(t.Context(), env.Pool, gameinfo.DataHooks{}); err != nil {
		t.Fatal(err)
	}
	wantNames(t, names(api, "/characters?deleted=true"), "Hazel")
	api.Call("POST", "/characters", JSON{"name": "Rowan"}).Want(201)
}

func TestCharacterLimitHoldsUnderARush(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	old := env.Character(env.Account("alice", rules.Player), "Old")
	env.Exec(`UPDATE characters SET deleted_at = now()`)
	api := env.Portal().Token("alice")
	got := atOnce(character.MaxActive+5, func(i int) *webtest.Reply {
		return api.Call("POST", "/characters", JSON{"name": fmt.Sprint("Clone", i)})
	})
	if got[201] != character.MaxActive || got[409] != 5 {
		t.Errorf("statuses: %v", got)
	}
	api.Call("POST", fmt.Sprint("/characters/", old.ID, "/restore"), nil).Want(409, "Delete one first")
}

func TestUnstickMovesOnceInAWhile(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	path := fmt.Sprint("/characters/", env.Character(env.Account("alice", rules.Player), "Rowan").ID)
	api := env.Portal().Token("alice")
	env.Exec(`UPDATE characters SET zone = 'caves', placed = true, x = 5, z = 6`)
	api.Call("GET", path, nil).Want(200, `"x":5`, `"placed":true`)
	api.Call("POST", path+"/unstick", nil).Want(200, "queued") // no game server runs here
	if !webtest.Value[bool](env, `SELECT arguments @> '{"place": {"spawn": true}}' FROM server_commands`) {
		t.Error("the game is not asked to move the character")
	}
	if api.Call("POST", path+"/unstick", nil).Want(429, "5 minutes").Header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
}

func TestDamagedPositionShowsAsTheSpawnPoint(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	path := fmt.Sprint("/characters/", env.Character(env.Account("alice", rules.Player), "Rowan").ID)
	api, browser := env.Portal().Token("alice"), env.Portal().LogIn("alice")
	for _, damage := range []string{`x = 'NaN'`, `x = 'Infinity'`, `x = 1e38`, `x = 1, zone = 'removed'`} {
		env.Exec(`UPDATE characters SET placed = true, ` + damage)
		api.Call("GET", path, nil).Want(200, `"placed":false`, `"zone":"island"`)
		api.Call("GET", "/account/export", nil).Want(200)
		browser.Get(path).Want(200, "At the spawn point")
	}
}

func TestCase15NamesAreUniqueHoweverTheyAreSpelt(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	env.Character(env.Account("Alice", rules.Player), "Alice")
	api := env.Portal().Token("Alice")
	for what, create := range map[string]func(name string) *webtest.Reply{
		"accounts": func(name string) *webtest.Reply {
			return env.Portal().Call("POST", "/accounts", JSON{"username": name, "password": webtest.Password})
		},
		"characters": func(name string) *webtest.Reply { return api.Call("POST", "/characters", JSON{"name": name}) },
	} {
		create("alice").Want(409, "taken")
		create("AIice").Want(409, "taken")
		create("\u0410lice").Want(422, "mix")
		create("Ali\u200bce").Want(422, "invisible")
		create("Zo\u00eb").Want(201)
		create("Zoe\u0308").Want(409)
		create("さくら").Want(201)
		create("Coco").Want(201)
		create("\u0421\u043e\u0441\u043e").Want(409)
		if got := atOnce(20, func(int) *webtest.Reply { return create("Wanted") }); got[201] != 1 || got[409] != 19 {
			t.Errorf("%s: statuses %v, want one winner", what, got)
		}
	}
	api.Call("POST", "/characters", JSON{"name": "SERVER"}).Want(http.StatusConflict)
}

func TestCase26IdsSurviveJSON(t *testing.T) {
	t.Parallel()
	const id = "9007199254740993"
	env := webtest.Start(t)
	env.Exec(`ALTER TABLE accounts ALTER id RESTART ` + id + `; ALTER TABLE characters ALTER id RESTART ` + id)
	env.Account("alice", rules.Player)
	env.Node("one")
	api := env.Portal().Token("alice")
	// Field decodes as JavaScript and Godot do, with every number a float.
	for _, reply := range []*webtest.Reply{
		api.Call("GET", "/account", nil), api.Call("POST", "/characters", JSON{"name": "Rowan"}), api.Call("GET", "/characters/"+id, nil),
	} {
		if got := reply.Field("id"); got != id {
			t.Errorf("%s gave the id %q", reply.Request.URL.Path, got)
		}
	}
	api.Call("POST", "/characters/"+id+"/play", nil).Want(200)
	api.Call("GET", "/characters/9007199254740992", nil).Want(404)
	api.Call("GET", "/characters/99999999999999999999", nil).Want(404)
}

func TestNoCharacterPassesForTheGame(t *testing.T) {
	t.Parallel()
	env := webtest.Start(t)
	env.Account("alice", rules.Player)
	api := env.Portal().Token("alice")
	for _, name := range []string{"server", "SYSTEM", "ЅУЅТЕМ"} { // the last is Cyrillic
		api.Call("POST", "/characters", JSON{"name": name}).Want(409, "taken")
	}
}
