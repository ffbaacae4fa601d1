package level_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/space/level"
	"github.com/waystone-mmo/waystone/game/internal/test/leveltest"
)

var v = leveltest.V

func yard() *leveltest.Builder {
	return new(leveltest.Builder).Floor(10).
		Box(v(2, 0, -3), v(3, 3, 3)).
		Door("gate", v(-3, 0, -1), v(-2.75, 2, 1)).
		Marker(level.Marker{Kind: level.Spawn, Name: "Tür", Position: v(-1, 0, 0.5), Yaw: math.Pi, Radius: 2}).
		Area("market", v(4, 0, 4), v(6, 3, 6)).Area("market", v(-6, 0, 4), v(-4, 3, 6)).
		Water(v(5, -1, -8), v(8, 0.5, -5)).
		Nav(leveltest.Quad(v(-9, 0, -9), v(-9, 0, 9), v(1, 0, 9), v(1, 0, -9))...)
}

// The file in testdata is never written again: studios keep such files.
func TestAFileOfVersion1Loads(t *testing.T) {
	data, err := level.ReadFile(os.DirFS("testdata"), "version1.level")
	if err != nil {
		t.Fatal(err)
	}
	l, err := level.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	marker, _ := l.Marker("Tür")
	if want := (level.Marker{Kind: level.Spawn, Name: "Tür", Position: v(-1, 0, 0.5), Yaw: math.Pi, Radius: 2}); marker != want {
		t.Errorf("the marker is %+v", marker)
	}
	if len(l.Triangles) != 36 || len(l.NavTriangles) != 2 || l.Bounds.Min != v(-10, -1, -10) || l.Is2D() || !l.Water[0].Contains(v(6, 0, -6)) {
		t.Errorf("the level is %+v", l)
	}
	if door := l.Doors[0]; door.Name != "gate" || door.Open || door.Box.Min != v(-3, 0, -1) || door.Box.Max != v(-2.75, 2, 1) {
		t.Errorf("the door is %+v", door)
	}
	if a := l.Areas[0]; len(l.Areas) != 1 || !a.Contains(v(5, 1, 5)) || !a.Contains(v(-5, 1, 5)) || a.Contains(v(0, 1, 5)) || a.Contains(v(5, 4, 5)) {
		t.Errorf("the areas are %+v", l.Areas)
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	good := yard().Bytes()
	header := func(at int, value uint32) []byte {
		data := slices.Clone(good)
		binary.LittleEndian.PutUint32(data[at:], value)
		return data
	}
	number := func(section, i int, value int32) []byte {
		sections := yard().Sections()
		binary.LittleEndian.PutUint32(sections[section][4*i:], uint32(value))
		return leveltest.Seal(sections)
	}
	text := func(old, replacement string) []byte {
		sections := yard().Sections()
		sections[0] = bytes.Replace(sections[0], []byte(old), []byte(replacement), 1)
		return leveltest.Seal(sections)
	}
	for name, c := range map[string]struct {
		data []byte
		want error
		says string
	}{
		"a scene":         {[]byte("[gd_scene format=3]"), level.ErrNotLevel, "bake"},
		"an LFS pointer":  {[]byte("version https://git-lfs.github.com/spec/v1\n"), level.ErrNotLevel, "git lfs pull"},
		"newer":           {header(8, 2), level.ErrNewer, "version 2"},
		"a changed byte":  {header(len(good)-4, 1), level.ErrDamaged, "checksum"},
		"bytes after it":  {append(slices.Clone(good), '\n'), level.ErrDamaged, "header says"},
		"many triangles":  {header(52, 16*(level.MaxTriangles+1)), level.ErrTooLarge, "4000001 triangles"},
		"a far vertex":    {number(1, 0, 1<<24+1), level.ErrTooLarge, "16384 m"},
		"no such vertex":  {number(2, 1, -1), level.ErrDamaged, "triangle 0"},
		"a loop":          {number(3, 7, 0), level.ErrDamaged, "node 0"},
		"a small box":     {number(3, 3, 0), level.ErrDamaged, "index"},
		"no nav vertex":   {number(5, 0, 4), level.ErrDamaged, "navigation triangle 0"},
		"not JSON":        {text("{", "<"), level.ErrDamaged, "description"},
		"an unknown kind": {text(`"spawn"`, `"shop"`), level.ErrDamaged, `"shop"`},
		"no name":         {text(`"gate"`, `""`), level.ErrDamaged, "door name"},
		"a name twice":    {yard().Door("gate", v(0, 0, 0), v(1, 1, 1)).Bytes(), level.ErrDamaged, `two doors are named "gate"`},
	} {
		if _, err := level.Parse(c.data); !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: %v, want %q and %q", name, err, c.want, c.says)
		}
	}
	for length := range good {
		if _, err := level.Parse(good[:length]); !errors.Is(err, level.ErrCutShort) {
			t.Fatalf("the first %d bytes: %v", length, err)
		}
	}
}

func TestAHugeFileIsRefusedUnread(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "huge.level")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, level.MaxFileSize+1)); err != nil {
		t.Fatal(err)
	}
	if data, err := level.ReadFile(os.DirFS(dir), "huge.level"); !errors.Is(err, level.ErrTooLarge) || data != nil {
		t.Errorf("read %d bytes: %v", len(data), err)
	}
}

// The sections are sealed afresh, or the checksum would stop nearly every input.
func FuzzParse(f *testing.F) {
	for _, b := range []*leveltest.Builder{yard(), {}} {
		s := b.Sections()
		f.Add(s[0], s[1], s[2], s[3], s[4], s[5])
	}
	f.Fuzz(func(t *testing.T, description, vertices, triangles, index, navVertices, nav []byte) {
		level.Parse(append([]byte(level.Magic), description...))
		l, err := level.Parse(leveltest.Seal([6][]byte{description, vertices, triangles, index, navVertices, nav}))
		if err != nil {
			return
		}
		if found := l.Overlapping(nil, l.Extent(), nil); len(found) != len(l.Triangles) {
			t.Errorf("the index finds %d of %d triangles", len(found), len(l.Triangles))
		}
		l.Ray(l.Extent().Max, l.Extent().Min, nil)
		l.Inside(l.Extent().Centre(), nil)
	})
}
