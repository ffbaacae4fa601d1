package gametest

import (
	"cmp"
	"context"
	"embed"
	"io/fs"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/bucket"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/node/clips"
	"github.com/waystone-mmo/waystone/internal/bus"
	"github.com/waystone-mmo/waystone/internal/ledger"
)

//go:embed world.toml
var defaultContent embed.FS

// waitLimit is how long the kit waits for work on other goroutines.
const waitLimit = time.Minute

// Config describes a [World]. Only Plugins is needed.
type Config struct {
	Plugins []game.Plugin
	// Content is a content folder. Without one there are two flat, dry zones:
	// "meadow", 256 m across and the start zone, and "cave", 64 m across. Each
	// has its spawn point in the middle.
	Content fs.FS
	// Database gives the world a PostgreSQL database of its own, with the plugins'
	// tables, and with each [Character] and its holdings. PostgreSQL is downloaded
	// once if it is not installed.
	Database bool
	// Settings stands in for the environment.
	Settings map[string]string
	// Seed seeds each zone's random numbers, which are the same in every run.
	Seed uint64
	// Clock is where each zone's clock starts.
	Clock time.Duration
	// AllowPanics keeps a plugin's panic from failing the test.
	AllowPanics bool
}

// A World is a game of one node. What it saves is in memory, beside any [Config.Database].
type World struct {
	t       testing.TB
	config  Config
	runtime *zone.Runtime
	bus     bus.Bus
	pool    *pgxpool.Pool // nil without Config.Database
	now     time.Time
	zones   []*zone.Zone
	clients []*Client

	background *background

	zoneStates  map[string][]byte
	chatLog     []game.ChatLine
	reports     []Report
	cutter      *clips.Cutter
	limits      bucket.Accounts
	ledger      []Entry
	memory      ledger.Memory
	sent        chan sent
	transferErr error

	mu     sync.Mutex
	panics []string
}

// New loads the content, and starts the plugins and the start zone. They are
// stopped when the test ends. Any error fails the test.
func New(t testing.TB, config Config) *World {
	t.Helper()
	w := &World{t: t, config: config, bus: bus.NewLocal(), now: time.Now(), zoneStates: map[string][]byte{}, sent: make(chan sent)}
	if config.Database {
		w.openDatabase()
	}
	w.start()
	t.Cleanup(w.stop)
	return w
}

// Check returns the error that would stop a server with these plugins and this
// content from starting, or nil. It starts nothing.
func Check(config Config) error {
	_, err := zone.Load(config.Plugins, config.options(slog.DiscardHandler))
	return err
}

func (c Config) options(log slog.Handler) zone.Options {
	options := zone.Options{Content: c.Content, Log: slog.New(log), Setting: func(name string) string { return c.Settings[name] }}
	if c.Content == nil {
		options.Content = defaultContent
	}
	return options
}

func (w *World) start() {
	w.t.Helper()
	options := w.config.options(slog.NewTextHandler(w.t.Output(), nil))
	options.OnPanic = w.panicked
	var err error
	if w.runtime, err = zone.Load(w.config.Plugins, options); err != nil {
		w.t.Fatalf("load the game:\n%v", err)
	}
	w.connect()
	if err := w.runtime.Start(context.Background()); err != nil {
		w.t.Fatal(err)
	}
	w.open("", "")
}

func (w *World) stop() {
	if w.runtime == nil { // a Restart failed
		return
	}
	for _, c := range w.clients {
		c.Leave()
	}
	for _, z := range w.zones {
		z.Close()
		if z.Instance() == "" {
			w.zoneStates[z.ID()] = z.SavedState()
		}
	}
	w.zones = nil
	ctx, cancel := context.WithTimeout(context.Background(), waitLimit)
	defer cancel()
	if err := w.runtime.Stop(ctx); err != nil {
		w.t.Error(err)
	}
}

// Restart stops the server and starts it again, so that only what was saved is
// left. Clients are offline until [Client.Rejoin].
func (w *World) Restart() {
	w.t.Helper()
	w.stop()
	w.start()
}

