package space

import (
	"errors"
	"math"
	"sync"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/game/internal/space/terrain"
	"github.com/waystone-mmo/waystone/game/internal/test/leveltest"
)

var v = leveltest.V

const ample = 1 << 20

// village has a house with a door, a bridge, a pillar, a walled pen and a pool.
var village = sync.OnceValue(func() *Level {
	b := new(leveltest.Builder).Floor(16).Door("front", v(-0.8, 0, 3.85), v(0.8, 2.2, 3.95)).
		Ramp(v(-14, 0, 9), v(-8, 3, 12)).Box(v(-8, 2.75, 9), v(6, 3, 12)).
		Box(v(9, 0, -1), v(9.6, 1, -0.4)).
		Box(v(8, 0, -16), v(8.05, 3, -8)).Box(v(8, 0, -8.05), v(16, 3, -8)).
		Ramp(v(-15, 0, -14), v(-10, 2.5, -10)).Water(v(-10, 0, -14), v(-6, 3.25, -10))
	for _, shape := range leveltest.House() {
		b.Shape(shape...)
	}
	file, err := level.Parse(b.Navigable().Bytes())
	if err != nil {
		panic(err)
	}
	return NewLevel(file, &movement.Default)
})

func opened(l *Level) *Level { return l.WithDoors(l.File.AllDoors()) }

var island = sync.OnceValue(func() *Island {
	t, err := terrain.New(terrain.Params{Seed: 7, Size: 512, Height: 48, Water: 4, Trees: 0.35})
	if err != nil {
		panic(err)
	}
	return NewIsland(t, &movement.Default)
})

func place(t testing.TB, s Space, at geom.Vec) movement.Body {
	t.Helper()
	b, ok := s.Place(at)
	if !ok {
		t.Fatalf("cannot stand at %v", at)
	}
	return b
}

func length(from geom.Vec, path Path) (sum float64) {
	for _, p := range path.Points {
		sum, from = sum+p.Distance(from), p
	}
	return sum
}

func TestWalks(t *testing.T) {
	for name, c := range map[string]struct {
		space    Space
		from, to geom.Vec
		longest  float64
	}{
		"nowhere":            {village(), v(6, 0, 6), v(6, 0, 6), 0},
		"in a line":          {village(), v(6, 0, -6), v(7, 0, 7), 13.3},
		"round the house":    {village(), v(0, 0, 6), v(0, 0, -6), 19},
		"from wall to wall":  {village(), v(4.41, 0, 0), v(-4.41, 0, 0), 19},
		"up to a shut door":  {village(), v(6, 0, 6), v(0, 0, 4.41), 7},
		"upstairs":           {opened(village()), v(0, 0, 7), v(0, 3, 2), 25},
		"straight overhead":  {village(), v(0, 0, 1), v(0, 3, 1), 17},
		"onto the bridge":    {village(), v(4, 0, 10.5), v(4, 3, 10.5), 39},
		"under the bridge":   {village(), v(0, 0, 7), v(0, 0, 14), 7.2},
		"down from a pillar": {village(), v(9.3, 1, -0.7), v(12, 0, 3), 7},
		"afloat":             {village(), v(-15, 0, -7), v(-8, 2.25, -12), 14},
		"round a cliff":      {island(), v(370, 0, 250), v(370, 0, 232), 150},
		"across the sea":     {island(), v(5, 0, 5), v(500, 0, 9), 500},
	} {
		start, goal := place(t, c.space, c.from), place(t, c.space, c.to)
		path, err := c.space.Path(c.from, c.to, ample)
		if got := length(start.Position(), path); err != nil || got > c.longest {
			t.Errorf("%s: a path of %v m, through %v: %v", name, got, path.Points, err)
		}
		if end, arrived := Walk(c.space, start, c.to); !arrived || end.Position().Distance(goal.Position()) > 0.1 {
			t.Errorf("%s: a player ended at %+v", name, end)
		}

		monster, f := start, NewFollower(path)
		for target, ok := f.Target(monster); ok; target, ok = f.Target(monster) {
			way := target.Sub(monster.Position()).Flat()
			way = way.Scale(0.35 / max(way.Length(), 0.35))
			monster = c.space.Slide(monster, way.X, way.Z)
		}
		if !f.Arrived() {
			t.Errorf("%s: a monster ended at %+v", name, monster)
		}
	}
}

func TestWhatCannotBeReachedIsKnownCheaply(t *testing.T) {
	for name, to := range map[string]geom.Vec{
		"behind a shut door": v(0, 0, 3.4),
		"on a pillar":        v(9.3, 1, -0.7),
		"on the roof":        v(0, 6.2, 0),
		"behind a thin wall": v(8.46, 0, -12),
		"off the level":      v(30, 0, 0),
		"not a number":       v(math.NaN(), 0, 0),
	} {
		if path, err := village().Path(v(7, 0, -7), to, 1); !errors.Is(err, ErrUnreachable) || path.Points != nil || path.Work > 1000 {
			t.Errorf("%s: %+v, %v", name, path, err)
		}
	}
}

func TestASpentBudgetGivesTheWaySoFar(t *testing.T) {
	from, to := v(-12, 0, 5), v(14, 0, -5)
	path, err := village().Path(from, to, 100)
	if !errors.Is(err, ErrBudget) || path.Work > 200 || path.Points[len(path.Points)-1].Distance(to) > from.Distance(to)-1 {
		t.Errorf("%+v, %v", path, err)
	}
}

func TestADoorThatClosesStopsAFollower(t *testing.T) {
	b := place(t, village(), v(0, 0, 8))
	path, err := opened(village()).Path(b.Position(), v(0, 0, 0), ample)
	f := NewFollower(path)
	for in, ok := f.Input(b, movement.Default.WalkSpeed); ok; in, ok = f.Input(b, movement.Default.WalkSpeed) {
		b = village().Move(b, in)
	}
	if err != nil || !f.Stuck() || f.Arrived() || b.Z < 4 {
		t.Errorf("ended at %+v: %v", b, err)
	}
}

func TestAFollowerGoesRoundATree(t *testing.T) {
	for x := 256.0; ; x++ {
		if tree, ok := island().Terrain.TreeNear(x, 300); ok {
			if end, arrived := Walk(island(), place(t, island(), v(tree.X-1.5, 0, tree.Z)), v(tree.X+1.5, 0, tree.Z)); !arrived {
				t.Errorf("ended at %+v", end)
			}
			return
		}
	}
}

func BenchmarkPath(b *testing.B) {
	for name, c := range map[string]struct {
		space    Space
		from, to geom.Vec
	}{
		"near":     {village(), v(6, 0, 6), v(8, 0, 3)},
		"upstairs": {opened(village()), v(-9, 0, -7), v(0, 3, 2)},
		"island":   {island(), v(370, 0, 250), v(370, 0, 232)},
	} {
		b.Run(name, func(b *testing.B) {
			var path Path
			for b.Loop() {
				path, _ = c.space.Path(c.from, c.to, ample)
			}
			b.ReportMetric(float64(path.Work), "work/op")
		})
	}
}
