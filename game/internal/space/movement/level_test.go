package movement

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/test/leveltest"
)

var v = leveltest.V

func floor() *leveltest.Builder { return new(leveltest.Builder).Floor(40) }

func house() *leveltest.Builder {
	b := floor()
	for _, shape := range leveltest.House() {
		b.Shape(shape...)
	}
	return b
}

// sheet returns an upright wall with no thickness.
func sheet(x0, z0, x1, z1 float64) []leveltest.Face {
	return leveltest.Quad(v(x0, 0, z0), v(x1, 0, z1), v(x1, 4, z1), v(x0, 4, z0))
}

func load(t testing.TB, b *leveltest.Builder) *Level { return &Level{File: b.Level(t)} }

func place(t testing.TB, l *Level, at geom.Vec) Body {
	t.Helper()
	b, ok := l.Place(at)
	if !ok {
		t.Fatalf("cannot stand at %v", at)
	}
	return b
}

// A scene is a level, a start, and an input to hold. The shared vectors play them too.
type scene struct {
	name  string
	level *leveltest.Builder
	start geom.Vec
	in    Input
	steps int
	// end is where the body is afterward, within 2 cm. NaN is anything.
	end geom.Vec
	// leaves is whether the body ever leaves the ground.
	leaves bool
}

func scenes() []scene {
	east, anything := Input{X: 127}, math.NaN()
	leap, creep := Input{X: 127, Buttons: Jump}, Input{X: 6}
	tiles := floor()
	for x := -2.0; x < 12; x += 0.5 {
		tiles.Box(v(x, 0, 1), v(x+0.5, 0.3, 2)).Box(v(x, 0.3, 1), v(x+0.5, 3, 2)).Box(v(x, -1, -1), v(x+0.5, 0, 1))
	}
	stairs := func() *leveltest.Builder {
		return floor().Stairs(v(1, 0, -2), v(4, 2.5, 2), 10).Box(v(4, 0, -2), v(30, 2.5, 2))
	}
	bridge := func() *leveltest.Builder {
		return floor().Ramp(v(1, 0, -1), v(6, 2.5, 1)).Box(v(6, 2.25, -1), v(20, 2.5, 1))
	}
	planks := new(leveltest.Builder)
	for x := -1.0; x < 12; x += 0.5 {
		planks.Box(v(x, -0.1, -1), v(x+0.3, 0, 1))
	}
	lake := new(leveltest.Builder).Box(v(-2, -5, -5), v(2, 0, 5)).Ramp(v(8, -4, -5), v(2, 0, 5)).Water(v(2, -4, -5), v(40, -0.25, 5))
	pond := func(bank float64) *leveltest.Builder {
		return floor().Water(v(-5, 0, -5), v(1, 3, 5)).Box(v(1, 0, -5), v(30, 3+bank, 5))
	}
	flat := floor()
	flat.PixelsPerMetre = 32
	far := v(-16000, 900, 16000)
	return []scene{
		{"open floor", floor(), v(0, 0, 0), east, 40, v(10, 0, 0), false},
		{"head on", floor().Shape(sheet(2, -5, 2, 5)...), v(0, 0, 0), east, 40, v(1.6, 0, 0), false},
		{"along the seams of a wall", tiles, v(0, 0, 0.59), Input{X: 127, Z: 127}, 40, v(10/math.Sqrt2, 0, 0.6), false},
		{"into a corner", floor().Shape(sheet(2, -5, 2, 5)...).Shape(sheet(-5, 3, 5, 3)...), v(0, 0, 0), Input{X: 127, Z: 90}, 40, v(1.6, 0, 2.6), false},
		{"into a sharp corner", floor().Shape(sheet(0, -2, 12, 0)...).Shape(sheet(0, 2, 12, 0)...), v(0, 0, 1), east, 60, v(12-0.401*math.Hypot(12, 2)/2, 0, 0), false},
		{"through a tight doorway", floor().Box(v(2, 0, -5), v(2.2, 3, -0.42)).Box(v(2, 0, 0.42), v(2.2, 3, 5)).Shape(sheet(5, -5, 5, 5)...), v(0, 0, 0.25), east, 40, v(4.6, 0, anything), false},
		{"at too narrow a gap", floor().Box(v(2, 0, -5), v(2.2, 3, -0.35)).Box(v(2, 0, 0.35), v(2.2, 3, 5)), v(0, 0, 0.1), east, 40, v(1.8, 0, 0), false},
		{"up stairs", stairs(), v(0, 0, 0), east, 40, v(10, 2.5, 0), false},
		{"up stairs slowly", stairs(), v(0, 0, 0), creep, 420, v(5, 2.5, 0), false},
		{"sprinting down stairs", stairs(), v(6, 2.5, 0), Input{X: -127, Buttons: Sprint}, 20, v(-2, 0, 0), false},
		{"up the highest step", floor().Box(v(1, 0, -2), v(20, Default.StepUp, 2)), v(0, 0, 0), creep, 168, v(2, Default.StepUp, 0), false},
		{"at too high a step", floor().Box(v(1, 0, -2), v(20, 0.55, 2)), v(0, 0, 0), east, 40, v(0.6, 0, 0), false},
		{"over a sloping kerb", floor().Ramp(v(1, 0, -2), v(1.15, 0.3, 2)).Box(v(1.15, 0, -2), v(20, 0.3, 2)), v(0, 0, 0), east, 40, v(anything, 0.3, 0), false},
		{"at a step with no headroom", floor().Box(v(1, 0, -2), v(9, 0.45, 2)).Box(v(-5, 2, -2), v(9, 3, 2)), v(0, 0, 0), east, 40, v(anything, anything, 0), false},
		{"at a low lintel", floor().Box(v(2, 1.7, -5), v(3, 3, 5)), v(0, 0, 0), east, 40, v(2-math.Sqrt(0.16-0.09), 0, 0), false},
		{"up the steepest ramp", floor().Ramp(v(1, 0, -2), v(4, 3, 2)).Box(v(4, 0, -2), v(20, 3, 2)), v(0, 0, 0), east, 40, v(10, 3, 0), false},
		{"at too steep a ramp", floor().Ramp(v(1, 0, -2), v(4, 3.6, 2)), v(0, 0, 0), east, 40, v(0.81, 0, 0), false},
		{"off a steep ramp", floor().Ramp(v(4, 0, -2), v(1, 6, 2)).Box(v(-2, 0, -2), v(1, 6, 2)), v(0, 6, 0), Input{X: 30}, 100, v(anything, 0, 0), true},
		{"over a bridge", bridge(), v(0, 0, 0), east, 40, v(10, 2.5, 0), false},
		{"under a bridge", bridge(), v(10, 0, -5), Input{Z: 127}, 40, v(10, 0, 5), false},
		{"over planks with gaps", planks, v(0.1, 0, 0), east, 40, v(10.1, 0, 0), false},
		{"off a ledge", floor().Box(v(-2, 0, -2), v(2, 3, 2)), v(0, 3, 0), east, 40, v(anything, 0, 0), true},
		{"onto a crate", floor().Box(v(1, 0, -2), v(30, 1, 2)), v(0, 0, 0), leap, 9, v(anything, 1, 0), true},
		{"out into deep water", lake, v(0, 0, 0), east, 60, v(15, -0.25-Default.WadeDepth, 0), false},
		{"out of deep water", pond(0.9), v(0, 3-Default.WadeDepth, 0), leap, 11, v(anything, 3.9, 0), true},
		{"at too high a bank", pond(1.5), v(0, 3-Default.WadeDepth, 0), leap, 60, v(0.6, anything, 0), true},
		{"at a closed door", floor().Door("gate", v(2, 0, -5), v(2.1, 3, 5)), v(0, 0, 0), east, 40, v(1.6, 0, 0), false},
		{"through an open door", floor().DoorShape("gate", true, sheet(2, -5, 2, 5)...), v(0, 0, 0), east, 40, v(10, 0, 0), false},
		{"to the edge of a 2D level", flat, v(35, 0, 0), leap, 40, v(40, 0, 0), false},
		{"far from the origin", new(leveltest.Builder).Box(v(-16384, 0, -16384), v(16384, 900, 16384)).Stairs(far.Add(v(1, 0, -2)), far.Add(v(21, 5, 2)), 20), far, east, 42, far.Add(v(10.5, 2.5, 0)), false},
	}
}

