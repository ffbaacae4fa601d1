package bots

import (
	"io"
	"math"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// signal is a progress writer that closes when the measuring begins.
type signal chan struct{}

func (s signal) Write(line []byte) (int, error) {
	if strings.HasPrefix(string(line), "Measuring") {
		close(s)
	}
	return len(line), nil
}

// The full size, and whether ticks stay on time, are in the benchmark's Rush.
func TestCase04RushDropsNobody(t *testing.T) {
	t.Parallel()
	ctx, pool := serve(t)
	playing := make(signal)
	var rush sync.WaitGroup
	defer rush.Wait()
	rush.Go(func() {
		select {
		case <-playing:
		case <-ctx.Done():
		}
		r, err := Run(ctx, pool, field, Plan{Count: 50, Duration: time.Millisecond, Rate: 1000}, io.Discard)
		if err != nil || r.Connected != 50 {
			t.Errorf("the newcomers: %+v, %v", r, err)
		}
	})
	r, err := Run(ctx, pool, field, Plan{Count: 20, Duration: 3 * time.Second, Rate: 1000}, playing)
	if err != nil || r.Connected != 20 || r.SnapshotsPerSecond == 0 {
		t.Errorf("those who were playing: %+v, %v", r, err)
	}
}

func TestCase12FloodOnTheGamePort(t *testing.T) {
	t.Parallel()
	ctx, pool := serve(t)
	portal, ids := enrol(t, pool, 2, area{x: 10, z: 10})

	// The server's own tick is the clock, so a slow machine changes nothing.
	var first, last struct {
		tick uint32
		body movement.Body
	}
	flood := func(c *Client, _ time.Time) {
		view := c.view()
		if view == nil {
			return
		}
		if last.tick, last.body = view.Tick(), view.Own; first.tick == 0 {
			first = last
		}
		c.input = movement.Input{X: 100, Z: 100}
		for range 19 {
			c.link.step(c.input, nil)
		}
	}
	cheat, err := portal.Join(ctx, ids[0], Options{Patient: true, pilot: flood})
	if err != nil {
		t.Fatal(err)
	}
	defer cheat.Close()
	honest, err := portal.Join(ctx, ids[1], Options{Patient: true})
	if err != nil {
		t.Fatal(err)
	}
	defer honest.Close()

	honest.Walk(1, 0)
	for range 4 {
		honest.Freeze(300 * time.Millisecond)
		from := honest.State().Position.X
		if err := honest.Until(ctx, func() bool { return honest.State().Position.X > from+1 }); err != nil {
			t.Fatalf("the honest client: %v", err)
		}
	}
	cheat.Close()
	stride := movement.Default.WalkSpeed / movement.TickRate
	went, most := math.Hypot(last.body.X-first.body.X, last.body.Z-first.body.Z), float64(last.tick-first.tick+movement.Allowance)*stride
	if went == 0 || went > most {
		t.Errorf("the flood went %.2f m in %d ticks, where %.2f m is the most", went, last.tick-first.tick, most)
	}
}
