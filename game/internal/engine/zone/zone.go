package zone

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/backend"
	"github.com/waystone-mmo/waystone/game/internal/engine/content"
	"github.com/waystone-mmo/waystone/game/internal/engine/recording"
	"github.com/waystone-mmo/waystone/game/internal/engine/snapshot"
	"github.com/waystone-mmo/waystone/game/internal/space"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// Config describes a copy of a zone to open.
type Config struct {
	// ID is the zone's id in the content.
	ID       string
	Instance string
	// Copy is the number of this copy. Zero means 1.
	Copy int
	Host Host
	// State is what [Zone.SavedState] last returned, or nil.
	State []byte
	// Overflow, if not nil, reports whether this is a public copy whose state is
	// not saved. Plugins cannot set the state of such a copy.
	Overflow func() bool
	// Seed seeds the zone's random numbers. Zero picks a seed.
	Seed uint64
	// Clock is where the zone's clock starts.
	Clock time.Duration
}

// A Zone is one running copy of a zone. It is the game.Zone that plugins see.
type Zone struct {
	backend.Seal
	rt       *Runtime
	def      *content.Zone
	instance string
	number   int
	host     Host
	log      *slog.Logger
	rand     *rand.Rand

	ctx     context.Context // ends when the zone closes
	cancel  context.CancelFunc
	inbox   inbox
	working int

	tick   int64
	now    time.Duration
	timers timers

	space   space.Space // with the doors as they are now
	doors   doors
	paths   pathfinder
	falling []*entity
	// stepping has the entities, other than players, that have a push or a timer.
	stepping []*entity
	due      []movement.Due // one player's steps

	attached, projectiles []*entity
	widestHitbox          float64

	world       *snapshot.World
	recorder    *recording.Recorder
	lastID      game.EntityID
	entities    map[game.EntityID]*entity
	players     []game.Player // each is a *Player
	byPlace     []game.Player // the same, in another order
	byCharacter map[int64]*Player
	columns     map[reflect.Type]*column
	sparse      []*column // those with many gaps
	scratch     []byte

	store    store
	overflow func() bool
	locals   map[reflect.Type]any
	commands map[string]command

	// sender is the player whose RPC is being handled, or nil.
	sender *Player

	// Which plugin is running, and how long each has run since the last Step.
	running    owner
	depth      int
	opened     time.Time
	switchedAt time.Duration
	spent      []time.Duration
}

var (
	_ game.Zone     = (*Zone)(nil)
	_ backend.Zone  = (*Zone)(nil)
	_ backend.Owner = (*Zone)(nil)
)

// NewZone opens a copy of a zone, and emits game.ZoneOpened. The caller owns it
// until it hands it to the goroutine that will step it. It must end in
// [Zone.Close] or [Zone.Abandon].
func (rt *Runtime) NewZone(config Config) (*Zone, error) {
	def := rt.content.Zone(config.ID)
	if def == nil {
		return nil, fmt.Errorf("the content has no zone %q", config.ID)
	}
	if config.Seed == 0 {
		config.Seed = rand.Uint64()
	}
	z := &Zone{
		rt: rt, def: def, instance: config.Instance, number: max(config.Copy, 1), host: config.Host, overflow: config.Overflow,
		log:         rt.options.Log.With("zone", config.ID),
		rand:        rand.New(rand.NewPCG(config.Seed, 0)),
		tick:        trailLength, // so that no past tick is negative
		now:         config.Clock,
		world:       snapshot.NewWorld(def.Space.Bounds(), def.Sight),
		space:       def.Space,
		entities:    map[game.EntityID]*entity{},
		byCharacter: map[int64]*Player{},
		columns:     map[reflect.Type]*column{},
		locals:      map[reflect.Type]any{},
		commands:    maps.Clone(rt.commands),
		opened:      time.Now(),
		spent:       make([]time.Duration, len(rt.plugins)),
	}
	z.recorder = rt.recordings.NewRecorder(def.ID, z.instance, z.Time)
	z.setAudiences()
	z.widestHitbox = rt.widestBody()
	if def.Level != nil {
		z.doors = doors{open: def.Level.OpenAtStart(), sent: def.Level.OpenAtStart()}
	}
	var err error
	if z.store, err = rt.loadStore(config.State, 0, true, z.log); err != nil {
		return nil, fmt.Errorf("open zone %s: %w", config.ID, err)
	}
	z.ctx, z.cancel = context.WithCancel(context.Background())

	// Listed first, so that an EachZone that starts during ZoneOpened reaches it.
	rt.mu.Lock()
	rt.zones = append(rt.zones, z)
	rt.mu.Unlock()
	z.Emit(&game.ZoneOpened{})
	return z, nil
}

