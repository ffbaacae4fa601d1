package bots

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/content"
	"github.com/waystone-mmo/waystone/game/internal/space"
	"github.com/waystone-mmo/waystone/game/internal/space/geom"
)

// An area is the rectangle of a zone that bots keep to.
type area struct {
	content            *content.Set
	zone               *content.Zone
	x, z, width, depth float64
}

// chooseArea returns a whole zone, or a square of this diagonal around its spawn.
// An empty id means the start zone.
func chooseArea(files fs.FS, id string, diagonal float64) (area, error) {
	set := content.Read(files)
	if err := set.Err(); err != nil {
		return area{}, fmt.Errorf("read the content: %w", err)
	}
	zone := set.Zones[0]
	if id != "" {
		zone = set.Zone(id)
	}
	if zone == nil {
		var ids []string
		for _, z := range set.Zones {
			ids = append(ids, z.ID)
		}
		return area{}, fmt.Errorf("--zone: the content has no zone %q; expected one of: %s", id, strings.Join(ids, ", "))
	}
	span := func(least, greatest, spawn float64) (start, length float64) {
		// A bot overshoots by the steps that it has in flight.
		const margin = 1.0
		length = greatest - least
		if diagonal > 0 {
			length = min(diagonal/math.Sqrt2, length)
		}
		length = max(length-2*margin, margin)
		return min(max(spawn-length/2, least+margin), greatest-length-margin), length
	}
	a, box, spawn := area{content: set, zone: zone}, zone.Space.Bounds(), zone.SpawnPoint.Position
	a.x, a.width = span(box.Min.X, box.Max.X, spawn.X)
	a.z, a.depth = span(box.Min.Z, box.Max.Z, spawn.Z)
	return a, nil
}

// spot returns the ith of a sequence of points that covers the area evenly,
// however many are taken.
func (a area) spot(i int) (x, z float64) {
	const plastic = 1.324717957244746 // the golden ratio's counterpart in two dimensions
	_, u := math.Modf(0.5 + float64(i)/plastic)
	_, v := math.Modf(0.5 + float64(i)/(plastic*plastic))
	return a.x + u*a.width, a.z + v*a.depth
}

// positions returns where count bots begin. In a level they are spread over the
// floors to which one can walk from the spawn point, with every door open.
func (a area) positions(count int) ([]geom.Vec, error) {
	const triesForOne = 1000
	found := make([]geom.Vec, 0, count)
	for i := 0; len(found) < count; i++ {
		if i > triesForOne*(len(found)+1) {
			return nil, fmt.Errorf("%s has too little floor that can be walked to from its spawn point; try --crowd", a.zone.ID)
		}
		x, z := a.spot(i)
		if a.zone.Level == nil {
			found = append(found, geom.Vec{X: x, Z: z})
		} else {
			found = append(found, a.floorsAt(x, z)...)
		}
	}
	rand.Shuffle(len(found), func(i, j int) { found[i], found[j] = found[j], found[i] })
	return found[:count], nil
}

// floorsAt returns the places at x and z, one on each storey, where a bot may begin.
func (a area) floorsAt(x, z float64) (floors []geom.Vec) {
	file := a.zone.Level
	open := file.WithDoors(file.AllDoors())
	// With no navigation mesh to tell a roof from a floor, only the lowest is used.
	hasMesh := len(file.NavTriangles) > 0
	bottom := geom.Vec{X: x, Y: file.Bounds.Min.Y - 1, Z: z}
	for from := (geom.Vec{X: x, Y: file.Bounds.Max.Y + 1, Z: z}); ; {
		hit, ok := open.Ray(from, bottom)
		if !ok {
			return floors
		}
		from = hit.Point.Up(-0.01)
		body, ok := a.zone.Space.Place(hit.Point)
		at := body.Position()
		if !ok || at.Distance(hit.Point) > 0.25 || !open.Dry(body) || a.zone.PortalAt(game.Vec3(at)) != nil {
			continue
		}
		if !hasMesh {
			floors = append(floors[:0], at)
		} else if _, err := open.Path(geom.Vec(a.zone.SpawnPoint.Position), at, 1); !errors.Is(err, space.ErrUnreachable) {
			floors = append(floors, at)
		}
	}
}

// safeAhead reports whether a few steps in a direction lead neither over a ledge
// nor into a portal.
func (a area) safeAhead(at, direction geom.Vec) bool {
	// Far enough for the steps in flight, and those until the next look.
	const distance, slope = 2.0, 1.0
	ahead := at.Add(direction.Scale(distance))
	_, floor := a.zone.Space.Ray(ahead.Up(distance*slope), ahead.Up(-distance*slope))
	return floor && a.zone.PortalAt(game.Vec3(ahead)) == nil
}
