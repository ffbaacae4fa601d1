package level_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
	"github.com/waystone-mmo/waystone/game/internal/test/leveltest"
)

func TestRaysHitFrontsAndClosedDoors(t *testing.T) {
	l := yard().Level(t)
	open := l.AllDoors()
	for name, c := range map[string]struct {
		from, to geom.Vec
		open     *level.DoorSet
		want     level.Hit
		visible  bool
	}{
		"a wall":           {v(0, 1, 0), v(9, 1, 0), nil, level.Hit{Point: v(2, 1, 0), Normal: v(-1, 0, 0)}, false},
		"the floor's seam": {v(1, 4, 1), v(1, -4, 1), nil, level.Hit{Point: v(1, 0, 1), Normal: v(0, 1, 0)}, false},
		"a closed door":    {v(0, 1, 0), v(-8, 1, 0), nil, level.Hit{Point: v(-2.75, 1, 0), Normal: v(1, 0, 0)}, false},
		"an open door":     {v(0, 1, 0), v(-8, 1, 0), &open, level.Hit{}, true},
		"too short":        {v(0, 1, 0), v(1.9, 1, 0), nil, level.Hit{}, true},
		"out of a solid":   {v(2.5, 1, 0), v(9, 1, 0), nil, level.Hit{}, false},
		"no length":        {v(0, 1, 0), v(0, 1, 0), nil, level.Hit{}, true},
		"NaN":              {v(0, 1, 0), v(math.NaN(), 1, 0), nil, level.Hit{}, false},
	} {
		hit, ok := l.Ray(c.from, c.to, c.open)
		if ok != (c.want != level.Hit{}) || hit.Point.Distance(c.want.Point) > 1e-9 || hit.Normal.Distance(c.want.Normal) > 1e-9 {
			t.Errorf("%s: %+v, %v", name, hit, ok)
		}
		if l.Visible(c.from, c.to, c.open) != c.visible || l.Visible(c.to, c.from, c.open) != c.visible {
			t.Errorf("%s: visible is not %v both ways", name, c.visible)
		}
	}
}

// A GridMap's floor is such blocks, and an entity's position is at its feet.
func TestARayAlongAFloorOfBlocksHitsOnlyTheWall(t *testing.T) {
	b := new(leveltest.Builder).Box(v(7, 0, -1), v(8, 3, 1))
	for x := 0.0; x < 8; x += 2 {
		b.Box(v(x, -2, -1), v(x+2, 0, 1))
	}
	l := b.Level(t)
	for _, ray := range [][2]geom.Vec{{v(1, 0, 0), v(9, 0, 0)}, {v(2, 0, 0), v(9, 0, 0)}, {v(2, 0, 0), v(9, 2, 0)}} {
		if hit, ok := l.Ray(ray[0], ray[1], nil); !ok || math.Abs(hit.Point.X-7) > 1e-9 {
			t.Errorf("%v: %+v, %v", ray, hit, ok)
		}
	}
	if hit, ok := l.Ray(v(1, 1, 0), v(3, -1, 0), nil); !ok || hit.Normal != v(0, 1, 0) {
		t.Errorf("a ray down into a seam: %+v, %v", hit, ok)
	}
}

// Boxes have an inside and a surface that need no triangles to work out.
func TestRaysAndInsideAgreeWithRandomBoxes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	whole := func(n int) float64 { return float64(random.IntN(n)) }
	var b leveltest.Builder
	var boxes []geom.Box
	for range 150 {
		corner := v(whole(40)-3020, whole(10), whole(40)-20)
		boxes = append(boxes, geom.BoxOf(corner, corner.Add(v(1+whole(7), 1+whole(7), 1+whole(7)))))
		b.Box(corner, boxes[len(boxes)-1].Max)
	}
	l := b.Level(t)
	inAny := func(p geom.Vec) bool {
		for _, box := range boxes {
			if box.Contains(p) {
				return true
			}
		}
		return false
	}
	// Halves put many of the points under the diagonals of faces.
	somewhere := func() geom.Vec { return v(whole(44)-3020.5, whole(16)+0.5, whole(44)-20.5) }
	for range 1000 {
		from, to := somewhere(), somewhere().Add(v(random.Float64(), random.Float64(), random.Float64()))
		if l.Inside(from, nil) != inAny(from) {
			t.Fatalf("%v is inside: %v", from, inAny(from))
		}
		if inAny(from) {
			continue
		}
		if hit, ok := l.Ray(from, to, nil); ok {
			if to = hit.Point; !inAny(to.Sub(hit.Normal.Scale(1e-6))) {
				t.Fatalf("the ray from %v hit nothing at %v", from, to)
			}
		}
		for part := 0.0; part < 0.999; part += 0.01 {
			if inAny(from.Lerp(to, part)) {
				t.Fatalf("the ray from %v got to %v, through a box", from, to)
			}
		}
	}
}

func TestOnlyWhatIsSurroundedIsInside(t *testing.T) {
	room := leveltest.Box(v(-5, 0, -5), v(5, 5, 5))
	for i := range room {
		room[i][0], room[i][1] = room[i][1], room[i][0] // it faces inward
	}
	l := new(leveltest.Builder).Shape(room...).Box(v(1, 0, 1), v(2, 1, 2)).
		Shape(leveltest.Quad(v(-4, 3, -4), v(-4, 3, 0), v(0, 3, 0), v(0, 3, -4))...).Level(t)
	if l.Inside(v(-2, 1, -2), nil) || !l.Inside(v(1.5, 0.5, 1.5), nil) {
		t.Error("under a shelf in a room is not inside a solid, and in a crate there is")
	}
}

// A narrow box is answered by the grid, and a wide one by the index.
func TestTheGridMissesNothingThatARayHits(t *testing.T) {
	l, random := leveltest.Town(3).Level(t), rand.New(rand.NewPCG(2, 2))
	for range 3000 {
		from := v(random.Float64()*48-24, random.Float64()*7, random.Float64()*48-24)
		hit, ok := l.Ray(from, from.Add(v(random.NormFloat64(), random.NormFloat64(), random.NormFloat64()).Scale(9)), nil)
		if !ok {
			continue
		}
		// The hit is in a corner of the box.
		side := func() float64 { return 0.49 * float64(2*random.IntN(2)-1) }
		narrow := l.Overlapping(nil, geom.BoxOf(hit.Point.Add(v(side(), side(), side()))).Grow(0.495), nil)
		if !slices.IsSorted(narrow) || !slices.ContainsFunc(narrow, func(i int32) bool {
			normal := l.Triangles[i].Normal()
			return normal.Scale(1/normal.Length()).Distance(hit.Normal) < 1e-9
		}) {
			t.Fatalf("%v lacks the triangle at %+v", narrow, hit)
		}
	}
}
