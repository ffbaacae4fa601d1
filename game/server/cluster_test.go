package server

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/internal/node/session"
	"github.com/waystone-mmo/waystone/game/plugins/chat"
	"github.com/waystone-mmo/waystone/internal/bus"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/test/apptest"
)

// with gives a server more plugins.
func (r *realm) with(more ...game.Plugin) func(*Config) {
	return func(cfg *Config) {
		plugins := append([]game.Plugin{chat.Plugin(), r.probe.plugin()}, more...)
		cfg.Game = must(Load(Source{Plugins: plugins, Content: testContent, Log: cfg.Log}))(r.t)
	}
}

// alone cuts a server off from the bus.
func alone(cfg *Config) { cfg.Bus = bus.NewLocal() }

func holds(players int) func(*Config) { return func(cfg *Config) { cfg.MaxPlayers = players } }

func (r *realm) expectLine(c *bots.Client, want string) {
	r.t.Helper()
	if got := r.hear(c); got != want {
		r.t.Fatalf("heard %q, want %q", got, want)
	}
}

func TestAMessageTakesEffectOnceThroughALostWakeUpACrashAndAHandOver(t *testing.T) {
	r := newRealm(t)
	var reward game.Message[int64]
	rewards := game.Plugin{ID: "rewards", Setup: func(s game.Setup) error {
		m := game.NewMessage(s, "reward", time.Hour, func(p game.Player, amount int64) {
			stats := p.Stats()
			stats.Experience += amount
			p.SetStats(stats)
			p.Tell(fmt.Sprint(stats.Experience))
		})
		reward = m
		return nil
	}}
	a := r.start(r.with(rewards), saveEvery(time.Hour), alone)
	// A web process, whose wake-ups never arrive.
	var web Config
	r.with(rewards)(&web)
	web.Game.Catalog(r.pool, bus.NewLocal())
	fromWeb := reward

	id := r.enrol(1)[0]
	c := r.join(id)
	r.check(fromWeb.Send(r.ctx, nil, 1, id.CharacterID))
	r.expectLine(c, "1")

	a.current.Load().crash(errors.New("killed"), nil) // before any save
	<-a.failures
	apptest.Eventually(t, "the server is back", a.Ready)
	c.Close()
	c = r.join(id)
	r.expectLine(c, "1")

	r.start(r.with(rewards), saveEvery(time.Hour), alone)
	r.travel(c, "cave") // on the other node, which finds the row still there
	r.check(fromWeb.Send(r.ctx, nil, 10, id.CharacterID))
	r.expectLine(c, "11")
	r.order(command.Save{})
	apptest.Eventually(t, "the rows are gone", func() bool { return query[int](r, `SELECT count(*) FROM character_messages`) == 0 })
	if saved := query[int](r, `SELECT experience FROM characters`); saved != 11 {
		t.Errorf("%d experience was saved", saved)
	}
	c.Close()
}

func TestJobsRunOnOneNodeAndOutlastIt(t *testing.T) {
	r := newRealm(t)
	const count, stuck = 30, 0
	var job game.Job[int]
	var mu sync.Mutex
	keys, holder := map[int][]string{}, make(chan string, 1)
	jobs := game.Plugin{ID: "jobs", Setup: func(s game.Setup) error {
		server := s.Server()
		job = game.NewJob(s, "work", func(ctx context.Context, run game.JobRun, n int) error {
			mu.Lock()
			keys[n] = append(keys[n], run.Key)
			mu.Unlock()
			if n == stuck && run.Attempt == 1 {
				holder <- server.Name()
				<-ctx.Done()
			}
			return ctx.Err()
		})
		return nil
	}}
	servers := []*running{r.start(r.with(jobs)), r.start(r.with(jobs))}
	for n := range count {
		r.check(job.Schedule(r.ctx, nil, time.Now(), n))
	}
	left := func(n int) func() bool {
		return func() bool { return query[int](r, `SELECT count(*) FROM plugin_jobs`) == n }
	}
	apptest.Eventually(t, "the others are done", left(1))
	name := <-holder
	for _, s := range servers {
		if s.spec.Name == name {
			s.current.Load().crash(errors.New("killed"), nil)
		}
	}
	apptest.Eventually(t, "the last is done", left(0))
	mu.Lock()
	defer mu.Unlock()
	for n := range count {
		if got := keys[n]; n == stuck && (len(got) != 2 || got[0] != got[1]) || n != stuck && len(got) != 1 {
			t.Errorf("job %d ran with the keys %q", n, got)
		}
	}
}

