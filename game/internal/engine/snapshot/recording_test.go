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
	Taken   int    `json:"taken"`
	Tick    uint32 `json:"tick"`
	Earlier uint32 `json:"earlier"`
	Applied uint32 `json:"applied"`
	State   string `json:"state"`
	// Poses are x, y, z, yaw and pitch in 512ths of a turn, and airborne, by entity.
	Poses map[string][6]float64 `json:"poses"`
	// Components are in hexadecimal, by entity and kind.
	Components map[string]map[string]string `json:"components"`
}

func decode(t *testing.T, snapshots []string) picture {
	p := picture{Poses: map[string][6]float64{}, Components: map[string]map[string]string{}}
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
	p.Applied, p.State = view.Applied, hex.EncodeToString(view.State)
	for _, e := range append(slices.Collect(view.Others()), *view.Self()) {
		id := strconv.Itoa(int(e.ID))
		p.Poses[id] = [6]float64{float64(e.X), float64(e.Y), float64(e.Z), float64(e.yaw), float64(nearest(0, uint64(e.pitch), angleBits)), float64(bit(e.Airborne))}
		p.Components[id] = map[string]string{}
		for kind, data := range e.Components() {
			p.Components[id][strconv.Itoa(int(kind))] = hex.EncodeToString(data)
		}
	}
	return p
}

func makeRecording(t *testing.T) {
	s := newSim(t, 3, 340)
	s.world.tick = 3<<16 - 50 // where the low bits wrap
	c := s.watch(s.add(250, 260))
	c.body.Y, c.vy, c.state, c.receipt.Applied = 5, -0.1, []byte{1, 2, 3}, 1<<16-20
	s.scatter(80)
	s.loss, s.jitter = 0.3, 3
	for range 100 {
		for range 6 {
			s.disturb()
		}
		c.receipt.Applied++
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
