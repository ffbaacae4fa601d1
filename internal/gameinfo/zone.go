package gameinfo

// A Point is a position in metres, with Y up.
type Point struct{ X, Y, Z float64 }

// A Rect is a part of the ground, in metres.
type Rect struct{ MinX, MinZ, MaxX, MaxZ float64 }

// Contains reports whether a point is over or under r. NaN is not.
func (r Rect) Contains(p Point) bool {
	return p.X >= r.MinX && p.X <= r.MaxX && p.Z >= r.MinZ && p.Z <= r.MaxZ
}

// A Zone is one region of the world: a level or a generated island.
type Zone struct {
	ID   string
	Name string
	// Bounds is what the maps show. Limits is where a character can be, which is
	// more in a level with an endless floor.
	Bounds, Limits Rect
	// PixelsPerMetre is 0 unless the level is 2D.
	PixelsPerMetre int
	Spawn          Point
	// Markers names the level's markers.
	Markers []string
	// Storeys are the floors that have a map of their own, from the lowest. An island
	// and a 2D level have none.
	Storeys []Storey
	// Map returns a PNG of Bounds, with X to the right and Z down. storey is an index
	// of Storeys, or [FromAbove].
	Map func(storey int) []byte
}

// A Storey has the height of a floor, and the one over which its map shows nothing.
type Storey struct{ Floor, Top float64 }

// FromAbove is the storey of the map that shows the whole zone, roofs and all.
const FromAbove = -1

// StoreyAt returns the lowest storey whose map shows the ground at a height, or
// [FromAbove] if none does.
func (z Zone) StoreyAt(y float64) int {
	for i, storey := range z.Storeys {
		if y <= storey.Top {
			return i
		}
	}
	return FromAbove
}
