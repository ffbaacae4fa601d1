package content

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/space"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// A Level is a baked level, which all zones and copies that use it share.
type Level struct {
	*level.Level
	// File is what clients download.
	File []byte

	space *space.Level
}

// loadLevel gives a zone the level that it names.
func (s *Set) loadLevel(zone *Zone) {
	key := "zones." + zone.ID + ".level"
	if s.root.table["zones"].table[zone.ID].table["terrain"] != nil {
		s.Reportf(key, "stands in for terrain, so give only one of the two")
		return
	}
	name := path.Clean(strings.ReplaceAll(zone.LevelFile, `\`, "/"))
	if !fs.ValidPath(name) || strings.Contains(name, ":") {
		s.Reportf(key, `must be a path inside the content folder, such as "levels/town.level", not %q`, zone.LevelFile)
		return
	}
	if s.levels[name] == nil {
		loaded, err := readLevel(s.fsys, name, s.Movement.Profiles[0])
		if errors.Is(err, fs.ErrNotExist) {
			s.Reportf(key, "names %q, which is not among the content folder's levels; %s", zone.LevelFile, choices(levelFiles(s.fsys)))
			return
		} else if err != nil {
			s.Reportf(key, "cannot be loaded: %v", err)
			return
		}
		s.levels[name] = loaded
	}
	zone.Level = s.levels[name]
	zone.Space = zone.Level.space
}

// levelFiles lists the baked levels in a content folder, as far as it can be read.
func levelFiles(fsys fs.FS) (names []string) {
	_ = fs.WalkDir(fsys, ".", func(name string, _ fs.DirEntry, _ error) error {
		if path.Ext(name) == ".level" {
			names = append(names, name)
		}
		return nil
	})
	return names
}

func readLevel(fsys fs.FS, name string, walker *movement.Profile) (*Level, error) {
	file, err := level.ReadFile(fsys, name)
	if err != nil {
		return nil, err
	}
	parsed, err := level.Parse(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &Level{Level: parsed, File: file, space: space.NewLevel(parsed, walker)}, nil
}

// WithDoors returns the level's space with these doors open.
func (l *Level) WithDoors(open level.DoorSet) space.Space { return l.space.WithDoors(open) }

// Markers returns the markers of the zone's level.
func (z *Zone) Markers() []game.Marker {
	if z.Level == nil {
		return nil
	}
	markers := make([]game.Marker, len(z.Level.Markers))
	for i, m := range z.Level.Markers {
		markers[i] = markerOf(m)
	}
	return markers
}

// Marker returns the marker with this name.
func (z *Zone) Marker(name string) (game.Marker, bool) {
	if z.Level == nil {
		return game.Marker{}, false
	}
	m, ok := z.Level.Marker(name)
	return markerOf(m), ok
}

func markerOf(m level.Marker) game.Marker {
	return game.Marker{Name: m.Name, Kind: string(m.Kind), Position: game.Vec3(m.Position), Yaw: m.Yaw, Radius: m.Radius}
}
