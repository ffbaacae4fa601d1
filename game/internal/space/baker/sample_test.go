package baker

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/space"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/godottest"
)

func TestGodotFindsTheSamplesBakesFresh(t *testing.T) {
	for _, name := range []string{"village", "crypt"} {
		t.Run(name, func(t *testing.T) {
			godottest.Run(t, bakeScript, "res://levels/"+name+".tscn", sampleFile(name), "--check")
		})
	}
}

func TestABodyWalksToTheSamplesMarkers(t *testing.T) {
	for name, c := range map[string]struct {
		start string
		// Those who need a jump, and one who is behind the door.
		high   map[string]bool
		inside string
	}{
		"village": {"arrival", map[string]bool{"ledge_top": true}, "upstairs"},
		"crypt":   {"entrance", map[string]bool{"ledge_top": true, "ghost": true}, "tomb_lord"},
	} {
		t.Run(name, func(t *testing.T) {
			data, err := os.ReadFile(sampleFile(name))
			if err != nil {
				t.Fatal(err)
			}
			file, err := level.Parse(data)
			if err != nil {
				t.Fatal(err)
			}
			closed := space.NewLevel(file, &movement.Default)
			open := closed.WithDoors(file.AllDoors())
			start, _ := file.Marker(c.start)
			for _, marker := range file.Markers {
				if at, _ := open.Place(marker.Position); at.Position().Distance(marker.Position) > 0.1 {
					t.Errorf("a body placed at %s stands at %v", marker.Name, at.Position())
				}
				if there := walks(open, start.Position, marker.Position); there == c.high[marker.Name] {
					t.Errorf("a body walks to %s: %t", marker.Name, there)
				}
				if !c.high[marker.Name] && !walks(open, marker.Position, start.Position) {
					t.Errorf("a body cannot walk back from %s", marker.Name)
				}
			}
			if inside, found := file.Marker(c.inside); !found || walks(closed, start.Position, inside.Position) {
				t.Errorf("%s is not behind the closed door", c.inside)
			}
		})
	}
}

func sampleFile(name string) string {
	return filepath.Join(apptest.Root(), "content", "levels", name+".level")
}
