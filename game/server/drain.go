package server

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/waystone-mmo/waystone/internal/cluster"
)

const (
	// drainLimit is how long a drain keeps trying.
	drainLimit = 20 * time.Second
	// drainWidth is how many players are handed over at once. More would only
	// lengthen the pause that each of them sees.
	drainWidth = 48
)

var errAlone = errors.New("no other node of this world has room")

// drain closes the node to newcomers for the rest of its run, and hands its
// players to other nodes. Those who cannot be moved keep playing.
func (n *node) drain() (moved int, err error) {
	if err := n.beginDrain(); err != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeout(n.ctx, drainLimit)
	defer cancel()

	var gone atomic.Int64
	for {
		var round errgroup.Group
		round.SetLimit(drainWidth)
		var remaining, stranded atomic.Int64
		for _, s := range n.sessions.all() {
			round.Go(func() error {
				switch err := s.moveOn(ctx); {
				case err == nil:
					gone.Add(1)
				case errors.Is(err, errCannotFollow):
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
		case n.lastOpen():
			return int(gone.Load()), fmt.Errorf("%w, so %d are still playing here", errAlone, stayed)
		}
		time.Sleep(retryPause)
	}
}

func (n *node) beginDrain() error {
	var peers []cluster.Peer
	err := n.try(func(ctx context.Context) (err error) {
		peers, err = n.member.Peers(ctx)
		return err
	})
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(peers, func(p cluster.Peer) bool { return p.Room > 0 }) {
		return errAlone
	}
	// No giving up from here on: its zones open nowhere until they are vacated.
	if err := n.insist(n.member.MarkDraining); err != nil {
		return err
	}
	n.peers.Store(&peers)
	n.draining.Store(true)
	return n.rooms.vacateAll()
}

// lastOpen reports whether every other node has gone or is draining too, as when a
// whole cluster is stopped at once.
func (n *node) lastOpen() (last bool) {
	_ = n.try(func(ctx context.Context) error { // without an answer, the drain goes on
		peers, err := n.member.Peers(ctx)
		last = err == nil && len(peers) == 0
		return err
	})
	return last
}

// moveOn hands the session's player to another node, and waits for the outcome.
func (s *session) moveOn(ctx context.Context) error {
	if !s.Open() {
		return hungUp
	}
	outcome := make(chan error, 1)
	s.order(trip{done: func(err error) { outcome <- err }})
	select {
	case err := <-outcome:
		return err
	case <-s.done:
		select {
		case err := <-outcome:
			return err
		default:
			return hungUp
		}
	case <-ctx.Done():
		return ctx.Err()
	}
}
