package server

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/zone"
	"github.com/waystone-mmo/waystone/internal/cluster"
)

// A zone that crashes stays closed for firstBackOff, and twice as long after each
// further crash, until it has gone without one for longer than the longest wait.
const (
	firstBackOff   = time.Second
	longestBackOff = 30 * time.Second
)

// A roomKey names a zone, or a private instance of one.
type roomKey struct{ zone, instance string }

// rooms opens a node's rooms as players need them, and closes the empty ones.
type rooms struct {
	node *node
	// changing is held, across database calls, to open or close a room. It is a
	// channel so that a join can give up waiting for it.
	changing chan struct{}

	mu      sync.Mutex
	open    []*room
	closing []*room            // no longer open, and not yet saved
	backOff map[string]backOff // by zone
}

type backOff struct {
	wait  time.Duration
	until time.Time
}

func newRooms(n *node) *rooms {
	return &rooms{node: n, changing: make(chan struct{}, 1), backOff: map[string]backOff{}}
}

// key sends a character whose zone is unset, or no longer in the content, to the
// start zone.
func (rs *rooms) key(zoneID, instance string) roomKey {
	if rs.node.runtime.Content().Zone(zoneID) == nil {
		return roomKey{zone: rs.node.spec.StartZone}
	}
	return roomKey{zoneID, instance}
}

func (rs *rooms) all() []*room {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	return slices.Clone(rs.open)
}

// occupancy returns the players in each copy that the node must keep. A heartbeat
// removes any other, and a closing one needs its row to be saved.
func (rs *rooms) occupancy() map[int64]int {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	players := map[int64]int{}
	for _, r := range slices.Concat(rs.closing, rs.open) {
		players[r.copy.ID] = int(r.seats.Load())
	}
	return players
}

func (rs *rooms) lock(ctx context.Context) (unlock func(), err error) {
	select {
	case rs.changing <- struct{}{}:
		return func() { <-rs.changing }, nil
	case <-ctx.Done():
		return nil, fmt.Errorf("wait for another zone to open or close: %w", ctx.Err())
	}
}

// reserve takes a seat in a room of this node, opening one if the cluster places
// the zone here. Otherwise it fails with a redirect.
func (rs *rooms) reserve(ctx context.Context, key roomKey) (*room, error) {
	if r, _, err := rs.takeSeat(key); r != nil || err != nil {
		return r, err
	}
	unlock, err := rs.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	r, fullCopies, err := rs.takeSeat(key) // another join may just have opened one
	if r != nil || err != nil {
		return r, err
	}

	n := rs.node
	capacity := cmp.Or(n.runtime.Content().Zone(key.zone).Cap, n.cfg.MaxPlayers)
	placed, err := n.member.Place(ctx, cluster.Request{Zone: key.zone, Instance: key.instance, Capacity: capacity, Full: fullCopies})
	if err != nil {
		return nil, err
	}
	if placed.Node.ID != n.member.ID {
		return nil, redirectTo(placed.Node.Endpoint)
	}
	return rs.start(ctx, &room{node: n, key: key, copy: placed, capacity: capacity})
}

// takeSeat returns an open room with a seat taken, or else the ids of the full ones.
func (rs *rooms) takeSeat(key roomKey) (_ *room, fullCopies []int64, _ error) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if rs.node.draining.Load() {
		return nil, nil, nil
	}
	for _, r := range rs.open {
		switch {
		case r.key != key:
		case int(r.seats.Load()) < r.capacity:
			r.seats.Add(1)
			return r, nil, nil
		default:
			fullCopies = append(fullCopies, r.copy.ID)
		}
	}
	if time.Now().Before(rs.backOff[key.zone].until) {
		return nil, nil, restarting
	}
	return nil, fullCopies, nil
}

// start opens r's zone from its saved state, with one seat taken.
func (rs *rooms) start(ctx context.Context, r *room) (_ *room, err error) {
	n := rs.node
	config := zone.Config{ID: r.key.zone, Instance: r.key.instance, Host: host{r}}
	if r.ownsState() {
		if config.State, err = n.member.LoadZone(ctx, r.key.zone); err != nil {
			return nil, err
		}
	}
	if r.zone, err = n.runtime.NewZone(config); err != nil {
		return nil, err
	}
	running, stop := context.WithCancel(n.ctx)
	r.stopped, r.stop, r.sender = running.Done(), stop, newSender(n.listener)
	context.AfterFunc(running, r.zone.Abandon) // not left to the room's goroutine, which may hang
	r.seats.Store(1)
	r.ticked.Store(true)

	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.open = append(rs.open, r)
	// Not one of the node's tasks: a zone that hangs must not keep it from restarting.
	go r.run()
	n.log.Info("opened a zone", "zone", r.key.zone, "instance", r.key.instance, "copy", r.copy.Number)
	return r, nil
}

func (rs *rooms) crashed(r *room) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.open = slices.DeleteFunc(rs.open, func(other *room) bool { return other == r })
	b := rs.backOff[r.key.zone]
	if time.Since(b.until) > longestBackOff {
		b.wait = 0
	}
	b.wait = min(max(2*b.wait, firstBackOff), longestBackOff)
	b.until = time.Now().Add(b.wait)
	rs.backOff[r.key.zone] = b
}

// stalled returns a room that has not ticked since the last call, or nil.
func (rs *rooms) stalled() (stalled *room) {
	for _, r := range rs.all() {
		if !r.ticked.Swap(false) {
			stalled = r
		}
	}
	return stalled
}
