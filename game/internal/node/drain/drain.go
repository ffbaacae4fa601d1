// Package drain hands all of a node's players to other nodes, before it stops.
package drain

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/waystone-mmo/waystone/game/internal/node/session"
	"github.com/waystone-mmo/waystone/game/internal/node/task"
	"github.com/waystone-mmo/waystone/internal/cluster"
)

const (
	// Timeout is how long a drain keeps trying.
	Timeout = 20 * time.Second
	// width is how many players are handed over at once. More would only
	// lengthen the pause that each of them sees.
	width = 48
)

// ErrAlone means that there is no node to move players to.
var ErrAlone = errors.New("no other node of this world has room")

// Cluster is the part of [cluster.Node] that a drain uses.
type Cluster interface {
	Peers(context.Context) ([]cluster.Peer, error)
	MarkDraining(context.Context) error
}

// A Drainer empties one node.
type Drainer struct {
	Tasks    *task.Group
	Cluster  Cluster
	Sessions *session.Manager
	// SetPeers is told where newcomers can be sent.
	SetPeers func([]cluster.Peer)
	// VacateRooms saves the node's zones, and lets them open elsewhere.
	VacateRooms func() error

	begun atomic.Bool
}

// Draining reports whether a drain has closed the node to newcomers.
func (d *Drainer) Draining() bool { return d.begun.Load() }

// Drain closes the node to newcomers for the rest of its run, and hands its
// players to other nodes. Those who cannot be moved keep playing.
func (d *Drainer) Drain() (moved int, err error) {
	if err := d.begin(); err != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeout(d.Tasks.Context, Timeout)
	defer cancel()

	var gone atomic.Int64
	for {
		var round errgroup.Group
		round.SetLimit(width)
		var remaining, stranded atomic.Int64
		for _, s := range d.Sessions.All() {
			round.Go(func() error {
				switch err := s.MoveToPeer(ctx); {
				case err == nil:
					gone.Add(1)
				case errors.Is(err, session.ErrCannotFollow):
					stranded.Add(1)
				case s.Open():
					remaining.Add(1)
				}
				return nil
			})
		}
		_ = round.Wait() // the counters have the outcome

		switch stayed := remaining.Load() + stranded.Load(); {
		case stayed == 0:
			return int(gone.Load()), nil
		case remaining.Load() == 0 || ctx.Err() != nil:
			return int(gone.Load()), fmt.Errorf("%d could not be moved, and are still playing here", stayed)
		case d.lastOpen():
			return int(gone.Load()), fmt.Errorf("%w, so %d are still playing here", ErrAlone, stayed)
		}
		time.Sleep(task.RetryPause)
	}
}

func (d *Drainer) begin() error {
	var peers []cluster.Peer
	err := d.Tasks.Try(func(ctx context.Context) (err error) {
		peers, err = d.Cluster.Peers(ctx)
		return err
	})
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(peers, func(p cluster.Peer) bool { return p.Room > 0 }) {
		return ErrAlone
	}
	// No giving up from here on: its zones open nowhere until they are vacated.
	if err := d.Tasks.Retry(d.Cluster.MarkDraining); err != nil {
		return err
	}
	d.SetPeers(peers)
	d.begun.Store(true)
	return d.VacateRooms()
}

// lastOpen reports whether every other node has gone or is draining too, as when a
// whole cluster is stopped at once.
func (d *Drainer) lastOpen() (last bool) {
	_ = d.Tasks.Try(func(ctx context.Context) error { // without an answer, the drain goes on
		peers, err := d.Cluster.Peers(ctx)
		last = err == nil && len(peers) == 0
		return err
	})
	return last
}
