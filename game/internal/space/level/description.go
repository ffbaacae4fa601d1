package level

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
)

const (
	maxName           = 64
	maxOutline        = 256
	maxWater          = 256
	maxPixelsPerMetre = 4096
)

// description is the file's JSON section.
type description struct {
	Bounds         struct{ Min, Max Point }
	PixelsPerMetre int `json:"pixels_per_metre"`
	Markers        []struct {
		Kind     MarkerKind
		Name     string
		Position Point
		Yaw      uint16
		Radius   int32
	}
	Areas, Water []prismEntry
	Doors        []struct {
		Name string
		Open bool
	}
	Skipped []Skipped
}

type prismEntry struct {
	Name        string
	Outline     [][2]int32
	Bottom, Top int32
}

func (l *Level) readDescription(data []byte) error {
	var d description
	if err := json.Unmarshal(data, &d); err != nil {
		return damaged("its description cannot be read (%v)", err)
	}
	if err := errors.Join(d.Bounds.Min.check(), d.Bounds.Max.check()); err != nil {
		return err
	}
	l.Bounds = geom.Box{Min: d.Bounds.Min.Vec(), Max: d.Bounds.Max.Vec()}
	l.PixelsPerMetre, l.Skipped = d.PixelsPerMetre, d.Skipped
	switch {
	case !l.Bounds.Contains(l.Bounds.Min):
		return damaged("its bounds are inside out")
	case d.PixelsPerMetre < 0 || d.PixelsPerMetre > maxPixelsPerMetre:
		return damaged("it has %d pixels to the metre, which is not from 1 to %d", d.PixelsPerMetre, maxPixelsPerMetre)
	case len(d.Doors) > MaxDoors:
		return fmt.Errorf("%w: it has %d doors, and the limit is %d", ErrTooLarge, len(d.Doors), MaxDoors)
	case len(d.Water) > maxWater:
		return fmt.Errorf("%w: it has %d volumes of water, and the limit is %d", ErrTooLarge, len(d.Water), maxWater)
	}
	for _, read := range []func(*description) error{l.readMarkers, l.readAreas, l.readWater, l.readDoors} {
		if err := read(&d); err != nil {
			return err
		}
	}
	return nil
}

func (l *Level) readMarkers(d *description) error {
	taken := map[string]bool{}
	for _, m := range d.Markers {
		if err := errors.Join(checkName("marker", m.Name), m.Position.check()); err != nil {
			return err
		}
		switch {
		case taken[m.Name]:
			return damaged("two markers are named %q", m.Name)
		case !slices.Contains([]MarkerKind{Spawn, Place, Portal, Monster, NPC}, m.Kind):
			return damaged("the marker %q has the unknown kind %.64q", m.Name, m.Kind)
		case m.Radius < 0:
			return damaged("the marker %q has a negative radius", m.Name)
		}
		taken[m.Name] = true
		l.Markers = append(l.Markers, Marker{m.Kind, m.Name, m.Position.Vec(), float64(m.Yaw) * 2 * math.Pi / (1 << 16), Metres(m.Radius)})
	}
	return nil
}

func (l *Level) readAreas(d *description) error {
	index := map[string]int{}
	for _, entry := range d.Areas {
		if err := checkName("area", entry.Name); err != nil {
			return err
		}
		part, err := entry.prism(fmt.Sprintf("the area %q", entry.Name))
		if err != nil {
			return err
		}
		i, seen := index[entry.Name]
		if !seen {
			i, index[entry.Name] = len(l.Areas), len(l.Areas)
			l.Areas = append(l.Areas, Area{Name: entry.Name})
		}
		l.Areas[i].Parts = append(l.Areas[i].Parts, part)
	}
	return nil
}

func (l *Level) readWater(d *description) error {
	for i, entry := range d.Water {
		water, err := entry.prism(fmt.Sprintf("water volume %d", i))
		if err != nil {
			return err
		}
		l.Water = append(l.Water, water)
	}
	return nil
}

func (l *Level) readDoors(d *description) error {
	for _, door := range d.Doors {
		if err := checkName("door", door.Name); err != nil {
			return err
		}
		if _, taken := l.Door(door.Name); taken {
			return damaged("two doors are named %q", door.Name)
		}
		l.Doors = append(l.Doors, Door{Name: door.Name, Open: door.Open})
	}
	return nil
}

func checkName(of, name string) error {
	if name == "" || utf8.RuneCountInString(name) > maxName || strings.ContainsFunc(name, unicode.IsControl) {
		return damaged("the %s name %.80q is not 1 to %d printable characters", of, name, maxName)
	}
	return nil
}

func (e prismEntry) prism(what string) (Prism, error) {
	if len(e.Outline) < 3 || len(e.Outline) > maxOutline || e.Top < e.Bottom {
		return Prism{}, damaged("%s needs an outline of 3 to %d points, and a top that is not under its bottom", what, maxOutline)
	}
	first := Point{e.Outline[0][0], e.Bottom, e.Outline[0][1]}
	s := Prism{Box: geom.BoxOf(first.Vec())}
	for _, xz := range e.Outline {
		corner := Point{xz[0], e.Top, xz[1]}
		if err := corner.check(); err != nil {
			return Prism{}, err
		}
		s.Box = s.Box.With(corner.Vec())
		s.Outline = append(s.Outline, [2]float64{Metres(xz[0]), Metres(xz[1])})
	}
	return s, nil
}
