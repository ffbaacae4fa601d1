package gametest

import (
	"slices"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/waystone-mmo/waystone/game"
)

// ChatLog returns every line that has been published.
func (w *World) ChatLog() []game.ChatLine { return slices.Clone(w.chatLog) }

// Metric returns the value of a plugin's counter or gauge, by its full name.
func (w *World) Metric(name string) float64 {
	w.t.Helper()
	registry := prometheus.NewRegistry()
	registry.MustRegister(w.runtime.Collectors()...)
	families, err := registry.Gather()
	for _, family := range families {
		if family.GetName() == name {
			metric := family.GetMetric()[0]
			return metric.GetCounter().GetValue() + metric.GetGauge().GetValue()
		}
	}
	w.t.Fatalf("no plugin has the metric %s (%v)", name, err)
	return 0
}
