package movement

import (
	"math"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/space/terrain"
)

var (
	island = growOnce(terrain.Params{Seed: 7, Size: 512, Height: 48, Water: 4, Trees: 0.35})
	plain  = growOnce(terrain.Params{Size: 256})
)

// Places on the island.
var (
	belowCliff = [2]float64{370, 250} // it rises toward -Z
	aboveCliff = [2]float64{370, 232}
	openSea    = [2]float64{10, 10}
)

func growOnce(p terrain.Params) func() Island {
	return sync.OnceValue(func() Island {
		ground, err := terrain.New(p)
		if err != nil {
			panic(err)
		}
		return Island{Terrain: ground}
	})
}

func stand(t testing.TB, at [2]float64, ground Island) Body {
	t.Helper()
	b, ok := ground.PlaceXZ(at[0], at[1])
	if !ok {
		t.Fatalf("cannot stand at %v", at)
	}
	return b
}

func firstTree(t testing.TB) terrain.Tree {
	t.Helper()
	for x := 256.0; x < 512; x++ {
		if tree, ok := island().Terrain.TreeNear(x, 300); ok {
			return tree
		}
	}
	t.Fatal("no tree")
	return terrain.Tree{}
}

// hasted returns a body of the default profile, with a percentage added to its speed.
func hasted(b Body, haste int) *State {
	return &State{Body: b, Profile: &Default, Modifiers: []Modifier{{Percent: uint16(100 + haste)}}}
}

func apart(a, b Body) float64 { return math.Hypot(a.X-b.X, a.Z-b.Z) }

func TestDistanceInASecond(t *testing.T) {
	for name, c := range map[string]struct {
		in    Input
		haste int
		want  float64
	}{
		"walk":      {in: Toward(1, 0), want: Default.WalkSpeed},
		"diagonal":  {in: Toward(3, -7), want: Default.WalkSpeed},
		"too long":  {in: Input{X: -128, Z: -128}, want: Default.WalkSpeed},
		"half tilt": {in: Input{X: 63}, want: Default.WalkSpeed / 2},
		"sprint":    {in: Input{Z: 127, Buttons: Sprint}, want: Default.SprintSpeed},
		"hasted":    {in: Toward(1, 0), haste: 50, want: 1.5 * Default.WalkSpeed},
		"rooted":    {in: Input{X: 127, Buttons: Jump}, haste: -100},
	} {
		start := stand(t, [2]float64{100, 100}, plain())
		b := hasted(start, c.haste)
		for range TickRate {
			b.Advance(c.in, plain())
		}
		if got := apart(start, b.Body); math.Abs(got-c.want) > 1e-9 || b.Y != 0 {
			t.Errorf("%s: went %v m to a height of %v, want %v m", name, got, b.Y, c.want)
		}
	}
}

func TestTowardFacesItsWay(t *testing.T) {
	for direction, want := range map[[2]float64]uint16{{0, -1}: 0, {-1, 0}: 1 << 14, {0, 1}: 1 << 15, {1, 0}: 3 << 14} {
		if got := Toward(direction[0], direction[1]).Yaw; got != want {
			t.Errorf("toward %v the yaw is %d, want %d", direction, got, want)
		}
	}
}

func TestJumpRisesAndLands(t *testing.T) {
	b := plain().Move(stand(t, [2]float64{100, 100}, plain()), Input{Buttons: Jump})
	peak, steps := 0.0, 1
	for ; b.Airborne && steps < 100; steps++ {
		peak = max(peak, b.Y)
		b = plain().Move(b, Input{Buttons: Jump}) // no second jump in the air
	}
	if peak < 0.9 || peak > Default.JumpSpeed*Default.JumpSpeed/(2*Default.Gravity) || steps > TickRate || b.Y != 0 || b.VY != 0 {
		t.Errorf("rose %v m and was %+v after %d steps", peak, b, steps)
	}
}

