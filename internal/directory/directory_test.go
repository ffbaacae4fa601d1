package directory_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/dbtest"
	"github.com/waystone-mmo/waystone/internal/directory"
	"github.com/waystone-mmo/waystone/internal/store"
)

// walk lists everything, one row a page.
func walk[T any](t *testing.T, db store.DBTX, list func(context.Context, store.DBTX, directory.Query) ([]T, error), search string, describe func(T) (int64, string)) string {
	t.Helper()
	var names []string
	for query := (directory.Query{Search: search, Limit: 1}); ; {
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
		{Username: "Anna", Email: "family@example.com", Role: account.Viewer},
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
			(1, '192.0.2.1', 'portal', true), (1, '192.0.2.1', 'portal', true), (2, '192.0.2.1', 'portal', false), (3, '192.0.2.1', 'portal', true);
		INSERT INTO nodes (id, name, world, host, port, capacity, expires_at) VALUES
			(1, 'live', 'main', 'h', 1, 1, 'infinity'), (2, 'dead', 'main', 'h', 1, 1, '-infinity');
		UPDATE characters SET node_id = CASE id WHEN 3 THEN 2 ELSE 1 END, placed = true, x = 'NaN' WHERE id <= 3`)
	if err != nil {
		t.Fatal(err)
	}
	username := func(a directory.Account) (int64, string) { return a.ID, a.Username }
	name := func(c directory.Character) (int64, string) { return c.ID, c.Name }

	for search, want := range map[string]string{
		"": "さくら Zoë Anna Annie", "ANN": "Anna Annie", "zoe\u0308": "Zoë", "さ": "さくら",
		"FAMILY@": "Annie Anna", "192.0.2.1": "Annie Zoë", "%": "", "\x00\xff": "",
	} {
		if got := walk(t, pool, directory.Accounts, search, username); got != want {
			t.Errorf("accounts for %q = %q, want %q", search, got, want)
		}
	}
	for _, c := range [][2]string{
		{walk(t, pool, directory.Staff, "", username), "Anna"},
		{walk(t, pool, directory.Characters, "an", name), "Anna Annie"},
		{walk(t, pool, directory.Online, "", name), "Anna Annie"},
		{walk(t, pool, directory.Online, "NIE", name), "Annie"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}

	damaged, err := directory.CharacterByName(ctx, pool, "anna")
	if _, encodeErr := json.Marshal(damaged); err != nil || encodeErr != nil || damaged.Placed {
		t.Errorf("a stored NaN gives %+v, %v, %v", damaged, err, encodeErr)
	}
}