func (s *scene) load(t testing.TB) *Level {
	l := load(t, s.level)
	l.Open = l.File.OpenAtStart()
	return l
}

func TestScenes(t *testing.T) {
	for _, s := range scenes() {
		l := s.load(t)
		b, left := place(t, l, s.start), false
		for range s.steps {
			before := b
			b = l.Move(b, s.in)
			left = left || b.Airborne
			if err := checkStep(l, before, b); err != nil {
				t.Fatalf("%s: %v", s.name, err)
			}
		}
		if off := b.Position().Sub(s.end); math.Abs(off.X) > 0.02 || math.Abs(off.Y) > 0.02 || math.Abs(off.Z) > 0.02 || left != s.leaves {
			t.Errorf("%s: ended at %+v, want %v; left the ground: %v", s.name, b, s.end, left)
		}
	}
}

func checkStep(l *Level, before, after Body) error {
	return leveltest.CheckMove(l.File, &l.Open, before.Position(), after.Position())
}

type mover interface{ Move(Body, Input) Body }

func jumpHeight(ground mover, b Body, in Input) (height float64) {
	start := b.Y
	in.Buttons = Jump
	for b = ground.Move(b, in); b.Airborne; b = ground.Move(b, in) {
		height = max(height, b.Y-start)
	}
	return height
}

