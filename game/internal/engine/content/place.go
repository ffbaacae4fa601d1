package content

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/space"
	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

var placeType = reflect.TypeFor[game.Place]()

func (s *Set) decodePlace(n *node, path string, dst *game.Place) {
	switch name, _ := n.scalar.(string); {
	case strings.TrimSpace(name) != "":
		dst.Marker = strings.TrimSpace(name)
	case n.list == nil:
		s.report(n, path, "must be [x, z], [x, y, z] or a marker's name, not %s", n.describe())
	case len(n.list) != 2 && len(n.list) != 3:
		s.report(n, path, "must have 2 or 3 values, not %d", len(n.list))
	default:
		s.decodeList(n, path, unconstrained, reflect.ValueOf(&dst.Coordinates).Elem())
	}
}

// Resolve returns the point on the floor that a place means in a zone, and reports
// the value at path unless a character can stand there. An unknown zone is left
// for the check of references.
func (s *Set) Resolve(path, zoneID string, at game.Place) game.Marker {
	zone := s.zones[zoneID]
	if zone == nil || zone.Space == nil || !s.valid(path) {
		return game.Marker{}
	}
	point, err := zone.Resolve(at)
	if err != nil {
		s.Reportf(path, "%v", err)
	}
	return point
}

// CheckArea reports the value at path unless a zone has this trigger area.
func (s *Set) CheckArea(path, zoneID, area string) {
	switch zone := s.zones[zoneID]; {
	case zone == nil || zone.Space == nil || !s.valid(path):
	case zone.Level == nil:
		s.Reportf(path, "names the area %q, but %s has no level", area, zone.ID)
	default:
		var names []string
		for _, a := range zone.Level.Areas {
			names = append(names, a.Name)
		}
		if !slices.Contains(names, area) {
			s.Reportf(path, "names the area %q, which is not in %s; %s", area, zone.LevelFile, choices(names))
		}
	}
}

// Resolve returns the point on the floor that a place means. Its error continues
// a sentence about the place: "is under water in island".
func (z *Zone) Resolve(at game.Place) (game.Marker, error) {
	switch {
	case at.Marker != "" && z.Level == nil:
		return game.Marker{}, fmt.Errorf("names the marker %q, but %s has no level", at.Marker, z.ID)
	case at.Marker == "" && len(at.Coordinates) != 2 && len(at.Coordinates) != 3:
		return game.Marker{}, errors.New("is missing")
	case z.Level == nil:
		return z.resolveOnIsland(at.Coordinates[0], at.Coordinates[len(at.Coordinates)-1])
	default:
		return z.resolveInLevel(at)
	}
}

func (z *Zone) resolveOnIsland(x, depth float64) (point game.Marker, err error) {
	land := z.Island
	if !land.Contains(x, depth) {
		return point, fmt.Errorf("is outside %s, whose x and z run from 0 to %g", z.ID, land.Size())
	}
	point.Position = game.Vec3{X: x, Y: land.Height(x, depth), Z: depth}
	switch tree, near := land.TreeNear(x, depth); {
	case point.Position.Y < land.Water():
		err = fmt.Errorf("is under water in %s", z.ID)
	case near && math.Hypot(x-tree.X, depth-tree.Z) < tree.Radius+0.5:
		err = fmt.Errorf("is inside a tree in %s; move it a metre or two", z.ID)
	}
	return point, err
}

func (z *Zone) resolveInLevel(at game.Place) (point game.Marker, err error) {
	var body movement.Body
	var placed bool
	switch c := at.Coordinates; len(c) {
	case 2:
		scale := float64(max(z.Level.PixelsPerMetre, 1))
		point.Position = game.Vec3{X: c[0] / scale, Z: c[1] / scale}
		body, placed = z.Space.PlaceXZ(point.Position.X, point.Position.Z)
	case 3:
		point.Position = game.Vec3{X: c[0], Y: c[1], Z: c[2]}
		body, placed = z.Space.Place(geom.Vec(point.Position))
	default:
		if point, placed = z.Marker(at.Marker); !placed {
			var names []string
			for _, m := range z.Markers() {
				names = append(names, m.Name)
			}
			return point, fmt.Errorf("names the marker %q, which is not in %s; %s", at.Marker, z.LevelFile, choices(names))
		}
		body, placed = z.Space.Place(geom.Vec(point.Position))
	}
	floor := game.Vec3(body.Position())
	switch {
	case !placed:
		return point, fmt.Errorf("is outside %s, or has no floor under it", z.ID)
	case math.Hypot(floor.X-point.Position.X, floor.Z-point.Position.Z) > space.MaxPlaceShift:
		return point, fmt.Errorf("is inside something solid in %s, or has no floor under it; the nearest free place is %s", z.ID, z.describe(floor))
	}
	point.Position = floor
	return point, nil
}

// describe writes a position in a level as content would.
func (z *Zone) describe(at game.Vec3) string {
	if scale := float64(z.Level.PixelsPerMetre); scale > 0 {
		return fmt.Sprintf("[%.0f, %.0f]", at.X*scale, at.Z*scale)
	}
	return fmt.Sprintf("[%.1f, %.1f, %.1f]", at.X, at.Y, at.Z)
}
