package character_test

import (
	"testing"

	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

func TestRankingsDoNotGiveAwayOneWhoAppearsOffline(t *testing.T) {
	pool := dbtest.New(t)
	_, err := pool.Exec(t.Context(), `
		WITH a AS (INSERT INTO accounts (username, username_key, password_hash) VALUES ('a', 'a', '') RETURNING id)
		INSERT INTO characters (account_id, name, name_key, node_id, appears_offline)
		SELECT id, name, name, 1, name = 'hidden' FROM a, unnest(ARRAY['hidden', 'shown']) AS name`)
	if err != nil {
		t.Fatal(err)
	}
	ranks, err := character.Rankings(t.Context(), pool, "main", "level", "", 0, 10)
	if err != nil || len(ranks) != 2 {
		t.Fatalf("got %+v, %v", ranks, err)
	}
	for _, rank := range ranks {
		if rank.Online != (rank.Name == "shown") {
			t.Errorf("got %+v", rank)
		}
	}
}
