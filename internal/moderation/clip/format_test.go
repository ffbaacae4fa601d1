package clip

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// sample is what testdata/version1.* hold. Never write those files again: they stand for users' clips.
func sample() *Clip {
	return &Clip{
		Zone: "village", ZoneName: "Millbrook", Instance: "party-7", Start: time.UnixMilli(1_900_000_000_123).UTC(), Length: 4000,
		Map: Map{Bounds: [4]float64{-40, -32.5, 40, 32.5}, Tops: []float64{2, 5.5}},
		Actors: []Actor{
			{Kind: Player, Poses: []Pose{{0, 100, 0, -250, 90, 0}, {200, 0, 45, -250, 354, Airborne}, {3000, -95, 0, -250, 0, Hidden | Absent}},
				Values: []Value{{"health", []Reading{{0, 100, 100}, {1200, 87.5, 100}}}}},
			{Kind: Entity, Name: "Zoë's wolf", Poses: []Pose{{0, -3999, 0, 3000, 180, 0}}, Values: []Value{{"heat", []Reading{{50, -0.25, 0}}}}},
			{Kind: Projectile, Name: "Arrow", Poses: []Pose{}, Values: []Value{}},
		},
		Events: []Event{{1000, "ability", 1, 0, "噛みつき"}, {1000, "damage", 1, 0, "12"}, {4000, "death", 1, Nobody, ""}},
	}
}

func version1(t testing.TB) (data []byte, texts []string) {
	t.Helper()
	data, err := os.ReadFile("testdata/version1.clip")
	list, listErr := os.ReadFile("testdata/version1.texts.json")
	if err = errors.Join(err, listErr, json.Unmarshal(list, &texts)); err != nil {
		t.Fatal(err)
	}
	return data, texts
}

func TestAVersion1ClipOpens(t *testing.T) {
	got, err := Decode(version1(t))
	if diff := cmp.Diff(sample(), got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestAClipComesBackWithoutItsPlayersNames(t *testing.T) {
	named := sample()
	named.Actors[0].Name, named.Actors[0].CharacterID, named.Actors[0].AccountID = "Secret", 8, 9
	data, texts, err := Encode(named)
	if err != nil || slices.Contains(texts, "Secret") {
		t.Fatalf("the texts are %q: %v", texts, err)
	}
	got, err := Decode(data, texts)
	if diff := cmp.Diff(sample(), got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func wrap(document []byte) []byte {
	out := bytes.NewBufferString(magic + "\x01")
	zipped, _ := gzip.NewWriterLevel(out, gzip.NoCompression)
	zipped.Write(document)
	zipped.Close()
	return out.Bytes()
}

func TestABadClipIsRefusedWithTheCause(t *testing.T) {
	good, texts := version1(t)
	for want, data := range map[string][]byte{
		"not a clip":        []byte("WAYLEVEL"),
		"newer format":      []byte(magic + "\x02whatever"),
		"unexpected EOF":    good[:len(good)-5],
		"text is missing":   wrap([]byte(`{"instance": 99}`)),
		"pose is cut short": wrap([]byte(`{"actors": [{"kind": "entity", "poses": [0, 1]}]}`)),
		"out of order":      wrap([]byte(`{"length": 9, "actors": [{"kind": "entity", "poses": [5,0,0,0,0,0, -1,0,0,0,0,0]}]}`)),
		"actor is missing":  wrap([]byte(`{"actors": [{"kind": "entity"}], "events": [{"target": 1}]}`)),
		"no known kind":     wrap([]byte(`{"actors": [{}]}`)),
	} {
		if _, err := Decode(data, texts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// FuzzDecode gives each input as a file, and as the JSON inside one, where no checksum guards it.
func FuzzDecode(f *testing.F) {
	good, texts := version1(f)
	doc, _ := readDocument(good[len(magic)+1:])
	plain, _ := json.Marshal(doc)
	f.Add(good)
	f.Add(plain)
	f.Fuzz(func(t *testing.T, input []byte) {
		for _, data := range [][]byte{input, wrap(input)} {
			c, err := Decode(data, texts)
			if err != nil {
				continue
			}
			if _, err := json.Marshal(c); err != nil {
				t.Fatalf("the API could not send it: %v", err)
			}
			for i := range c.Actors {
				if c.Actors[i].Kind == Player {
					c.Actors[i].Name = ""
				}
			}
			data, texts, _ := Encode(c)
			if again, err := Decode(data, texts); err != nil || !cmp.Equal(c, again) {
				t.Fatalf("it changes when it is stored again: %v\n%s", err, cmp.Diff(c, again))
			}
		}
	})
}
