package dashboard

import (
	"context"
	"log/slog"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/waystone-mmo/waystone/internal/bus"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

func TestOverviewSpansTheCluster(t *testing.T) {
	pool := dbtest.New(t)
	_, err := pool.Exec(t.Context(), `
		INSERT INTO nodes (id, name, world, host, port, capacity, draining, expires_at) VALUES
			(1, 'a', 'main', '::1', 7777, 10, false, 'infinity'), (2, 'b', 'main', 'h', 1, 10, false, 'infinity'),
			(3, 'c', 'main', 'h', 1, 10, true, 'infinity'), (4, 'd', 'main', 'h', 1, 10, false, 'infinity'),
			(5, 'e', 'main', 'h', 1, 10, false, '-infinity');
		INSERT INTO zone_copies (id, world, zone, number, node_id, capacity) VALUES (1, 'main', 'isle', 1, 1, 10), (2, 'main', 'cave', 1, 1, 10);
		INSERT INTO crashes (at, node, zone, message, stack) VALUES
			(now(), 'a', '', 'boom', ''), (now(), 'a', 'isle', 'bang', ''), (now(), 'a', 'isle', 'bang', ''), (now() - interval '2 days', 'a', '', 'old', '')`)
	if err != nil {
		t.Fatal(err)
	}
	m := New(pool, bus.NewLocal(), slog.Default())
	m.onReport(gameinfo.Report{NodeID: 1, Players: 3, Tick: 4 * time.Millisecond, BytesOut: 100, Zones: []gameinfo.ZoneReport{{CopyID: 1, Players: 3}}})
	m.onReport(gameinfo.Report{NodeID: 2, Players: 5, Tick: 60 * time.Millisecond, BytesOut: 50, Overloaded: true})

	o, err := m.Overview(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(Figures{At: o.Figures.At, Players: 8, TickMs: 60, BytesOut: 150}, o.Figures); diff != "" {
		t.Error(diff)
	}
	for i, want := range []State{Running, Overloaded, Draining, Silent, Down} {
		if o.Nodes[i].State != want {
			t.Errorf("node %s is %s, want %s", o.Nodes[i].Name, o.Nodes[i].State, want)
		}
	}
	zones := []Zone{{CopyID: 2, Zone: "cave", Number: 1, State: Silent}, {CopyID: 1, Zone: "isle", Number: 1, State: Running, Players: 3, Restarts: 2}}
	if diff := cmp.Diff(zones, o.Nodes[0].Zones); diff != "" {
		t.Error(diff)
	}
	if a := o.Nodes[0]; a.Restarts != 1 || a.Address != "[::1]:7777" || len(o.Crashes) != 3 {
		t.Errorf("node = %+v, crashes = %+v", a, o.Crashes)
	}
}

func TestHistoryOutlivesTheProcess(t *testing.T) {
	pool, ctx := dbtest.New(t), t.Context()
	start := time.Now().UTC().Truncate(time.Minute).Add(-time.Hour)
	m := New(pool, bus.NewLocal(), slog.Default())
	for second := range 150 {
		now := start.Add(time.Duration(second) * time.Second)
		if second < 100 { // then the node falls silent
			m.reports[1] = received[gameinfo.Report]{gameinfo.Report{Players: second, BytesIn: 60}, now}
		}
		m.sample(now)
	}
	for range 2 { // as two web processes would
		if _, err := m.storeMinutes(ctx, time.Time{}, start.Add(150*time.Second)); err != nil {
			t.Fatal(err)
		}
	}

	want := []Figures{{At: start, Players: 59, BytesIn: 60}, {At: start.Add(time.Minute), Players: 99, BytesIn: 43}, {At: start.Add(2 * time.Minute)}}
	for monitor, want := range map[*Monitor][]Figures{m: want, New(pool, nil, nil): want[:2]} {
		got, err := monitor.History(ctx, LongestSpan)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Error(err, diff)
		}
	}
}

func TestMapIsAskedFor(t *testing.T) {
	b := bus.NewLocal()
	defer gameinfo.MapRequests.Subscribe(b, func(id int64) {
		gameinfo.Maps.Publish(b, gameinfo.Map{CopyID: id + 1})
		gameinfo.Maps.Publish(b, gameinfo.Map{CopyID: id, Dots: []gameinfo.Dot{{Name: "Pete"}}})
	})()
	if got, ok := New(nil, b, nil).Map(t.Context(), 7); !ok || len(got.Dots) != 1 {
		t.Errorf("Map = %+v, %t", got, ok)
	}
}

// run runs m until stop is called.
func run(t *testing.T, m *Monitor) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { m.Run(ctx) })
	stop = func() { cancel(); running.Wait() }
	t.Cleanup(stop)
	return stop
}

func TestPlayersWhoMoveAreCountedOnce(t *testing.T) {
	t.Parallel()
	pool := dbtest.New(t)
	_, err := pool.Exec(t.Context(), `
		INSERT INTO nodes (id, name, world, host, port, capacity, expires_at) VALUES (3, 'b', 'main', 'h', 1, 20, 'infinity');
		INSERT INTO accounts (id, username, username_key, password_hash) VALUES (1, 'a', 'a', '');
		INSERT INTO characters (account_id, name, name_key, node_id) SELECT 1, n, n, 3 FROM generate_series(1, 15) n`)
	if err != nil {
		t.Fatal(err)
	}
	m := New(pool, bus.NewLocal(), slog.Default())
	figures := func() Figures {
		m.mu.Lock()
		defer m.mu.Unlock()
		return m.figures(time.Now())
	}
	m.onReport(gameinfo.Report{NodeID: 1, Node: "a", Players: 15, BytesOut: 100})
	m.onReport(gameinfo.Report{NodeID: 2, Node: "a", Players: 15, BytesOut: 100})
	if f := figures(); f.Players != 15 || f.BytesOut != 100 {
		t.Errorf("after a restart: %+v", f)
	}

	run(t, m)
	apptest.Eventually(t, "15 players, though two nodes report them in a drain", func() bool {
		m.onReport(gameinfo.Report{NodeID: 2, Node: "a", Players: 15})
		m.onReport(gameinfo.Report{NodeID: 3, Node: "b", Players: 15})
		return figures().Players == 15
	})
}

func TestARestartKeepsTheLastMinutes(t *testing.T) {
	t.Parallel()
	pool, ctx := dbtest.New(t), t.Context()
	start := time.Now().UTC().Truncate(time.Minute).Add(-3 * time.Minute)
	first := New(pool, bus.NewLocal(), slog.Default())
	for second := range 90 {
		now := start.Add(time.Duration(second) * time.Second)
		first.reports[1] = received[gameinfo.Report]{gameinfo.Report{Players: second, Tick: 1500 * time.Microsecond}, now}
		first.sample(now)
	}
	run(t, first)()
	if err := Sweep(ctx, pool); err != nil {
		t.Fatal(err)
	}

	second := New(pool, bus.NewLocal(), slog.Default())
	second.sample(start.Add(100 * time.Second))
	seconds, err := second.History(ctx, RecentSpan)
	if err != nil || len(seconds) < 91 || !cmp.Equal(seconds[:90], first.recent[:90]) {
		t.Errorf("%d seconds are left of 91 (%v)", len(seconds), err)
	}
	if minutes, err := second.History(ctx, LongestSpan); err != nil || len(minutes) < 2 || minutes[0].Players != 59 || minutes[1].Players != 89 {
		t.Errorf("minutes = %+v (%v)", minutes, err)
	}
}
