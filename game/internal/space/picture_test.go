package space

import (
	"image/color"
	"slices"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/space/terrain"
)

func TestEachStoreyHasItsOwnPicture(t *testing.T) {
	if got := village().Storeys(); !slices.Equal(got, []float64{0, 3}) {
		t.Fatalf("the storeys are at %v", got)
	}
	green, blue, red := color.RGBA{G: 200, A: 255}, color.RGBA{B: 200, A: 255}, color.RGBA{R: 200, A: 255}
	colours := terrain.Palette{Grass: green, Sand: green, Water: blue, Rock: red, Leaves: color.RGBA{R: 200, B: 200, A: 255}}
	for name, c := range map[string]struct {
		x, z float64
		want [3]string // from the sky, downstairs and upstairs
	}{
		"a wall":          {3.9, 0, [3]string{"floor", "wall", "wall"}},
		"the door":        {0, 3.9, [3]string{"floor", "door", "wall"}},
		"a thin wall":     {8.02, -12, [3]string{"floor", "wall", "floor"}},
		"within the ramp": {-9, 10.5, [3]string{"floor", "wall", "floor"}},
		"the pool":        {-8, -12, [3]string{"water", "water", "water"}},
	} {
		for i, want := range c.want {
			pixel := village().Picture(128, FromSky+i, colours).RGBAAt(int((c.x+16)*4), int((c.z+16)*4))
			got := map[[3]bool]string{{true}: "wall", {1: true}: "floor", {2: true}: "water", {true, false, true}: "door"}[[3]bool{pixel.R > 0, pixel.G > 0, pixel.B > 0}]
			if got != want {
				t.Errorf("%s in storey %d is drawn as %q, want %q", name, FromSky+i, got, want)
			}
		}
	}
}
