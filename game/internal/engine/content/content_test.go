package content_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image/png"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	sample "github.com/waystone-mmo/waystone/content"
	"github.com/waystone-mmo/waystone/game/internal/engine/content"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
)

// beast is a plugin's kind, with a field of each type.
type beast struct {
	Name   string           `content:"name,required,client,max=12"`
	Health int32            `content:"health,min=1,default=10"`
	Speed  float64          `content:"speed,client,max=9"`
	Rest   time.Duration    `content:"rest,client,max=1m,default=2s"`
	Tame   bool             `content:"tame"`
	Coat   string           `content:"coat,color"`
	Diet   string           `content:"diet,oneof=meat|grass"`
	Home   string           `content:"home,ref=zones"`
	Hunts  map[string]int64 `content:"hunts,ref=beasts"`
	Calls  []struct {
		Text string `content:"text,required"`
	} `content:"calls"`
}

const meadow = `[zones.meadow]
name = "Meadow"
spawn = [16, 16]
terrain.size = 32
`

type loaded struct {
	set    *content.Set
	beasts map[string]beast
	client []byte
	hash   string
	err    error
}

func loadFS(fsys fs.FS) (l loaded) {
	l.set = content.Read(fsys)
	l.set.Decode("beasts", &l.beasts)
	l.client, l.hash, l.err = l.set.Finish()
	return l
}

// load reads these files, and zones.toml with a meadow unless they have one.
func load(files map[string]string) loaded {
	fsys := fstest.MapFS{"zones.toml": {Data: []byte(meadow)}}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return loadFS(fsys)
}

func mustLoad(t *testing.T, files map[string]string) loaded {
	t.Helper()
	l := load(files)
	if l.err != nil {
		t.Fatal(l.err)
	}
	return l
}

func TestDecodesKindsSpreadOverFiles(t *testing.T) {
	l := mustLoad(t, map[string]string{
		"a.toml":          "[beasts.hare]\nname = 'Hare'",
		"wild/Wolf.TOML":  "[beasts.wolf]\nname = 'Wolf'\nhealth = 70\nspeed = 5\nrest = '1.5 S'\ntame = true\ncoat = '#AABBCC'\ndiet = ' Meat '\nhome = 'Meadow'\nhunts.hare = 3",
		"wild/notes.text": "not content",
	})
	want := map[string]beast{
		"hare": {Name: "Hare", Health: 10, Rest: 2 * time.Second},
		"wolf": {
			Name: "Wolf", Health: 70, Speed: 5, Rest: 1500 * time.Millisecond, Tame: true,
			Coat: "#aabbcc", Diet: "meat", Home: "meadow", Hunts: map[string]int64{"hare": 3},
		},
	}
	if diff := cmp.Diff(want, l.beasts); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(map[string]string{"hare": "Hare", "wolf": "Wolf"}, l.set.Names("beasts")); diff != "" {
		t.Error(diff)
	}
	if zone := l.set.Zones[0]; !zone.Start || zone.Look.Tree != "round" {
		t.Errorf("a lone zone should be the start zone, with the default look: %+v", zone)
	}
}

