package space

import (
	"fmt"
	"math"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/space/level"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/game/internal/space/terrain"
	"github.com/waystone-mmo/waystone/game/internal/test/leveltest"
)

func TestCopiesOfAZoneShareALevelButNotItsDoors(t *testing.T) {
	b := new(leveltest.Builder).Floor(30).Door("gate", v(2, 0, -30), v(2.1, 3, 30))
	shut := NewLevel(b.Level(t), &movement.Default)
	for want, l := range map[float64]*Level{1.6: shut, 16: opened(shut)} {
		t.Run(fmt.Sprint("to ", want), func(t *testing.T) {
			t.Parallel()
			if end := l.Slide(place(t, l, v(0, 0, 0)), 16, 0); math.Abs(end.X-want) > 0.01 {
				t.Errorf("ended at %+v", end)
			}
		})
	}
}

// Whatever the parser accepts must be safe to play.
func FuzzLevel(f *testing.F) {
	s := new(leveltest.Builder).Floor(2).Door("gate", v(0, 0, -2), v(0.1, 2, 2)).Water(v(-2, 0, -2), v(-1, 2, -1)).
		Nav(leveltest.Quad(v(-2, 0, -2), v(-2, 0, 2), v(2, 0, 2), v(2, 0, -2))...).Sections()
	f.Add(s[0], s[1], s[2], s[3], s[4], s[5])
	f.Fuzz(func(_ *testing.T, description, vertices, triangles, index, navVertices, nav []byte) {
		file, err := level.Parse(leveltest.Seal([6][]byte{description, vertices, triangles, index, navVertices, nav}))
		if err != nil {
			return
		}
		l := NewLevel(file, &movement.Default)
		l.Picture(16, 0, terrain.Palette{})
		if b, ok := l.PlaceXZ(-1, 0); ok {
			Walk(opened(l), b, v(1, 0, 0))
		}
	})
}

// BenchmarkLoad loads hills, with one navigation triangle for every nine solid ones.
func BenchmarkLoad(b *testing.B) {
	height := func(x, z float64) float64 { return 3 * math.Sin(x/9) * math.Cos(z/7) }
	for _, cells := range []int{225, 708} {
		b.Run(fmt.Sprint(2*cells*cells, " triangles"), func(b *testing.B) {
			data := new(leveltest.Builder).Shape(leveltest.HeightMap(cells, 1, height)...).Nav(leveltest.HeightMap(cells/3, 3, height)...).Bytes()
			b.ReportAllocs()
			for b.Loop() {
				file, err := level.Parse(data)
				if err != nil {
					b.Fatal(err)
				}
				NewLevel(file, &movement.Default)
			}
		})
	}
}
