package bots

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"math"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	sample "github.com/waystone-mmo/waystone/content"
	"github.com/waystone-mmo/waystone/game/internal/engine/snapshot"
	"github.com/waystone-mmo/waystone/game/internal/net/netsim"
	"github.com/waystone-mmo/waystone/game/server"
	"github.com/waystone-mmo/waystone/internal/bus"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

var field = fstest.MapFS{"world.toml": {Data: []byte(`
[levels]
experience = [0]
health = [100]

[zones.field]
name = "A field"
start = true
spawn = [128, 128]
terrain = { seed = 1, size = 256, height = 8, water = 0, trees = 0 }
`)}}

// serve starts a game server with no plugins, on a gentle and empty zone.
func serve(t *testing.T) (context.Context, *pgxpool.Pool) {
	t.Helper()
	return serveContent(t, field)
}

func serveContent(t *testing.T, files fs.FS) (context.Context, *pgxpool.Pool) {
	t.Helper()
	log := slog.New(slog.DiscardHandler)
	g, err := server.Load(server.Source{Content: files, Getenv: func(string) string { return "" }, Log: log})
	if err != nil {
		t.Fatal(err)
	}
	pool := dbtest.New(t)
	s, err := server.New(t.Context(), server.Config{
		Game: g, Pool: pool, Bus: bus.NewLocal(), Addr: "127.0.0.1:0", Log: log, Lease: time.Minute,
	})
	if err != nil {
		t.Fatal(err)
	}
	stopped := make(chan error, 1)
	go func() { stopped <- s.Serve(t.Context()) }()
	t.Cleanup(func() {
		if err := errors.Join(<-stopped, s.Close()); err != nil {
			t.Error(err)
		}
	})
	ctx, cancel := context.WithTimeout(t.Context(), 90*time.Second)
	t.Cleanup(cancel)
	for !s.Ready() {
		if !sleep(ctx, 10*time.Millisecond) {
			t.Fatal("the server is not ready")
		}
	}
	return ctx, pool
}

func enrol(t *testing.T, pool *pgxpool.Pool, count int, within area) (*Portal, []Identity) {
	t.Helper()
	portal, err := NewPortal(t.Context(), pool)
	if err != nil {
		t.Fatal(err)
	}
	ids, err := portal.Enrol(t.Context(), "", count, within.spot)
	if err != nil {
		t.Fatal(err)
	}
	return portal, ids
}

func TestViewsEqualTheServersUnderLossAndReordering(t *testing.T) {
	t.Parallel()
	ctx, pool := serve(t)
	portal, ids := enrol(t, pool, 16, area{x: 60, z: 60, width: 130, depth: 130})
	plan := &Plan{Loss: 15, Delay: 10 * time.Millisecond, Jitter: 120 * time.Millisecond}
	network := &crowd{plan: plan, relays: map[string]*netsim.Relay{}}
	defer network.leave()

	joined := make(chan *Client)
	for i, id := range ids {
		go func() {
			c, err := portal.Join(ctx, id, Options{Patient: true, Via: network.relayTo})
			if err != nil {
				t.Error(err)
			} else {
				c.Walk(math.Sincos(float64(i)))
			}
			joined <- c
		}()
	}
	var clients []*Client
	for range ids {
		if c := <-joined; c != nil {
			clients = append(clients, c)
			defer c.Close()
		}
	}
	if t.Failed() {
		return
	}
	for _, c := range clients {
		if err := c.Until(ctx, func() bool { return c.Stats().Snapshots > 40 }); err != nil {
			t.Fatal(err)
		}
		c.Walk(0, 0)
	}
	clients[0].Close() // and one leaves
	clients = clients[1:]

	// A client's own position is the server's, exactly, so the clients check each other.
	var problem string
	pairs := 0
	err := clients[0].Until(ctx, func() bool {
		pairs, problem = compareViews(clients)
		return problem == ""
	})
	if err != nil || pairs == 0 || pairs == len(clients)*(len(clients)-1) {
		t.Errorf("%d pairs see each other; %s: %v", pairs, problem, err)
	}
}