// Timing is how long each phase of a [Zone.Step] took.
type Timing struct {
	Inbox, Movement, Timers, Systems, Replication, Recording time.Duration
}

// Total returns the sum of the phases.
func (t Timing) Total() time.Duration {
	return t.Inbox + t.Movement + t.Timers + t.Systems + t.Replication + t.Recording
}

// Step runs one tick, after which each player has a new snapshot to be sent. A
// panic that comes out of it is the engine's or the server's, not a plugin's:
// abandon the zone without saving it.
func (z *Zone) Step() Timing {
	var timing Timing
	last := time.Now()
	lap := func(phase *time.Duration) {
		now := time.Now()
		*phase, last = *phase+now.Sub(last), now
	}

	z.recorder.Advance()
	lap(&timing.Recording)

	z.Drain()
	lap(&timing.Inbox)

	z.tick++
	z.now += game.Tick
	z.sortCrowd()
	z.advancePlayers()
	z.checkPaces()
	z.findPaths()
	lap(&timing.Movement)

	z.runTimers()
	lap(&timing.Timers)

	for _, s := range z.rt.systems {
		z.do(s.owner, func() { s.run(z) })
	}
	z.stepOthers()
	z.applyGravity()
	z.moveAttached()
	z.moveProjectiles()
	lap(&timing.Systems)

	z.sendDoors()
	z.compact()
	z.replicate()
	z.world.Commit(last)
	lap(&timing.Replication)

	z.recorder.Sample()
	lap(&timing.Recording)

	for i, spent := range z.spent {
		z.rt.plugins[i].spent.Add(int64(spent))
	}
	clear(z.spent)
	return timing
}

// SavedState emits game.ZoneSaving, and returns the zone's plugin state as a JSON
// object, which never changes afterwards. It works after [Zone.Close] too.
func (z *Zone) SavedState() []byte {
	if !z.isOverflow() {
		z.Emit(&game.ZoneSaving{})
	}
	return z.store.encode()
}

// Close makes any remaining players leave, emits game.ZoneClosing, and runs the
// last messages: every accepted post is run. Slow work is told to stop, and its
// results are dropped. Only [Runtime.Stop] waits for it.
func (z *Zone) Close() {
	if z.ctx.Err() != nil {
		return
	}
	z.shut()
	z.Drain()
	for len(z.players) > 0 {
		z.removePlayer(z.players[len(z.players)-1].(*Player))
	}
	z.Emit(&game.ZoneClosing{})
	z.Abandon()
}

// Abandon is Close for a zone whose state cannot be trusted: it runs no message
// and no plugin. Any goroutine may call it, more than once.
func (z *Zone) Abandon() {
	z.shut()
	z.cancel()
	z.recorder.Close()
	z.rt.mu.Lock()
	defer z.rt.mu.Unlock()
	z.rt.zones = slices.DeleteFunc(z.rt.zones, func(other *Zone) bool { return other == z })
}

func (z *Zone) shut() {
	z.inbox.mu.Lock()
	defer z.inbox.mu.Unlock()
	z.inbox.closed = true
}

// ID implements game.Zone. Any goroutine may call it.
func (z *Zone) ID() string { return z.def.ID }

// Instance implements game.Zone. Any goroutine may call it.
func (z *Zone) Instance() string { return z.instance }

// Copy implements game.Zone.
func (z *Zone) Copy() int { return z.number }

// Rand implements game.Zone.
func (z *Zone) Rand() *rand.Rand { return z.rand }

// Publish implements game.Zone.
func (z *Zone) Publish(line game.ChatLine) {
	line.Text = game.CleanText(line.Text) // one NUL would fail a whole batch of the log
	z.recordPublic(&line)
	z.host.Publish(line)
}

// Save implements game.Zone.
func (z *Zone) Save() { z.host.Save() }

// Local implements backend.Zone.
func (z *Zone) Local(t reflect.Type) any {
	value, ok := z.locals[t]
	if !ok {
		value = reflect.New(t).Interface()
		z.locals[t] = value
	}
	return value
}
