//go:build linux

package bench

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// processTime returns the user and system time of all of a process's threads. It
// is exact, which the counts in /proc are not.
func processTime(pid int) (time.Duration, error) {
	var t unix.Timespec
	err := unix.ClockGettime(int32(^pid<<3|2), &t) // as clock_getcpuclockid makes it
	return time.Duration(t.Nano()), err
}

// idleTime returns how long a core has had nothing to run.
func idleTime(tb testing.TB, core int) time.Duration {
	tb.Helper()
	stat, err := os.ReadFile("/proc/stat")
	if err != nil {
		tb.Fatal(err)
	}
	for line := range strings.Lines(string(stat)) {
		if fields := strings.Fields(line); len(fields) > 5 && fields[0] == fmt.Sprint("cpu", core) {
			idle, _ := strconv.Atoi(fields[4])
			waiting, _ := strconv.Atoi(fields[5])
			return time.Duration(idle+waiting) * 10 * time.Millisecond
		}
	}
	tb.Fatalf("/proc/stat has no core %d", core)
	return 0
}

// A load is how busy things were, each as a share of one core.
type load struct {
	server, bots float64
	// spare is the idle part of the server's core, with PostgreSQL on it too.
	spare float64
}

// watchLoad starts to measure a server's and its bots' processes.
func watchLoad(tb testing.TB, serverPID, botsPID int) (stop func() load) {
	tb.Helper()
	read := func(pid int) time.Duration {
		t, err := processTime(pid)
		if err != nil {
			tb.Fatalf("read the time of process %d: %v", pid, err)
		}
		return t
	}
	began, server, bots, idle := time.Now(), read(serverPID), read(botsPID), idleTime(tb, serverCore)
	return func() load {
		share := func(d time.Duration) float64 { return d.Seconds() / time.Since(began).Seconds() }
		return load{share(read(serverPID) - server), share(read(botsPID) - bots), share(idleTime(tb, serverCore) - idle)}
	}
}

// perPlayerTick turns a share of a core into microseconds for a player in a tick.
func perPlayerTick(share float64, count int) float64 { return share * 1e6 / tickRate / float64(count) }
