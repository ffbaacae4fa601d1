//go:build linux

package bench

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/test/apptest"
)

const (
	tickRate = movement.TickRate
	// A crowd is held if nobody drops, snapshots and inputs keep this rate, and this
	// share of ticks is on time.
	heldRate, heldOnTime = 19.5, 0.99
	// fullCore is the share of its core at which a process counts as the limit.
	fullCore = 0.9
)

// A rig is "waystone serve" with the stock plugins and a private PostgreSQL, on
// the server's core.
type rig struct {
	tb       testing.TB
	site     *apptest.Site
	server   *apptest.Process
	token    string
	idleHeap float64
}

func newRig(tb testing.TB, env ...string) *rig {
	tb.Helper()
	r := &rig{tb: tb, site: apptest.NewPrivateSite(tb, env...)}
	r.site.Prefix = pinning(tb, serverCore)
	r.server = r.site.Start("serve")
	tb.Cleanup(r.server.Stop)
	apptest.Eventually(tb, "the server is ready", r.server.Ready)
	r.token = r.site.Admin(r.server).Token
	r.idleHeap = r.heap()
	return r
}

// pprof fetches a profile from the server.
func (r *rig) pprof(path string) ([]byte, error) {
	request, err := http.NewRequest(http.MethodGet, r.server.Admin+"/debug/pprof/"+path, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+r.token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("pprof %s: %s", path, response.Status)
	}
	return io.ReadAll(response.Body)
}

// heap collects the server's garbage, and returns the bytes of live heap and stacks.
func (r *rig) heap() float64 {
	r.tb.Helper()
	profile, err := r.pprof("heap?gc=1")
	if err == nil && *profileDir != "" {
		err = r.keep(profile, ".heap")
	}
	if err != nil {
		r.tb.Fatal(err)
	}
	return r.server.Metric("go_memstats_heap_alloc_bytes") + r.server.Metric("go_memstats_stack_inuse_bytes")
}

// heapPerPlayer returns kilobytes above the idle server.
func (r *rig) heapPerPlayer(count int) float64 {
	return (r.heap() - r.idleHeap) / float64(count) / 1000
}

// startBots returns once they have all joined. They stay until [finish].
func (r *rig) startBots(count int, flags ...string) *apptest.Process {
	r.tb.Helper()
	site := r.site.With()
	site.Prefix = pinning(r.tb, botsCore)
	args := append([]string{"bots", "--json", "--count", strconv.Itoa(count), "--duration", "24h", "--transport", "enet"}, flags...)
	crowd := apptest.Launch(r.tb, site.Command(args...))
	awaitLine(r.tb, crowd, "Measuring")
	return crowd
}

// finish interrupts a crowd, which then reports.
func finish(tb testing.TB, crowd *apptest.Process) bots.Report {
	tb.Helper()
	crowd.Signal(os.Interrupt)
	return resultOf[bots.Report](tb, crowd)
}

// An outcome is one run of bots against a rig.
type outcome struct {
	bots.Report
	load
	count  int
	onTime float64 // the share of ticks
	tickMs float64 // the mean
	// allocations are the server's, for a player in a tick.
	allocations float64
	kilobytes   float64 // of memory, for a player
}

// counters reads the totals that an outcome is made from.
func (r *rig) counters() (ticks, late, seconds, allocations float64) {
	m := r.server.Metric
	return m("waystone_ticks_total"), m("waystone_ticks_late_total"), m("waystone_tick_seconds_sum"), m("go_memstats_mallocs_total")
}

// run measures a crowd for the benchmark's duration.
func (r *rig) run(count int, flags ...string) outcome {
	r.tb.Helper()
	crowd := r.startBots(count, flags...)
	return r.observe(crowd, count, func() { r.wait(*duration) })
}

// observe measures the server while during runs, and then ends the crowd.
func (r *rig) observe(crowd *apptest.Process, count int, during func()) outcome {
	r.tb.Helper()
	ticks, late, seconds, allocations := r.counters()
	stop := watchLoad(r.tb, r.server.PID(), crowd.PID())
	during()
	o := outcome{load: stop(), count: count}
	ticksNow, lateNow, secondsNow, allocationsNow := r.counters()
	ticks = ticksNow - ticks
	o.onTime, o.tickMs = 1-(lateNow-late)/ticks, (secondsNow-seconds)/ticks*1000
	o.allocations = (allocationsNow - allocations) / ticks / float64(count)
	o.kilobytes = r.heapPerPlayer(count)
	o.Report = finish(r.tb, crowd)
	return o
}

// wait sleeps, or takes a CPU profile if those are wanted.
func (r *rig) wait(d time.Duration) {
	r.tb.Helper()
	if *profileDir == "" {
		time.Sleep(d)
		return
	}
	profile, err := r.pprof(fmt.Sprintf("profile?seconds=%.0f", d.Seconds()))
	if err == nil {
		err = r.keep(profile, ".pprof")
	}
	if err != nil {
		r.tb.Fatal(err)
	}
}

func (r *rig) keep(profile []byte, extension string) error {
	return os.WriteFile(filepath.Join(*profileDir, strings.ReplaceAll(r.tb.Name(), "/", "-")+extension), profile, 0o644)
}

func (o outcome) allPlayed() bool { return o.Connected == o.count && o.Dropped == 0 }

func (o outcome) held() bool {
	return o.allPlayed() && min(o.SnapshotsPerSecond, o.InputsPerSecond) >= heldRate && o.onTime >= heldOnTime
}

// verdict says whether the crowd was held, and which side was the limit if the bots were.
func (o outcome) verdict() string {
	verdict := "yes"
	switch {
	case !o.allPlayed():
		verdict = fmt.Sprintf("no: %d dropped, %d not joined", o.Dropped, o.Failed)
	case !o.held():
		verdict = "no"
	}
	if o.bots >= fullCore && o.bots > o.server {
		verdict += fmt.Sprintf("; the bots' core filled first, with %s of the server's spare", percent(o.spare))
	}
	return verdict
}
