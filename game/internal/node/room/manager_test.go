package room

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/node/metrics"
	"github.com/waystone-mmo/waystone/game/internal/node/task"
	"github.com/waystone-mmo/waystone/game/internal/test/porttest"
	"github.com/waystone-mmo/waystone/internal/cluster"
)

// A loneNode is a cluster that places every new copy on node 0.
type loneNode struct{ placed, vacated int }

func (c *loneNode) Place(context.Context, cluster.Request) (cluster.Copy, error) {
	c.placed++
	return cluster.Copy{ID: int64(c.placed), Number: c.placed}, nil
}
func (c *loneNode) PlaceFirst(context.Context, string, int) (cluster.Copy, bool, error) {
	return cluster.Copy{}, false, nil
}
func (c *loneNode) Vacate(context.Context, int64) error              { c.vacated++; return nil }
func (c *loneNode) LoadZone(context.Context, string) ([]byte, error) { return nil, nil }
func (c *loneNode) SaveZone(context.Context, int64, []byte) error    { return nil }

func newManager(t *testing.T, node Cluster, plugins ...game.Plugin) *Manager {
	loaded, err := zone.Load(plugins, zone.Options{Content: fstest.MapFS{"zones.toml": {Data: []byte(`
[zones.hut]
name = "Hut"
start = true
cap = 1
spawn = [32, 32]
terrain = { seed = 3, size = 64, height = 6, water = 0, trees = 0 }`)}}})
	if err != nil {
		t.Fatal(err)
	}
	tasks, listener := task.NewGroup(t.Context(), slog.New(slog.DiscardHandler)), porttest.Listen(t)
	t.Cleanup(tasks.Stop)
	return NewManager(Config{
		Tasks: tasks, Cluster: node, Runtime: loaded, Listener: listener, Metrics: metrics.New(),
		Host: func(string) zone.Host { return nil }, Thin: func() bool { return false },
	})
}

func TestAFullRoomGetsACopyAndOnlyEmptyOnesClose(t *testing.T) {
	node := &loneNode{}
	m := newManager(t, node)
	for range 2 {
		if _, err := m.Reserve(t.Context(), m.KeyFor("demolished", ""), false); err != nil {
			t.Fatal(err)
		}
	}
	m.All()[0].Release()
	if err := m.Close(m.All()...); err != nil {
		t.Fatal(err)
	}
	if open := m.All(); len(open) != 1 || open[0].Key.Zone != "hut" || open[0].Copy.Number != 2 || node.vacated != 1 {
		t.Errorf("%d rooms are open, and %d were given up", len(open), node.vacated)
	}
}

// A recordingNode keeps the state that was saved last, and calls onSave before each save.
type recordingNode struct {
	loneNode
	saved  atomic.Value
	onSave func()
}

func (c *recordingNode) SaveZone(_ context.Context, _ int64, state []byte) error {
	c.onSave()
	c.saved.Store(string(state))
	return nil
}

func TestADrainSavesTheLastStateThatCouldBeSet(t *testing.T) {
	var count game.State[game.Zone, int]
	node := &recordingNode{}
	m := newManager(t, node, game.Plugin{ID: "counter", Version: "1", Setup: func(s game.Setup) error {
		count = game.ZoneState[int](s, "count")
		return nil
	}})
	r, err := m.Reserve(t.Context(), m.KeyFor("hut", ""), false)
	if err != nil {
		t.Fatal(err)
	}
	set := func(value int) error {
		refusal, err := Call(r, func(reply func(error)) { reply(count.Set(r.Zone, value)) })
		return errors.Join(refusal, err)
	}
	older := m.Checkpoints(t.Context())[0]
	if err := set(1); err != nil {
		t.Fatal(err)
	}

	// A regular save, of an older checkpoint, comes while the drain writes, and is slower.
	var regular sync.WaitGroup
	var began atomic.Bool
	drained := make(chan struct{})
	node.onSave = func() {
		if began.Swap(true) {
			<-drained
			return
		}
		regular.Go(func() { _ = m.SaveZone(t.Context(), older) })
		if err := set(2); !errors.Is(err, game.ErrNotSaved) {
			t.Errorf("a Set that the drain does not save gives %v", err)
		}
	}
	err = m.VacateAll()
	close(drained)
	if regular.Wait(); err != nil || node.saved.Load() != `{"counter.count":1}` {
		t.Errorf("the drain gave %v, and left %v", err, node.saved.Load())
	}
}
