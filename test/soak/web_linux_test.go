package soak

import (
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

// besiege runs load against the portal of a game in progress, and returns by how
// many megabytes the server's peak memory grew, and the share of ticks that were late.
func besiege(t *testing.T, load func(o *outage), env ...string) (grown, late float64) {
	url := dbtest.URL(t)
	o := newOutage(t, url, url, env...)
	memory := peakMegabytes(t, o.server)
	ticks, late := o.server.Metric("waystone_ticks_total"), o.server.Metric("waystone_ticks_late_total")
	began := time.Now()

	load(o)

	ticks, late = o.server.Metric("waystone_ticks_total")-ticks, o.server.Metric("waystone_ticks_late_total")-late
	memory = peakMegabytes(t, o.server) - memory
	t.Logf("in %v, %.0f of %.0f ticks were late and peak memory grew by %.0f MB", time.Since(began).Round(100*time.Millisecond), late, ticks, memory)
	o.crowd.requireNoneLost()
	o.crowd.awaitAllPlaying()
	return memory, late / ticks
}

func peakMegabytes(t *testing.T, p *apptest.Process) (kilobytes float64) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.PID()))
	must(t, err)
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(rest, &kilobytes)
	must(t, err)
	return kilobytes / 1024
}

func TestRushOfLogins(t *testing.T) {
	share(t)
	logins := sized(20, 200)
	grown, late := besiege(t, func(o *outage) {
		var rush sync.WaitGroup
		var turnedAway atomic.Int32
		for range logins {
			rush.Go(func() {
				if err := o.login(); err != nil && strings.Contains(err.Error(), "Try again") {
					turnedAway.Add(1)
				} else if err != nil {
					t.Error(err)
				}
			})
		}
		rush.Wait()
		// On a very busy machine the queue may outlast a request's time.
		if n := int(turnedAway.Load()); n == logins || (*full && n > 0) {
			t.Errorf("%d of %d were told to try again", n, logins)
		}
	})
	if *full && late > 0 {
		t.Error("ticks were late")
	}
	if unbounded := float64(19 * logins); *full && grown > unbounded/10 {
		t.Errorf("memory grew by more than a tenth of the %.0f MB that hashing all at once would take", unbounded)
	}
}

func TestFloodOfSlowHTTPClients(t *testing.T) {
	share(t)
	beginnings := []string{
		"GET / HTTP/1.1\r\nHost: x\r\nX-Padding: " + strings.Repeat("x", 30<<10),
		"POST /api/v1/sessions HTTP/1.1\r\nHost: x\r\nContent-Length: 60000\r\n\r\n{\"username\": \"" + strings.Repeat("x", 50<<10),
	}
	// As a trusted proxy, this one address may take every place on the port.
	grown, late := besiege(t, func(o *outage) {
		for i := range sized(100, 6000) {
			conn, err := net.Dial("tcp", strings.TrimPrefix(o.server.Portal, "http://"))
			must(t, err)
			t.Cleanup(func() { conn.Close() })
			io.WriteString(conn, beginnings[i%2])
		}
		if err := o.login(); err != nil {
			t.Errorf("a login during the flood: %v", err)
		}
		if *full {
			time.Sleep(25 * time.Second) // until the server has timed them all out
		}
	}, "WAYSTONE_TRUSTED_PROXIES=127.0.0.1")
	// The benchmark's measure of a held crowd. The flood is sent from the same cores.
	if *full && late > 0.01 {
		t.Error("over 1% of ticks were late")
	}
	if *full && grown > 500 {
		t.Error("memory grew by more than the port's 2,048 connections can account for")
	}
}
