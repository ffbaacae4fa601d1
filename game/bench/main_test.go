//go:build linux

package bench

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/test/apptest"
)

var (
	duration     = flag.Duration("duration", time.Minute, "how long each run is measured; the churn run is ten times as long")
	players      = counts("players", "the crowds to try over plain ENet", 250, 500, 2500, 3500, 5000)
	dtlsPlayers  = counts("dtls-players", "the crowds to try over DTLS", 500, 1500, 2500)
	godotPlayers = counts("godot-players", "the crowds to try on the Godot baseline, until one is not held", 500, 750, 1000, 1250, 1500)
	chartFile    = flag.String("chart", "", "write the chart of Capacity to this SVG `file`")
	profileDir   = flag.String("profiles", "", "write a CPU and a heap profile of the server in each run to this `folder`")
)

// The cores. PostgreSQL shares the server's.
const serverCore, botsCore = 0, 1

func counts(name, usage string, defaults ...int) *[]int {
	flag.Func(name, fmt.Sprintf("%s, comma-separated (default %v)", usage, defaults), func(list string) error {
		defaults = nil
		for field := range strings.SplitSeq(list, ",") {
			n, err := strconv.Atoi(strings.TrimSpace(field))
			if err != nil || n < 1 {
				return fmt.Errorf("%q is not a number of players", field)
			}
			defaults = append(defaults, n)
		}
		return nil
	})
	return &defaults
}

// The programs that Waystone is compared with need processes of their own, to be
// pinned and measured. This binary becomes one when jobVariable is set.
const jobVariable = "BENCH_JOB"

// A job says which program to be.
type job struct {
	Role     string
	Addr     string
	Count    int
	Size     int           // of the datagrams that it sends
	Duration time.Duration // for which the floor's server measures itself
}

var roles = map[string]func(job) (result any, err error){
	"floor server":  serveFloor,
	"floor clients": loadFloor,
	"godot clients": loadGodot,
}

func TestMain(m *testing.M) {
	var j job
	if json.Unmarshal([]byte(os.Getenv(jobVariable)), &j) != nil {
		m.Run()
		return
	}
	result, err := roles[j.Role](j)
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(result)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func (j job) start(tb testing.TB, core int) *apptest.Process {
	tb.Helper()
	encoded, _ := json.Marshal(j)
	cmd := pinned(tb, core, os.Args[0])
	cmd.Env = append(os.Environ(), jobVariable+"="+string(encoded))
	return apptest.Launch(tb, cmd)
}

// pinning returns the command that runs another on one core.
func pinning(tb testing.TB, core int) []string {
	tb.Helper()
	if runtime.NumCPU() < 2 {
		tb.Skip("the benchmark needs two cores")
	}
	return []string{apptest.Need(tb, "taskset"), "--cpu-list", strconv.Itoa(core)}
}

func pinned(tb testing.TB, core int, args ...string) *exec.Cmd {
	tb.Helper()
	line := append(pinning(tb, core), args...)
	return exec.Command(line[0], line[1:]...)
}

// awaitLine waits for a process to write text to its standard error.
func awaitLine(tb testing.TB, p *apptest.Process, text string) {
	tb.Helper()
	for !strings.Contains(p.Log(), text) {
		if p.Exited() {
			tb.Fatalf("it ended before saying %q:\n%s", text, p.Log())
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// resultOf waits for a process to end, and decodes the JSON that it printed.
func resultOf[T any](tb testing.TB, p *apptest.Process) (result T) {
	tb.Helper()
	ended := p.Wait()
	if err := json.Unmarshal([]byte(ended.Stdout), &result); err != nil {
		tb.Fatalf("exit code %d, and no result: %v\n%s", ended.Code, err, ended.Stderr)
	}
	return result
}
