package cli

import (
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// registerMetrics adds what every kind of process reports.
func (p *process) registerMetrics() {
	p.metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(p.metrics)
	with.NewGauge(prometheus.GaugeOpts{
		Name: "waystone_build_info", Help: "1, with the version as a label.", ConstLabels: prometheus.Labels{"version": version()},
	}).Set(1)
	with.NewCounterFunc(prometheus.CounterOpts{
		Name: "waystone_bus_dropped_total", Help: "Bus messages that did not reach every subscriber.",
	}, func() float64 { return float64(p.bus.Dropped()) })
	with.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "waystone_database_connections_busy", Help: "Connections of the pools that are in use.",
	}, p.db.total(func(s *pgxpool.Stat) float64 { return float64(s.AcquiredConns()) }))
	with.NewCounterFunc(prometheus.CounterOpts{
		Name: "waystone_database_wait_seconds_total", Help: "Time spent waiting for a connection of the pools.",
	}, p.db.total(func(s *pgxpool.Stat) float64 { return s.EmptyAcquireWaitTime().Seconds() }))
	with.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "waystone_database_up", Help: "1 if the database takes writes.",
	}, func() float64 {
		if !p.reaper.DatabaseUp() {
			return 0
		}
		return 1
	})
}
