package soak

import (
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

// watchWrites records each write to a character's saved state or ledger that
// comes from any machine but its owner's. It rests on the name that a connection
// gives, and so on nothing of the fencing that it checks.
const watchWrites = `
CREATE TABLE trespasses (character_id bigint, writer text);
CREATE FUNCTION watch() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE who bigint := CASE TG_TABLE_NAME WHEN 'ledger' THEN to_jsonb(NEW) ->> 'character_id' ELSE to_jsonb(NEW) ->> 'id' END;
BEGIN
	INSERT INTO trespasses SELECT who, current_setting('application_name')
	WHERE NOT EXISTS (
		SELECT FROM characters c JOIN nodes n ON n.id = c.node_id
		WHERE c.id = who AND n.host = current_setting('application_name'));
	RETURN NEW;
END $$;
CREATE TRIGGER watch BEFORE UPDATE OF x, state, health ON characters FOR EACH ROW EXECUTE FUNCTION watch();
CREATE TRIGGER watch BEFORE INSERT ON ledger FOR EACH ROW EXECUTE FUNCTION watch()`

// A fleet is a game node on each of several machines.
type fleet struct {
	t        *testing.T
	pool     *pgxpool.Pool
	machines []*machine
	nodes    []*apptest.Process
	crowd    *traders
}

// TestClusterFaults kills, freezes and cuts off nodes while bots walk through
// portals and trade.
func TestClusterFaults(t *testing.T) {
	share(t)
	rounds, players := sized(1, 4), sized(12, 120)
	site := apptest.NewSite(t, marketSetting(t), "WAYSTONE_LEASE="+lease().String())
	f := &fleet{t: t, pool: dbtest.Connect(t, site.DatabaseURL), machines: newMachines(t, site, 3)}
	for _, m := range f.machines {
		f.nodes = append(f.nodes, m.site.Start("game"))
	}
	f.crowd = newTraders(t, f.pool, players, nil)
	f.exec(watchWrites)

	stop := f.crowd.keepBusy(*seed, true)
	dice := newRand(t)
	faults := slices.Repeat([]string{"kill", "freeze", "cut off"}, rounds)
	dice.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	for _, fault := range faults {
		f.awaitBusiness()
		time.Sleep(time.Duration(dice.Int64N(int64(time.Second))))
		f.inflict(fault)
	}
	f.awaitBusiness()
	stop()

	f.crowd.awaitAllPlaying()
	f.crowd.audit()
	apptest.Eventually(t, "each character is on one node", func() bool {
		var sum float64
		for _, node := range f.nodes {
			sum += node.Metric("waystone_players")
		}
		return int(sum) == players
	})
	if count := f.number(`SELECT count(*) FROM trespasses`); count != 0 {
		t.Errorf("%v writes came from a node that did not own the character", count)
	}
	if f.exec(`UPDATE characters SET x = x`); f.number(`SELECT count(*) FROM trespasses`) == 0 {
		t.Error("the watch on writes does not notice a stranger's")
	}
	trades, journeys := f.crowd.totals()
	t.Logf("%d faults, %d trades, %d journeys", len(faults), trades, journeys)
}

// inflict does a fault to the busiest node, waits for its players to be playing
// elsewhere, and brings the node back.
func (f *fleet) inflict(fault string) {
	t := f.t
	var id int64
	var host string
	err := f.pool.QueryRow(t.Context(), `
		SELECT n.id, n.host FROM nodes n JOIN characters c ON c.node_id = n.id GROUP BY n.id ORDER BY count(*) DESC LIMIT 1`,
	).Scan(&id, &host)
	if err != nil {
		t.Fatal(err)
	}
	at := slices.IndexFunc(f.machines, func(m *machine) bool { return m.addr == host })
	m, node := f.machines[at], f.nodes[at]

	began := time.Now()
	var mend func()
	locked, unlock := int64(0), func() {}
	switch fault {
	case "kill":
		// Somebody's open transaction must hold up the failover of that character alone.
		locked = int64(f.number(`SELECT min(id) FROM characters WHERE node_id = $1`, id))
		unlock = holdLock(t, f.pool, `SELECT FROM characters WHERE id = $1 FOR UPDATE`, locked)
		node.Kill()
		mend = func() { f.nodes[at] = m.site.Start("game") }
	case "freeze":
		node.Signal(syscall.SIGSTOP)
		mend = func() { node.Signal(syscall.SIGCONT) }
	default:
		m.setDatabaseCable("down")
		mend = func() { m.setDatabaseCable("up") }
	}
	unsaved := f.number(`SELECT coalesce(extract(epoch FROM now() - min(played_at)), 0) FROM characters WHERE node_id = $1`, id)
	apptest.Eventually(t, "the node is removed", func() bool { return f.number(`SELECT count(*) FROM nodes WHERE id = $1`, id) == 0 })
	if fault == "cut off" {
		mend() // its players stay with it until it learns that it has lost them
		mend = func() {}
	}
	awaitOwners := func(except int64) {
		apptest.Eventually(t, "every character has an owner", func() bool {
			f.crowd.requireNoneLost()
			return f.number(`SELECT count(*) FROM characters c WHERE id <> $1 AND NOT EXISTS (SELECT FROM nodes n WHERE n.id = c.node_id)`, except) == 0
		})
	}
	awaitOwners(locked)
	unlock()
	awaitOwners(0)
	f.crowd.awaitAllPlaying()
	took := time.Since(began)

	t.Logf("%s: everyone was playing after %.1f s, from saves at most %.1f s old", fault, took.Seconds(), unsaved)
	if *full && fault == "kill" && (took > 15*time.Second || unsaved > 5) {
		t.Error("want at most 15 s, and saves at most 5 s old")
	}
	mend()
	apptest.Eventually(t, "all nodes are back", func() bool { return int(f.number(`SELECT count(*) FROM live_nodes`)) == len(f.nodes) })
}

// awaitBusiness waits for another trade and another journey, so that no fault
// hits an idle cluster, and none leaves it stuck.
func (f *fleet) awaitBusiness() {
	trades, journeys := f.crowd.totals()
	apptest.Eventually(f.t, "bots trade and travel", func() bool {
		nowTrades, nowJourneys := f.crowd.totals()
		return nowTrades > trades && nowJourneys > journeys
	})
}

func (f *fleet) exec(sql string) {
	f.t.Helper()
	if _, err := f.pool.Exec(f.t.Context(), sql); err != nil {
		f.t.Fatal(err)
	}
}

func (f *fleet) number(sql string, args ...any) (n float64) {
	f.t.Helper()
	if err := f.pool.QueryRow(f.t.Context(), sql, args...).Scan(&n); err != nil {
		f.t.Fatal(err)
	}
	return n
}
