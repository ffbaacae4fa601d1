package movement

import (
	"bytes"
	"encoding/json"
	"flag"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/space/terrain"
)

var update = flag.Bool("update", false, "rewrite the vectors in testdata, after a change to movement or terrain")

const vectorsFile = "testdata/vectors.jsonl"

// A vector is a walk of 1,000 steps that no release may change.
type vector struct {
	Name    string         `json:"name"`
	Terrain terrain.Params `json:"terrain"`
	Start   [3]float64     `json:"start"`
	Haste   int8           `json:"haste"`
	// Each input, as X, Z, yaw and buttons from the lowest byte up, is held for 20 steps.
	Inputs []uint64 `json:"inputs"`
	// Path is the position after each of the inputs.
	Path [][3]float64 `json:"path"`
}

func (v *vector) play(ground Island) {
	b := hasted(Body{X: v.Start[0], Y: v.Start[1], Z: v.Start[2]}, int(v.Haste))
	v.Path = nil
	for _, bits := range v.Inputs {
		in := Input{X: int8(bits), Z: int8(bits >> 8), Yaw: uint16(bits >> 16), Buttons: Buttons(bits >> 32)}
		for range 20 {
			b.Advance(in, ground)
		}
		v.Path = append(v.Path, [3]float64{b.X, b.Y, b.Z})
	}
}

// playVectors makes the vectors afresh, one JSON object a line.
func playVectors(t *testing.T) []byte {
	tree := firstTree(t)
	crags := growOnce(terrain.Params{Seed: 4294967295, Size: 128, Height: 60.3, Water: 7.7, Trees: 1})()
	random := rand.New(rand.NewPCG(1, 2))
	var lines bytes.Buffer
	for _, walk := range []struct {
		name   string
		ground Island
		start  [2]float64
		first  Input // held for the first 100 steps
		haste  int8
	}{
		{"into a tree", island(), [2]float64{tree.X - 2, tree.Z + 0.125}, Input{X: 127}, 0},
		{"against a cliff", island(), belowCliff, Input{X: 20, Z: -127, Buttons: Jump}, 0},
		{"off a cliff", island(), aboveCliff, Input{Z: 127, Buttons: Sprint}, 0},
		{"into the corner", island(), openSea, Input{X: -128, Z: -128}, 0},
		{"up the beach", island(), [2]float64{256, 50}, Input{Z: 127}, -30},
		{"among crags", crags, [2]float64{64, 64}, Input{X: 40, Z: 9}, 17},
	} {
		b := stand(t, walk.start, walk.ground)
		v := vector{Name: walk.name, Terrain: walk.ground.Terrain.Params(), Start: [3]float64{b.X, b.Y, b.Z}, Haste: walk.haste}
		for i := range 50 {
			bits := random.Uint64() % (4 << 32)
			if i < 5 {
				bits = uint64(uint8(walk.first.X)) | uint64(uint8(walk.first.Z))<<8 | uint64(walk.first.Buttons)<<32
			}
			v.Inputs = append(v.Inputs, bits)
		}
		v.play(walk.ground)
		if err := json.NewEncoder(&lines).Encode(v); err != nil {
			t.Fatal(err)
		}
	}
	return lines.Bytes()
}

func TestGoMatchesTheVectorsExactly(t *testing.T) {
	compareVectors(t, vectorsFile, playVectors(t))
}

func compareVectors(t *testing.T, file string, got []byte) {
	t.Helper()
	if *update {
		if err := os.WriteFile(file, got, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(got, bytes.ReplaceAll(want, []byte("\r"), nil)) {
		t.Error("movement or terrain has changed, so released clients would mispredict; " +
			"if that is meant, change the GDScript twins too and run this test with -update")
	}
}
