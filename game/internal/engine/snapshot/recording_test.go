package snapshot

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/test/godottest"
)

var update = flag.Bool("update", false, "record testdata/recording.json anew")

const recordingFile = "testdata/recording.json"

// A recording is snapshots as they arrived over a bad network, and the picture
// that every decoder must make of them. It also pins the released format.
type recording struct {
	Snapshots []string `json:"snapshots"`
	Picture   picture  `json:"picture"`
}

type picture struct {
	Taken   int        `json:"taken"`
	Tick    uint32     `json:"tick"`
	Earlier uint32     `json:"earlier"`
	Own     [5]float64 `json:"own"` // x, y, z, vy, haste
	// Poses are x, y, z, yaw in 512ths of a turn, and airborne, by entity.
	Poses map[string][5]float64 `json:"poses"`
	// Components are in hexadecimal, by entity and kind.
	Components map[string]map[string]string `json:"components"`
}

func decode(t *testing.T, snapshots []string) picture {
	p := picture{Poses: map[string][5]float64{}, Components: map[string]map[string]string{}}
	view := NewView(5)
	for _, text := range snapshots {
		data, _ := hex.DecodeString(text)
		err := view.Apply(data)
		if err != nil && !errors.Is(err, ErrStale) {
			t.Fatal(err)
		}
		p.Taken += bit(err == nil)
	}
	p.Tick, p.Earlier = view.Tick(), view.Ack().Earlier
	p.Own = [5]float64{view.Own.X, view.Own.Y, view.Own.Z, view.Own.VY, float64(view.Own.Haste)}
	for _, e := range append(slices.Collect(view.Others()), *view.Self()) {
		id := strconv.Itoa(int(e.ID))
		if e.ID != view.Self().ID {
			p.Poses[id] = [5]float64{float64(e.X), float64(e.Y), float64(e.Z), float64(e.yaw >> (16 - yawBits)), float64(bit(e.Airborne))}
		}
		p.Components[id] = map[string]string{}
		for kind, data := range e.Components() {
			p.Components[id][strconv.Itoa(int(kind))] = hex.EncodeToString(data)
		}
	}
	return p
}

func makeRecording(t *testing.T) {
	s := newSim(t, 3, 340)
	c := s.watch(s.add(250, 260)) // where the low bits of a coordinate wrap
	c.body = movement.Body{X: 250.5, Y: 20.25, Z: 260.125, VY: -2.5, Airborne: true, Haste: -7}
	s.scatter(80)
	s.loss, s.jitter = 0.3, 3
	for range 100 {
		for range 6 {
			s.disturb()
		}
		s.run(1)
	}
	var r recording
	for _, data := range c.arrived {
		r.Snapshots = append(r.Snapshots, hex.EncodeToString(data))
	}
	r.Picture = decode(t, r.Snapshots)
	data, _ := json.Marshal(r)
	if err := os.WriteFile(recordingFile, append(data, '\n'), 0o644); err != nil {
		t.Fatal(err)
	}
}

func readRecording(t *testing.T) recording {
	data, err := os.ReadFile(recordingFile)
	if err != nil {
		t.Fatal(err)
	}
	var r recording
	if err := json.Unmarshal(data, &r); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestViewDecodesTheRecording(t *testing.T) {
	if *update {
		makeRecording(t)
	}
	r := readRecording(t)
	if got := decode(t, r.Snapshots); !reflect.DeepEqual(got, r.Picture) {
		t.Errorf("got %+v\nwant %+v", got, r.Picture)
	}
}

func TestGodotDecodesTheRecording(t *testing.T) {
	path, _ := filepath.Abs(recordingFile)
	var got picture
	if err := json.Unmarshal([]byte(godottest.Run(t, "res://tests/snapshot_recording.gd", path)), &got); err != nil {
		t.Fatal(err)
	}
	if want := readRecording(t).Picture; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}
