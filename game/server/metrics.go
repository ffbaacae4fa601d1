package server

import (
	"fmt"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/waystone-mmo/waystone/game/internal/zone"
)

// tickPhases label waystone_tick_phase_seconds_total, in the order of a tick.
var tickPhases = [...]string{"inbox", "movement", "timers", "systems", "replication", "send"}

// metrics count what happens. They outlive a node, so no restart resets them.
// What is measured on demand is in [gauges].
type metrics struct {
	tickTime    prometheus.Histogram
	phases      [len(tickPhases)]prometheus.Counter
	ticks, late prometheus.Counter
	saves       prometheus.Histogram

	joins, leaves, handOvers, transfers, crashes, drops *prometheus.CounterVec

	// ticking is the time spent in all zones' ticks, as a time.Duration.
	ticking atomic.Int64
}

func registerMetrics(s *Server) (*metrics, error) {
	var all []prometheus.Collector
	// Known label values start at zero, so that an alert sees the first rise.
	counters := func(name, help, label string, known ...string) *prometheus.CounterVec {
		vec := prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{label})
		for _, value := range known {
			vec.WithLabelValues(value)
		}
		all = append(all, vec)
		return vec
	}
	m := &metrics{
		tickTime: prometheus.NewHistogram(prometheus.HistogramOpts{
			Name: "waystone_tick_seconds", Help: "How long a zone's tick takes, with its snapshots.",
			Buckets: []float64{.001, .0025, .005, .01, .015, .02, .025, .03, .04, .05, .075, .1, .25, 1},
		}),
		ticks: prometheus.NewCounter(prometheus.CounterOpts{Name: "waystone_ticks_total", Help: "Ticks that were due, in all zones."}),
		late: prometheus.NewCounter(prometheus.CounterOpts{
			Name: "waystone_ticks_late_total", Help: "Ticks that were skipped, or whose snapshots left after the next was due.",
		}),
		saves: prometheus.NewHistogram(prometheus.HistogramOpts{Name: "waystone_save_seconds", Help: "How long a save of the world takes."}),

		joins:     counters("waystone_joins_total", "Joins, by result: ok, or the reason for refusing.", "result", "ok"),
		leaves:    counters("waystone_leaves_total", "Sessions that ended, by reason.", "reason", hungUp.Reason),
		handOvers: counters("waystone_handovers_total", "Players sent to another node.", "result", "ok", "failed"),
		transfers: counters("waystone_transfers_total", "Transfers of items and gold.", "result", "ok", "refused", "failed"),
		crashes:   counters("waystone_crashes_total", "Restarts after a panic or a hang.", "part", "node", "zone"),
		drops: counters("waystone_dropped_total", "Calls and messages that were refused, or found a queue full.", "what",
			"call_direction", "call_rate", "call_arguments", "outgoing_call", "zone_inbox", "chat_log"),
	}
	phases := counters("waystone_tick_phase_seconds_total", "Time spent in each phase of the tick.", "phase")
	for i, phase := range tickPhases {
		m.phases[i] = phases.WithLabelValues(phase)
	}

	all = append(all, m.tickTime, m.ticks, m.late, m.saves, gauges{s})
	for _, collector := range append(all, s.runtime.Collectors()...) {
		if err := s.cfg.Metrics.Register(collector); err != nil {
			return nil, fmt.Errorf("register the game server's metrics: %w", err)
		}
	}
	return m, nil
}

func (m *metrics) tick(t zone.Timing, took time.Duration, ticks, late int64) {
	m.tickTime.Observe(took.Seconds())
	for i, spent := range [...]time.Duration{t.Inbox, t.Movement, t.Timers, t.Systems, t.Replication, max(0, took-t.Total())} {
		m.phases[i].Add(spent.Seconds())
	}
	m.ticks.Add(float64(ticks))
	m.late.Add(float64(late))
	m.ticking.Add(int64(took))
}

func (m *metrics) drop(what string) { m.drops.WithLabelValues(what).Inc() }
