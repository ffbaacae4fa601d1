// Package metrics counts what happens on a game server, for Prometheus.
package metrics

import (
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
)

// tickPhases label waystone_tick_phase_seconds_total, in the order of a tick.
var tickPhases = [...]string{"inbox", "movement", "timers", "systems", "replication", "recording", "send"}

// Metrics outlive a node, so no restart resets them.
type Metrics struct {
	Joins, Leaves, HandOvers, Transfers, Crashes *prometheus.CounterVec
	Saves                                        prometheus.Histogram
	// Ticking is the time spent in all zones' ticks, as a time.Duration.
	Ticking atomic.Int64
	// Collector has every metric, to be registered.
	Collector prometheus.Collector

	tickTime    prometheus.Histogram
	phases      [len(tickPhases)]prometheus.Counter
	ticks, late prometheus.Counter
	drops       *prometheus.CounterVec
}

// New returns metrics that are all zero.
func New() *Metrics {
	registry := prometheus.NewRegistry()
	auto := promauto.With(registry)
	// Known label values start at zero, so that an alert sees the first rise.
	counters := func(name, help, label string, known ...string) *prometheus.CounterVec {
		vec := auto.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{label})
		for _, value := range known {
			vec.WithLabelValues(value)
		}
		return vec
	}
	m := &Metrics{
		Collector: registry,
		tickTime: auto.NewHistogram(prometheus.HistogramOpts{
			Name: "waystone_tick_seconds", Help: "How long a zone's tick takes, with its snapshots.",
			Buckets: []float64{.001, .0025, .005, .01, .015, .02, .025, .03, .04, .05, .075, .1, .25, 1},
		}),
		ticks: auto.NewCounter(prometheus.CounterOpts{Name: "waystone_ticks_total", Help: "Ticks that were due, in all zones."}),
		late: auto.NewCounter(prometheus.CounterOpts{
			Name: "waystone_ticks_late_total", Help: "Ticks that were skipped, or whose snapshots left after the next was due.",
		}),
		Saves: auto.NewHistogram(prometheus.HistogramOpts{Name: "waystone_save_seconds", Help: "How long a save of the world takes."}),

		Joins:     counters("waystone_joins_total", "Joins, by result: ok, or the reason for refusing.", "result", "ok"),
		Leaves:    counters("waystone_leaves_total", "Sessions that ended, by reason.", "reason", "disconnected"),
		HandOvers: counters("waystone_handovers_total", "Players sent to another node.", "result", "ok", "failed"),
		Transfers: counters("waystone_transfers_total", "Transfers of items and gold.", "result", "ok", "refused", "failed"),
		Crashes:   counters("waystone_crashes_total", "Restarts after a panic or a hang.", "part", "node", "zone"),
		drops: counters("waystone_dropped_total", "Calls and messages that were refused, or found a queue full.", "what",
			"call_direction", "call_rate", "call_arguments", "outgoing_call", "zone_inbox", "chat_log"),
	}
	phases := counters("waystone_tick_phase_seconds_total", "Time spent in each phase of the tick.", "phase")
	for i, phase := range tickPhases {
		m.phases[i] = phases.WithLabelValues(phase)
	}
	return m
}

// Tick records one step of a zone, which stood for ticks that were due.
func (m *Metrics) Tick(t zone.Timing, took time.Duration, ticks, late int64) {
	m.tickTime.Observe(took.Seconds())
	for i, spent := range [...]time.Duration{t.Inbox, t.Movement, t.Timers, t.Systems, t.Replication, t.Recording, max(0, took-t.Total())} {
		m.phases[i].Add(spent.Seconds())
	}
	m.ticks.Add(float64(ticks))
	m.late.Add(float64(late))
	m.Ticking.Add(int64(took))
}

// Drop counts a call or a message that was refused.
func (m *Metrics) Drop(what string) { m.drops.WithLabelValues(what).Inc() }