func compareViews(clients []*Client) (pairs int, problem string) {
	for _, c := range clients {
		own, matched := c.State(), 0
		for _, other := range clients {
			truth := other.State()
			seen, ok := c.Sees(truth.Character)
			off := math.Hypot(seen.Position.X-truth.Position.X, seen.Position.Z-truth.Position.Z)
			switch distance := math.Hypot(own.Position.X-truth.Position.X, own.Position.Z-truth.Position.Z); {
			case ok && (seen.ID != truth.Entity || !seen.Player || math.Hypot(off, seen.Position.Y-truth.Position.Y) > 0.02):
				return 0, own.Character + " misplaces " + truth.Character
			case ok:
				matched++
			case other != c && distance <= snapshot.SightRange:
				return 0, own.Character + " does not see " + truth.Character
			}
		}
		if matched != len(c.Others()) {
			return 0, own.Character + " sees someone who has left"
		}
		pairs += matched
	}
	return pairs, ""
}

func TestWalkToOnEachTransport(t *testing.T) {
	t.Parallel()
	ctx, pool := serve(t)
	portal, ids := enrol(t, pool, 3, area{x: 100, z: 100, width: 1, depth: 1})
	for i, transport := range []Transport{ENet, DTLS, WebSocket} {
		c, err := portal.Join(ctx, ids[i], Options{Transport: transport})
		if err != nil {
			t.Fatalf("%s: %v", transport, err)
		}
		err = c.WalkTo(ctx, 103, 98)
		if at := c.State().Position; err != nil || math.Hypot(at.X-103, at.Z-98) > closeEnough || c.Stats().Received == 0 {
			t.Errorf("%s: got to %v with %+v: %v", transport, at, c.Stats(), err)
		}
		c.Close()
	}
}

