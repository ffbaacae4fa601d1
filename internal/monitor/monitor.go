package monitor

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/waystone-mmo/waystone/internal/bus"
	"github.com/waystone-mmo/waystone/internal/live"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/uptime"
)

const (
	// reportLife is how long a node's report stands in for a newer one. Nodes
	// report each second, and the bus may drop a message.
	reportLife = 3500 * time.Millisecond
	// lagSamples is for how many seconds a peak of save lag is shown. Lag falls to
	// nothing at each save, every few seconds, and only its peaks say anything.
	lagSamples = 4
	// queryTimeout bounds the work that no request is waiting for.
	queryTimeout = 5 * time.Second
)

// A Monitor is safe for concurrent use. It hears nothing until [Monitor.Run]
// runs.
type Monitor struct {
	db  store.DBTX
	bus bus.Bus
	log *slog.Logger

	mu      sync.Mutex
	reports map[int64]heard[live.Report] // by node
	maps    map[int64]heard[live.Map]    // by zone copy
	recent  []Figures                    // one a second, oldest first
	lags    [lagSamples]float64          // the last seconds' save lags, newest first

	overviews overviewCache
}

type heard[T any] struct {
	message T
	at      time.Time
}

// New returns a monitor of the cluster that db and b belong to.
func New(db store.DBTX, b bus.Bus, log *slog.Logger) *Monitor {
	return &Monitor{
		db: db, bus: b, log: log,
		reports: map[int64]heard[live.Report]{},
		maps:    map[int64]heard[live.Map]{},
	}
}

// Run listens to the nodes and records history until ctx is done.
func (m *Monitor) Run(ctx context.Context) {
	defer live.Reports.Subscribe(m.bus, m.hearReport)()
	defer live.Maps.Subscribe(m.bus, m.hearMap)()

	// Apart, so that the charts go on while the database hangs.
	var recorder sync.WaitGroup
	defer recorder.Wait()
	recorder.Go(func() { m.record(ctx) })

	seconds := time.NewTicker(time.Second)
	defer seconds.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-seconds.C:
			m.sample(time.Now())
		}
	}
}

func (m *Monitor) hearReport(report live.Report) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.reports[report.NodeID] = heard[live.Report]{report, time.Now()}
}

// sample forgets what has gone stale, and adds one second to the history.
func (m *Monitor) sample(now time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	forget(m.reports, now)
	forget(m.maps, now)
	if len(m.recent) == recentSamples {
		m.recent = m.recent[1:]
	}
	copy(m.lags[1:], m.lags[:])
	m.lags[0] = total(m.reports, now).SaveLagMs
	m.recent = append(m.recent, m.figures(now))
}

// figures returns the cluster's figures now. The caller holds mu.
func (m *Monitor) figures(now time.Time) Figures {
	f := total(m.reports, now)
	f.SaveLagMs = max(f.SaveLagMs, slices.Max(m.lags[:]))
	return f
}

func forget[T any](messages map[int64]heard[T], now time.Time) {
	maps.DeleteFunc(messages, func(_ int64, h heard[T]) bool { return now.Sub(h.at) > reportLife })
}

// record stores uptime and each finished minute's figures until ctx is done.
func (m *Monitor) record(ctx context.Context) {
	ticker := time.NewTicker(uptime.Slot / 3)
	defer ticker.Stop()
	var stored time.Time
	for failing := false; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		attempt, cancel := context.WithTimeout(ctx, queryTimeout)
		err := uptime.Record(attempt, m.db)
		if err == nil {
			stored, err = m.storeMinutes(attempt, stored, time.Now())
		}
		cancel()
		if err != nil && !failing && ctx.Err() == nil {
			m.log.Warn("cannot record the dashboard's history", "error", err)
		}
		failing = err != nil
	}
}
