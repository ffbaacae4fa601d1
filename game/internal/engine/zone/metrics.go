package zone

import (
	"maps"
	"slices"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/waystone-mmo/waystone/game"
)

// Collectors returns the plugins' own metrics, for the server to register.
func (rt *Runtime) Collectors() []prometheus.Collector {
	return slices.Collect(maps.Values(rt.metrics))
}

func (s *setup) Counter(name, help string) game.Counter {
	counter := prometheus.NewCounter(prometheus.CounterOpts{Name: s.metricName(name), Help: help})
	s.addMetric(name, counter)
	return counter
}

func (s *setup) Gauge(name, help string) game.Gauge {
	gauge := prometheus.NewGauge(prometheus.GaugeOpts{Name: s.metricName(name), Help: help})
	s.addMetric(name, gauge)
	return gauge
}

func (s *setup) metricName(name string) string { return "waystone_" + s.plugin.ID + "_" + name }

func (s *setup) addMetric(name string, metric prometheus.Collector) {
	if s.failed(checkIdentifier("the metric name", name)) {
		return
	}
	full := s.metricName(name)
	if s.rt.metrics[full] != nil {
		s.failf("the metric %s is registered twice", full)
	}
	s.rt.metrics[full] = metric
}
