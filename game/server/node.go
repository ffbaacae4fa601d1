package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/transport"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/live"
)

const (
	// stopGrace is how long a stopping node keeps trying to save.
	stopGrace = 15 * time.Second
	// queryTimeout limits one attempt at anything in the database.
	queryTimeout = 5 * time.Second
	// retryPause separates the attempts at a write that must not be lost.
	retryPause = 500 * time.Millisecond
)

// errRestart ends a node so that another can take its place at once.
var errRestart = errors.New("restart")

// A node is one run of the server, from registering with the cluster to leaving
// it. Nothing in it outlives the run, so a restart starts clean.
type node struct {
	*Server
	member *cluster.Node
	log    *slog.Logger

	// ctx ends when the node has given up on saving, or has nothing left to save.
	ctx    context.Context
	cancel context.CancelFunc
	// ended receives the first reason to stop.
	ended chan error
	tasks sync.WaitGroup

	sessions  *roster
	admission *admission
	rooms     *rooms
	saver     *saver
	chat      chan live.ChatLine
	countdown countdown
	// These have a slot for each join and transfer that is using the database.
	joining, transferring chan struct{}

	renewedAt  atomic.Pointer[time.Time]
	peers      atomic.Pointer[[]cluster.Peer]
	draining   atomic.Bool
	overloaded atomic.Bool
	queueing   atomic.Bool

	transfersFailing atomic.Bool
}

func newNode(ctx context.Context, s *Server, member *cluster.Node) *node {
	n := &node{
		Server: s, member: member, log: s.cfg.Log.With("node", s.spec.Name),
		ended:     make(chan error, 1),
		sessions:  newRoster(),
		admission: newAdmission(s.cfg.MaxPlayers),
		chat:      make(chan live.ChatLine, maxChatBacklog),
		joining:   make(chan struct{}, maxJoining),

		transferring: make(chan struct{}, maxTransferring),
	}
	n.ctx, n.cancel = context.WithCancel(context.WithoutCancel(ctx))
	n.rooms, n.saver = newRooms(n), newSaver(n)
	n.renewedAt.Store(new(time.Now()))
	n.peers.Store(new([]cluster.Peer))
	return n
}

// run serves until ctx ends or the node fails.
func (n *node) run(ctx context.Context) error {
	// The port outlasts everything else, so that clients are told why.
	port, closePort := context.WithCancel(context.WithoutCancel(ctx))
	var listening sync.WaitGroup
	listening.Go(func() {
		err := n.listener.Serve(port, n)
		if failure, ok := errors.AsType[*transport.PanicError](err); ok {
			n.crash(fmt.Errorf("panic: %v", failure.Value), failure.Stack)
		} else if port.Err() == nil {
			n.crash(fmt.Errorf("serve the game port: %w", err), nil)
		}
	})
	for _, loop := range []func(){
		n.heartbeat, n.saver.writeBehind, n.saver.writeDepartures, n.obey, n.logChat, n.report, n.rooms.closeIdle,
	} {
		n.spawn(loop)
	}
	for _, unsubscribe := range []func(){n.hearChat(), n.hearEvictions(), n.hearMapRequests()} {
		defer unsubscribe()
	}
	n.current.Store(n)

	var cause error
	select {
	case <-ctx.Done():
		// The node may yet panic, hang or lose its lease, which cuts the drain short.
		n.spawn(func() {
			if moved, err := n.drain(); moved > 0 || err != nil && !errors.Is(err, errAlone) {
				n.log.Info("handed players to other nodes", "moved", moved, "error", err)
			}
			n.end(nil)
		})
		defer time.AfterFunc(queryTimeout+drainLimit, func() { n.end(nil) }).Stop()
		if cause = <-n.ended; errors.Is(cause, errRestart) {
			cause = nil
		}
	case cause = <-n.ended:
	}
	n.current.Store(nil)

	err := n.stop(cause == nil || errors.Is(cause, errRestart))
	closePort()
	listening.Wait()
	if errors.Is(cause, errRestart) && err != nil {
		return err
	}
	return errors.Join(cause, err)
}

// stop disconnects everyone and leaves the cluster. If the node's state can be
// trusted, it saves first.
func (n *node) stop(save bool) error {
	sessions := n.sessions.shut()
	if !save {
		n.cancel()
	}
	for _, s := range sessions {
		s.close(restarting)
	}

	var errs []error
	giveUp := time.AfterFunc(stopGrace, n.cancel)
	for _, s := range sessions {
		<-s.done
	}
	if save {
		errs = append(errs, n.saver.unsavedError(), n.rooms.close(n.rooms.all()...))
	}
	giveUp.Stop()
	n.cancel()
	n.tasks.Wait()

	ctx, cancel := context.WithTimeout(context.WithoutCancel(n.ctx), queryTimeout)
	defer cancel()
	return errors.Join(append(errs, n.member.Leave(ctx))...)
}

// end asks run to stop the node. Only the first cause counts, and nil is a clean
// stop.
func (n *node) end(cause error) {
	select {
	case n.ended <- cause:
	default:
	}
}

// spawn runs task on a goroutine that stop waits for. A panic ends the node.
func (n *node) spawn(task func()) {
	n.tasks.Go(func() {
		defer recoverTo(n.crash)
		task()
	})
}

// every calls round at each interval, until the node stops.
func (n *node) every(interval time.Duration, round func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			round()
		case <-n.ctx.Done():
			return
		}
	}
}

// try makes one attempt at work in the database. Its context does not end with
// any one session, since cancelling a query costs the pool a connection.
func (n *node) try(work func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(n.ctx, queryTimeout)
	defer cancel()
	return work(ctx)
}

// insist repeats work, which must be safe to repeat, until it succeeds. It
// returns the last error if the node stops first.
func (n *node) insist(work func(context.Context) error) error {
	for attempt := 1; ; attempt++ {
		err := n.try(work)
		if err == nil || n.ctx.Err() != nil {
			return err
		}
		if attempt == 1 && n.confirming() { // the heartbeat reports an outage once for all
			n.log.Warn("a write failed, and will be tried again", "error", err)
		}
		select {
		case <-time.After(retryPause):
		case <-n.ctx.Done():
			return err
		}
	}
}
