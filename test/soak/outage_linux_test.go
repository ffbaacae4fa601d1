package soak

import (
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/postgres/privatedb"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
	"github.com/waystone-mmo/waystone/test/tcprelay"
)

// An outage is a running game whose database a test takes away.
type outage struct {
	t      *testing.T
	server *apptest.Process
	pool   *pgxpool.Pool
	crowd  *traders

	stopTrading func()
}

func newOutage(t *testing.T, serverURL, directURL string, env ...string) *outage {
	o := &outage{t: t, server: apptest.NewSite(t, "DATABASE_URL="+serverURL, marketSetting(t)).With(env...).Start("serve")}
	o.pool = dbtest.Connect(t, directURL)
	apptest.NewAPI(t, o.server.Portal).Register("alice")
	o.crowd = newTraders(t, o.pool, sized(6, 300), func(i int) (x, z float64) { return float64(20 + i%20*24), float64(140 + i/20*24) })
	o.stopTrading = o.crowd.keepBusy(*seed, false)
	t.Cleanup(o.stopTrading)
	return o
}

func TestDatabaseRestartsAndHangs(t *testing.T) {
	share(t)
	options := privatedb.Options{Dir: t.TempDir(), Throwaway: !*full, Log: slog.New(slog.DiscardHandler)}
	var database *privatedb.Server
	start := func() {
		var err error
		database, err = privatedb.Open(t.Context(), options)
		must(t, err)
	}
	start()
	t.Cleanup(func() { database.Close() })
	o := newOutage(t, database.URL(), database.URL(), "WAYSTONE_LEASE="+lease().String())

	o.survive("restart", func() { must(t, database.Close()) }, start)

	var frozen []int
	wake := func() {
		signalAll(frozen, syscall.SIGCONT)
		frozen = nil
	}
	defer wake()
	o.survive("hang", func() { frozen = signalPostgres(t, options.Dir, syscall.SIGSTOP) }, wake)
}

func TestCase23SilencedConnections(t *testing.T) {
	share(t)
	direct := dbtest.URL(t)
	network, relayed := tcprelay.Before(t, direct)
	o := newOutage(t, relayed, direct)
	w := newWalker(t, o.pool)

	network.Silence()
	began := time.Now()
	w.awaitSaveBeyond(w.x())
	apptest.Eventually(t, "a login works", func() bool { return o.login() == nil })
	t.Logf("saves and logins were back %v after the connections went silent", time.Since(began).Round(100*time.Millisecond))
	o.checkRecovery()
}

// survive takes the database away for longer than a lease, and checks what
// players and operators see meanwhile and afterwards.
func (o *outage) survive(name string, begin, end func()) {
	t := o.t
	w, deal := newWalker(t, o.pool), newDeal(t, o.pool)
	ticks, late := o.server.Metric("waystone_ticks_total"), o.server.Metric("waystone_ticks_late_total")

	begin()
	over := time.After(sized(lease()+2*time.Second, 30*time.Second))
	apptest.Eventually(t, "/readyz says not ready", func() bool { return !o.server.Ready() })
	if _, err := apptest.Get(o.server.Admin + "/healthz"); err != nil {
		t.Errorf("%s: /healthz: %v", name, err)
	}
	refusedLogin := make(chan error, 1)
	go func() { refusedLogin <- o.login() }()
	if message := deal.accept(); !strings.Contains(strings.ToLower(message), "try again") {
		t.Errorf("%s: a trade ended with %q", name, message)
	}
	err := <-refusedLogin
	if problem, ok := errors.AsType[*apptest.Problem](err); !ok || problem.Status != http.StatusServiceUnavailable || !strings.Contains(problem.Body, "again") {
		t.Errorf("%s: a login gave %v", name, err)
	}
	o.crowd.awaitAllPlaying()
	<-over
	walked := w.x()
	end()

	back := time.Now()
	w.awaitSaveBeyond(walked)
	caughtUp := time.Since(back)
	o.checkRecovery()
	if message := deal.accept(); message != "" {
		t.Errorf("%s: the same trade failed afterwards too: %s", name, message)
	}
	ticks, late = o.server.Metric("waystone_ticks_total")-ticks, o.server.Metric("waystone_ticks_late_total")-late
	t.Logf("%s: %.0f of %.0f ticks late; saves caught up in %v", name, late, ticks, caughtUp.Round(100*time.Millisecond))
	if *full && late > ticks/100 {
		t.Errorf("%s: more than 1%% of ticks were late", name)
	}
}

func (o *outage) login() error {
	return apptest.NewAPI(o.t, o.server.Portal).Do("POST", "/sessions", apptest.JSON{"username": "alice", "password": apptest.Password}, nil)
}

// checkRecovery checks that everything works again, and that nobody was dropped.
func (o *outage) checkRecovery() {
	t := o.t
	apptest.Eventually(t, "/readyz says ready", o.server.Ready)
	apptest.Eventually(t, "a login works", func() bool { return o.login() == nil })
	before, _ := o.crowd.totals()
	apptest.Eventually(t, "trade goes on", func() bool {
		trades, _ := o.crowd.totals()
		return trades > before
	})
	o.crowd.awaitAllPlaying()
	for _, tr := range o.crowd.all {
		if tr.client.Load().Stats().Resumes > 0 {
			t.Fatalf("%s was dropped", tr.Name)
		}
	}
	if differences, err := ledger.Check(t.Context(), o.pool); err != nil || len(differences) > 0 {
		t.Errorf("the ledger does not balance: %q, %v", differences, err)
	}
}
