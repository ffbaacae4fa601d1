package bots

import (
	"maps"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/snapshot"
)

// State is where a client stands.
type State struct {
	// Node is the HOST:PORT of the game server, or empty during an outage.
	Node string
	// Zone, Entity and Character are as the server last said on entering.
	Zone      string
	Entity    int64
	Character string
	// Ticket is the newest resume ticket.
	Ticket string
	// Seeing is whether a snapshot of this zone has come. Until then Position is 0.
	Seeing bool
	// Position is the server's, without prediction.
	Position game.Vec3
}

// Stats are a client's totals, over all its connections.
type Stats struct {
	// Snapshots counts those that were applied, and Poses the positions of others
	// in them.
	Snapshots, Poses uint64
	// Inputs counts the steps that were sent.
	Inputs uint64
	// Received and Sent are bytes of UDP or WebSocket payload.
	Received, Sent     uint64
	HandOvers, Resumes int
	// Pauses has the gap in the snapshots at each hand-over and resumption.
	Pauses []time.Duration
}

// An Entity is something that a client sees.
type Entity struct {
	ID       int64
	Name     string
	Player   bool
	Position game.Vec3
	// Components has the bytes of each kind. They must not be changed. [Read]
	// decodes those of the contract.
	Components map[uint8][]byte

	kinds kinds
}

// count adds what has arrived on l to the totals.
func (c *Client) count(l *link, now time.Time) {
	if l.snapshots == 0 {
		return
	}
	if c.switched && !c.lastSeen.IsZero() {
		c.stats.Pauses = append(c.stats.Pauses, now.Sub(c.lastSeen))
	}
	c.stats.Snapshots += uint64(l.snapshots)
	c.stats.Poses += l.view.Poses - l.poses
	l.snapshots, l.poses = 0, l.view.Poses
	c.switched, c.lastSeen = false, now
}

// view returns nil unless the client is seeing. It needs mu to be held.
func (c *Client) view() *snapshot.View {
	if c.link == nil || !c.link.seeing() {
		return nil
	}
	return c.link.view
}

// State returns where the client stands now.
func (c *Client) State() State {
	c.mu.Lock()
	defer c.mu.Unlock()
	state := c.state
	if c.link != nil {
		state.Node = c.link.node
	}
	if view := c.view(); view != nil {
		state.Seeing, state.Position = true, game.Vec3{X: view.Own.X, Y: view.Own.Y, Z: view.Own.Z}
	}
	return state
}

// Stats returns the totals so far.
func (c *Client) Stats() Stats {
	c.mu.Lock()
	defer c.mu.Unlock()
	stats := c.stats
	stats.Pauses = slices.Clone(stats.Pauses)
	if c.link != nil {
		c.link.addTraffic(&stats)
	}
	return stats
}

// Others returns the entities in view, apart from the client's own.
func (c *Client) Others() []Entity {
	c.mu.Lock()
	defer c.mu.Unlock()
	var others []Entity
	if view := c.view(); view != nil {
		for seen := range view.Others() {
			others = append(others, c.entityOf(seen))
		}
	}
	return others
}

// Sees returns an entity in view that has this name, if there is one.
func (c *Client) Sees(name string) (Entity, bool) {
	for _, e := range c.Others() {
		if e.Name == name {
			return e, true
		}
	}
	return Entity{}, false
}

// Component returns the bytes of a component of the client's own entity, or nil.
func (c *Client) Component(kind uint8) []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	if view := c.view(); view != nil && view.Self() != nil {
		return view.Self().Component(kind)
	}
	return nil
}

// Self returns the client's own entity, once it has come into view.
func (c *Client) Self() (Entity, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	view := c.view()
	if view == nil || view.Self() == nil {
		return Entity{}, false
	}
	self := c.entityOf(*view.Self())
	self.Position = game.Vec3(view.Own.Position())
	return self, true
}

func (c *Client) entityOf(seen snapshot.Seen) Entity {
	return Entity{
		ID:         int64(seen.ID),
		Name:       string(seen.Component(snapshot.KindName)),
		Player:     seen.Has(snapshot.KindLook),
		Position:   game.Vec3{X: float64(seen.X), Y: float64(seen.Y), Z: float64(seen.Z)},
		Components: maps.Collect(seen.Components()),
		kinds:      c.link.kinds,
	}
}
