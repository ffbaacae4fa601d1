package cli

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// scrapePing is how long a hung database holds up /metrics.
const scrapePing = time.Second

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
		Name: "waystone_database_connections_busy", Help: "Connections of the pool that are in use.",
	}, func() float64 { return float64(p.db.pool.Stat().AcquiredConns()) })
	with.NewCounterFunc(prometheus.CounterOpts{
		Name: "waystone_database_wait_seconds_total", Help: "Time spent waiting for a connection of the pool.",
	}, func() float64 { return p.db.pool.Stat().EmptyAcquireWaitTime().Seconds() })
	with.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "waystone_database_up", Help: "1 if the database answers.",
	}, func() float64 {
		ctx, cancel := context.WithTimeout(context.Background(), scrapePing)
		defer cancel()
		if p.db.pool.Ping(ctx) != nil {
			return 0
		}
		return 1
	})
}
