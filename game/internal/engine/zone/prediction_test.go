package zone

import (
	"log/slog"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/snapshot"
	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

const agile = `
[movement]
air_jumps = 1
dash_speed = 18
dash_cooldown = "1s"
swim_speed = 3
dive = true
acceleration = 40
`

// A link is a zone and a client that predicts, with 100 ms of round trip, 10 ms of
// jitter and 5% loss each way between them. Its clock counts milliseconds.
type link struct {
	walker
	t         *testing.T
	random    *rand.Rand
	zone      *Zone
	player    *Player
	predictor movement.Predictor
	view      *snapshot.View
	now       int
	arrivals  map[int][]func()

	corrections []float64 // one for each snapshot
	states      int       // snapshots that had the state
	refused     []uint32
}

func (l *link) Refused(action uint32, _ string) { l.refused = append(l.refused, action) }

func newLink(t *testing.T, at game.Vec3, plugins ...game.Plugin) *link {
	rt, err := Load(plugins, Options{Content: fstest.MapFS{"zones.toml": {Data: []byte(island + agile)}}, Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	l := &link{t: t, random: rand.New(rand.NewPCG(15, 1)), zone: open(t, rt, nil), view: snapshot.NewView(1), arrivals: map[int][]func(){}}
	if l.player, err = l.zone.Join(Character{ID: 1, Saved: Saved{Placed: true, Position: at}}, l); err != nil {
		t.Fatal(err)
	}
	l.predictor.Enter(l.zone.space, rt.content.Movement.Profiles)
	l.run(20, func(int) movement.Input { return movement.Input{} })
	l.corrections, l.states = nil, 0
	return l
}

func (l *link) send(arrive func()) {
	if l.random.Float64() >= 0.05 {
		at := l.now + 40 + l.random.IntN(21)
		l.arrivals[at] = append(l.arrivals[at], arrive)
	}
}

func (l *link) run(steps int, control func(step int) movement.Input) {
	for ms := range steps * 50 {
		l.now++
		for _, arrive := range l.arrivals[l.now] {
			arrive()
		}
		delete(l.arrivals, l.now)
		switch ms % 50 {
		case 0:
			l.zone.Step()
			data := l.player.AppendSnapshot(nil, 1100, false)
			l.send(func() { l.apply(data) })
		case 17:
			l.predictor.Push(control(ms / 50))
			data := l.predictor.Append(nil, l.view.Ack())
			l.send(func() { l.check(l.inbox.Receive(data)) })
		}
	}
}

func (l *link) apply(data []byte) {
	if l.view.Apply(data) != nil {
		return
	}
	correction, err := l.predictor.Reconcile(l.view.Applied, l.view.State)
	l.check(err)
	l.corrections = append(l.corrections, correction.Length())
	l.states += min(len(l.view.State), 1)
}

func (l *link) check(err error) {
	if err != nil {
		l.t.Fatal(err)
	}
}

func (l *link) quantile(q float64) float64 {
	return slices.Sorted(slices.Values(l.corrections))[int(math.Ceil(q*float64(len(l.corrections))))-1]
}

// circling turns once in four seconds.
func circling(step int) movement.Input {
	return movement.Toward(math.Sincos(float64(step) * math.Pi / 40))
}

var onLand, atSea = game.Vec3{X: 256, Z: 270}, game.Vec3{X: 20, Z: 20}

func TestMovesNeedNoCorrectionAndNoStateOnABadNetwork(t *testing.T) {
	for name, c := range map[string]struct {
		at      game.Vec3
		control func(in *movement.Input, step int)
		happens func(s *movement.State) bool
	}{
		"dash": {onLand, func(in *movement.Input, _ int) { in.Buttons = movement.Dash }, func(s *movement.State) bool { return s.Pushed() }},
		"double jump": {
			onLand, func(in *movement.Input, step int) { in.Buttons = movement.Jump * movement.Buttons(step/3%2) },
			func(s *movement.State) bool { return s.AirJumps > 0 },
		},
		"swim": {atSea, func(in *movement.Input, step int) { in.Y = int8(step/30%2*200 - 100) }, func(s *movement.State) bool { return s.Y < 2 }},
	} {
		l, happened := newLink(t, c.at), 0
		const steps = 4000
		l.run(steps, func(step int) movement.Input {
			if c.happens(&l.player.state) {
				happened++
			}
			in := circling(step)
			c.control(&in, step)
			return in
		})
		t.Logf("%s: p99 %.3f cm, largest %.3f cm; %d of %d snapshots had the state", name, 100*l.quantile(0.99), 100*l.quantile(1), l.states, len(l.corrections))
		if l.quantile(0.99) >= 0.01 || l.states > steps/100 || happened < steps/10 {
			t.Errorf("%s, in %d steps of %d, was not predicted", name, happened, steps)
		}
	}
}

func TestAKnockbackIsKnownBeforeItBegins(t *testing.T) {
	l := newLink(t, onLand)
	const pushes, speed = 200, 15
	for i := range pushes {
		from := l.player.Position()
		l.check(l.player.Push(game.Heading(float64(i%2)*math.Pi+math.Pi/2).Scale(speed).Add(game.Vec3{Y: 5}), 300*time.Millisecond))
		if l.run(25, func(int) movement.Input { return movement.Input{} }); l.player.Position().Distance(from) < 1 {
			t.Fatalf("push %d moved nothing", i)
		}
	}
	late := len(slices.DeleteFunc(slices.Clone(l.corrections), func(c float64) bool { return c == 0 }))
	t.Logf("%d of %d pushes were corrected, by %.2f m at most", late, pushes, l.quantile(1))
	if late > pushes/20 || l.quantile(1) > 2.2*speed*game.Tick.Seconds() || l.predictor.State.Teleports != 0 {
		t.Error("the client did not hear in time")
	}
}

func TestWhatTheServerChangesReachesTheClientAndThenTheStateStops(t *testing.T) {
	for name, change := range map[string]func(*link){
		"a slow":     func(l *link) { l.check(l.player.ModifySpeed("frost", 0.3, 2*time.Second)) },
		"a teleport": func(l *link) { l.check(l.player.Teleport(atSea)) },
		"a mistake":  func(l *link) { l.predictor.State.X = math.Nextafter(l.predictor.State.X, 0) + 1e-9 },
	} {
		l := newLink(t, onLand)
		l.run(10, circling)
		change(l)
		l.run(20, circling)
		if l.states == 0 || l.states > 10 {
			t.Errorf("after %s, %d snapshots had the state", name, l.states)
		}
		l.states = 0
		l.run(60, circling) // the slow ends in these
		l.run(20, func(int) movement.Input { return movement.Input{} })
		if l.states > 0 || l.predictor.State.Position() != l.player.body.Position() {
			t.Errorf("after %s, %d more had it, and the client has %+v of %+v", name, l.states, l.predictor.State.Body, l.player.body)
		}
	}
}

func TestCase12NoPaceOfInputsDashesMoreOftenThanTheProfileAllows(t *testing.T) {
	for name, inputs := range map[string]func(tick int) int{
		"a flood":            func(int) int { return 20 },
		"saving up":          func(tick int) int { return 40 * (tick % 12 / 11) },
		"with long silences": func(tick int) int { return 20 * (tick % 30 / 27) },
	} {
		l, dashes := newLink(t, atSea), 0
		const ticks = 1200
		for tick := range ticks {
			for range inputs(tick) {
				l.predictor.Push(movement.Input{X: int8(tick/40%2*255 - 128), Z: -128, Buttons: 0xff})
				l.check(l.inbox.Receive(l.predictor.Append(nil, l.view.Ack())))
			}
			before := l.player.state.DashWait
			if l.zone.Step(); l.player.state.DashWait > before {
				dashes++
			}
		}
		if dashes < ticks/movement.TickRate/2 || dashes > ticks/movement.TickRate+1 {
			t.Errorf("%s made %d dashes in %d s", name, dashes, ticks/movement.TickRate)
		}
	}
}

func TestCase38ASilentClientIsPushedAndItsRootEnds(t *testing.T) {
	l := newLink(t, atSea)
	l.check(l.player.ModifySpeed("root", 0, time.Second))
	l.check(l.player.Push(game.Vec3{X: 10}, time.Second))
	for range 2 * movement.TickRate {
		l.zone.Step()
	}
	if at := l.player.Position(); l.player.Speed() != 1 || at.X != atSea.X+10 {
		t.Errorf("its speed is %v, at %+v", l.player.Speed(), at)
	}
}

func TestActionsRunWhereTheClientTookThem(t *testing.T) {
	var got, want []geom.Vec
	l := newLink(t, onLand, declare("marks", func(s game.Setup) {
		s.HandleAction("mark", func(p game.Player, _ *game.InputAction) error {
			got = append(got, geom.Vec(p.Position()))
			return nil
		})
	}))
	l.run(1000, func(step int) movement.Input {
		if step%2 == 0 && step < 980 {
			if _, ok := l.predictor.Act(movement.Action{Name: "mark", View: movement.View{Epoch: 1}}); ok {
				want = append(want, l.predictor.State.Position())
			}
		}
		return circling(step)
	})
	stale, _ := l.predictor.Act(movement.Action{Name: "mark", View: movement.View{Epoch: 0}})
	if l.run(20, circling); len(want) < 480 || !slices.Equal(got, want) || !slices.Equal(l.refused, []uint32{stale}) {
		t.Errorf("of %d actions %d ran, or elsewhere; refused: %v", len(want), len(got), l.refused)
	}
}

func TestNoViewRewindsPastTheBound(t *testing.T) {
	var runner game.Entity
	var limit time.Duration
	var behind float64 // in ticks
	const stride = 0.25
	l := newLink(t, atSea, declare("shots", func(s game.Setup) {
		s.System("run", func(game.Zone) {
			if runner != nil {
				runner.Walk(game.Vec3{X: 500, Z: 1}, stride*movement.TickRate)
			}
		})
		s.HandleAction("shoot", func(p game.Player, _ *game.InputAction) error {
			behind = (runner.Position().X - p.Saw(runner, limit).X) / stride
			return nil
		})
	}))
	runner, _ = l.zone.Spawn(game.Spawn{Position: game.Vec3{X: 1, Z: 1}})
	l.run(300, func(int) movement.Input { return movement.Input{} })
	oldest := 0.0
	for range 20000 {
		random := l.random
		view := movement.View{Epoch: 1, Tick: l.zone.world.Tick() + 20 - random.Uint32N(60), Near: 40 * random.Float64(), Far: 40 * random.Float64()}
		if random.IntN(9) == 0 {
			view.Tick = random.Uint32()
		}
		if random.IntN(2) == 0 {
			view.Drawn = []movement.Drawn{{Entity: uint32(runner.ID()), From: uint8(random.IntN(40)), To: uint8(random.IntN(30)), Weight: random.Float64()}}
		}
		limit = time.Duration(random.IntN(1500)) * time.Millisecond
		l.check(l.player.Act(&movement.Action{Name: "shoot", View: view}))
		if oldest = max(oldest, behind); behind < -0.001 || behind > float64(min(limit, game.MaxRewind))/float64(game.Tick)+0.001 {
			t.Fatalf("within %v, %+v went back %v ticks", limit, view, behind)
		}
	}
	if oldest < 14.99 {
		t.Errorf("nothing went back more than %v ticks", oldest)
	}
}
