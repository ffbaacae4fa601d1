package server

import (
	"math"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/transport"
	"github.com/waystone-mmo/waystone/internal/live"
)

// report judges the node's load once a second, and tells the dashboards.
func (n *node) report() {
	var load strain
	traffic, spent := n.listener.Stats(), n.pluginTimes()
	n.every(time.Second, func() {
		r := live.Report{
			NodeID: n.member.ID, Node: n.spec.Name, World: n.cfg.World,
			SaveLag: n.saver.lag(), RestartAt: n.countdown.end(),
		}
		r.Players, r.Queued = n.admission.count(time.Now())
		late := n.describeRooms(&r)
		if r.Overloaded = load.observe(late); n.overloaded.Swap(r.Overloaded) != r.Overloaded {
			if r.Overloaded {
				n.log.Warn("ticks are late: refusing newcomers and thinning distant updates", "players", r.Players)
			} else {
				n.log.Info("ticks are on time again", "players", r.Players)
			}
		}
		n.queueing.Store(r.Queued > 0)

		traffic = describeTraffic(&r, traffic, n.listener.Stats())
		spent = n.describePlugins(&r, spent)
		live.Reports.Publish(n.cfg.Bus, r)
		n.publishMaps()
	})
}

// describeRooms reports whether most of some room's ticks were late.
func (n *node) describeRooms(report *live.Report) (late bool) {
	for _, r := range n.rooms.all() {
		ticks := r.ticks.Swap(0)
		late = 2*r.late.Swap(0) > ticks || late
		z := live.ZoneReport{
			CopyID: r.copy.ID, Zone: r.key.zone, Instance: r.key.instance, Number: r.copy.Number,
			Players: int(r.seats.Load()), Entities: int(r.entities.Load()), Tick: time.Duration(r.longest.Swap(0)),
		}
		report.Zones, report.Tick = append(report.Zones, z), max(report.Tick, z.Tick)
	}
	return late
}

func describeTraffic(report *live.Report, before, now transport.Stats) transport.Stats {
	report.BytesIn, report.BytesOut = int64(now.BytesIn-before.BytesIn), int64(now.BytesOut-before.BytesOut)
	return now
}

// pluginTimes returns each plugin's time in ticks so far, and last the whole.
func (n *node) pluginTimes() []time.Duration {
	var times []time.Duration
	for _, p := range n.runtime.Plugins() {
		times = append(times, p.Spent)
	}
	return append(times, time.Duration(n.metrics.ticking.Load()))
}

func (n *node) describePlugins(report *live.Report, before []time.Duration) (now []time.Duration) {
	now = n.pluginTimes()
	whole := max(1, now[len(now)-1]-before[len(now)-1])
	for i, p := range n.runtime.Plugins() {
		report.Plugins = append(report.Plugins, live.PluginReport{
			ID: p.ID, Version: p.Version, Panics: p.Panics, LastPanic: p.LastPanic,
			Share: min(1, float64(now[i]-before[i])/float64(whole)),
		})
	}
	return now
}

func (n *node) hearMapRequests() (cancel func()) {
	return live.MapRequests.Subscribe(n.cfg.Bus, func(copyID int64) {
		for _, r := range n.rooms.all() {
			if r.copy.ID == copyID {
				r.watchedAt.Store(new(time.Now()))
			}
		}
	})
}

func (n *node) publishMaps() {
	for _, r := range n.rooms.all() {
		if at := r.watchedAt.Load(); at == nil || time.Since(*at) > live.MapLease {
			continue
		}
		r.zone.Post(func() {
			m := live.Map{CopyID: r.copy.ID, Zone: r.key.zone, Dots: make([]live.Dot, len(r.zone.Players()))}
			for i, p := range r.zone.Players() {
				at := p.Position()
				m.Dots[i] = live.Dot{CharacterID: p.CharacterID(), Name: p.Name(), X: int(math.Round(at.X)), Z: int(math.Round(at.Z))}
			}
			n.offTick(func() { live.Maps.Publish(n.cfg.Bus, m) })
		})
	}
}
