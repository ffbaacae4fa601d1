package space

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestIslandRaysStopAtTheGroundOrATrunk(t *testing.T) {
	land, random := island().Terrain, rand.New(rand.NewPCG(5, 6))
	trunks, grounds := 0, 0
	for range 2000 {
		from := place(t, island(), v(100+300*random.Float64(), 0, 100+300*random.Float64())).Position().Up(1.5)
		to := from.Add(v(random.NormFloat64()*20, random.NormFloat64()*3, random.NormFloat64()*20))
		hit, ok := island().Ray(from, to)
		if ok == island().Visible(from, to) {
			t.Fatalf("from %v to %v, a hit and sight agree", from, to)
		}
		if ok {
			to = hit.Point
			tree, _ := land.TreeNear(to.X, to.Z)
			switch {
			case math.Abs(to.Y-land.Height(to.X, to.Z)) < 1e-4:
				grounds++
			case math.Abs(math.Hypot(to.X-tree.X, to.Z-tree.Z)-tree.Radius) < 1e-6:
				trunks++
			default:
				t.Fatalf("the ray from %v hit nothing at %v", from, to)
			}
		}
		for part := 0.0; part < 0.999; part += 0.01 {
			if p := from.Lerp(to, part); p.Y < land.Height(p.X, p.Z) {
				t.Fatalf("the ray from %v went under the ground at %v", from, p)
			}
		}
	}
	if trunks < 10 || grounds < 100 {
		t.Errorf("%d rays hit trunks, and %d the ground", trunks, grounds)
	}
}
