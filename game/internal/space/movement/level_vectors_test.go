package movement

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/space/level"
	"github.com/waystone-mmo/waystone/game/internal/test/leveltest"
	"github.com/waystone-mmo/waystone/test/godottest"
)

// A levelWalk is inputs in a level, and the position after each.
type levelWalk struct {
	name   string
	file   []byte
	start  Body
	haste  int
	inputs []Input
	path   [][3]float64
}

func (w *levelWalk) play(t *testing.T) {
	file, err := level.Parse(w.file)
	if err != nil {
		t.Fatal(err)
	}
	l, b := Level{File: file, Open: file.OpenAtStart()}, hasted(w.start, w.haste)
	for _, in := range w.inputs {
		b.Advance(in, &l)
		w.path = append(w.path, [3]float64{b.X, b.Y, b.Z})
	}
}

// rubbleWalks are in a committed file, since making it takes sines, which can
// differ in the last bit between processors.
func rubbleWalks(t *testing.T) (walks []levelWalk) {
	const name = "testdata/rubble.level"
	if *update {
		if err := os.WriteFile(name, leveltest.Rubble(3).Bytes(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	file, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(8, 9))
	for i := range 4 {
		w := levelWalk{name: fmt.Sprint("rubble ", i), file: file, start: Body{X: float64(5*i - 9), Y: 6, Z: -8}, haste: 30*i - 20}
		for in := (Input{}); len(w.inputs) < 600; w.inputs = append(w.inputs, in) {
			in = wander(random, in)
		}
		walks = append(walks, w)
	}
	return walks
}

func levelWalks(t *testing.T) []levelWalk {
	walks := rubbleWalks(t)
	for _, s := range scenes() {
		w := levelWalk{name: s.name, file: s.level.Bytes(), start: Body{X: s.start.X, Y: s.start.Y, Z: s.start.Z}}
		w.inputs = slices.Repeat([]Input{s.in}, min(s.steps, 60))
		walks = append(walks, w)
	}
	for i := range walks {
		walks[i].play(t)
	}
	return walks
}

func packFloats(numbers any) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, numbers)
	return data
}

func TestGoMatchesTheLevelVectorsExactly(t *testing.T) {
	var got bytes.Buffer
	for _, w := range levelWalks(t) {
		sum := sha256.Sum256(packFloats(w.path))
		fmt.Fprintf(&got, "%s: ends at %v, by %x\n", w.name, w.path[len(w.path)-1], sum[:8])
	}
	compareVectors(t, "testdata/level_vectors.txt", got.Bytes())
}

func TestGodotAgreesInLevels(t *testing.T) {
	godottest.Need(t)
	dir, walks := t.TempDir(), levelWalks(t)
	write := func(name string, data []byte) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, data, 0o644); err != nil {
			t.Fatal(err)
		}
		return path
	}
	profile := map[string]float64{}
	for field, value := range reflect.ValueOf(Default).Fields() {
		if key, _, _ := strings.Cut(field.Tag.Get("content"), ","); value.CanFloat() {
			profile[key] = value.Float()
		}
	}
	var lines bytes.Buffer
	for _, w := range walks {
		var inputs [][3]int
		for _, in := range w.inputs {
			inputs = append(inputs, [3]int{int(in.X), int(in.Z), int(in.Buttons)})
		}
		json.NewEncoder(&lines).Encode(map[string]any{
			"level": write(w.name+".level", w.file), "start": hasted(w.start, w.haste).Append(nil), "profile": profile, "inputs": inputs,
		})
	}
	answers := strings.Fields(godottest.Run(t, "res://tests/level_vectors.gd", write("walks.jsonl", lines.Bytes())))
	if len(answers) != len(walks) {
		t.Fatalf("Godot answered %q", answers)
	}
	for i, w := range walks {
		data, _ := base64.StdEncoding.DecodeString(answers[i])
		theirs := make([][3]float64, len(w.path))
		if _, err := binary.Decode(data, binary.LittleEndian, theirs); err != nil {
			t.Fatalf("%s: %v", w.name, err)
		}
		for step, want := range w.path {
			if theirs[step] != want {
				t.Errorf("%s: after step %d Godot is at %v, and Go at %v", w.name, step, theirs[step], want)
				break
			}
		}
	}
}
