package dashboard

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/waystone-mmo/waystone/internal/bus"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/store"
)

const (
	// reportLife is how long a node's report counts while no newer one comes. Nodes
	// report each second, and the bus may drop a message.
	reportLife = 3500 * time.Millisecond
	// countLife is how long the database's count of players is used while no newer one comes.
	countLife = 2 * queryTimeout
	// lagSamples is for how many seconds a peak of save lag is shown. Lag falls to
	// nothing at each save, every few seconds, and only its peaks say anything.
	lagSamples = 4
	// queryTimeout bounds the work that no request is waiting for.
	queryTimeout = 5 * time.Second
)

// A Monitor is safe for concurrent use. It receives nothing until [Monitor.Run]
// runs.
type Monitor struct {
	db  store.DBTX
	bus bus.Bus
	log *slog.Logger

	mu       sync.Mutex
	reports  map[int64]received[gameinfo.Report] // by node
	maps     map[int64]received[gameinfo.Map]    // by zone copy
	recent   []Figures                           // one a second, oldest first
	lags     [lagSamples]float64                 // the last seconds' save lags, newest first
	online   received[int64]                     // the database's count of players
	restored bool                                // whether recent has what earlier processes stored

	overviews overviewCache
}

type received[T any] struct {
	message T
	at      time.Time
}

// New returns a monitor of the cluster that db and b belong to.
func New(db store.DBTX, b bus.Bus, log *slog.Logger) *Monitor {
	return &Monitor{
		db: db, bus: b, log: log,
		reports: map[int64]received[gameinfo.Report]{},
		maps:    map[int64]received[gameinfo.Map]{},
	}
}

// Run listens to the nodes and records history until ctx is done.
func (m *Monitor) Run(ctx context.Context) {
	defer gameinfo.Reports.Subscribe(m.bus, m.onReport)()
	defer gameinfo.Maps.Subscribe(m.bus, m.onMap)()

	// Apart, so that the charts go on while the database hangs.
	var recorder sync.WaitGroup
	defer recorder.Wait()
	recorder.Go(func() { m.record(ctx) })
	recorder.Go(func() { m.countPlayers(ctx) })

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

func (m *Monitor) onReport(report gameinfo.Report) {
	m.mu.Lock()
	defer m.mu.Unlock()
	// A node that restarts has a new id, and its last report must not count as well.
	maps.DeleteFunc(m.reports, func(_ int64, old received[gameinfo.Report]) bool {
		return report.Node != "" && old.message.Node == report.Node
	})
	m.reports[report.NodeID] = received[gameinfo.Report]{report, time.Now()}
}

// sample forgets what has gone stale, and adds one second to the history.
func (m *Monitor) sample(now time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	dropStale(m.reports, now)
	dropStale(m.maps, now)
	m.recent = m.recent[max(0, len(m.recent)+1-recentSamples):]
	copy(m.lags[1:], m.lags[:])
	m.lags[0] = total(m.reports, now).SaveLagMs
	m.recent = append(m.recent, m.figures(now))
}

// figures returns the cluster's figures now. The caller holds mu.
func (m *Monitor) figures(now time.Time) Figures {
	f := total(m.reports, now)
	f.SaveLagMs = max(f.SaveLagMs, slices.Max(m.lags[:]))
	if now.Sub(m.online.at) <= countLife {
		f.Players = int32(m.online.message)
	}
	return f
}

func dropStale[T any](messages map[int64]received[T], now time.Time) {
	maps.DeleteFunc(messages, func(_ int64, h received[T]) bool { return now.Sub(h.at) > reportLife })
}

// countPlayers asks the database each second how many are online. The sum of the
// nodes' reports counts a player twice who has just moved from one node to another,
// so it serves only while the database is away, when nobody can move.
func (m *Monitor) countPlayers(ctx context.Context) {
	for {
		attempt, cancel := context.WithTimeout(ctx, queryTimeout)
		if online, err := store.New(m.db).CountOnline(attempt); err == nil {
			m.mu.Lock()
			m.online = received[int64]{online, time.Now()}
			m.mu.Unlock()
		}
		cancel()
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
		}
	}
}
