package lookup_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

// walk lists everything, one row a page.
func walk[T any](t *testing.T, db store.DBTX, list func(context.Context, store.DBTX, lookup.Query) ([]T, error), search string, describe func(T) (int64, string)) string {
	t.Helper()
	var names []string
	for query := (lookup.Query{Reader: rules.Moderator, Search: search, Limit: 1}); ; {
		page, err := list(t.Context(), db, query)
		if err != nil {
			t.Fatal(err)
		} else if len(page) == 0 {
			return strings.Join(names, " ")
		}
		id, name := describe(page[0])
		query.After, names = id, append(names, name)
	}
}

func TestSearches(t *testing.T) {
	pool, ctx := dbtest.New(t), t.Context()
	for _, n := range []account.New{
		{Username: "Annie", Email: "Family@example.com"},
		{Username: "Anna", Email: "family@example.com", Role: rules.Viewer},
		{Username: "Zoë"},
		{Username: "さくら"},
	} {
		n.NoPassword = true
		a, err := account.Create(ctx, pool, n)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := character.Create(ctx, pool, character.New{AccountID: a.ID, Name: a.Username}); err != nil {
			t.Fatal(err)
		}
	}
	_, err := pool.Exec(ctx, `
		INSERT INTO logins (account_id, address, port, ok) VALUES
			(1, '192.0.2.1', 'portal', true), (1, '192.0.2.1', 'portal', true), (2, '192.0.2.1', 'portal', false), (3, '192.0.2.1', 'portal', true),
			(2, '2001:db8::a', 'portal', true), (3, '2001:db8::ffff:0:0:1', 'portal', true), (4, '2001:db8:0:1::', 'portal', true);
		INSERT INTO nodes (id, name, world, host, port, capacity, expires_at) VALUES
			(1, 'live', 'main', 'h', 1, 1, 'infinity'), (2, 'dead', 'main', 'h', 1, 1, '-infinity');
		UPDATE characters SET node_id = CASE id WHEN 3 THEN 2 ELSE 1 END, placed = true, x = 'NaN' WHERE id <= 3`)
	if err != nil {
		t.Fatal(err)
	}
	username := func(a lookup.Account) (int64, string) { return a.ID, a.Username }
	name := func(c lookup.Character) (int64, string) { return c.ID, c.Name }

	for search, want := range map[string]string{
		"": "さくら Zoë Anna Annie", "ANN": "Anna Annie", "zoe\u0308": "Zoë", "さ": "さくら",
		"FAMILY@": "Annie Anna", "192.0.2.1": "Annie Zoë", "2001:db8::1": "Anna Zoë", "%": "", "\x00\xff": "",
	} {
		if got := walk(t, pool, lookup.Accounts, search, username); got != want {
			t.Errorf("accounts for %q = %q, want %q", search, got, want)
		}
	}
	for _, c := range [][2]string{
		{walk(t, pool, lookup.Staff, "", username), "Anna"},
		{walk(t, pool, lookup.Characters, "an", name), "Anna Annie"},
		{walk(t, pool, lookup.Online, "", name), "Anna Annie"},
		{walk(t, pool, lookup.Online, "NIE", name), "Annie"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}

	damaged, err := lookup.CharacterByName(ctx, pool, "anna")
	if _, encodeErr := json.Marshal(damaged); err != nil || encodeErr != nil || damaged.Placed {
		t.Errorf("a stored NaN gives %+v, %v, %v", damaged, err, encodeErr)
	}
}

func TestCase29ASearchListsNoLookAlike(t *testing.T) {
	pool, ctx := dbtest.New(t), t.Context()
	for _, name := range []string{"Arnie", "Amy", "Arno", "Amos2", "Arnaud"} {
		a, err := account.Create(ctx, pool, account.New{Username: name, NoPassword: true, Role: rules.Viewer})
		if err == nil {
			_, err = character.Create(ctx, pool, character.New{AccountID: a.ID, Name: name})
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if _, err := pool.Exec(ctx, `INSERT INTO nodes (id, name, world, host, port, capacity, expires_at) VALUES (1, 'a', 'main', 'h', 1, 1, 'infinity');
		UPDATE characters SET node_id = 1`); err != nil {
		t.Fatal(err)
	}
	username := func(a lookup.Account) (int64, string) { return a.ID, a.Username }
	name := func(c lookup.Character) (int64, string) { return c.ID, c.Name }
	for search, want := range map[string]string{"Amie": "", "am": "Amos2 Amy", "ARNI": "Arnie"} {
		for list, got := range map[string]string{
			"accounts": walk(t, pool, lookup.Accounts, search, username), "staff": walk(t, pool, lookup.Staff, search, username),
			"characters": walk(t, pool, lookup.Characters, search, name), "online": walk(t, pool, lookup.Online, search, name),
		} {
			if got != want {
				t.Errorf("%s for %q = %q, want %q", list, search, got, want)
			}
		}
	}
}
