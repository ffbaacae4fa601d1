package soak

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
	"github.com/waystone-mmo/waystone/test/tcprelay"
)

var faultCount = flag.Int("faults", 0, "faults in the test of the economy; by default 1,000 with -full, and otherwise 20")

// shortLease lets a node be given up, and be back, within two seconds.
const shortLease = time.Second

// The kinds of fault. The long ones outlast the lease.
const (
	kill       = "kill"
	freeze     = "freeze"
	longFreeze = "long freeze"
	cut        = "cut"
	longCut    = "long cut"
)

var faultMix = []string{kill, freeze, cut, longFreeze, cut, kill, freeze, cut, longCut, freeze, kill, cut}

type fault struct {
	kind      string
	spared    int64
	statement int
	answered  bool
	length    time.Duration
}

// A victim is a game node or a web process, with a way of its own to the database.
type victim struct {
	site    *apptest.Site
	command string
	relay   *tcprelay.Relay
	wire    tripwire
	// process is nil while it is down.
	process atomic.Pointer[apptest.Process]
}

func newVictim(t *testing.T, site *apptest.Site, command string, number int) *victim {
	relay, url := tcprelay.Before(t, site.DatabaseURL)
	v := &victim{command: command, relay: relay, site: site.With("DATABASE_URL="+url, fmt.Sprint("WAYSTONE_NODE_NAME=node", number))}
	relay.Watch(v.wire.tap)
	v.process.Store(v.site.Start(command))
	return v
}

// suffer waits for the process to be at the fault's step, strikes, and mends it.
func (v *victim) suffer(t *testing.T, f fault) (at step, landed bool) {
	trap := &trap{statement: f.statement, answered: f.answered, sprung: make(chan step, 1), release: make(chan struct{})}
	release := sync.OnceFunc(func() { close(trap.release) })
	defer release()
	trap.spared.Store(f.spared)
	v.wire.armed.Store(trap)
	select {
	case at = <-trap.sprung:
	case <-time.After(apptest.Patience):
		t.Errorf("a %s process has run no operation for %v", v.command, apptest.Patience)
		return at, false
	}

	switch p := v.process.Load(); f.kind {
	case kill:
		v.process.Store(nil)
		p.Kill()
		v.relay.Cut()
		release()
		checkLog(t, p)
		v.process.Store(v.site.Start(v.command))
	case freeze, longFreeze:
		p.Signal(syscall.SIGSTOP)
		release()
		time.Sleep(f.length)
		p.Signal(syscall.SIGCONT)
	default:
		v.relay.Pause()
		time.Sleep(f.length)
		v.relay.Cut()
		v.relay.Resume()
	}
	return at, true
}

func checkLog(t *testing.T, p *apptest.Process) {
	if _, rest, found := strings.Cut(p.Log(), "panic"); found {
		t.Errorf("a process has logged a panic%.2000s", rest)
	}
}

// drawFaults deals count faults to each of n victims in turn.
func drawFaults(dice *rand.Rand, count, n int) [][]fault {
	faults := make([]fault, count)
	for i := range faults {
		f := fault{kind: faultMix[i%len(faultMix)], spared: dice.Int64N(6), statement: dice.IntN(24), answered: dice.IntN(2) == 0}
		switch f.kind {
		case freeze:
			f.length = time.Duration(dice.Int64N(int64(shortLease / 2)))
		case longFreeze, longCut:
			f.length = shortLease*3/2 + time.Duration(dice.Int64N(int64(shortLease/2)))
		}
		faults[i] = f
	}
	dice.Shuffle(count, func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	dealt := make([][]fault, n)
	for i, f := range faults {
		dealt[i%n] = append(dealt[i%n], f)
	}
	return dealt
}

// TestCase43TheEconomyOutlastsFaults has bots trade, mail, list, buy and bank, in the game
// and on the portal, while all five processes are killed, frozen and cut off at once.
func TestCase43TheEconomyOutlastsFaults(t *testing.T) {
	share(t)
	site := newBazaar(t)
	var victims []*victim
	for i, command := range []string{"game", "game", "game", "web", "web"} {
		victims = append(victims, newVictim(t, site, command, i))
	}
	crowd := newMerchants(t, dbtest.Connect(t, site.DatabaseURL), victims[3:])
	stop := crowd.keepBusy(*seed)
	defer stop()

	var (
		suffering sync.WaitGroup
		mu        sync.Mutex
		tally     = map[string]int{}
	)
	began, count := time.Now(), cmp.Or(*faultCount, sized(20, 1000))
	for i, faults := range drawFaults(newRand(t), count, len(victims)) {
		suffering.Go(func() {
			for _, f := range faults {
				at, landed := victims[i].suffer(t, f)
				if !landed || t.Failed() {
					return
				}
				mu.Lock()
				tally[victims[i].command+": "+f.kind]++
				tally["operation: "+at.operation]++
				tally["moment: "+at.moment()]++
				mu.Unlock()
			}
		})
	}
	if suffering.Wait(); t.Failed() {
		return
	}
	t.Logf("%d faults in %v:%s", count, time.Since(began).Round(time.Second), table(tally))
	committed := crowd.committed()
	t.Logf("committed meanwhile:%s", table(committed))
	for _, reason := range kindsOfMove {
		if *full && committed[reason] == 0 {
			t.Errorf("there was no %s during the faults", reason)
		}
	}

	crowd.awaitEveryKindOfMove()
	stop()
	crowd.awaitAgreement()
	for _, v := range victims { // so that nothing expires during the audit
		v.process.Load().Kill()
		checkLog(t, v.process.Load())
	}
	crowd.audit()
	t.Log(site.MustRun("", "ledger", "check").Stdout)
}

func (s step) moment() string {
	switch {
	case slices.Contains(waitingSteps, s.statement):
		return "a web request is with a node"
	case s.statement == "commit" && s.answered:
		return "committed, and not yet answered"
	case s.statement == "commit":
		return "about to commit"
	case s.moved:
		return "between a move and the commit"
	}
	return "before the first move"
}

func table(counts map[string]int) (text string) {
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		text += fmt.Sprintf("\n%6d %s", counts[name], name)
	}
	return text
}
