package room

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/net/transport"
	"github.com/waystone-mmo/waystone/game/internal/node/metrics"
	"github.com/waystone-mmo/waystone/game/internal/node/reason"
	"github.com/waystone-mmo/waystone/game/internal/node/task"
	"github.com/waystone-mmo/waystone/internal/cluster"
)

// A zone that crashes stays closed for firstBackOff, and twice as long after each
// further crash, until it has gone without one for longer than the longest wait.
const (
	firstBackOff   = time.Second
	longestBackOff = 30 * time.Second
)

// Cluster is the part of [cluster.Node] that places zones and keeps their state.
type Cluster interface {
	Place(context.Context, cluster.Request) (cluster.Copy, error)
	PlaceFirst(ctx context.Context, zoneID string, capacity int) (_ cluster.Copy, added bool, _ error)
	Vacate(ctx context.Context, copyID int64) error
	LoadZone(ctx context.Context, zoneID string) ([]byte, error)
	SaveZone(ctx context.Context, copyID int64, state []byte) error
}

// Config is what a [Manager] needs.
type Config struct {
	Tasks    *task.Group
	Cluster  Cluster
	NodeID   int64
	Runtime  *zone.Runtime
	Listener *transport.Listener
	Metrics  *metrics.Metrics
	// MaxPlayers is the cap of a zone that has none in the content.
	MaxPlayers int
	// ZoneIdle is how long a room stays open with nobody in it.
	ZoneIdle time.Duration
	// Host returns what a new copy of a zone gets from the node.
	Host func(zoneID string) zone.Host
	// Thin reports whether distant updates are to be sent less often.
	Thin    func() bool
	OnCrash func(zoneID string, cause error, stack []byte)
}

// A Manager opens a node's rooms as players need them, and closes the empty ones.
type Manager struct {
	Config
	// changing is held, across database calls, to open or close a room. It is a
	// channel so that a join can give up waiting for it.
	changing chan struct{}
	draining atomic.Bool
	// lull is unbuffered: see [Manager.awaitLull].
	lull chan struct{}

	mu      sync.Mutex
	open    []*Room
	closing []*Room            // no longer open, and not yet saved
	backOff map[string]backOff // by zone
}

type backOff struct {
	wait  time.Duration
	until time.Time
}

// NewManager returns a manager with no rooms.
func NewManager(cfg Config) *Manager {
	return &Manager{Config: cfg, changing: make(chan struct{}, 1), lull: make(chan struct{}), backOff: map[string]backOff{}}
}

// KeyFor sends a character whose zone is unset, or no longer in the content, to the
// start zone.
func (m *Manager) KeyFor(zoneID, instance string) Key {
	if m.Runtime.Content().Zone(zoneID) == nil {
		return Key{Zone: m.Runtime.Catalog().Zones[0].ID}
	}
	return Key{zoneID, instance}
}

// All returns the open rooms.
func (m *Manager) All() []*Room {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.open)
}

// HasInstance reports whether a private instance with this key is open, of any zone.
func (m *Manager) HasInstance(key string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.ContainsFunc(m.open, func(r *Room) bool { return r.Key.Instance == key })
}

// Occupancy returns the players in each copy that the node must keep. A heartbeat
// removes any other, and a closing one needs its row to be saved.
func (m *Manager) Occupancy() map[int64]int {
	m.mu.Lock()
	defer m.mu.Unlock()
	players := map[int64]int{}
	for _, r := range slices.Concat(m.closing, m.open) {
		players[r.Copy.ID] = int(r.seats.Load())
	}
	return players
}

func (m *Manager) lock(ctx context.Context) (unlock func(), err error) {
	select {
	case m.changing <- struct{}{}:
		return func() { <-m.changing }, nil
	case <-ctx.Done():
		return nil, fmt.Errorf("wait for another zone to open or close: %w", ctx.Err())
	}
}

// Reserve takes a seat in a room of this node, opening one if the cluster places
// the zone here. Otherwise it fails with a redirect. A private instance is never
// copied: at its cap it refuses a newcomer, who travels there, and takes anyone else.
func (m *Manager) Reserve(ctx context.Context, key Key, newcomer bool) (*Room, error) {
	if r, _, err := m.takeSeat(key, newcomer); r != nil && key.Instance == "" && r.Copy.Number > 1 {
		return m.preferFirstCopy(ctx, r), nil
	} else if r != nil || err != nil {
		return r, err
	}
	unlock, err := m.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	r, fullCopies, err := m.takeSeat(key, newcomer) // another join may just have opened one
	if r != nil || err != nil {
		return r, err
	}

	placed, err := m.Cluster.Place(ctx, cluster.Request{
		Zone: key.Zone, Instance: key.Instance, Capacity: cmp.Or(m.capOf(key), m.MaxPlayers), Full: fullCopies, Newcomer: newcomer,
	})
	if err != nil {
		return nil, err
	}
	if placed.Node.ID != m.NodeID {
		return nil, reason.Redirect(placed.Node.Endpoint)
	}
	return m.start(ctx, &Room{Key: key, Copy: placed})
}