func TestADefaultHasTheTypeOfItsField(t *testing.T) {
	var got struct {
		Tier string        `content:"tier,default=1"`
		Word *string       `content:"word,default=infinity"`
		Wait time.Duration `content:"wait,default=0"`
	}
	set := content.Read(fstest.MapFS{"zones.toml": {Data: []byte(meadow)}})
	set.Decode("rules", &got)
	if err := set.Err(); err != nil || got.Tier != "1" || *got.Word != "infinity" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestMistakesNameFileLineAndCause(t *testing.T) {
	const (
		wolf = "[beasts.wolf]\nname = 'Wolf'\n"
		cave = "[zones.cave]\nname = 'Cave'\nstart = true\n"
	)
	for _, test := range []struct{ text, want string }{
		{wolf + "helth = 3", "3: beasts.wolf.helth is an unknown key; expected one of: name, health,"},
		{"\n[beests.wolf]", "2: beests is an unknown kind of content; expected one of: beasts, levels, movement, zones"},
		{"\n\n[beasts.wolf]", "3: beasts.wolf.name is missing"},
		{"[beasts.wolf]\nname = ' '", "2: beasts.wolf.name must not be empty"},
		{"[beasts.wolf]\nname = 'Wolf of the north'", "2: beasts.wolf.name is longer than 12 bytes"},
		{"[beasts.wolf]\nname = 7", "2: beasts.wolf.name must be text in quotes, not 7"},
		{"[beasts.Wolf]", "1: beasts.Wolf is not a valid id"},
		{"[beasts.\"a\\nb\"]", `1: "beasts.a\nb" is not a valid id`},
		{"[[beasts]]", "1: beasts must be a table, not an array"},
		{wolf + "health = '3'", `3: beasts.wolf.health must be a whole number, not the text "3"`},
		{wolf + "health = 3.0", "3: beasts.wolf.health must be a whole number, not 3.0"},
		{wolf + "health = 0", "3: beasts.wolf.health must be at least 1"},
		{wolf + "health = 3_000_000_000", "3: beasts.wolf.health does not fit in 32 bits"},
		{wolf + "hunts.wolf = 9007199254740993", "3: beasts.wolf.hunts.wolf must be at most 9007199254740991"},
		{wolf + "speed = nan", "3: beasts.wolf.speed must be a finite number"},
		{wolf + "speed = 1e38", "3: beasts.wolf.speed must be at most 9"},
		{wolf + "rest = 5", `3: beasts.wolf.rest must be a time with its unit`},
		{wolf + "rest = '2h'", "3: beasts.wolf.rest must be at most 60s"},
		{wolf + "tame = 'yes'", "3: beasts.wolf.tame must be true or false"},
		{wolf + "coat = 'grey'", "3: beasts.wolf.coat must be a colour"},
		{wolf + "diet = 'fish'", `3: beasts.wolf.diet is "fish"; expected one of: meat, grass`},
		{wolf + "home = 'medow'", `3: beasts.wolf.home refers to "medow", which is not in zones; expected one of: meadow`},
		{wolf + "[beasts.wolf.hunts]\nhare = 1", `4: beasts.wolf.hunts.hare refers to "hare"`},
		{wolf + "calls = [\n{ text = 'a' },\n{ text = 1 },\n]", "5: beasts.wolf.calls.1.text must be text"},
		{wolf + "calls = [\n{ text = 'a' },\n{ },\n]", "5: beasts.wolf.calls.1.text is missing"},
		{wolf + "[[beasts.wolf.calls]]\ntext = 'a'\n[[beasts.wolf.calls]]", "5: beasts.wolf.calls.1.text is missing"},
		{wolf + "name = 'Again'", "3: key name is already defined"},
		{wolf + "speed = 1,5", "3: "},
		{wolf + "diet =\u00a0'meat'", "3: U+00A0 may stand only in text"},
		{wolf + "calls = [{ text = 'é' }, { text = “a” }]", "3: U+201C '“' may stand only in text"},
		{wolf + "# Zo\xeb", "3: this is not UTF-8"},
		{wolf + "a" + strings.Repeat(".a", 40) + " = 1", "3: tables and arrays are nested more than 32 deep"},

		{cave + "spawn = [1]", "4: zones.cave.spawn must have 2 or 3 values, not 1"},
		{cave + "spawn = [40, 1]\nterrain.size = 32", "4: zones.cave.spawn is outside cave"},
		{cave + "spawn = [1, 1]\nterrain = { size = 32, height = 9, water = 9 }", "4: zones.cave.spawn is under water"},
		{cave + "spawn = [1, 1]\nterrain.size = 33", "5: zones.cave.terrain.size must be a multiple of 8"},
		{cave + "spawn = [1, 1]\nportals = [{ name = 'Up', at = [9, 9], to = 'sky' }]", `5: zones.cave.portals.0.to refers to "sky"`},
		{cave + "spawn = [1, 1]\nportals = [{ name = 'Up', at = [1, 2], to = 'meadow' }]", `4: zones.cave.spawn is inside the portal "Up"`},
		{"[zones.cave]\nname = 'Cave'\nspawn = [1, 1]", "1: zones needs one zone with start = true"},
		{"[levels]\nexperience = [0, 9]\nhealth = [1]", "3: levels.health has 1 values, but experience has 2"},
		{"[levels]\nexperience = [0,\n9,\n9]\nhealth = [1, 1, 1]", "4: levels.experience.2 must be more than the 9 before it"},
	} {
		err := load(map[string]string{"sub/x.toml": test.text}).err
		problems, _ := errors.AsType[content.Problems](err)
		if len(problems) != 1 || !strings.HasPrefix(err.Error(), "sub/x.toml:"+test.want) {
			t.Errorf("%q\ngot:  %v\nwant: sub/x.toml:%s", test.text, err, test.want)
		}
	}
}

func TestEveryMistakeIsListedInOrder(t *testing.T) {
	err := load(map[string]string{
		"b.toml": "[beasts.wolf]\nname = 'Wolf'\n[beasts.hare]\nhome = 'x'\nspeed = 10\nname = 'Hare'",
		"a.toml": "[beasts.wolf]\nname = 'Wolf'\ncolour = 1",
	}).err
	var places []string
	for _, problem := range err.(content.Problems) { //nolint:errorlint // It is returned bare.
		places = append(places, fmt.Sprint(problem.File, ":", problem.Line))
	}
	if diff := cmp.Diff([]string{"a.toml:3", "b.toml:1", "b.toml:4", "b.toml:5"}, places); diff != "" {
		t.Error(diff, err)
	}
	if !strings.Contains(err.Error(), "beasts.wolf is already defined at a.toml:1") {
		t.Errorf("the duplicate does not name the original:\n%v", err)
	}
}

func TestUnreadableFileDoesNotBlameOthers(t *testing.T) {
	err := load(map[string]string{"zones.toml": meadow + "= 1", "a.toml": "[beasts.wolf]\nname = 'Wolf'\nhome = 'meadow'"}).err
	if problems, _ := errors.AsType[content.Problems](err); len(problems) != 1 || problems[0].File != "zones.toml" {
		t.Errorf("want only the syntax error, got:\n%v", err)
	}
}

func TestLimits(t *testing.T) {
	many := map[string]string{}
	for i := range 10_001 {
		many[fmt.Sprintf("%d.toml", i)] = ""
	}
	for want, files := range map[string]map[string]string{
		"larger than 4 MiB":     {"big.toml": strings.Repeat("#", 4<<20+1)},
		"more than 16 deep":     {strings.Repeat("a/", 20) + "x.toml": ""},
		"more than 10000 files": many,
		"defines a zone":        {"zones.toml": ""},
	} {
		if err := load(files).err; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const text = "[beasts.wolf]\nname = \"\"\"Zoë\nwolf\"\"\"\n"
	want := mustLoad(t, map[string]string{"a.toml": text})
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for name, files := range map[string]map[string]string{
		"CRLF":         {"a.toml": strings.ReplaceAll(text, "\n", "\r\n")},
		"CR":           {"a.toml": strings.ReplaceAll(text, "\n", "\r")},
		"BOM and CRLF": {"a.toml": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")},
		"UTF-16":       {"a.toml": utf16},
		"moved":        {"deep/er/b.toml": "# a comment\n\n" + text},
		"leftovers": {
			"a.toml": text, "a.toml~": text, "a.toml.bak": text, "a.toml.orig": text, "#a.toml#": text, ".#a.toml": text,
			".a.toml.swp": "\x00", "._a.toml": "\x00", "~$a.toml": "\x00", ".git/a.toml": text, "Thumbs.db": "\x00",
		},
	} {
		if got := load(files); got.err != nil || got.hash != want.hash || !cmp.Equal(got.beasts, want.beasts) {
			t.Errorf("%s: hash %s, want %s; %+v; %v", name, got.hash, want.hash, got.beasts, got.err)
		}
	}
}

// Kubernetes mounts a ConfigMap as links into a hidden folder.
func TestFollowsSymbolicLinks(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{"..data/world/zones.toml": {Data: []byte(meadow)}}); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(filepath.Join("..data", "world"), filepath.Join(dir, "world")); err != nil {
		t.Skip("no symbolic links here:", err)
	}
	if l := loadFS(os.DirFS(dir)); l.err != nil || l.set.Zone("meadow") == nil {
		t.Errorf("the linked folder was not read once: %v", l.err)
	}
}

func TestClientGetsOnlyItsPart(t *testing.T) {
	files := map[string]string{"a.toml": "[beasts.wolf]\nname = 'Wolf'\n"}
	base := mustLoad(t, files)
	var client struct {
		Hash   string
		Beasts map[string]map[string]any
	}
	if err := json.Unmarshal(base.client, &client); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(map[string]any{"name": "Wolf", "speed": 0.0, "rest": 2.0}, client.Beasts["wolf"]); diff != "" || client.Hash != base.hash {
		t.Errorf("%s\nhash %q, want %q", diff, client.Hash, base.hash)
	}
	for line, changes := range map[string]bool{"speed = 1": true, "health = 99": false} {
		edited := maps.Clone(files)
		edited["a.toml"] += line
		if changed := mustLoad(t, edited).hash != base.hash; changed != changes {
			t.Errorf("%s: the hash changed = %t, want %t", line, changed, changes)
		}
	}
}

func TestLevels(t *testing.T) {
	levels := mustLoad(t, map[string]string{"a.toml": "[levels]\nexperience = [0, 10, 30]\nhealth = [5, 6, 7]"}).set.Levels
	for experience, want := range map[int64]int{-1: 1, 0: 1, 9: 1, 10: 2, 29: 2, 30: 3, 1 << 60: 3} {
		if got := levels.Level(experience); got != want {
			t.Errorf("Level(%d) = %d, want %d", experience, got, want)
		}
	}
	for level, want := range map[int]int{0: 5, 1: 5, 3: 7, 99: 7} {
		if got := levels.MaxHealth(level); got != want {
			t.Errorf("MaxHealth(%d) = %d, want %d", level, got, want)
		}
	}
}

func TestZonesOfTheSample(t *testing.T) {
	set := content.Read(sample.FS)
	if err := set.Err(); err != nil {
		t.Fatal(err)
	}
	island, ember := set.Zones[0], set.Zone("ember")
	if island.ID != "island" || island.Portals[0].To != "ember" || island.Look == ember.Look {
		t.Errorf("want the island first, with a portal to a zone that looks different: %+v", island)
	}
	if _, err := png.Decode(bytes.NewReader(ember.Info().Map(gameinfo.FromAbove))); err != nil {
		t.Error(err)
	}
}

func FuzzContent(f *testing.F) {
	f.Add("[beasts.wolf]\nname = 'Wolf'\nhunts = { wolf = 1 }\nrest = '1s'\ncalls = [{ text = \"a\" }, [[], 1], {}]")
	f.Add("[[beasts.a.calls]]\n[beasts.a.calls.b]\n[[beasts.a.calls]]\n[[beasts.a.calls.c]]\nd.\"e\" = 1979-05-27")
	f.Add("[zones.z]\nname='Z'\nstart=true\nspawn=[1,2]\nterrain={size=32,height=3,trees=1}\n[[zones.z.portals]]\nname='P'\nat=[9,9]\nto='z'\narrive=[3,3]")
	f.Add("\xff\xfel\x00e\x00")
	f.Add("levels = { experience = [0, 1], health = [1, 2] }\r\nzones = 1")
	f.Fuzz(func(t *testing.T, text string) {
		l := load(map[string]string{"x.toml": text})
		if l.err == nil {
			if !json.Valid(l.client) || l.set.Zones[0].Space == nil || l.set.Levels.MaxHealth(1) < 1 {
				t.Fatalf("unusable content was accepted: %s", l.client)
			}
			return
		}
		problems, ok := errors.AsType[content.Problems](l.err)
		if !ok {
			t.Fatalf("the error is not a list of problems: %v", l.err)
		}
		for _, problem := range problems {
			if problem.Line < 1 || problem.File == "" || strings.Contains(problem.Cause, "\n") {
				t.Fatalf("want a file, a line and a cause on one line: %q", problem)
			}
		}
	})
}
