package zone

import (
	"cmp"
	"log/slog"
	"testing"
	"testing/fstest"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// What plugins can see is tested in package game, through gametest. The tests
// here are of what only the server can see.

const island = `
[zones.island]
name = "Island"
spawn = [256, 256]
terrain = { seed = 7, size = 512, height = 48, water = 4, trees = 0.35 }
portals = [{ name = "Gate", at = [256, 232], delay = "1m", to = "island" }]
`

func declare(id string, setup func(game.Setup)) game.Plugin {
	return game.Plugin{ID: id, Setup: func(s game.Setup) error {
		setup(s)
		return nil
	}}
}

func load(t testing.TB, plugins ...game.Plugin) *Runtime {
	t.Helper()
	rt, err := Load(plugins, Options{Content: fstest.MapFS{"zones.toml": {Data: []byte(island)}}, Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	return rt
}

func open(t testing.TB, rt *Runtime, host Host) *Zone {
	t.Helper()
	z, err := rt.NewZone(Config{ID: "island", Host: cmp.Or[Host](host, clock{}), Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(z.Close)
	return z
}

// A clock is a host that only tells the time.
type clock struct{ Host }

func (clock) Now() time.Time { return time.Now() }

// A walker is a client that only sends input.
type walker struct {
	Client
	inbox  movement.Inbox
	outbox movement.Outbox
}

func (w *walker) Open() bool              { return true }
func (w *walker) Entered(*Player) uint8   { return 1 }
func (w *walker) Inputs() *movement.Inbox { return &w.inbox }

func (*walker) Fence() int64 { return 1 }

func (*walker) Doors([]byte) {}

func join(t testing.TB, z *Zone, id int64, saved Saved) *Player {
	t.Helper()
	p, err := z.Join(Character{ID: id, Profile: Profile{Name: "Walker"}, Saved: saved}, new(walker))
	if err != nil {
		t.Fatal(err)
	}
	return p
}
