package quests_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

// gates stop the payment of two quests inside PostgreSQL while the test holds a lock: one
// when its rows are written, and one when COMMIT has been sent. The last trigger stands for
// a save that the node did not live to make.
const gates = `
CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN NULL; END';
CREATE TRIGGER written AFTER INSERT ON transfers FOR EACH ROW WHEN (NEW.reason = 'quest written') EXECUTE FUNCTION gate();
CREATE CONSTRAINT TRIGGER committing AFTER INSERT ON transfers INITIALLY DEFERRED
	FOR EACH ROW WHEN (NEW.reason = 'quest committing') EXECUTE FUNCTION gate();
CREATE FUNCTION unsaved() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.experience = OLD.experience; RETURN NEW; END';
CREATE TRIGGER unsaved BEFORE UPDATE ON characters FOR EACH ROW WHEN (NEW.id = %d) EXECUTE FUNCTION unsaved()`

// must keeps the script readable. Its panic fails the test at the line that called.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Each character is at another step of a hand-in when the one kill comes.
func TestANodeKilledAtEachStepPaysOnce(t *testing.T) {
	steps, dir := []string{"saved", "confirmed", "committing", "written"}, t.TempDir()
	content := base
	for _, id := range steps {
		content += "quests." + id + ` = { name = "Q", giver = "mayor", rewards = [{ item = "gold", count = 5, experience = 40, ability = "hex" }] }` + "\n"
	}
	must(0, os.WriteFile(filepath.Join(dir, "world.toml"), []byte(content), 0o600))
	site := apptest.NewSite(t, "WAYSTONE_NODE_NAME=only", "WAYSTONE_CONTENT_DIR="+dir) // so that a start reclaims the leases
	pool, server := dbtest.Connect(t, site.DatabaseURL), site.Start("serve")
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	portal := must(bots.NewPortal(ctx, pool))
	ids := must(portal.Enrol(ctx, "main", len(steps), func(int) (x, z float64) { return 32, 32 }))
	must(pool.Exec(ctx, fmt.Sprintf(gates, ids[1].CharacterID)))
	waitFor := func(query string, args ...any) {
		apptest.Eventually(t, query, func() (is bool) {
			must(0, pool.QueryRow(ctx, query, args...).Scan(&is))
			return is
		})
	}
	join := func(i int) *bots.Client {
		c := must(portal.Join(ctx, ids[i], bots.Options{Patient: true}))
		t.Cleanup(c.Drop)
		var mayor bots.Entity
		must(0, c.Until(ctx, func() (seen bool) {
			mayor, seen = c.Sees("Mayor")
			return seen
		}))
		must(0, c.Call(rpc.Talk, "greet", mayor.ID))
		return c
	}
	claim := func(c *bots.Client, id string) {
		must(0, c.Call(rpc.Quests, "accept", id))
		must(0, c.Call(rpc.Quests, "finish", id, int64(0)))
	}

	clients := []*bots.Client{join(0), join(1), join(2), join(3)}
	for i := range 2 {
		claim(clients[i], steps[i])
	}
	waitFor(`SELECT experience = 40 AND (SELECT count(*) FROM transfers) = 2 FROM characters WHERE id = $1`, ids[0].CharacterID)
	gate := must(pool.Begin(ctx))
	must(gate.Exec(ctx, `SET LOCAL idle_in_transaction_session_timeout = 0; SELECT pg_advisory_xact_lock(1)`))
	claim(clients[2], steps[2])
	claim(clients[3], steps[3])
	waitFor(`SELECT count(*) = 2 FROM pg_locks JOIN pg_database d ON d.oid = database
		WHERE datname = current_database() AND locktype = 'advisory' AND NOT granted`)
	server.Kill()
	must(0, gate.Rollback(ctx))
	must(pool.Exec(ctx, `DROP TRIGGER unsaved ON characters`))

	site.Start("serve")
	for i, step := range steps {
		c := join(i)
		got := fmt.Sprint(must(c.Next(ctx, rpc.Bag, "contents")).Int(0), must(c.Next(ctx, rpc.Attributes, "progress")).Int(1),
			slices.Contains(must(c.Next(ctx, rpc.Abilities, "known")).Args[0].([]string), "hex"))
		want, answer := "5 40 true", "refused"
		if step == "written" {
			want, answer = "0 0 false", "entry"
		}
		if got != want {
			t.Fatalf("%s: the gold, experience and ability are %s, want %s", step, got, want)
		}
		must(0, c.Call(rpc.Quests, "accept", step))
		must(c.Next(ctx, rpc.Quests, answer))
		must(0, c.Call(rpc.Quests, "finish", step, int64(0)))
		if step == "written" {
			must(c.Next(ctx, rpc.Quests, "removed"))
		}
		c.Close()
	}
	waitFor(`SELECT bool_and(experience = 40 AND node_id IS NULL) AND (SELECT sum(count) FROM holdings) = 20 FROM characters`)
}