func TestOnlyACeilingCutsAJumpShort(t *testing.T) {
	full := jumpHeight(plain(), stand(t, [2]float64{9, 9}, plain()), Input{})
	leaning := leveltest.Quad(v(0.41, 0, -9), v(0.41, 0, 9), v(0.3, 4, 9), v(0.3, 4, -9))
	for name, c := range map[string]struct {
		level *leveltest.Builder
		want  float64
	}{
		"open":           {floor(), full},
		"a wall":         {floor().Shape(sheet(0.41, -9, 0.41, 9)...), full},
		"a leaning wall": {floor().Shape(leaning...), full},
		"a ceiling":      {floor().Box(v(-9, 2.25, -9), v(9, 2.26, 9)), 2.25 - Default.Height},
	} {
		l := load(t, c.level)
		if got := jumpHeight(l, place(t, l, v(0, 0, 0)), Input{X: 127}); math.Abs(got-c.want) > 0.002 {
			t.Errorf("%s: jumped %v m, want %v", name, got, c.want)
		}
	}
}

func TestHoppingClimbsNoCliffOrWall(t *testing.T) {
	cliff := leveltest.HeightMap(80, 0.25, func(x, _ float64) float64 { return max(x-1, 0) * 1.2 })
	for name, b := range map[string]*leveltest.Builder{
		"a cliff of small triangles": new(leveltest.Builder).Shape(cliff...),
		"a wall of 1.3 m":            floor().Box(v(1, 0, -9), v(9, 1.3, 9)),
	} {
		l := load(t, b)
		for _, in := range []Input{{X: 127, Buttons: Jump | Sprint}, {X: 10, Buttons: Jump}, {X: 10}} {
			body := place(t, l, v(0, 0, 0))
			for range 200 {
				if body = l.Move(body, in); body.Y > 1.2 {
					t.Fatalf("%s: %+v climbed to %+v", name, in, body)
				}
			}
		}
	}
}

func TestNoSpeedPassesThroughASheet(t *testing.T) {
	l := load(t, new(leveltest.Builder).Shape(leveltest.HeightMap(1, 80, func(_, _ float64) float64 { return 0 })...).Shape(sheet(3, -40, 3, 40)...))
	fast := hasted(Body{}, MaxPercent-100)
	for range 20 {
		fast.Advance(Input{X: 127, Buttons: Sprint}, l)
	}
	dropped := l.Move(Body{Y: 30, VY: -2000, Airborne: true}, Input{})
	if slid := l.Slide(Body{}, 1e9, 0); fast.X > 2.6 || slid.X > 2.6 || slid.X < 2.5 || dropped.Y != 0 || dropped.Airborne {
		t.Errorf("ended at %+v, %+v and %+v", fast, slid, dropped)
	}
	if b := l.Slide(Body{}, math.NaN(), math.Inf(1)); b != (Body{}) {
		t.Errorf("sliding by NaN went to %+v", b)
	}
}

func TestABodyWedgedInAGullyCanJump(t *testing.T) {
	l := load(t, floor().Ramp(v(0, 0, -9), v(2, 4, 9)).Ramp(v(0, 0, -9), v(-2, 4, 9)))
	b := Body{X: 1, Y: 5, Airborne: true}
	for range 40 {
		b = l.Move(b, Input{})
	}
	if b.Airborne || math.Abs(b.X) > 0.05 || jumpHeight(l, b, Input{}) < 1 || l.Move(b, Input{Z: 127}).Z < 0.24 {
		t.Errorf("ended at %+v", b)
	}
}

