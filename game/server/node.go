package server

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/net/transport"
	"github.com/waystone-mmo/waystone/game/internal/node/admission"
	"github.com/waystone-mmo/waystone/game/internal/node/chat"
	"github.com/waystone-mmo/waystone/game/internal/node/clips"
	"github.com/waystone-mmo/waystone/game/internal/node/drain"
	"github.com/waystone-mmo/waystone/game/internal/node/jobs"
	"github.com/waystone-mmo/waystone/game/internal/node/join"
	"github.com/waystone-mmo/waystone/game/internal/node/lease"
	"github.com/waystone-mmo/waystone/game/internal/node/messages"
	"github.com/waystone-mmo/waystone/game/internal/node/operations"
	"github.com/waystone-mmo/waystone/game/internal/node/presence"
	"github.com/waystone-mmo/waystone/game/internal/node/ratelimit"
	"github.com/waystone-mmo/waystone/game/internal/node/reason"
	"github.com/waystone-mmo/waystone/game/internal/node/report"
	"github.com/waystone-mmo/waystone/game/internal/node/room"
	"github.com/waystone-mmo/waystone/game/internal/node/save"
	"github.com/waystone-mmo/waystone/game/internal/node/session"
	"github.com/waystone-mmo/waystone/game/internal/node/staff"
	"github.com/waystone-mmo/waystone/game/internal/node/task"
	"github.com/waystone-mmo/waystone/game/internal/node/transfer"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
)

const (
	// stopGrace is how long a stopping node keeps trying to save.
	stopGrace = 15 * time.Second
	// maxJoining and maxTransferring bound the joins and transfers that use the
	// database at once, so that a crowd of one kind does not queue ahead of the other.
	maxJoining      = 6
	maxTransferring = 6
)

// errRestart ends a node so that another can take its place at once.
var errRestart = errors.New("restart")

// A node is one run of the server, from registering with the cluster to leaving
// it. It wires the parts together, and starts and stops them. Nothing in it
// outlives the run, so a restart starts clean.
type node struct {
	*Server
	member *cluster.Node
	// ended receives the first reason to stop.
	ended chan error

	tasks      *task.Group
	gate       *admission.Gate
	rooms      *room.Manager
	lease      *lease.Heartbeat
	saver      *save.Saver
	sessions   *session.Manager
	drainer    *drain.Drainer
	joins      *join.Handler
	staff      *staff.Runner
	chat       *chat.Relay
	messages   *messages.Deliverer
	presence   *presence.Tracker
	jobs       jobs.Runner
	limits     *ratelimit.Limiter
	transfers  *transfer.Committer
	operations *operations.Runner
	reporter   *report.Reporter
	filer      *clips.Filer
}

func newNode(ctx context.Context, s *Server, member *cluster.Node) *node {
	cfg, tasks := s.cfg, task.NewGroup(ctx, s.cfg.Log.With("node", s.spec.Name))
	n := &node{Server: s, member: member, ended: make(chan error, 1), tasks: tasks, gate: admission.NewGate(cfg.MaxPlayers, cfg.MaxPerAccount)}
	n.rooms = room.NewManager(room.Config{
		Tasks: tasks, Cluster: member, NodeID: member.ID, Runtime: s.runtime, Listener: s.listener, Metrics: s.metrics,
		MaxPlayers: cfg.MaxPlayers, ZoneIdle: cfg.ZoneIdle, Thin: n.gate.PastCapacity, OnCrash: n.recordCrash,
		Host: func(zoneID string) zone.Host { return host{n.transfers, n, zoneID} },
	})
	n.lease = lease.New(lease.Config{
		Tasks: tasks, Renew: member.Renew, Length: cfg.Lease, Load: n.load, Stalled: n.rooms.Stalled,
		OnHang: func(cause error) { n.crash(cause, nil) }, OnLost: n.end,
	})
	tasks.LeaseHeld, tasks.OnPanic = n.lease.Held, n.crash
	n.saver = save.New(save.Config{
		Tasks: tasks, Store: member, Rooms: n.rooms, Metrics: s.metrics, Interval: cfg.SaveEvery, OnLost: n.lostCharacter,
	})
	n.sessions = &session.Manager{
		Tasks: tasks, Cluster: member, DB: cfg.Pool, Signer: s.signer, Groups: s.groups, Rooms: n.rooms,
		Metrics: s.metrics, Depart: n.saver.Depart, OnMove: n.moved,
	}
	n.messages = &messages.Deliverer{Tasks: tasks, Outbox: cfg.Game.outbox(cfg.Bus), Sessions: n.sessions, Kinds: s.runtime.MessageKinds()}
	n.presence = presence.NewTracker(func(ctx context.Context, ids []int64) ([]game.Whereabouts, error) {
		return cfg.Game.directory(cfg.Bus).Presence(ctx, nil, ids...)
	})
	n.jobs = jobs.Runner{Tasks: tasks, Queue: cfg.Game.jobs(), NodeID: member.ID}
	n.drainer = &drain.Drainer{
		Tasks: tasks, Cluster: member, Sessions: n.sessions, SetPeers: n.lease.SetPeers, VacateRooms: n.rooms.VacateAll,
	}
	n.joins = &join.Handler{
		Tasks: tasks, Cluster: member, Pool: cfg.Pool, Bus: cfg.Bus, Signer: s.signer, Gate: n.gate, Sessions: n.sessions,
		World: cfg.World, ContentHash: cfg.Game.Hash(), Peers: n.lease.Peers, Draining: n.drainer.Draining,
		Components: join.ComponentsOf(s.runtime.Components()), Slots: make(chan struct{}, maxJoining),
	}
	cutter := &clips.Cutter{Pool: cfg.Pool, Runtime: s.runtime}
	n.staff = &staff.Runner{
		Tasks: tasks, Pool: cfg.Pool, NodeID: member.ID, Rooms: n.rooms, Sessions: n.sessions,
		Saver: n.saver, Drainer: n.drainer, Cutter: cutter, Restart: func() { n.end(errRestart) },
	}
	n.limits = &ratelimit.Limiter{Bus: cfg.Bus, NodeID: member.ID}
	n.filer = &clips.Filer{Cutter: cutter, Log: tasks.Log, World: cfg.World, NodeID: member.ID, Spend: n.limits.Spend}
	n.chat = chat.NewRelay(chat.Config{Tasks: tasks, DB: cfg.Pool, Bus: cfg.Bus, Metrics: s.metrics, World: cfg.World, Rooms: n.rooms.All})
	n.transfers = &transfer.Committer{Tasks: tasks, Pool: cfg.Pool, Metrics: s.metrics, Slots: make(chan struct{}, maxTransferring)}
	n.operations = operations.New(operations.Config{
		Tasks: tasks, Pool: cfg.Pool, Bus: cfg.Bus, NodeID: member.ID, Rooms: n.rooms, Sessions: n.sessions, Metrics: s.metrics,
	})
	n.reporter = &report.Reporter{
		Tasks: tasks, Bus: cfg.Bus, Gate: n.gate, Rooms: n.rooms.All, Traffic: s.listener.Stats, Runtime: s.runtime, Metrics: s.metrics,
		Begin: func() gameinfo.Report {
			return gameinfo.Report{NodeID: member.ID, Node: s.spec.Name, World: cfg.World, SaveLag: n.saver.Lag(), RestartAt: n.staff.RestartAt()}
		},
	}
	return n
}

