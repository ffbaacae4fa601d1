package navmesh

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
	"github.com/waystone-mmo/waystone/game/internal/test/leveltest"
)

var v = leveltest.V

func rectangle(x0, z0, x1, z1, y float64) Polygon {
	return Polygon{Corners: []geom.Vec{v(x0, y, z0), v(x0, y, z1), v(x1, y, z1), v(x1, y, z0)}}
}

// find returns nil if there is no path.
func find(t *testing.T, m *Mesh, from, to geom.Vec, open *level.DoorSet) []geom.Vec {
	t.Helper()
	start, goal := m.Near(from, 0.5, 1, open)[0], m.Near(to, 0.5, 1, open)[0]
	corners, _, arrived := m.Path(start, goal, open, math.MaxInt)
	if arrived != m.Connected(start, goal, open) {
		t.Fatalf("from %v to %v, the search and the regions disagree", from, to)
	}
	if !arrived {
		return nil
	}
	return corners
}

func TestEdgesMeetWithoutSharingCorners(t *testing.T) {
	m := New([]Polygon{
		rectangle(0, 0, 10, 10, 0),
		rectangle(10, 8, 20, 9, 0.4),  // a part of the first one's edge, a little higher
		rectangle(10, 1, 20, 2, 3),    // a storey higher
		rectangle(-5, -5, 0, 0, 0),    // only a corner
		rectangle(0, 10.5, 10, 12, 0), // beyond a gap
	})
	if got := find(t, m, v(1, 0, 1), v(19, 0.4, 8.5), nil); !slices.Equal(got, []geom.Vec{v(10, 0, 8), v(19, 0.4, 8.5)}) {
		t.Errorf("the path is %v", got)
	}
	for _, to := range []geom.Vec{v(15, 3, 1.5), v(-3, 0, -3), v(5, 0, 11.5)} {
		if got := find(t, m, v(1, 0, 1), to, nil); got != nil {
			t.Errorf("a path to %v is %v", to, got)
		}
	}
}

func TestADoorBlocksOnlyWhereItStands(t *testing.T) {
	leaf := func(z float64) []leveltest.Face {
		return leveltest.Transform(leveltest.Box(v(-0.05, 0, z), v(0.05, 2, z+3)), 0, 0.5, v(0, 0, 0))
	}
	b := new(leveltest.Builder).DoorShape("north", false, leaf(-3)...).DoorShape("south", false, leaf(0)...)
	for _, y := range []float64{0, 3} {
		b.Nav(leveltest.Quad(v(-20, y, -2), v(-20, y, 2), v(20, y, 2), v(20, y, -2))...)
	}
	m := FromLevel(b.Level(t), 0.4, 1.8)
	west, east := v(-9, 0, -1), v(9, 0, -1)
	if find(t, m, west, east, nil) != nil || find(t, m, west, v(0.2, 0, 1.9), nil) == nil || len(find(t, m, west.Up(3), east.Up(3), nil)) != 1 {
		t.Error("closed doors must block the corridor, but not the floor beside them or over them")
	}
	var south level.DoorSet
	south.Set(1, true)
	if got := find(t, m, west, east, &south); len(got) < 2 || got[0].Z < 0 {
		t.Errorf("with one door open, the path is %v", got)
	}
}

// The points are often on edges and corners, where a funnel is most easily wrong.
func TestPathsThroughMazesStayOnTheMesh(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		var squares []Polygon
		for i := range 144 {
			if x, z := float64(i%12), float64(i/12); random.IntN(4) > 0 {
				squares = append(squares, rectangle(x, z, x+1, z+1, 0))
			}
		}
		m := New(squares)
		somewhere := func() geom.Vec {
			return squares[random.IntN(len(squares))].box().Min.Add(v(float64(random.IntN(3))/2, 0, float64(random.IntN(3))/2))
		}
		for range 30 {
			at := somewhere()
			for _, corner := range find(t, m, at, somewhere(), nil) {
				for part := 0.0; part < 1; part += 1.0 / 32 {
					if p := at.Lerp(corner, part); len(m.Near(p, 1e-6, 1, nil)) == 0 {
						t.Fatalf("the way from %v to %v leaves the mesh at %v", at, corner, p)
					}
				}
				at = corner
			}
		}
	}
}