func TestPlace(t *testing.T) {
	l := load(t, house().Box(v(10, 0, -3), v(14, 9, 3)).Water(v(20, 0, -3), v(26, 3, 3)))
	for name, c := range map[string]struct{ at, want geom.Vec }{
		"downstairs":        {v(0, 0, 0), v(0, 0, 0)},
		"upstairs":          {v(0, 3, 0), v(0, 3, 0)},
		"in the air":        {v(-9, 500, 0), v(-9, 0, 0)},
		"sunk in the floor": {v(0, 2.9, 0), v(0, 3, 0)},
		"under the ground":  {v(-9, -7, 0), v(-9, 0, 0)},
		"touching a wall":   {v(9.9, 0, 0), v(9.6, 0, 0)},
		"deep in a wall":    {v(11.5, 0, 0), v(9.6, 0, 0)},
		"off the edge":      {v(42, 0, 0), v(40.25, 0, 0)},
		"under water":       {v(23, 0, 0), v(23, 2, 0)},
	} {
		b := place(t, l, c.at)
		if err := checkStep(l, b, b); err != nil || b.Position().Distance(c.want) > 0.3 || l.Move(b, Input{}) != b {
			t.Errorf("%s: placed at %+v, want %v: %v", name, b, c.want, err)
		}
	}
	for _, at := range []geom.Vec{v(100, 0, 0), v(math.NaN(), 0, 0), v(0, math.Inf(1), 0)} {
		if b, ok := l.Place(at); ok {
			t.Errorf("%v was placed at %+v", at, b)
		}
	}
	if b, ok := l.PlaceXZ(1, 1); !ok || b.Position() != v(1, 0, 1) {
		t.Errorf("with no height, placed at %+v", b)
	}
}

func TestOneWhoWalksOffTheEdgeFallsOut(t *testing.T) {
	l := load(t, floor())
	b := place(t, l, v(39, 0, 0))
	for steps := 0; !l.Fell(b); steps++ {
		if b = l.Move(b, Input{X: 127}); steps > 3*TickRate {
			t.Fatalf("still at %+v", b)
		}
	}
}

// wander returns an input that changes about once a second.
func wander(random *rand.Rand, in Input) Input {
	if random.IntN(TickRate) > 0 {
		return in
	}
	bits := random.Uint32()
	return Input{X: int8(bits), Z: int8(bits >> 8), Buttons: Buttons(bits>>16) & (Sprint | Buttons(bits>>24)&Jump)}
}

// canLeave reports whether some input, held for a second, takes b anywhere.
func canLeave(l *Level, b Body) bool {
	for i := range 32 {
		in, moved := Toward(math.Sincos(float64(i)*math.Pi/8)), b
		in.Buttons = Buttons(i / 16 * int(Jump))
		for range TickRate {
			if moved = l.Move(moved, in); moved.Position().Distance(b.Position()) > 0.1 {
				return true
			}
		}
	}
	return false
}

func TestRandomWalksInRubble(t *testing.T) {
	for seed := range uint64(10) {
		l, random := load(t, leveltest.Rubble(seed)), rand.New(rand.NewPCG(seed, 2))
		for range 4 {
			b, in := place(t, l, v(random.Float64()*16-8, 9, random.Float64()*16-8)), Input{}
			aloft := 0
			for step := range 600 {
				before := b
				in = wander(random, in)
				b = l.Move(b, in)
				if aloft++; !b.Airborne {
					aloft = 0
				}
				if err := checkStep(l, before, b); err != nil {
					t.Fatalf("seed %d: with %+v, %v", seed, in, err)
				}
				if max(math.Abs(b.X), math.Abs(b.Z)) > 12 || aloft > 5*TickRate || step%50 == 0 && !canLeave(l, b) {
					t.Fatalf("seed %d: %+v is outside or stuck, after %d steps in the air", seed, b, aloft)
				}
				if again, _ := l.Place(b.Position()); l.Move(b, Input{}) == b && again.Position().Distance(b.Position()) > 1e-6 {
					t.Fatalf("seed %d: %+v would be restored at %+v", seed, b, again)
				}
			}
		}
	}
}

// BenchmarkCrowd steps 2,500 bodies in turn, so that each finds its ground out of
// the nearest caches.
func BenchmarkCrowd(b *testing.B) {
	town := load(b, leveltest.Town(16))
	for name, ground := range map[string]interface {
		mover
		PlaceXZ(x, z float64) (Body, bool)
	}{"island": island(), "town": town} {
		b.Run(name, func(b *testing.B) {
			random := rand.New(rand.NewPCG(1, 1))
			starts, inputs := make([]Body, 2500), make([]Input, 2500)
			for i := range starts {
				x, z := random.Float64()*200-100, random.Float64()*200-100
				if name == "island" {
					x, z = x+256, z+256
				}
				starts[i], _ = ground.PlaceXZ(x, z)
				inputs[i] = Toward(random.NormFloat64(), random.NormFloat64())
			}
			bodies := make([]Body, len(starts))
			for n := 0; b.Loop(); n++ {
				i := n % len(bodies)
				if n/len(bodies)%60 == 0 {
					bodies[i] = starts[i]
				}
				in := inputs[i]
				if (n/len(bodies)+i)%200 == 0 {
					in.Buttons = Jump
				}
				bodies[i] = ground.Move(bodies[i], in)
			}
		})
	}
}
