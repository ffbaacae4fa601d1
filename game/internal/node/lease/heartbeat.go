// Package lease keeps a node in the cluster, by renewing its lease with a heartbeat.
package lease

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/node/task"
	"github.com/waystone-mmo/waystone/internal/cluster"
)

// hangLimit is how long a zone may go without a tick before the node restarts.
const hangLimit = 15 * time.Second

// Config is what a [Heartbeat] needs.
type Config struct {
	Tasks *task.Group
	// Renew is [cluster.Node.Renew].
	Renew func(context.Context, cluster.Load) ([]cluster.Peer, error)
	// Length is how long the lease lasts without a heartbeat.
	Length time.Duration
	// Load returns what to report with each heartbeat.
	Load func() cluster.Load
	// Stalled returns a zone that has not ticked since the last call, or "".
	Stalled func() (zoneID string)
	// OnHang and OnLost end the node: a zone has stopped for good, or the cluster
	// has taken the node for dead.
	OnHang, OnLost func(error)
}

// A Heartbeat renews one node's lease.
type Heartbeat struct {
	cfg       Config
	renewedAt atomic.Pointer[time.Time]
	peers     atomic.Pointer[[]cluster.Peer]
}

// New returns the heartbeat of a node that has just registered.
func New(cfg Config) *Heartbeat {
	h := &Heartbeat{cfg: cfg}
	h.renewedAt.Store(new(time.Now()))
	h.SetPeers(nil)
	return h
}

// Run renews the lease, but only while every zone ticks: to the rest of the
// cluster, a hung node is a dead one.
func (h *Heartbeat) Run() {
	tasks, interval := h.cfg.Tasks, cluster.HeartbeatInterval(h.cfg.Length)
	// Counted in beats and not by the clock, which also runs while the whole
	// process is frozen.
	var stalled time.Duration
	var failing bool
	tasks.Every(interval, func() {
		if zoneID := h.cfg.Stalled(); zoneID != "" {
			if stalled += interval; stalled >= hangLimit {
				h.cfg.OnHang(fmt.Errorf("zone %s has not ticked for %v", zoneID, hangLimit))
				stalled = 0
			}
			return
		}
		stalled = 0

		switch err := h.Renew(); {
		case errors.Is(err, cluster.ErrNodeGone):
			h.cfg.OnLost(err)
		case err != nil && !failing && tasks.Context.Err() == nil:
			failing = true
			tasks.Log.Warn("the heartbeat is failing; if the lease runs out, players keep walking but nothing is confirmed", "error", err)
		case err == nil && failing:
			failing = false
			tasks.Log.Info("the heartbeat works again")
		}
	})
}

// Renew is one heartbeat.
func (h *Heartbeat) Renew() error {
	began := time.Now()
	ctx, cancel := context.WithTimeout(h.cfg.Tasks.Context, h.cfg.Length/2)
	defer cancel()
	peers, err := h.cfg.Renew(ctx, h.cfg.Load())
	if err == nil || errors.Is(err, cluster.ErrOnlyRenewed) {
		h.renewedAt.Store(&began)
	}
	if err == nil {
		h.SetPeers(peers)
	}
	return err
}

// Held reports whether the lease certainly holds.
func (h *Heartbeat) Held() bool { return time.Since(*h.renewedAt.Load()) < h.cfg.Length }

// Peers returns the world's other nodes as of the last heartbeat, least loaded first.
func (h *Heartbeat) Peers() []cluster.Peer { return *h.peers.Load() }

// SetPeers replaces that list with a newer one.
func (h *Heartbeat) SetPeers(peers []cluster.Peer) { h.peers.Store(&peers) }
