package character_test

import (
	"testing"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/text"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

func TestNamesAndIgnoreListsOfSchema11KeepWorking(t *testing.T) {
	ctx, pool := t.Context(), dbtest.Connect(t, dbtest.URLAt(t, 11))
	exec := func(sql string, args ...any) {
		t.Helper()
		if _, err := pool.Exec(ctx, sql, args...); err != nil {
			t.Fatal(err)
		}
	}
	for id, name := range []string{"Admin", "İpek", "ipek", "İlginç", "Νίκος", "José"} {
		exec(`WITH a AS (INSERT INTO accounts (id, username, username_key, password_hash) VALUES ($1, $2, $3, ''))
			INSERT INTO characters (id, account_id, name, name_key) VALUES ($1, $1, $2, $3)`, id+1, name, text.Shape(text.Fold(name)))
	}
	exec(`UPDATE characters SET state = $1::text::json WHERE id = 1`,
		`{"a.b":"\u0000 \\u0000","chat.ignored":[{"id":"6","name":"Jo"},{"id":"99","name":"Gone"}]}`)
	exec(`UPDATE characters SET state = '{"chat.ignored":null}' WHERE id = 2`)
	if _, _, err := postgres.Migrate(ctx, pool); err != nil {
		t.Fatal(err)
	}

	for typed, want := range map[string]string{
		"admin": "Admin", "İpek": "İpek", "ipek": "ipek", "İlginç": "İlginç", "İLGİNÇ": "İlginç", "ilginç": "İlginç", "ΝΙΚΟΣ": "Νίκος", "JOSÉ": "José",
	} {
		a, _ := account.ByName(ctx, pool, typed)
		if c, err := character.ByName(ctx, pool, typed); c.Name != want || a.Username != want {
			t.Errorf("%s finds the character %q (%v) and the account %q, want %s", typed, c.Name, err, a.Username, want)
		}
	}
	list, err := character.IgnoreList(ctx, pool, 1)
	if want := (character.Ignored{CharacterID: 6, AccountID: 6, Name: "José"}); len(list) != 1 || list[0] != want {
		t.Errorf("the ignore list is %v (%v)", list, err)
	}
}
