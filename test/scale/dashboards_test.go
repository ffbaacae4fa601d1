package scale_test

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/webtest"
)

// watched is how long the dashboards are watched. They change once a second.
const watched = 10 * time.Second

// BenchmarkDashboards counts the queries that open dashboards cause, and the
// updates that the worst served of them gets. Each has a session of its own, and
// the roles are mixed. It fails if 200 cause over twice the queries of one.
func BenchmarkDashboards(b *testing.B) {
	var ofOne float64
	for _, c := range []struct{ open, stalled int }{{0, 0}, {1, 0}, {200, 0}, {200, 1}} {
		b.Run(fmt.Sprintf("open=%d,stalled=%d", c.open, c.stalled), func(b *testing.B) {
			env := webtest.Start(b)
			ctx, stop := context.WithCancel(b.Context())
			var readers sync.WaitGroup
			defer readers.Wait()
			defer stop()

			updates := make([][]time.Time, c.open)
			for i := range c.open + c.stalled {
				name := fmt.Sprint("staff", i)
				env.Account(name, rules.Roles[1+i%3])
				browser := env.Admin().From(fmt.Sprint("192.0.2.", i)).LogIn(name)
				if i < c.open {
					lines := open(ctx, b, browser)
					readers.Go(func() { updates[i] = arrivals(lines) })
				} else {
					_, handler := env.Server.Handlers()
					readers.Go(func() { stall(ctx, handler, browser) })
				}
			}

			start, before := time.Now(), env.Pool.Stat().AcquireCount()
			for b.Loop() {
				time.Sleep(watched)
			}
			queries, end := env.Pool.Stat().AcquireCount()-before, time.Now()
			stop()
			readers.Wait()

			rate := float64(queries) / end.Sub(start).Seconds()
			if c.open == 1 {
				ofOne = rate
			} else if ofOne > 0 && rate > 2*ofOne {
				b.Errorf("%.0f queries a second, where one dashboard causes %.0f", rate, ofOne)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(rate, "queries/s")
			if c.open > 0 {
				b.ReportMetric(longestGap(updates, end).Seconds(), "longest-gap-s")
			}
		})
	}
}

func open(ctx context.Context, b *testing.B, browser *webtest.Client) *bufio.Scanner {
	b.Helper()
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, browser.Base+"/live/", nil)
	response, err := browser.HTTP.Do(request)
	if err != nil || response.StatusCode != http.StatusOK {
		b.Fatal(response, err)
	}
	return bufio.NewScanner(response.Body)
}

func arrivals(lines *bufio.Scanner) []time.Time {
	times := []time.Time{time.Now()}
	for lines.Scan() {
		if strings.Contains(lines.Text(), "now-players") {
			times = append(times, time.Now())
		}
	}
	return times
}

func longestGap(updates [][]time.Time, end time.Time) (longest time.Duration) {
	for _, times := range updates {
		for i, next := range append(times[1:], end) {
			longest = max(longest, next.Sub(times[i]))
		}
	}
	return longest
}

// stall opens a dashboard whose writes block, as they do once a client has stopped
// reading and the sockets' buffers, which would take minutes to fill, are full.
func stall(ctx context.Context, handler http.Handler, browser *webtest.Client) {
	request := httptest.NewRequestWithContext(ctx, http.MethodGet, "/live/", nil)
	address, _ := url.Parse(browser.Base)
	request.AddCookie(browser.HTTP.Jar.Cookies(address)[0])
	handler.ServeHTTP(stalledWriter{httptest.NewRecorder(), ctx.Done()}, request)
}

type stalledWriter struct {
	*httptest.ResponseRecorder
	done <-chan struct{}
}

func (stalledWriter) SetReadDeadline(time.Time) error  { return nil }
func (stalledWriter) SetWriteDeadline(time.Time) error { return nil }

func (w stalledWriter) Write(p []byte) (int, error) {
	if strings.HasPrefix(string(p), "data:") {
		<-w.done
	}
	return len(p), nil
}