func (w *World) panicked(message string, stack []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.panics = append(w.panics, message)
	if !w.config.AllowPanics {
		w.t.Errorf("panic in %s\n%s", message, stack)
	}
}

// Panics describes each panic of a plugin so far.
func (w *World) Panics() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.panics)
}

// Zone returns the public zone with this id, opening it if need be. An empty id
// means the start zone.
func (w *World) Zone(id string) game.Zone {
	w.t.Helper()
	return w.open(id, "")
}

func (w *World) open(id, instance string) *zone.Zone {
	w.t.Helper()
	id = cmp.Or(id, w.runtime.Catalog().Zones[0].ID)
	for _, z := range w.zones {
		if z.ID() == id && z.Instance() == instance {
			return z
		}
	}
	config := zone.Config{ID: id, Instance: instance, Host: host{w}, Seed: w.config.Seed + 1, Clock: w.config.Clock}
	if instance == "" {
		config.State = w.zoneStates[id]
	}
	z, err := w.runtime.NewZone(config)
	if err != nil {
		w.t.Fatal(err)
	}
	w.zones = append(w.zones, z)
	return z
}

// Step runs one tick of every open zone, and gives each client its snapshot.
// Transfers, whispers and the like that were asked for before it are answered in it.
func (w *World) Step() {
	w.t.Helper()
	w.now = w.now.Add(game.Tick)
	w.runBackground(false)
	w.runSent()
	for _, c := range w.clients {
		c.sendInput()
	}
	for _, z := range w.zones {
		z.Step()
	}
	for _, c := range w.clients {
		c.receiveSnapshot()
	}
}

// Advance steps until this much time has passed on the zones' clocks.
func (w *World) Advance(d time.Duration) {
	w.t.Helper()
	for ; d > 0; d -= game.Tick {
		w.Step()
	}
}

// Settle works until nothing is outstanding: no transfer, journey, query, [game.Go],
// message, change of presence or job that is due. It waits for slow work in real time,
// and no time passes in the zones.
func (w *World) Settle() {
	w.t.Helper()
	idle := func() bool {
		return !slices.ContainsFunc(w.zones, func(z *zone.Zone) bool { return z.Working() > 0 || z.Waiting() > 0 })
	}
	// Queries are looked for only beforehand, since the pool takes a moment to notice that
	// those of the background have ended.
	w.drainUntil("the zones to settle", func() bool { return !w.querying() && idle() && !w.runBackground(true) && idle() })
}

// Await runs fn on another goroutine, and the zones' messages until it returns.
// Use it for what waits for the zones, such as [game.Server.EachZone] and
// [game.Operation.Run].
func (w *World) Await(fn func()) {
	w.t.Helper()
	done := make(chan struct{})
	go func() {
		defer close(done)
		fn()
	}()
	w.drainUntil("the awaited function", func() bool { return closed(done) })
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

func (w *World) drainUntil(what string, finished func() bool) {
	w.t.Helper()
	for deadline := time.Now().Add(waitLimit); !finished(); {
		w.runSent()
		idle := true
		for _, z := range w.zones {
			idle = idle && z.Waiting() == 0
			z.Drain()
		}
		if idle {
			time.Sleep(time.Millisecond)
		}
		if time.Now().After(deadline) {
			w.t.Fatalf("waited %v for %s", waitLimit, what)
		}
	}
}

// Console runs a console command as a member of staff with this role.
func (w *World) Console(role game.Role, line string) (output string, err error) {
	w.t.Helper()
	w.Await(func() { output, err = w.runtime.Console(w.t.Context(), role, line) })
	return output, err
}

// Page returns the handler of the admin page with this title.
func (w *World) Page(title string) http.Handler {
	w.t.Helper()
	for _, page := range w.runtime.Catalog().Pages {
		if page.Title == title {
			return page.Handler
		}
	}
	w.t.Fatalf("no plugin has an admin page titled %q", title)
	return nil
}
