package trade_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

// gates let a test stop a transfer inside PostgreSQL, by holding advisory lock 1
// once its rows are written, or lock 2 once COMMIT has been sent.
const gates = `
CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql AS
	'BEGIN PERFORM pg_advisory_xact_lock(TG_ARGV[0]::int); RETURN NULL; END';
CREATE TRIGGER written AFTER INSERT ON transfers FOR EACH ROW EXECUTE FUNCTION gate(1);
CREATE CONSTRAINT TRIGGER committing AFTER INSERT ON transfers INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION gate(2)`

// A deal is two real clients of a real server, trading 40 gold for 3 hides.
type deal struct {
	t        *testing.T
	ctx      context.Context
	pool     *pgxpool.Pool
	ids      []bots.Identity
	clients  [2]*bots.Client
	revision int64
}

// must keeps the script readable. Its panic fails the test at the line that called.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (d *deal) call(side int, method string, args ...any) {
	if err := d.clients[side].Call(rpc.Trade, method, args...); err != nil {
		d.t.Fatal(err)
	}
	if method == "invite" && side == 0 {
		must(d.clients[1].Next(d.ctx, rpc.Trade, "invited"))
		return
	}
	for _, c := range d.clients {
		d.revision = must(c.Next(d.ctx, rpc.Trade, "state")).Int(1)
	}
}

// join logs both in, and returns the gold that each is shown.
func (d *deal) join(portal *bots.Portal) (gold [2]int64) {
	for i, id := range d.ids {
		d.clients[i] = must(portal.Join(d.ctx, id, bots.Options{Patient: true}))
		d.t.Cleanup(d.clients[i].Drop)
		gold[i] = must(d.clients[i].Next(d.ctx, rpc.Bag, "contents")).Int(0)
	}
	return gold
}

func (d *deal) endow() {
	grant := ledger.Transfer{Key: d.ids[0].Name, Reason: "test", Moves: []ledger.Move{
		{Item: "gold", Count: 100, To: d.ids[0].CharacterID}, {Item: "boar_hide", Count: 3, To: d.ids[1].CharacterID},
	}, Parties: []ledger.Party{{CharacterID: d.ids[0].CharacterID}, {CharacterID: d.ids[1].CharacterID}}}
	tx := must(d.pool.Begin(d.ctx))
	must(ledger.Apply(d.ctx, tx, grant))
	must(0, tx.Commit(d.ctx))
}

// play takes the first steps of the trade.
func (d *deal) play(steps int) {
	for _, step := range []func(){
		func() { d.call(0, "invite", d.clients[1].State().Entity) },
		func() { d.call(1, "invite", d.clients[0].State().Entity) },
		func() { d.call(0, "offer", "gold", int64(40)) },
		func() { d.call(1, "offer", "boar_hide", int64(3)) },
		func() { d.call(0, "accept", d.revision) },
		func() { d.call(1, "accept", d.revision) },
		func() { must(d.clients[0].Next(d.ctx, rpc.Trade, "ended")) },
	}[:steps] {
		step()
	}
}

// shut holds a gate until the transaction that it returns ends.
func (d *deal) shut(gate int) pgx.Tx {
	tx := must(d.pool.Begin(d.ctx))
	must(tx.Exec(d.ctx, `SET LOCAL idle_in_transaction_session_timeout = 0`))
	must(tx.Exec(d.ctx, `SELECT pg_advisory_xact_lock($1)`, gate))
	return tx
}

func (d *deal) awaitGate(gate int) {
	apptest.Eventually(d.t, "the transfer reaches the gate", func() (waiting bool) {
		must(0, d.pool.QueryRow(d.ctx, `SELECT EXISTS (SELECT FROM pg_locks JOIN pg_database d ON d.oid = database
			WHERE datname = current_database() AND locktype = 'advisory' AND objid = $1 AND NOT granted)`, gate).Scan(&waiting))
		return waiting
	})
}

func TestCase11NodeKilledAtEachStepOfATrade(t *testing.T) {
	site := apptest.NewSite(t, "WAYSTONE_NODE_NAME=only") // so that each start reclaims the leases
	pool := dbtest.Connect(t, site.DatabaseURL)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	must(pool.Exec(ctx, gates))
	portal := must(bots.NewPortal(ctx, pool))
	server := site.Start("serve")

	for _, test := range []struct {
		name        string
		steps, gate int
		traded      bool
	}{
		{name: "invited", steps: 1},
		{name: "offered", steps: 4},
		{name: "accepted by one", steps: 5},
		{name: "written but not committed", steps: 6, gate: 1},
		{name: "committed but not answered", steps: 6, gate: 2, traded: true},
		{name: "confirmed", steps: 7, traded: true},
	} {
		d := &deal{t: t, ctx: ctx, pool: pool, ids: must(portal.Enrol(ctx, "main", 2, nil))}
		d.endow()
		d.join(portal)
		gate := d.shut(test.gate)
		if d.play(test.steps); test.gate != 0 {
			d.awaitGate(test.gate)
		}
		server.Kill()
		must(0, gate.Rollback(ctx))
		for _, call := range d.clients[1].Calls() {
			if test.gate != 0 && call.Method == "ended" {
				t.Errorf("%s: the player was told before the commit", test.name)
			}
		}

		server = site.Start("serve")
		wantGold, wantHides := [2]int64{100, 0}, int64(0)
		if test.traded {
			wantGold, wantHides = [2]int64{60, 40}, 3
		}
		gold := d.join(portal)
		hides := must(ledger.Holdings(ctx, pool, d.ids[0].CharacterID))["boar_hide"]
		if gold != wantGold || hides != wantHides {
			t.Errorf("%s: they have %v gold and the buyer %d hides, want %v and %d", test.name, gold, hides, wantGold, wantHides)
		}
	}

	if result := site.MustRun("", "ledger", "check"); result.Stdout != "The ledger balances.\n" {
		t.Errorf("ledger check: %+v", result)
	}
	must(pool.Exec(ctx, `UPDATE holdings SET count = count + 1 WHERE count = 40`))
	if result := site.Run("", "ledger", "check"); result.Code != 1 || !strings.Contains(result.Stdout, "holds 41 gold") {
		t.Errorf("ledger check after tampering: %+v", result)
	}
}
