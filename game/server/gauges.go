package server

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

var (
	playersDesc     = prometheus.NewDesc("waystone_players", "Players on this node.", nil, nil)
	capacityDesc    = prometheus.NewDesc("waystone_players_max", "This node's player cap.", nil, nil)
	zonesDesc       = prometheus.NewDesc("waystone_zones", "Zone copies that this node runs.", nil, nil)
	entitiesDesc    = prometheus.NewDesc("waystone_entities", "Entities in them, players included.", nil, nil)
	overloadedDesc  = prometheus.NewDesc("waystone_overloaded", "1 while late ticks keep newcomers out.", nil, nil)
	leaseDesc       = prometheus.NewDesc("waystone_lease_held", "1 while this node's lease certainly holds.", nil, nil)
	saveLagDesc     = prometheus.NewDesc("waystone_save_lag_seconds", "Age of the newest complete save.", nil, nil)
	recordingDesc   = prometheus.NewDesc("waystone_recording_bytes", "Memory that the zones' recordings take.", nil, nil)
	queueDesc       = prometheus.NewDesc("waystone_queue_depth", "What is waiting in each queue.", []string{"queue"}, nil)
	packetsDesc     = prometheus.NewDesc("waystone_packets_total", "Datagrams and WebSocket messages.", []string{"direction"}, nil)
	bytesDesc       = prometheus.NewDesc("waystone_bytes_total", "Their payload.", []string{"direction"}, nil)
	lostDesc        = prometheus.NewDesc("waystone_packets_dropped_total", "Packets that the game port dropped.", []string{"reason"}, nil)
	pluginTimeDesc  = prometheus.NewDesc("waystone_plugin_seconds_total", "Each plugin's time in ticks.", []string{"plugin"}, nil)
	pluginPanicDesc = prometheus.NewDesc("waystone_plugin_panics_total", "Panics in each plugin's handlers.", []string{"plugin"}, nil)
)

// gauges are the metrics that are read from the server when it is scraped.
type gauges struct{ server *Server }

// Describe implements prometheus.Collector. It sends nothing, which leaves the
// registry to check what Collect sends.
func (gauges) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (g gauges) Collect(out chan<- prometheus.Metric) {
	gauge := func(desc *prometheus.Desc, value float64, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
	}
	counter := func(desc *prometheus.Desc, value float64, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.CounterValue, value, labels...)
	}

	port := g.server.listener.Stats()
	counter(packetsDesc, float64(port.PacketsIn), "in")
	counter(packetsDesc, float64(port.PacketsOut), "out")
	counter(bytesDesc, float64(port.BytesIn), "in")
	counter(bytesDesc, float64(port.BytesOut), "out")
	for reason, count := range map[string]uint64{
		"overflow": port.Overflowed, "unsent": port.Unsent, "malformed": port.Rejected,
		"limited": port.Limited, "slow_client": port.Skipped,
	} {
		counter(lostDesc, float64(count), reason)
	}
	for _, p := range g.server.runtime.Plugins() {
		counter(pluginTimeDesc, p.Spent.Seconds(), p.ID)
		counter(pluginPanicDesc, float64(p.Panics), p.ID)
	}
	recorded := 0
	for _, reel := range g.server.runtime.Recordings().Reels() {
		recorded += reel.Size()
	}
	gauge(recordingDesc, float64(recorded))
	gauge(capacityDesc, float64(g.server.cfg.MaxPlayers))
	gauge(queueDesc, float64(port.Pending), "handshakes")

	n := g.server.current.Load()
	gauge(leaseDesc, oneIf(n != nil && n.lease.Held()))
	if n == nil {
		gauge(playersDesc, 0)
		return
	}
	var entities, inbox int
	rooms := n.rooms.All()
	for _, r := range rooms {
		entities += r.Entities()
		inbox += r.Zone.Waiting()
	}
	players, queued := n.gate.Count(time.Now())
	gauge(playersDesc, float64(players))
	gauge(zonesDesc, float64(len(rooms)))
	gauge(entitiesDesc, float64(entities))
	gauge(overloadedDesc, oneIf(n.gate.Overloaded()))
	gauge(saveLagDesc, n.saver.Lag().Seconds())
	gauge(queueDesc, float64(queued), "login")
	gauge(queueDesc, float64(inbox), "zone_inbox")
	gauge(queueDesc, float64(n.chat.Backlog()), "chat_log")
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