func TestRefusalsAndEndsHaveTheirReasons(t *testing.T) {
	t.Parallel()
	ctx, pool := serve(t)
	portal, ids := enrol(t, pool, 1, area{width: 10, depth: 10})
	reason := func(err error) string {
		if refusal, ok := errors.AsType[*Refusal](err); ok {
			return refusal.Reason
		}
		return ""
	}
	pass, err := portal.Play(ctx, ids[0])
	if err != nil {
		t.Fatal(err)
	}
	first, err := Join(ctx, pass, Options{Resume: portal.Resume})
	if err != nil {
		t.Fatal(err)
	}
	defer first.Close()
	if _, err := Join(ctx, pass, Options{Patient: true}); reason(err) != "used_token" {
		t.Errorf("a second use of the token gave %v", err)
	}

	second, err := portal.Join(ctx, ids[0], Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer second.Close()
	if err := first.Until(ctx, func() bool { return false }); reason(err) != "replaced" {
		t.Errorf("the replaced client ended with %v", err)
	}
}

func TestResumesAfterItsPortChanges(t *testing.T) {
	t.Parallel()
	ctx, pool := serve(t)
	portal, ids := enrol(t, pool, 1, area{width: 10, depth: 10})
	network := &crowd{plan: &Plan{}, relays: map[string]*netsim.Relay{}}
	defer network.leave()
	c, err := portal.Join(ctx, ids[0], Options{Patient: true, Via: network.relayTo, Resume: portal.Resume, Silence: 2 * time.Second})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	if err := c.Until(ctx, func() bool { return c.State().Seeing && c.State().Ticket != "" }); err != nil {
		t.Fatal(err)
	}
	network.relays[c.State().Node].Rebind()
	if err := c.Until(ctx, func() bool { return len(c.Stats().Pauses) > 0 }); err != nil || c.State().Character != ids[0].Name {
		t.Errorf("%+v, %+v: %v", c.State(), c.Stats(), err)
	}
}

func TestRunReportsACrowd(t *testing.T) {
	t.Parallel()
	ctx, pool := serve(t)
	var progress strings.Builder
	plan := Plan{Count: 12, Duration: 2 * time.Second, Rate: 500, Crowd: 20, RemoveAccounts: true}
	r, err := Run(ctx, pool, field, plan, &progress)
	if err != nil {
		t.Fatal(err)
	}
	if r.Connected != 12 || r.Dropped+r.Failed != 0 || r.PlayersSeen < 10 || r.PlayersSeen > 11 {
		t.Errorf("wrong counts: %+v", r)
	}
	// A pose takes over 3 bytes, and a snapshot 21 more with its framing.
	if r.UpdatesPerSecond <= r.SnapshotsPerSecond || r.BytesPerSecond <= 3*r.UpdatesPerSecond+21*r.SnapshotsPerSecond || r.WorldAgeP99 == 0 {
		t.Errorf("wrong rates: %+v", r)
	}
	if !strings.Contains(progress.String(), "12 playing") || !strings.Contains(r.String(), "12 connected") {
		t.Errorf("it said:\n%s%s", &progress, r)
	}
	var left int
	if err := pool.QueryRow(ctx, "SELECT count(*) FROM accounts").Scan(&left); err != nil || left != 0 {
		t.Errorf("%d accounts are left: %v", left, err)
	}
}

func TestRunNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	pool := dbtest.New(t)
	good := Plan{Count: 1, Duration: time.Second, Rate: 1}
	if _, err := Run(t.Context(), pool, sample.FS, good, io.Discard); !errors.Is(err, cluster.ErrNoServer) {
		t.Errorf("with no server: %v", err)
	}
	for flag, spoil := range map[string]func(*Plan){
		"--count":    func(p *Plan) { p.Count = 0 },
		"--duration": func(p *Plan) { p.Duration = 0 },
		"--loss":     func(p *Plan) { p.Loss = math.NaN() },
		`no zone "moon"; expected one of: island`: func(p *Plan) { p.Zone = "moon" },
		"--delay":   func(p *Plan) { p.Delay = -1 },
		"WebSocket": func(p *Plan) { p.Transport, p.Loss = WebSocket, 1 },
	} {
		plan := good
		spoil(&plan)
		if _, err := Run(t.Context(), pool, sample.FS, plan, io.Discard); err == nil || !strings.Contains(err.Error(), flag) {
			t.Errorf("%s: %v", flag, err)
		}
	}
}

func TestSpotsAreEven(t *testing.T) {
	var cells [8][8]int
	for i := range 640 {
		x, z := area{width: 8, depth: 8}.spot(i)
		cells[int(x)][int(z)]++
	}
	for _, row := range cells {
		for _, count := range row {
			if count < 7 || count > 13 {
				t.Fatalf("uneven: %v", cells)
			}
		}
	}
}

func TestQuantiles(t *testing.T) {
	h := new(histogram)
	for ms := 1; ms <= 200; ms++ {
		h.add(time.Duration(ms) * time.Millisecond)
	}
	if median, p99, most := h.quantile(0.5), h.quantile(0.99), h.quantile(1); median != 100 || p99 != 198 || most != 200 {
		t.Errorf("got %d, %d and %d", median, p99, most)
	}
}

func TestCase35ABotHasTheContentsHealth(t *testing.T) {
	t.Parallel()
	hardy := strings.Replace(string(field["world.toml"].Data), "health = [100]", "health = [1500]", 1)
	files := fstest.MapFS{"world.toml": {Data: []byte(hardy)}}
	ctx, pool := serveContent(t, files)
	if r, err := Run(ctx, pool, files, Plan{Count: 1, Duration: time.Millisecond, Rate: 500}, io.Discard); err != nil || r.Connected != 1 {
		t.Fatalf("%v: %+v", err, r)
	}
	var health int
	if err := pool.QueryRow(ctx, `SELECT health FROM characters`).Scan(&health); err != nil || health != 1500 {
		t.Errorf("the bot has %d health, %v", health, err)
	}
}