func TestPresenceFollowsAHandOverWithoutGoingOffline(t *testing.T) {
	r := newRealm(t)
	ids := r.enrol(2)
	watch := r.with(game.Plugin{ID: "watch", Setup: func(s game.Setup) error {
		game.On(s, func(_ game.Zone, e *game.Joined) {
			if p := e.Player; p.CharacterID() == ids[0].CharacterID {
				p.Watch([]int64{ids[1].CharacterID}, func(changed []game.Whereabouts) { p.Tell("in " + changed[0].Zone + ".") })
			}
		})
		return nil
	}})
	r.start(watch)
	watcher := r.join(ids[0])
	r.expectLine(watcher, "in .")
	other := r.join(ids[1])
	r.expectLine(watcher, "in meadow.")
	b := r.start(watch, saveEvery(100*time.Millisecond))
	if r.travel(other, "cave"); !on(other, b) {
		t.Fatal("there was no hand-over")
	}
	r.expectLine(watcher, "in cave.")
	other.Close()
	r.expectLine(watcher, "in .")
	watcher.Close()
}

func TestAPrivateInstanceIsNeverSplit(t *testing.T) {
	r := newRealm(t)
	r.start()
	ids := r.enrol(3)
	clients := []*bots.Client{r.join(ids[0]), r.join(ids[1]), r.join(ids[2])}
	small := r.start(holds(1)) // the less loaded, so it gets the cave
	enter := func(c *bots.Client) {
		t.Helper()
		r.ask(c, "hide", "ours")
		r.check(c.Until(r.ctx, func() bool { return c.State().Zone == "cave" && c.State().Seeing }))
	}
	enter(clients[0])
	apptest.Eventually(t, "the node is known to be full", func() bool { return query[bool](r, `SELECT bool_or(saturated) FROM nodes`) })
	enter(clients[1])
	enter(clients[2])
	clients[2].Close()
	r.awaitOnline(2)
	clients[2] = r.join(ids[2])
	together := func(when string, s *running) {
		t.Helper()
		for i, c := range clients {
			r.check(c.Until(r.ctx, func() bool { return on(c, s) }))
			if got := r.ask(c, "look", ""); got["instance"] != "ours" {
				t.Errorf("%s, player %d finds %v", when, i, got)
			}
		}
		if copies := query[int](r, `SELECT count(*) FROM zone_copies WHERE instance = 'ours'`); copies != 1 {
			t.Errorf("%s, there are %d copies", when, copies)
		}
	}
	together("on a full node", small)

	smaller := r.start(holds(1))
	r.check(small.stop())
	together("after a drain to a node with one place", smaller)
	for _, c := range clients {
		c.Close()
	}
}

func TestAFullPrivateInstanceRefusesANewcomer(t *testing.T) {
	r := newRealm(t)
	r.start(r.with(game.Plugin{ID: "private", Setup: func(s game.Setup) error {
		game.Before(s, func(_ game.Zone, travel *game.Travel) error {
			travel.To.Instance = "ours"
			return nil
		})
		return nil
	}}))
	ids := r.enrol(2)
	first, second := r.join(ids[0]), r.join(ids[1])
	r.travel(first, "hut") // which holds one
	r.ask(second, "go", "hut")
	r.expectLine(second, string(session.ErrFull))

	// One who was saved there has nowhere else to go.
	first.Close()
	r.awaitOnline(1)
	r.travel(second, "hut")
	if got := r.ask(r.join(ids[0]), "look", ""); got["visits"] != int64(3) {
		t.Errorf("on returning, the first finds %v", got)
	}
}
