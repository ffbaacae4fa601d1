package dashboard

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/store"
)

const (
	// overviewLife is how long everyone who asks gets the same overview.
	overviewLife = 500 * time.Millisecond

	overviewPlayers = 10
	overviewCrashes = 5
)

// An Overview is the cluster at one moment. It is shared, so nobody may change it.
type Overview struct {
	Figures Figures `json:"figures"`
	Online  int64   `json:"online"`
	Queued  int     `json:"queued"`
	// Players are the first few of those online.
	Players []lookup.Character `json:"-"`
	Nodes   []Node             `json:"nodes"`
	// Plugins has each plugin's panics on all nodes, and its highest share on any.
	Plugins []gameinfo.PluginReport `json:"plugins"`
	// Crashes are the latest few of the last day.
	Crashes []Crash `json:"crashes"`
	// Settings are left for the caller to read, into a copy: they must be current.
	Settings moderation.Settings `json:"settings"`
	// RestartAt is the end of a running countdown.
	RestartAt time.Time `json:"restart_at,omitzero"`
}

// A State says how a node or a zone is doing.
type State string

// The states.
const (
	Running    State = "running"
	Overloaded State = "overloaded"
	Draining   State = "draining"
	// Silent is registered but not reporting: starting, restarting or stuck.
	Silent State = "silent"
	// Down has let its lease run out.
	Down State = "down"
)

// A Node is one game server.
type Node struct {
	ID        int64     `json:"id,string"`
	Name      string    `json:"name"`
	World     string    `json:"world"`
	Address   string    `json:"address"`
	State     State     `json:"state"`
	Players   int       `json:"players"`
	Capacity  int       `json:"capacity"`
	TickMs    float64   `json:"tick_ms"`
	StartedAt time.Time `json:"started_at"`
	// Restarts counts the crashes of the last day.
	Restarts int    `json:"restarts"`
	Zones    []Zone `json:"zones"`
}

// A Zone is one running copy of a zone.
type Zone struct {
	CopyID   int64   `json:"id,string"`
	Zone     string  `json:"zone"`
	Number   int     `json:"number"`
	Instance string  `json:"instance,omitempty"`
	State    State   `json:"state"`
	Players  int     `json:"players"`
	Entities int     `json:"entities"`
	TickMs   float64 `json:"tick_ms"`
	// Restarts counts the last day's crashes of this zone on this node.
	Restarts int `json:"restarts"`
}

// FindZone returns the first zone copy that matches, and the node that runs it.
func (o *Overview) FindZone(matches func(Zone, Node) bool) (Zone, Node, bool) {
	for _, node := range o.Nodes {
		for _, zone := range node.Zones {
			if matches(zone, node) {
				return zone, node, true
			}
		}
	}
	return Zone{}, Node{}, false
}

type overviewCache struct {
	mu       sync.Mutex
	overview *Overview
	err      error
	until    time.Time
}

// Overview describes the cluster as it was within the last second. However many
// ask at once, the database is asked once.
func (m *Monitor) Overview(ctx context.Context) (*Overview, error) {
	c := &m.overviews
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Now().After(c.until) {
		// Others wait for this answer too, so one who leaves must not cancel it.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), queryTimeout)
		defer cancel()
		c.overview, c.err = m.loadOverview(ctx)
		c.until = time.Now().Add(overviewLife)
	}
	return c.overview, c.err
}

