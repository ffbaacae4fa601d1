// Package report tells the dashboards about a node: its load, zones, plugins and maps.
package report

import (
	"math"
	"sync"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/net/transport"
	"github.com/waystone-mmo/waystone/game/internal/node/admission"
	"github.com/waystone-mmo/waystone/game/internal/node/metrics"
	"github.com/waystone-mmo/waystone/game/internal/node/room"
	"github.com/waystone-mmo/waystone/game/internal/node/task"
	"github.com/waystone-mmo/waystone/internal/bus"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
)

// A Reporter describes one node.
type Reporter struct {
	Tasks *task.Group
	Bus   bus.Bus
	Gate  *admission.Gate
	// Rooms returns the node's open rooms.
	Rooms func() []*room.Room
	// Begin returns a report with the node's identity, its save lag and any restart.
	Begin   func() gameinfo.Report
	Traffic func() transport.Stats
	Runtime *zone.Runtime
	Metrics *metrics.Metrics

	// mapRequests has the time at which each room's map was last asked for.
	mapRequests sync.Map
}

// Run reports once a second, and tells the gate whether ticks are late.
func (rp *Reporter) Run() {
	defer gameinfo.MapRequests.Subscribe(rp.Bus, func(copyID int64) { rp.mapRequests.Store(copyID, time.Now()) })()
	traffic, spent := rp.Traffic(), rp.pluginTimes()
	rp.Tasks.Every(time.Second, func() {
		r := rp.Begin()
		r.Players, r.Queued = rp.Gate.Count(time.Now())
		changed := rp.Gate.Observe(rp.describeRooms(&r), r.Queued)
		if r.Overloaded = rp.Gate.Overloaded(); changed && r.Overloaded {
			rp.Tasks.Log.Warn("ticks are late: refusing newcomers and thinning distant updates", "players", r.Players)
		} else if changed {
			rp.Tasks.Log.Info("ticks are on time again", "players", r.Players)
		}

		before := traffic
		traffic = rp.Traffic()
		r.BytesIn, r.BytesOut = int64(traffic.BytesIn-before.BytesIn), int64(traffic.BytesOut-before.BytesOut)
		spent = rp.describePlugins(&r, spent)
		gameinfo.Reports.Publish(rp.Bus, r)
		rp.publishMaps()
	})
}

// describeRooms reports whether most of some room's ticks were late.
func (rp *Reporter) describeRooms(report *gameinfo.Report) (anyLate bool) {
	for _, r := range rp.Rooms() {
		z, late := r.Report()
		report.Zones, report.Tick, anyLate = append(report.Zones, z), max(report.Tick, z.Tick), anyLate || late
	}
	return anyLate
}

// pluginTimes returns each plugin's time in ticks so far, and last the whole.
func (rp *Reporter) pluginTimes() []time.Duration {
	var times []time.Duration
	for _, p := range rp.Runtime.Plugins() {
		times = append(times, p.Spent)
	}
	return append(times, time.Duration(rp.Metrics.Ticking.Load()))
}

func (rp *Reporter) describePlugins(report *gameinfo.Report, before []time.Duration) (now []time.Duration) {
	now = rp.pluginTimes()
	whole := max(1, now[len(now)-1]-before[len(now)-1])
	for i, p := range rp.Runtime.Plugins() {
		report.Plugins = append(report.Plugins, gameinfo.PluginReport{
			ID: p.ID, Version: p.Version, Panics: p.Panics, LastPanic: p.LastPanic,
			Share: min(1, float64(now[i]-before[i])/float64(whole)),
		})
	}
	return now
}

// publishMaps sends the map of each room that an admin is watching.
func (rp *Reporter) publishMaps() {
	for copyID, at := range rp.mapRequests.Range {
		if time.Since(at.(time.Time)) > gameinfo.MapLease {
			rp.mapRequests.CompareAndDelete(copyID, at)
		}
	}
	for _, r := range rp.Rooms() {
		if _, watched := rp.mapRequests.Load(r.Copy.ID); !watched {
			continue
		}
		r.Zone.Post(func() {
			m := gameinfo.Map{CopyID: r.Copy.ID, Zone: r.Key.Zone, Dots: make([]gameinfo.Dot, len(r.Zone.Players()))}
			for i, p := range r.Zone.Players() {
				at := p.Position()
				m.Dots[i] = gameinfo.Dot{CharacterID: p.CharacterID(), Name: p.Name(), X: toCentimetre(at.X), Y: toCentimetre(at.Y), Z: toCentimetre(at.Z)}
			}
			rp.Tasks.Detach(func() { gameinfo.Maps.Publish(rp.Bus, m) })
		})
	}
}

// toCentimetre rounds metres, which keeps a map's message short.
func toCentimetre(metres float64) float64 { return math.Round(metres*100) / 100 }
