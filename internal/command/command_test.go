package command

import (
	"net/netip"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/dbtest"
	"github.com/waystone-mmo/waystone/internal/ledger"
)

func exec(t *testing.T, pool *pgxpool.Pool, sql string) {
	t.Helper()
	if _, err := pool.Exec(t.Context(), sql); err != nil {
		t.Fatal(err)
	}
}

// twoNodes returns a database with nodes 1 and 2, and the offline character 1.
func twoNodes(t *testing.T) *pgxpool.Pool {
	t.Helper()
	pool := dbtest.New(t)
	exec(t, pool, `
		INSERT INTO nodes (id, name, world, host, port, capacity, expires_at)
		SELECT n, n, 'main', '', 0, 10, now() + interval '1 hour' FROM generate_series(1, 2) n;
		INSERT INTO accounts (id, username, username_key, password_hash) VALUES (1, 'ann', 'ann', '');
		INSERT INTO characters (id, account_id, name, name_key, zone) VALUES (1, 1, 'Ann', 'ann', 'island')`)
	return pool
}

func give(t *testing.T, pool *pgxpool.Pool, cmd Command) (id int64) {
	t.Helper()
	err := pgx.BeginFunc(t.Context(), pool, func(tx pgx.Tx) (err error) {
		id, err = Queue(t.Context(), tx, cmd)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return id
}

func reply(t *testing.T, pool *pgxpool.Pool, id, node int64, answer Answer) {
	t.Helper()
	if err := Reply(t.Context(), pool, id, node, answer); err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, pool *pgxpool.Pool, id int64, status Status, result string) {
	t.Helper()
	got, err := Get(t.Context(), pool, id)
	if err != nil || got.Status != status || got.Result != result {
		t.Errorf("%s is %s, %q (%v); want %s, %q", got.Kind, got.Status, got.Result, err, status, result)
	}
}

func TestOutcomeSumsUpTheNodes(t *testing.T) {
	t.Parallel()
	pool := twoNodes(t)
	for _, tc := range []struct {
		cmd      Command
		one, two Answer
		status   Status
		result   string
	}{
		{Kick{CharacterID: 1, Reason: "spam"}, Answer{}, Answer{Affected: 1}, Done, "Disconnected."},
		{Kick{CharacterID: 1}, Answer{}, Answer{}, Failed, "The character is not online."},
		{Broadcast{Text: "hello"}, Answer{Affected: 2}, Answer{Affected: 3}, Done, "Shown to 5 players."},
		{Recheck{Range: netip.MustParsePrefix("192.0.2.0/24")}, Answer{Affected: 1}, Answer{}, Done, "Applied to 1 player online."},
		{Restart{After: time.Minute}, Answer{}, Answer{}, Done, "Counting down on 2 game servers."},
		{CancelRestart{}, Answer{}, Answer{}, Failed, "No restart was counting down."},
		{Save{}, Answer{Affected: 9}, Answer{Failure: "The disk is full."}, Failed, "The disk is full."},
		{Console{Line: "reload"}, Answer{Output: "ok"}, Answer{Output: "ok"}, Done, "ok"},
	} {
		id := give(t, pool, tc.cmd)
		orders, err := Waiting(t.Context(), pool, 2)
		if err != nil || len(orders) != 1 || orders[0] != (Order{ID: id, Command: tc.cmd}) {
			t.Fatalf("node 2 is offered %+v (%v), want %+v", orders, err, tc.cmd)
		}
		reply(t, pool, id, 1, tc.one)
		expect(t, pool, id, Queued, "")
		reply(t, pool, id, 2, tc.two)
		reply(t, pool, id, 2, tc.two)
		expect(t, pool, id, tc.status, tc.result)
	}
}

func TestCommandsDoNotWaitForDeadNodes(t *testing.T) {
	t.Parallel()
	pool := twoNodes(t)
	id := give(t, pool, Save{})
	exec(t, pool, `DELETE FROM nodes`)
	if err := Settle(t.Context(), pool); err != nil {
		t.Fatal(err)
	}
	expect(t, pool, id, Failed, "The game server stopped before it answered.")
	expect(t, pool, give(t, pool, Broadcast{Text: "anyone?"}), Failed, "No game server is running.")
	expect(t, pool, give(t, pool, Recheck{AccountID: 1}), Done, "In force. Nobody it concerns was online.")
}

func TestEditGoesToTheOwnerOrTheRow(t *testing.T) {
	t.Parallel()
	pool := twoNodes(t)
	check := func(x float64, level int32, gold int64) {
		t.Helper()
		var gotX float64
		var gotLevel int32
		if err := pool.QueryRow(t.Context(), `SELECT x, level FROM characters`).Scan(&gotX, &gotLevel); err != nil {
			t.Fatal(err)
		}
		held, err := ledger.Holdings(t.Context(), pool, 1)
		if err != nil || gotX != x || gotLevel != level || held["gold"] != gold {
			t.Errorf("x %v, level %d, gold %d (%v); want %v, %d, %d", gotX, gotLevel, held["gold"], err, x, level, gold)
		}
	}

	edit := Edit{CharacterID: 1, Place: &Place{X: 5}, Level: new(int32(3)), Grant: map[string]int64{"gold": 7}}
	expect(t, pool, give(t, pool, edit), Done, "Applied to the saved character.")
	check(5, 3, 7)

	edit = Edit{CharacterID: 1, Place: &Place{X: 6}, Grant: map[string]int64{"gold": -8}}
	expect(t, pool, give(t, pool, edit), Failed, "Nothing was changed: not enough gold: the character has 7, not 8.")
	check(5, 3, 7)

	exec(t, pool, `UPDATE characters SET node_id = 2`)
	id := give(t, pool, Edit{CharacterID: 1, Level: new(int32(9))})
	check(5, 3, 7)
	reply(t, pool, id, 2, Answer{Affected: 1})
	expect(t, pool, id, Done, "Applied in the game.")
}
