package server

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/plugins/chat"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/bus"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
	"github.com/waystone-mmo/waystone/web/admin/action"
)

var testContent = fstest.MapFS{"zones.toml": {Data: []byte(`
[zones.meadow]
name = "Meadow"
start = true
spawn = [32, 32]
terrain = { seed = 1, size = 64, height = 6, water = 0, trees = 0 }

[zones.cave]
name = "Cave"
spawn = [30, 30]
terrain = { seed = 2, size = 64, height = 6, water = 0, trees = 0 }

[zones.hut]
name = "Hut"
cap = 1
spawn = [32, 32]
terrain = { seed = 3, size = 64, height = 6, water = 0, trees = 0 }
`)}}

// A realm is one database, with any number of servers on real sockets.
type realm struct {
	t      *testing.T
	ctx    context.Context
	url    string
	pool   *pgxpool.Pool
	bus    bus.Bus
	portal *bots.Portal
	probe  *probe
}

func newRealm(t *testing.T) *realm {
	t.Helper()
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), 2*apptest.Patience)
	t.Cleanup(cancel)
	r := &realm{t: t, ctx: ctx, url: dbtest.URL(t), bus: bus.NewLocal(), probe: &probe{}}
	r.pool = dbtest.Connect(t, r.url)
	r.portal = must(bots.NewPortal(ctx, r.pool))(t)
	return r
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func (r *realm) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// A running is a server under a supervisor that restarts it at once.
type running struct {
	*Server
	// stop is Ctrl-C, and returns what the last run did.
	stop func() error
	// failures has the error of each run that ended by itself.
	failures chan error
}

func (r *realm) start(adjust ...func(*Config)) *running {
	r.t.Helper()
	log := slog.New(slog.NewTextHandler(r.t.Output(), nil))
	loaded := must(Load(Source{Plugins: []game.Plugin{chat.Plugin(), r.probe.plugin()}, Content: testContent, Log: log}))(r.t)
	// A long lease, so that a slow test machine does not look like an outage.
	cfg := Config{Game: loaded, Pool: r.pool, Bus: r.bus, Addr: "127.0.0.1:0", Log: log, Lease: 12 * time.Second}
	for _, f := range adjust {
		f(&cfg)
	}
	s := &running{Server: must(New(r.ctx, cfg))(r.t), failures: make(chan error, 100)}

	ctx, cancel := context.WithCancel(context.Background())
	last := make(chan error, 1)
	go func() {
		for {
			err := s.Serve(ctx)
			if ctx.Err() != nil {
				last <- err
				return
			}
			s.failures <- err
		}
	}()
	s.stop = sync.OnceValue(func() error {
		cancel()
		return errors.Join(<-last, s.Close())
	})
	r.t.Cleanup(func() { _ = s.stop() }) // tests that care call it themselves
	apptest.Eventually(r.t, "the server is ready", s.Ready)
	return s
}

func (r *realm) enrol(count int) []bots.Identity {
	r.t.Helper()
	return must(r.portal.Enrol(r.ctx, "main", count, nil))(r.t)
}

// pass returns a play reply, for the node at, if that is not nil.
func (r *realm) pass(id bots.Identity, at *running) cluster.Pass {
	r.t.Helper()
	pass := must(r.portal.Play(r.ctx, id))(r.t)
	if at != nil {
		pass.Endpoint = at.spec.Endpoint
	}
	return pass
}

var testGroups = []*game.Group{rpc.Chat, rpc.Session, rpc.World, rpc.Level, probeGroup}

// join returns a client that has had its first snapshot.
func (r *realm) join(id bots.Identity) *bots.Client {
	r.t.Helper()
	return r.joinWith(r.pass(id, nil), bots.Options{})
}

func (r *realm) joinWith(pass cluster.Pass, options bots.Options) *bots.Client {
	r.t.Helper()
	options.Groups, options.Patient = testGroups, true
	c := must(bots.Join(r.ctx, pass, options))(r.t)
	r.t.Cleanup(c.Close)
	r.check(c.Until(r.ctx, func() bool { return c.State().Seeing }))
	return c
}

// refusal returns why a join is refused. A slow test machine may miss the
// deadline for an answer, which is not the refusal that anyone asks about.
func (r *realm) refusal(pass cluster.Pass, options bots.Options) *bots.Refusal {
	r.t.Helper()
	for {
		c, err := bots.Join(r.ctx, pass, options)
		refusal, ok := errors.AsType[*bots.Refusal](err)
		if err == nil {
			c.Close()
		}
		if !ok {
			r.t.Fatalf("the join was not refused: %v", err)
		}
		if refusal.Reason != "unavailable" {
			return refusal
		}
	}
}

// closing waits for c to be disconnected, and returns the reason it was given.
func (r *realm) closing(c *bots.Client) bots.Refusal {
	r.t.Helper()
	err := c.Until(r.ctx, func() bool { return false })
	refusal, ok := errors.AsType[*bots.Refusal](err)
	if !ok {
		r.t.Fatalf("the client was given no reason: %v", err)
	}
	return *refusal
}

// hear waits for a line on the system channel.
func (r *realm) hear(c *bots.Client) string {
	r.t.Helper()
	_, text, err := c.Hear(r.ctx, "system")
	r.check(err)
	return text
}

func (r *realm) queue(cmd command.Command) (id int64, err error) {
	err = pgx.BeginFunc(r.ctx, r.pool, func(tx pgx.Tx) (err error) {
		id, err = command.Queue(r.ctx, tx, cmd)
		return err
	})
	return id, err
}

// order gives a command, and waits for its outcome.
func (r *realm) order(cmd command.Command) command.Outcome {
	r.t.Helper()
	return r.outcome(must(r.queue(cmd))(r.t))
}

func (r *realm) outcome(id int64) command.Outcome {
	r.t.Helper()
	var outcome command.Outcome
	apptest.Eventually(r.t, "the command is answered", func() bool {
		outcome = must(command.Get(r.ctx, r.pool, id))(r.t)
		return outcome.Status != command.Queued
	})
	return outcome
}

func (r *realm) staff() action.Staff {
	r.t.Helper()
	boss := must(account.Create(r.ctx, r.pool, account.New{Username: "boss", NoPassword: true, Role: rules.Admin}))(r.t)
	return action.Staff{Env: action.Env{Pool: r.pool}, Account: boss}
}

func query[T any](r *realm, sql string, args ...any) (value T) {
	r.t.Helper()
	r.check(r.pool.QueryRow(r.ctx, sql, args...).Scan(&value))
	return value
}

func (r *realm) awaitOnline(count int) {
	r.t.Helper()
	apptest.Eventually(r.t, "the leases match the players", func() bool {
		return query[int](r, `SELECT count(*) FROM characters WHERE node_id IS NOT NULL`) == count
	})
}

// wander walks c away from where it is, and returns where it comes to rest.
func (r *realm) wander(c *bots.Client) game.Vec3 {
	r.t.Helper()
	from := c.State().Position
	c.Walk(1, 0)
	r.check(c.Until(r.ctx, func() bool { return c.State().Position.X > from.X+1 }))
	c.Walk(0, 0)
	var at game.Vec3
	var since uint64
	r.check(c.Until(r.ctx, func() bool {
		if now := c.State().Position; now != at {
			at, since = now, c.Stats().Snapshots
		}
		return c.Stats().Snapshots > since+10
	}))
	return at
}
