package terrain

import (
	"errors"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var island = Params{Seed: 7, Size: 512, Height: 48, Water: 4, Trees: 0.35}

func grow(t *testing.T, p Params) *Terrain {
	t.Helper()
	ground, err := New(p)
	if err != nil {
		t.Fatal(err)
	}
	return ground
}

func TestBadParamsAreNamed(t *testing.T) {
	for _, c := range []struct {
		field string
		p     Params
	}{
		{"size", Params{}},
		{"size", Params{Size: 100}},
		{"size", Params{Size: MaxSize + 8}},
		{"height", Params{Size: 64, Height: -1}},
		{"height", Params{Size: 64, Height: math.NaN()}},
		{"height", Params{Size: 64, Height: 1e38}},
		{"water", Params{Size: 64, Height: 10, Water: 11}},
		{"trees", Params{Size: 64, Trees: math.Inf(1)}},
	} {
		_, err := New(c.p)
		if bad, ok := errors.AsType[*ParamError](err); !ok || bad.Field != c.field {
			t.Errorf("New(%+v) = %v, want an error about %s", c.p, err, c.field)
		}
	}
}

func TestEverySeedGrowsAnIsland(t *testing.T) {
	var previous []uint16
	for _, seed := range []uint32{0, 1, 7, math.MaxUint32} {
		p := Params{Seed: seed, Size: 128, Height: MaxHeight, Water: 20}
		ground := grow(t, p)
		if centre := ground.Height(64, 64); centre <= p.Water {
			t.Errorf("seed %d: the centre is under water, at %v", seed, centre)
		}
		for along := 0.0; along <= 128; along++ {
			if edge := max(ground.Height(along, 0), ground.Height(along, 128), ground.Height(0, along), ground.Height(128, along)); edge != 0 {
				t.Fatalf("seed %d: the edge rises to %v", seed, edge)
			}
		}
		if peak := slices.Max(ground.corners); peak > MaxHeight*unitsPerMetre {
			t.Errorf("seed %d: a corner is above the height", seed)
		}
		if slices.Equal(ground.corners, previous) {
			t.Errorf("seed %d gives the same land as the one before", seed)
		}
		previous = ground.corners
	}
}

func TestSurfaceIsContinuousAndItsSlopeIsTrue(t *testing.T) {
	ground := grow(t, island)
	random := rand.New(rand.NewPCG(1, 1))
	const nudge = 1e-7
	for range 5000 {
		x, z := random.Float64()*511, random.Float64()*511
		height, slopeX, slopeZ := ground.Surface(x, z)
		alongX, alongZ := (ground.Height(x+nudge, z)-height)/nudge, (ground.Height(x, z+nudge)-height)/nudge
		if math.Abs(alongX-slopeX) > 1e-3 || math.Abs(alongZ-slopeZ) > 1e-3 {
			t.Fatalf("at %v, %v the slope is %v, %v, but the ground rises %v, %v", x, z, slopeX, slopeZ, alongX, alongZ)
		}
		// Across the edge of a square, and across its diagonal.
		for _, seam := range []float64{2 * math.Ceil(x/2), 2*math.Ceil(x/2) - math.Mod(z, 2)} {
			if step := ground.Height(seam+nudge, z) - ground.Height(seam-nudge, z); math.Abs(step) > 1e-5 {
				t.Fatalf("a step of %v at %v, %v", step, seam, z)
			}
		}
	}
}

func TestPointsOffTheSquareAreSafe(t *testing.T) {
	ground := grow(t, Params{Size: 64, Height: 10, Trees: 1})
	for _, v := range []float64{-1, 65, 1e38, math.Inf(1), math.Inf(-1), math.NaN()} {
		_, wooded := ground.TreeNear(v, v)
		if height := ground.Height(v, v); ground.Contains(v, 1) || ground.Contains(1, v) || wooded || height != 0 {
			t.Errorf("%v: height %v, tree %v", v, height, wooded)
		}
	}
}

func TestTreesStandOnLandAndAreFoundFromEverySide(t *testing.T) {
	ground := grow(t, island)
	count := 0
	for x := 0.0; x < 512; x += plot {
		for z := 0.0; z < 512; z += plot {
			tree, ok := ground.TreeNear(x, z)
			if !ok {
				continue
			}
			count++
			if ground.Height(tree.X, tree.Z) <= ground.Water() {
				t.Errorf("%+v is in the sea", tree)
			}
			reach := tree.Radius + 1.5
			for _, side := range [][2]float64{{reach, 0}, {-reach, 0}, {0, reach}, {0, -reach}} {
				if found, _ := ground.TreeNear(tree.X+side[0], tree.Z+side[1]); found != tree {
					t.Errorf("%+v is not found from %v", tree, side)
				}
			}
		}
	}
	if count < 300 {
		t.Errorf("only %d trees", count)
	}
}

func TestImageShowsLandInTheSea(t *testing.T) {
	green := color.RGBA{G: 200, A: 255}
	img := grow(t, island).Image(64, Palette{Water: color.RGBA{B: 200}, Sand: green, Grass: green, Rock: green, Peak: green, Leaves: green})
	if corner, centre := img.RGBAAt(0, 0), img.RGBAAt(32, 32); corner.B == 0 || corner.G != 0 || centre.G == 0 || centre.B != 0 {
		t.Errorf("the corner is %v and the centre %v", corner, centre)
	}
}
