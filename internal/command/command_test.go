package command

import (
	"encoding/json"
	"net/netip"
	"reflect"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/test/dbtest"
)

func exec(t *testing.T, pool *pgxpool.Pool, sql string) {
	t.Helper()
	if _, err := pool.Exec(t.Context(), sql); err != nil {
		t.Fatal(err)
	}
}

// twoNodes returns a database with nodes 1 and 2, and character 1 on node 2.
func twoNodes(t *testing.T) *pgxpool.Pool {
	t.Helper()
	pool := dbtest.New(t)
	exec(t, pool, `
		INSERT INTO nodes (id, name, world, host, port, capacity, expires_at)
		SELECT n, n, 'main', '', 0, 10, now() + interval '1 hour' FROM generate_series(1, 2) n;
		INSERT INTO accounts (id, username, username_key, password_hash) VALUES (1, 'ann', 'ann', '');
		INSERT INTO characters (id, account_id, name, name_key, node_id) VALUES (1, 1, 'Ann', 'ann', 2)`)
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

func decodesTo(arguments []byte, want Command) bool {
	got := reflect.New(reflect.TypeOf(want))
	return json.Unmarshal(arguments, got.Interface()) == nil && got.Elem().Interface() == want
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
		{Broadcast{Text: "hello"}, Answer{Affected: 2}, Answer{Affected: 3}, Done, "Shown to 5 players."},
		{Recheck{Range: netip.MustParsePrefix("192.0.2.0/24")}, Answer{Affected: 1}, Answer{}, Done, "Saved. Applied to 1 player online."},
		{Restart{After: time.Minute}, Answer{}, Answer{}, Done, "Counting down on 2 game servers."},
		{CancelRestart{}, Answer{}, Answer{}, Failed, "No restart was counting down."},
		{Save{}, Answer{Affected: 9}, Answer{Failure: "The disk is full."}, Failed, "The disk is full."},
		{Console{Line: "reload"}, Answer{Output: "ok"}, Answer{Output: "ok"}, Done, "ok"},
	} {
		id := give(t, pool, tc.cmd)
		orders, err := Waiting(t.Context(), pool, 2)
		if err != nil || len(orders) != 1 || orders[0].ID != id || orders[0].Kind != tc.cmd.Kind() || !decodesTo(orders[0].Arguments, tc.cmd) {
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
	if err := FinishAnswered(t.Context(), pool); err != nil {
		t.Fatal(err)
	}
	expect(t, pool, id, Failed, "The game server stopped before it answered.")
	expect(t, pool, give(t, pool, Broadcast{Text: "anyone?"}), Failed, "No game server is running.")
	expect(t, pool, give(t, pool, Recheck{AccountID: 1, Summary: "The ban is lifted."}), Done, "The ban is lifted. Nobody it concerns was online.")
}

func TestEditsGoOneAtATimeToWhicheverNodeHasTheCharacter(t *testing.T) {
	t.Parallel()
	pool := twoNodes(t)
	offered := func(node, want int64) {
		t.Helper()
		orders, err := Waiting(t.Context(), pool, node)
		if err != nil || len(orders) != int(min(want, 1)) || want != 0 && orders[0].ID != want {
			t.Fatalf("node %d is offered %+v (%v), want command %d", node, orders, err, want)
		}
	}
	first, second := give(t, pool, Edit{CharacterID: 1}), give(t, pool, Edit{CharacterID: 1})
	offered(1, 0)
	offered(2, first)

	exec(t, pool, `UPDATE characters SET node_id = NULL`)
	for range 2 { // the repeat must not take it from node 1
		if err := Requeue(t.Context(), pool, first, 2); err != nil {
			t.Fatal(err)
		}
		offered(1, first)
		offered(2, 0)
	}
	reply(t, pool, first, 1, Answer{Output: "Applied."})
	expect(t, pool, first, Done, "Applied.")
	offered(2, second)
}
