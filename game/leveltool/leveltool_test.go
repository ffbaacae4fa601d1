package leveltool

import (
	"encoding/json"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/space/level"
	"github.com/waystone-mmo/waystone/game/internal/test/leveltest"
)

var v = leveltest.V

// yard has a wall to walk round, and a block too high to climb.
func yard() *leveltest.Builder {
	return new(leveltest.Builder).Floor(8).Box(v(2, -1, -3), v(2.5, 3, 3)).Box(v(-7, -1, -7), v(-3, 3, -3))
}

func open(t testing.TB, b *leveltest.Builder) *Level {
	path := filepath.Join(t.TempDir(), "a.level")
	if err := os.WriteFile(path, b.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	l, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestQuery(t *testing.T) {
	flat := yard()
	flat.PixelsPerMetre = 32
	marked := yard().Marker(level.Marker{Kind: level.Place, Name: "well", Position: v(5, 1, 0)})
	in3D, in2D := open(t, marked.Navigable()), open(t, flat.Navigable())
	for _, c := range []struct {
		level            *Level
		question, answer string
	}{
		{in3D, `{"ray": [[0, 1, 0], [9, 1, 0]]}`, `{"hit":[2,1,0]}`},
		{in3D, "\ufeff\r\n" + `{"ray": [[0, 1, 0], [1, 1, 0]]}` + "\r\n\r\n", `{"hit":null}`},
		{in3D, `{"ray": ["well", [0, 1, 0]]}`, `{"hit":[2.5,1,0]}`},
		{in2D, `{"ray": [[0, 16], [300, 16]]}`, `{"hit":[64,16]}`},
		{in3D, `{"walk": [[0, 0, 0], [-5, 3, -5]]}`, `{"reached":false,"end":[0,0,0]}`},
		{in3D, `{"walk": [[500, 0, 0], [0, 0, 0]]}`, `{"reached":false,"end":[500,0,0]}`},
		{in2D, `{"walk": [[0, 0], [72, 0]]}`, `{"reached":false,"end":[0,0]}`},
	} {
		var out strings.Builder
		if err := c.level.Query(strings.NewReader(c.question), &out); err != nil || out.String() != c.answer+"\n" {
			t.Errorf("%s: %s, %v", c.question, &out, err)
		}
	}
	for l, c := range map[*Level]struct {
		question     string
		x, tolerance float64
	}{in3D: {`{"walk": [[0, 1, 0], [5, 0, 0]]}`, 5, 0.05}, in2D: {`{"walk": [[0, 0], [160, 0]]}`, 160, 2}} {
		var out strings.Builder
		var got struct {
			Reached bool
			End     point
		}
		l.Query(strings.NewReader(c.question), &out)
		if err := json.Unmarshal([]byte(out.String()), &got); err != nil || !got.Reached || math.Abs(got.End[0]-c.x) > c.tolerance {
			t.Errorf("%s: %s", c.question, &out)
		}
	}
}

func TestABadQuestionKeepsTheAnswersInLine(t *testing.T) {
	questions := []string{`ray`, `{"fly": []}`, `{"ray": [[0, 0], [1, 1]]}`, `{"walk": [[0, 0, 0], [1e30, 0, 0]]}`,
		`{"walk": ["well", "gate"]}`, `{"walk": [1, 2]}`, `{"ray": [[0, 1, 0], [1, 1, 0]]}`}
	var out strings.Builder
	err := open(t, yard()).Query(strings.NewReader(strings.Join(questions, "\n")), &out)
	answers := strings.Split(out.String(), "\n")
	for i, want := range []string{`{"error":"a question is`, `{"error":"a question is`, "[x, y, z]", "1,000 km", "no marker", "neither a point", `{"hit":null}`} {
		if !strings.Contains(answers[i], want) {
			t.Errorf("%s: %s", questions[i], answers[i])
		}
	}
	if err == nil || !strings.HasPrefix(err.Error(), "line 1: ") {
		t.Errorf("the error is %v", err)
	}
}

func FuzzQuery(f *testing.F) {
	l := open(f, yard().Navigable())
	f.Add(`{"ray": [[0, 1, 0], [9, 1, 0]]}`)
	f.Add(`{"walk": [[0, 1, 0], [5, -1e5, 0]]}`)
	f.Fuzz(func(_ *testing.T, questions string) { l.Query(strings.NewReader(questions), io.Discard) })
}

func TestCheckWarnsOfWhatContentWouldRefuse(t *testing.T) {
	b := yard().Marker(level.Marker{Kind: level.Place, Name: "start", Position: v(2.2, 0, 0)})
	var out strings.Builder
	err := open(t, b.Navigable()).Check(&out)
	for _, want := range []string{"no marker has the Kind spawn", `the marker "start" is in a solid`, "read the warnings"} {
		if err != nil || !strings.Contains(out.String(), want) {
			t.Errorf("no %q in %s%v", want, &out, err)
		}
	}
}

func TestCheck(t *testing.T) {
	sound := yard().Marker(level.Marker{Kind: level.Spawn, Name: "start"}).Marker(level.Marker{Kind: level.NPC, Name: "smith", Position: v(5, 0, 0)})
	var out strings.Builder
	if err := open(t, sound.Navigable()).Check(&out); err != nil || !strings.Contains(out.String(), `npc "smith" at [5 0 0]`) || strings.Contains(out.String(), "Warning") {
		t.Errorf("%s%v", &out, err)
	}

	sound.DoorShape("gate", false).Shape(leveltest.HeightMap(40, 0.05, func(_, _ float64) float64 { return 0 })...).
		Marker(level.Marker{Kind: level.Place, Name: "roof", Position: v(-5, 3, -5)}).
		Marker(level.Marker{Kind: level.Place, Name: "buried", Position: v(-4, 0, -5)}).
		Marker(level.Marker{Kind: level.Portal, Name: "lost", Position: v(90, 0, 0)})
	err := open(t, sound).Check(&out)
	for _, want := range []string{
		`Mistake: the door "gate"`, "simpler collision shapes", `Warning: no path leads from "start" to "roof"`,
		`Warning: the marker "buried" is in a solid`, `Mistake: there is nowhere to stand near the marker "lost"`,
	} {
		if err == nil || !strings.Contains(out.String(), want) {
			t.Errorf("no %q in %s%v", want, &out, err)
		}
	}
}
