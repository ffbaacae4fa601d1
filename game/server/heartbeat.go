package server

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/waystone-mmo/waystone/internal/cluster"
)

// hangLimit is how long a zone may go without a tick before the node restarts.
const hangLimit = 15 * time.Second

// heartbeat renews the node's lease, but only while every zone ticks: to the
// rest of the cluster, a hung node is a dead one.
func (n *node) heartbeat() {
	interval := cluster.HeartbeatInterval(n.cfg.Lease)
	// Counted in beats and not by the clock, which also runs while the whole
	// process is frozen.
	var stalled time.Duration
	var cutOff bool
	n.every(interval, func() {
		if r := n.rooms.stalled(); r != nil {
			if stalled += interval; stalled >= hangLimit {
				n.crash(fmt.Errorf("zone %s has not ticked for %v", r.zone.ID(), hangLimit), nil)
				stalled = 0
			}
			return
		}
		stalled = 0

		switch err := n.renew(); {
		case errors.Is(err, cluster.ErrNodeGone):
			n.end(err)
		case err != nil && !cutOff && n.ctx.Err() == nil:
			cutOff = true
			n.log.Warn("cannot renew the lease: players keep walking, but soon nothing will be confirmed", "error", err)
		case err == nil && cutOff:
			cutOff = false
			n.log.Info("the lease is renewed again")
		}
	})
}

func (n *node) renew() error {
	began := time.Now()
	ctx, cancel := context.WithTimeout(n.ctx, n.cfg.Lease/2)
	defer cancel()

	players, queued := n.admission.count(began)
	load := cluster.Load{
		Players: players, Queued: queued, Copies: n.rooms.occupancy(),
		Saturated: players >= n.cfg.MaxPlayers || n.overloaded.Load(),
	}
	peers, err := n.member.Renew(ctx, load)
	if err != nil {
		return err
	}
	n.renewedAt.Store(&began)
	n.peers.Store(&peers)
	return nil
}

// confirming reports whether the lease certainly holds. Without it, the node
// starts no join, transfer or journey. The fences would keep those safe; this
// makes them fail at once, with a clear message.
func (n *node) confirming() bool {
	return time.Since(*n.renewedAt.Load()) < n.cfg.Lease
}