// load returns what the heartbeat reports.
func (n *node) load() cluster.Load {
	players, queued := n.gate.Count(time.Now())
	return cluster.Load{
		Players: players, Queued: queued, Copies: n.rooms.Occupancy(),
		Saturated: players >= n.cfg.MaxPlayers || n.gate.Overloaded(),
	}
}

// moved follows a character's entering a zone, or leaving the node.
func (n *node) moved(characterID int64) {
	presence.Changes.Publish(n.cfg.Bus, characterID)
	n.messages.Wake([]int64{characterID})
}

// lostCharacter ends the session of a character that the node no longer owns.
func (n *node) lostCharacter(lost cluster.Lease) {
	if s := n.sessions.Holder(lost); s != nil {
		s.Close(reason.Unavailable)
	}
}

// run serves until ctx ends or the node fails.
func (n *node) run(ctx context.Context) error {
	// The port outlasts everything else, so that clients are told why.
	port, closePort := context.WithCancel(context.WithoutCancel(ctx))
	var listening sync.WaitGroup
	listening.Go(func() {
		err := n.listener.Serve(port, n.joins)
		if failure, ok := errors.AsType[*transport.PanicError](err); ok {
			n.crash(fmt.Errorf("panic: %v", failure.Value), failure.Stack)
		} else if port.Err() == nil {
			n.crash(fmt.Errorf("serve the game port: %w", err), nil)
		}
	})
	for _, loop := range []func(){
		n.lease.Run, n.saver.WriteBehind, n.saver.WriteDepartures, n.staff.Run, n.chat.WriteLog, n.reporter.Run, n.rooms.CloseIdle,
		n.rooms.GatherHugePages, n.rooms.PaceCollections, n.operations.Run, n.messages.Run, n.jobs.Run,
		func() { n.presence.Run(n.tasks) },
	} {
		n.tasks.Go(loop)
	}
	defer n.chat.Subscribe()()
	defer n.limits.Subscribe()()
	defer n.joins.Subscribe()()
	defer messages.WakeUps.Subscribe(n.cfg.Bus, n.messages.Wake)()
	defer presence.Changes.Subscribe(n.cfg.Bus, n.presence.Touch)()
	n.current.Store(n)

	var cause error
	select {
	case <-ctx.Done():
		// The node may yet panic, hang or lose its lease, which cuts the drain short.
		n.tasks.Go(func() {
			if moved, err := n.drainer.Drain(); moved > 0 || err != nil && !errors.Is(err, drain.ErrAlone) {
				n.tasks.Log.Info("handed players to other nodes", "moved", moved, "error", err)
			}
			n.end(nil)
		})
		defer time.AfterFunc(task.QueryTimeout+drain.Timeout, func() { n.end(nil) }).Stop()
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
func (n *node) stop(trusted bool) error {
	if !trusted {
		n.tasks.Cancel()
	}
	var errs []error
	giveUp := time.AfterFunc(stopGrace, n.tasks.Cancel)
	waitForSaves := n.sessions.Close()
	if trusted { // first, since one character's save may wait to the very end
		errs = append(errs, n.rooms.Close(n.rooms.All()...))
	}
	waitForSaves()
	if count := n.saver.Unsaved(); trusted && count > 0 {
		errs = append(errs, fmt.Errorf("the database did not take their saves for %v, so %d characters stay as they were last saved", stopGrace, count))
	}
	giveUp.Stop()
	n.tasks.Stop()

	ctx, cancel := context.WithTimeout(context.WithoutCancel(n.tasks.Context), task.QueryTimeout)
	defer cancel()
	return errors.Join(append(errs, n.staff.Close(ctx), n.member.Leave(ctx))...)
}

// end asks run to stop the node. Only the first cause counts, and nil is a clean
// stop.
func (n *node) end(cause error) {
	select {
	case n.ended <- cause:
	default:
	}
}
