package gametest_test

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
)

// guestBook has /sign, which answers with all who have signed.
func guestBook() game.Plugin {
	schema := fstest.MapFS{"schema/0001_book.sql": {Data: []byte("CREATE TABLE book_entries (character_id bigint REFERENCES characters)")}}
	return game.Plugin{ID: "book", Migrations: schema, Setup: func(s game.Setup) error {
		db := s.Server().SQL()
		s.Command(game.Command{Name: "sign", Run: func(p game.Player, _ string) error {
			id := p.CharacterID()
			game.Go(p.Zone(), func(ctx context.Context) ([]string, error) {
				_, _ = db.Exec(ctx, "INSERT INTO book_entries VALUES ($1)", id)
				rows, _ := db.Query(ctx, "SELECT concat_ws('/', name, account_id, world) FROM book_entries JOIN characters ON id = character_id ORDER BY 1")
				return pgx.CollectRows(rows, pgx.RowTo[string])
			}, func(names []string, err error) {
				if err != nil {
					names = []string{err.Error()}
				}
				p.Tell(strings.Join(names, " "))
			})
			return nil
		}})
		return nil
	}}
}

func sign(t *testing.T, w *gametest.World, c *gametest.Client) string {
	t.Helper()
	if err := c.Player().Run("sign"); err != nil {
		t.Fatal(err)
	}
	w.Settle()
	return strings.Join(c.Told(), "\n")
}

func TestAPluginsTablesAreSharedByZonesAndOutlastARestart(t *testing.T) {
	w := gametest.New(t, gametest.Config{Plugins: []game.Plugin{guestBook()}, Database: true})
	alice := w.Join(gametest.Character{Name: "Alice", AccountID: 7, Holdings: map[string]int64{game.Gold: 5}})
	sign(t, w, alice)
	w.Zone("").Transfer(game.Transfer{Reason: "fee", Moves: []game.Move{{From: alice.Player(), Item: game.Gold, Count: 2}}}, nil)
	w.Restart()
	if got := sign(t, w, w.Join(gametest.Character{Name: "Bob", AccountID: 7, Zone: "cave"})); got != "Alice/7/main Bob/7/main" {
		t.Errorf("the book has %q", got)
	}
	var gold int
	if err := w.SQL().QueryRow(t.Context(), "SELECT count FROM holdings").Scan(&gold); err != nil || gold != 3 {
		t.Errorf("the database has %d gold (%v)", gold, err)
	}
}

func TestWithoutADatabaseAQuerySaysHowToGetOne(t *testing.T) {
	w := gametest.New(t, gametest.Config{Plugins: []game.Plugin{guestBook()}})
	if got := sign(t, w, w.Join(gametest.Character{Name: "Alice"})); !strings.Contains(got, "Config.Database") {
		t.Errorf("got %q", got)
	}
}

func TestTheColumnsThatPluginsMayReadExist(t *testing.T) {
	promised, err := os.ReadFile("../tables.sql")
	if err != nil {
		t.Fatal(err)
	}
	db := gametest.New(t, gametest.Config{Database: true}).SQL()
	if _, err := db.Exec(t.Context(), "CREATE SCHEMA promised; SET LOCAL search_path = promised;"+string(promised)); err != nil {
		t.Fatal(err)
	}
	columns := func(schema string) []string {
		rows, _ := db.Query(t.Context(), `
			SELECT concat_ws(' ', table_name, column_name, data_type,
				CASE WHEN table_name NOT IN (SELECT viewname FROM pg_views) THEN is_nullable END) -- a view has no NOT NULL
			FROM information_schema.columns WHERE table_schema = $1`, schema)
		list, err := pgx.CollectRows(rows, pgx.RowTo[string])
		if err != nil || len(list) == 0 {
			t.Fatalf("%s has no columns (%v)", schema, err)
		}
		return list
	}
	actual := columns("public")
	for _, column := range columns("promised") {
		if !slices.Contains(actual, column) {
			t.Errorf("there is no column %s", column)
		}
	}
}