// ReserveCopy is Reserve for the open copy with a number, however full it is.
func (m *Manager) ReserveCopy(ctx context.Context, key Key, number int) (*Room, error) {
	if r := m.takeSeatIn(key, number); r != nil {
		return r, nil
	}
	placed, err := m.Cluster.Place(ctx, cluster.Request{Zone: key.Zone, Instance: key.Instance, Number: number})
	if err != nil {
		return nil, err
	} else if placed.Node.ID == m.NodeID { // it has just closed, or has yet to open
		return nil, cluster.ErrNoCopy
	}
	return nil, reason.Redirect(placed.Node.Endpoint)
}

func (m *Manager) takeSeatIn(key Key, number int) *Room {
	m.mu.Lock()
	defer m.mu.Unlock()
	at := slices.IndexFunc(m.open, func(r *Room) bool { return r.Key == key && r.Copy.Number == number })
	if at < 0 || m.draining.Load() {
		return nil
	}
	m.open[at].seats.Add(1)
	return m.open[at]
}

// capOf returns the zone's cap in the content. Without one it is 0, and only the
// node's own cap applies, which staff may pass.
func (m *Manager) capOf(key Key) int { return m.Runtime.Content().Zone(key.Zone).Cap }

// preferFirstCopy exchanges a seat in a later copy for one in the first, if that is
// open nowhere: as after a rolling update, in which an old node had it.
func (m *Manager) preferFirstCopy(ctx context.Context, later *Room) *Room {
	unlock, err := m.lock(ctx)
	if err != nil {
		return later
	}
	defer unlock()
	placed, added, err := m.Cluster.PlaceFirst(ctx, later.Key.Zone, cmp.Or(m.capOf(later.Key), m.MaxPlayers))
	if err != nil || !added {
		return later
	}
	first, err := m.start(ctx, &Room{Key: later.Key, Copy: placed})
	if err != nil {
		m.Tasks.Warn("open the first copy of a zone", "zone", later.Key.Zone, "error", err)
		return later
	}
	later.Release()
	return first
}

// takeSeat returns an open room with a seat taken, or else the ids of the full ones.
func (m *Manager) takeSeat(key Key, newcomer bool) (_ *Room, fullCopies []int64, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.draining.Load() {
		return nil, nil, nil
	}
	for _, r := range m.open {
		switch {
		case r.Key != key:
		case int(r.seats.Load()) < cmp.Or(m.capOf(key), math.MaxInt), key.Instance != "" && !newcomer:
			r.seats.Add(1)
			return r, nil, nil
		case key.Instance != "":
			return nil, nil, cluster.ErrInstanceFull
		default:
			fullCopies = append(fullCopies, r.Copy.ID)
		}
	}
	if time.Now().Before(m.backOff[key.Zone].until) {
		return nil, nil, reason.Restarting
	}
	return nil, fullCopies, nil
}

// start opens r's zone from its saved state, with one seat taken.
func (m *Manager) start(ctx context.Context, r *Room) (_ *Room, err error) {
	config := zone.Config{ID: r.Key.Zone, Instance: r.Key.Instance, Copy: r.Copy.Number, Host: m.Host(r.Key.Zone), Overflow: r.isOverflow}
	if r.ownsState() {
		if config.State, err = m.Cluster.LoadZone(ctx, r.Key.Zone); err != nil {
			return nil, err
		}
	}
	if r.Zone, err = m.Runtime.NewZone(config); err != nil {
		return nil, err
	}
	running, stop := context.WithCancel(m.Tasks.Context)
	r.Stopped, r.stop = running.Done(), stop
	context.AfterFunc(running, r.Zone.Abandon) // not left to the room's goroutine, which may hang
	r.seats.Store(1)
	r.ticked.Store(true)

	m.mu.Lock()
	defer m.mu.Unlock()
	m.open = append(m.open, r)
	slices.SortStableFunc(m.open, func(a, b *Room) int { return a.Copy.Number - b.Copy.Number }) // low numbers fill first
	// Not one of the node's tasks: a zone that hangs must not keep it from restarting.
	go m.run(r)
	m.Tasks.Log.Info("opened a zone", "zone", r.Key.Zone, "instance", r.Key.Instance, "copy", r.Copy.Number)
	return r, nil
}

func (m *Manager) crashed(r *Room) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.open = slices.DeleteFunc(m.open, func(other *Room) bool { return other == r })
	b := m.backOff[r.Key.Zone]
	if time.Since(b.until) > longestBackOff {
		b.wait = 0
	}
	b.wait = min(max(2*b.wait, firstBackOff), longestBackOff)
	b.until = time.Now().Add(b.wait)
	m.backOff[r.Key.Zone] = b
}

// Stalled returns a zone that has not ticked since the last call, or "".
func (m *Manager) Stalled() (zoneID string) {
	for _, r := range m.All() {
		if !r.ticked.Swap(false) {
			zoneID = r.Key.Zone
		}
	}
	return zoneID
}