func TestTreesAreSolid(t *testing.T) {
	tree := firstTree(t)
	clearance := func(b Body) float64 { return math.Hypot(b.X-tree.X, b.Z-tree.Z) - tree.Radius - Default.Radius }
	if b := stand(t, [2]float64{tree.X, tree.Z}, island()); clearance(b) < -1e-9 {
		t.Errorf("placed inside the tree: %+v", b)
	}

	headOn, glancing := stand(t, [2]float64{tree.X - 2, tree.Z}, island()), stand(t, [2]float64{tree.X - 2, tree.Z + 0.2}, island())
	slid := headOn
	for range TickRate {
		headOn = island().Move(headOn, Input{X: 127, Buttons: Sprint | Jump})
		glancing = island().Move(glancing, Input{X: 127})
		slid = island().Slide(slid, 0.3, 0)
		if gap := min(clearance(headOn), clearance(glancing), clearance(slid)); gap < -1e-9 {
			t.Fatalf("%v m into the tree", -gap)
		}
	}
	if headOn.X > tree.X || slid.X > tree.X || glancing.X < tree.X {
		t.Errorf("the tree is at x %v; head on got to %v and %v, glancing to %v", tree.X, headOn.X, slid.X, glancing.X)
	}
}

func TestCliffsCanBeLeftButNotClimbed(t *testing.T) {
	bottom, top := stand(t, belowCliff, island()), stand(t, aboveCliff, island())
	if top.Y-bottom.Y < 4 {
		t.Fatalf("no cliff between %+v and %+v", bottom, top)
	}
	for _, buttons := range []Buttons{0, Sprint | Jump} {
		b := bottom
		for range 5 * TickRate {
			b = island().Move(b, Input{Z: -127, Buttons: buttons})
		}
		if b.Z < top.Z+4 {
			t.Errorf("with buttons %b, climbed to %+v", buttons, b)
		}
	}

	b, fell := top, false
	for range 3 * TickRate {
		b = island().Move(b, Input{Z: 127, Buttons: Sprint})
		fell = fell || b.Airborne
	}
	if !fell || b.Z < bottom.Z {
		t.Errorf("fell: %v, and ended at %+v", fell, b)
	}
}

func TestDeepWaterFloatsAndTheEdgeHolds(t *testing.T) {
	b := stand(t, openSea, island())
	for range 5 * TickRate {
		b = island().Move(b, Toward(-1, -1))
	}
	if b.X != 0 || b.Z != 0 || b.Y != island().Terrain.Water()-Default.WadeDepth {
		t.Errorf("ended at %+v", b)
	}
}

// An input has no room for such numbers, so whatever its bytes are, the body
// stays finite, on the terrain, and within a stride of where it was.
func TestCase13NoInputLeavesTheWorld(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 13))
	bad := []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e38}
	var inbox Inbox
	b := stand(t, [2]float64{256, 256}, island())
	for number := range uint32(20000) {
		bits := random.Uint64()
		if number%2 == 0 {
			bits = uint64(math.Float32bits(float32(bad[random.IntN(len(bad))])))
		}
		if err := inbox.Receive(rawPayload(number, bits)); err != nil {
			t.Fatal(err)
		}
		before := b
		due, _ := inbox.Take(nil)
		b = island().Move(b, due[0].Input)
		if !island().Terrain.Contains(b.X, b.Z) || !(b.Y >= island().Terrain.Height(b.X, b.Z) && b.Y < 60) || apart(before, b) > Default.SprintSpeed/TickRate+1e-9 {
			t.Fatalf("input %#x took %+v to %+v", bits, before, b)
		}
	}

	for _, v := range bad {
		if _, ok := island().PlaceXZ(v, 10); ok {
			t.Errorf("placed at x = %v", v)
		}
		if slid := island().Slide(b, v, v); !island().Terrain.Contains(slid.X, slid.Z) {
			t.Errorf("sliding by %v went to %+v", v, slid)
		}
	}
	if in := Toward(math.NaN(), math.Inf(1)); in != (Input{}) {
		t.Errorf("toward NaN is %+v", in)
	}
}

func BenchmarkMove(b *testing.B) {
	body := stand(b, [2]float64{256, 256}, island())
	for i := 0; b.Loop(); i++ {
		body = island().Move(body, Input{X: int8(i >> 3), Z: int8(i>>3 + 64)})
	}
}