func (m *Monitor) loadOverview(ctx context.Context) (*Overview, error) {
	m.mu.Lock()
	reports, figures := maps.Clone(m.reports), m.figures(time.Now())
	m.mu.Unlock()

	o := &Overview{Figures: figures, Plugins: mergePlugins(reports)}
	for _, h := range reports {
		o.Queued += h.message.Queued
		if h.message.RestartAt.After(o.RestartAt) {
			o.RestartAt = h.message.RestartAt
		}
	}

	q := store.New(m.db)
	var err error
	if o.Nodes, err = loadNodes(ctx, q, reports); err != nil {
		return nil, fmt.Errorf("read nodes and zones: %w", err)
	}
	if o.Crashes, err = Crashes(ctx, m.db, lookup.Query{Limit: overviewCrashes}); err != nil {
		return nil, err
	}
	o.Crashes = slices.DeleteFunc(o.Crashes, func(c Crash) bool { return time.Since(c.At) > 24*time.Hour })
	for i := range o.Crashes {
		o.Crashes[i].Stack = ""
	}
	if o.Online, err = q.CountOnline(ctx); err != nil {
		return nil, fmt.Errorf("count players: %w", err)
	}
	if o.Players, err = lookup.Online(ctx, m.db, lookup.Query{Limit: overviewPlayers}); err != nil {
		return nil, err
	}
	return o, nil
}

func mergePlugins(reports map[int64]received[gameinfo.Report]) []gameinfo.PluginReport {
	merged := []gameinfo.PluginReport{}
	for _, node := range slices.Sorted(maps.Keys(reports)) {
		for _, p := range reports[node].message.Plugins {
			i := slices.IndexFunc(merged, func(m gameinfo.PluginReport) bool { return m.ID == p.ID })
			if i < 0 {
				merged = append(merged, p)
				continue
			}
			merged[i].Share = max(merged[i].Share, p.Share)
			merged[i].Panics += p.Panics
			merged[i].LastPanic = cmp.Or(p.LastPanic, merged[i].LastPanic)
		}
	}
	return merged
}

func loadNodes(ctx context.Context, q *store.Queries, reports map[int64]received[gameinfo.Report]) ([]Node, error) {
	rows, err := q.MonitorNodes(ctx)
	if err != nil {
		return nil, err
	}
	copies, err := q.MonitorZones(ctx)
	if err != nil {
		return nil, err
	}
	counts, err := q.CountRestarts(ctx)
	if err != nil {
		return nil, err
	}
	type place struct{ node, zone string }
	restarts := map[place]int{}
	for _, count := range counts {
		restarts[place{count.Node, count.Zone}] = int(count.Restarts)
	}

	nodes := make([]Node, len(rows))
	for i, row := range rows {
		h, reporting := reports[row.ID]
		node := Node{
			ID: row.ID, Name: row.Name, World: row.World,
			Address: net.JoinHostPort(row.Host, strconv.Itoa(int(row.Port))),
			State:   stateOf(row, reporting, h.message.Overloaded),
			Players: int(row.Players), Capacity: int(row.Capacity),
			TickMs:    milliseconds(h.message.Tick),
			StartedAt: row.StartedAt,
			Restarts:  restarts[place{row.Name, ""}],
			Zones:     []Zone{},
		}
		if reporting {
			node.Players = h.message.Players
		}
		reported := make(map[int64]gameinfo.ZoneReport, len(h.message.Zones))
		for _, zone := range h.message.Zones {
			reported[zone.CopyID] = zone
		}
		for _, placed := range copies {
			if placed.NodeID == row.ID {
				zone := zoneOf(placed, reported, node.State)
				zone.Restarts = restarts[place{row.Name, zone.Zone}]
				node.Zones = append(node.Zones, zone)
			}
		}
		nodes[i] = node
	}
	return nodes, nil
}

func stateOf(row store.MonitorNodesRow, reporting, overloaded bool) State {
	switch {
	case !row.Alive:
		return Down
	case row.Draining:
		return Draining
	case !reporting:
		return Silent
	case overloaded:
		return Overloaded
	}
	return Running
}

func zoneOf(row store.MonitorZonesRow, reports map[int64]gameinfo.ZoneReport, node State) Zone {
	zone := Zone{
		CopyID: row.ID, Zone: row.Zone, Number: int(row.Number), Instance: row.Instance,
		State: Silent, Players: int(row.Players),
	}
	if report, ok := reports[row.ID]; ok {
		zone.State = Running
		zone.Players, zone.Entities, zone.TickMs = report.Players, report.Entities, milliseconds(report.Tick)
	}
	if node == Down {
		zone.State = Down
	}
	return zone
}
