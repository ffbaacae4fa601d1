package views

import (
	"fmt"
	"math"
	"net/url"
	"strconv"

	"github.com/waystone-mmo/waystone/internal/gameinfo"
)

const (
	// StoreyParam is the query parameter that chooses a map: a storey's index, or "above".
	StoreyParam = "storey"
	fromAbove   = "above"
	// mapSide is the longer side of a map, in the units of its svg element.
	mapSide = 100
)

// A Map is one picture of a zone.
type Map struct {
	Zone gameinfo.Zone
	// Storey is an index of the zone's storeys, or [gameinfo.FromAbove].
	Storey int
}

// ChooseMap returns the map that an address asks for, or else the one for a height.
func ChooseMap(zone gameinfo.Zone, address url.URL, height float64) Map {
	choice := address.Query().Get(StoreyParam)
	if choice == fromAbove {
		return Map{zone, gameinfo.FromAbove}
	}
	if i, err := strconv.Atoi(choice); err == nil && i >= 0 && i < len(zone.Storeys) {
		return Map{zone, i}
	}
	return Map{zone, zone.StoreyAt(height)}
}

func storeyValue(storey int) string {
	if storey == gameinfo.FromAbove {
		return fromAbove
	}
	return strconv.Itoa(storey)
}

// Picture returns the address of the map's PNG in a folder. The content's hash makes
// a page that stays open fetch it again after a new bake.
func (m Map) Picture(folder, hash string) string {
	return folder + url.PathEscape(m.Zone.ID) + "?" + url.Values{StoreyParam: {storeyValue(m.Storey)}, "v": {hash}}.Encode()
}

// Shows reports whether a point is on the map's storey. From above, all are.
func (m Map) Shows(p gameinfo.Point) bool {
	return m.Storey == gameinfo.FromAbove || m.Storey == m.Zone.StoreyAt(p.Y)
}

// X returns how far across the map a point is. One past the edge is at the edge.
func (m Map) X(p gameinfo.Point) string { return m.units(p.X, m.Zone.Bounds.MinX, m.Zone.Bounds.MaxX) }

// Y returns how far down the map a point is.
func (m Map) Y(p gameinfo.Point) string { return m.units(p.Z, m.Zone.Bounds.MinZ, m.Zone.Bounds.MaxZ) }

// Width returns the map's width, in the units of [Map.X].
func (m Map) Width() string { return m.X(gameinfo.Point{X: m.Zone.Bounds.MaxX}) }

// Height returns the map's height, in the units of [Map.Y].
func (m Map) Height() string { return m.Y(gameinfo.Point{Z: m.Zone.Bounds.MaxZ}) }

// ViewBox returns that attribute of the map's svg element.
func (m Map) ViewBox() string { return "0 0 " + m.Width() + " " + m.Height() }

func (m Map) units(metres, least, most float64) string {
	b := m.Zone.Bounds
	return decimal(mapSide*(min(max(metres, least), most)-least)/max(b.MaxX-b.MinX, b.MaxZ-b.MinZ, 1), 2)
}

// Coordinates returns a point as Godot's editor shows it: X, Y and Z in metres, or in
// a 2D level X and Y in pixels.
func Coordinates(zone gameinfo.Zone, p gameinfo.Point) []string {
	if scale := float64(zone.PixelsPerMetre); scale > 0 {
		return []string{decimal(p.X*scale, 0), decimal(p.Z*scale, 0)}
	}
	return []string{decimal(p.X, 1), decimal(p.Y, 1), decimal(p.Z, 1)}
}

// Position returns the [Coordinates] with their names.
func Position(zone gameinfo.Zone, p gameinfo.Point) string {
	c := Coordinates(zone, p)
	if zone.PixelsPerMetre > 0 {
		return fmt.Sprintf("x %s px, y %s px", c[0], c[1])
	}
	return fmt.Sprintf("x %s, y %s, z %s", c[0], c[1], c[2])
}

// decimal writes a number with at most so many decimal places.
func decimal(number float64, places int) string {
	scale := math.Pow10(places)
	if number = math.Round(number*scale) / scale; number == 0 {
		return "0" // and never "-0"
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}
