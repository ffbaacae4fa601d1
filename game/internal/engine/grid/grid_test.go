package grid

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
)

func TestAroundMissesNothing(t *testing.T) {
	for name, box := range map[string]struct{ least, size float64 }{
		"island": {0, 100}, "negative": {-70, 100}, "kilometres": {-9000, 20_000},
	} {
		t.Run(name, func(t *testing.T) { testAround(t, box.least, box.size) })
	}
}

func square(least, size float64) geom.Box {
	return geom.Box{Min: geom.Vec{X: least, Z: least}, Max: geom.Vec{X: least + size, Z: least + size}}
}

func testAround(t *testing.T, least, size float64) {
	random := rand.New(rand.NewPCG(1, 1))
	coordinate := func() float64 { return least + size*(random.Float64()*1.4-0.2) } // some are off the square
	type point struct{ x, z float64 }
	g := New[point](square(least, size))
	var points []point
	for i := range 600 {
		p := point{coordinate(), coordinate()}
		g.Add(g.Cell(p.x, p.z), p)
		if i%3 == 0 {
			g.Remove(g.Cell(p.x, p.z), p)
		} else {
			points = append(points, p)
		}
	}

	packed := g.Pack()
	for i := range 1000 {
		x, z, radius := coordinate(), coordinate(), random.Float64()*size/2
		var near []point
		if i%2 == 0 {
			near = slices.Concat(slices.Collect(g.Around(x, z, radius))...)
		} else {
			for from, to := range g.PackedAround(x, z, radius) {
				near = append(near, packed[from:to]...)
			}
		}
		found := map[point]int{}
		for _, p := range near {
			found[p]++
		}
		for _, p := range points {
			if found[p] > 1 || found[p] == 0 && math.Hypot(p.x-x, p.z-z) <= radius {
				t.Fatalf("%v was found %d times within %v of %v, %v", p, found[p], radius, x, z)
			}
			delete(found, p)
		}
		if len(found) > 0 {
			t.Fatalf("found %v, which were removed", found)
		}
	}
}

func TestEveryNumberHasACell(t *testing.T) {
	g := New[int](square(0, 100))
	for _, v := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e38} {
		if c := g.Cell(v, v); c < 0 || int(c) >= len(g.cells) {
			t.Errorf("%v is in cell %d", v, c)
		}
	}
}
