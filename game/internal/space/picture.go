package space

import (
	"cmp"
	"image"
	"image/color"
	"maps"
	"math"
	"slices"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
	"github.com/waystone-mmo/waystone/game/internal/space/terrain"
)

// CutHeight is how far over a storey's floor its picture cuts the walls, in metres.
const CutHeight = 1.25

// findStoreys returns the heights at which a level has the most flat floor to walk on.
func findStoreys(file *level.Level) []float64 {
	const (
		band, apart       = 0.25, 1.5 // metres
		leastArea, most   = 6.0, 8    // square metres, and storeys
		flatEnough, cover = 0.99, 0.1 // the Y of a normal, and metres
	)
	if file.Is2D() {
		return []float64{0}
	}
	areas := map[float64]float64{}
	for i := range file.Triangles {
		t := &file.Triangles[i]
		normal := t.Normal()
		if y := t.A.Vec().Y; normal.Y > flatEnough*normal.Length() && y >= file.Bounds.Min.Y-cover {
			areas[math.Round(y/band)*band] += normal.Y / 2
		}
	}
	// The tops of walls, and faces inside other shapes, are flat too. The navigation
	// mesh leaves them out, but floats over the floor, so it cannot give the heights.
	if len(file.NavTriangles) > 0 {
		walkable := map[float64]float64{}
		for _, t := range file.NavTriangles {
			a, b, c := file.NavVertices[t[0]], file.NavVertices[t[1]], file.NavVertices[t[2]]
			walkable[math.Round((a.Y+b.Y+c.Y)/3/band)*band] += math.Abs(b.Sub(a).Cross(c.Sub(a)).Y) / 2
		}
		for y, area := range areas {
			areas[y] = min(area, walkable[y]+walkable[y+band])
		}
	}
	// A floor with a marker on it is one that the designer means people to be on.
	marked := map[float64]int{}
	for _, m := range file.Markers {
		marked[math.Round(m.Position.Y/band)*band] = 1
	}
	heights := slices.SortedFunc(maps.Keys(areas), func(a, b float64) int {
		return cmp.Or(cmp.Compare(marked[b], marked[a]), cmp.Compare(areas[b], areas[a]), cmp.Compare(a, b))
	})
	var storeys []float64
	for _, y := range heights {
		near := func(storey float64) bool { return math.Abs(storey-y) < apart }
		// What is at the very top is a roof, and the picture from the sky shows it.
		roof := len(storeys) > 0 && y+band >= file.Bounds.Max.Y
		if len(storeys) < most && areas[y] >= leastArea && !roof && !slices.ContainsFunc(storeys, near) {
			storeys = append(storeys, y)
		}
	}
	slices.Sort(storeys)
	return storeys
}

// A surface is where a triangle is, at one pixel.
type surface struct {
	y        float64
	triangle *level.Triangle
	up       bool
}

// A plan is a level seen from above, with all that is over a height cut away.
type plan struct {
	file        *level.Level
	picture     *image.RGBA
	cut, metres float64 // the height, and the side of a pixel
	// The nearest surface on each side of the cut, for each pixel.
	under, over []surface
}

func drawLevel(file *level.Level, side int, cut float64, colours terrain.Palette) *image.RGBA {
	size := file.Bounds.Size()
	p := plan{file: file, cut: cut, metres: max(size.X, size.Z, 1) / float64(side)}
	width, height := max(int(math.Round(size.X/p.metres)), 1), max(int(math.Round(size.Z/p.metres)), 1)
	p.picture = image.NewRGBA(image.Rect(0, 0, width, height))
	p.under, p.over = make([]surface, width*height), make([]surface, width*height)
	for i := range file.Triangles {
		p.rasterise(&file.Triangles[i])
	}
	for row := range height {
		for column := range width {
			p.picture.SetRGBA(column, row, p.colourAt(column, row, colours))
		}
	}
	// A wall can be thinner than a pixel, so its outline is drawn as well.
	for i := range file.Triangles {
		t, colour := &file.Triangles[i], terrain.Shade(colours.Rock, 0.45)
		if int(t.Shape) < len(file.Doors) {
			colour = colours.Leaves
		}
		p.outline(t, colour)
	}
	return p.picture
}

// corners returns t's corners with X and Z in pixels.
func (p *plan) corners(t *level.Triangle) [3]geom.Vec {
	corners := [3]geom.Vec{t.A.Vec(), t.B.Vec(), t.C.Vec()}
	for i, c := range corners {
		corners[i].X, corners[i].Z = (c.X-p.file.Bounds.Min.X)/p.metres, (c.Z-p.file.Bounds.Min.Z)/p.metres
	}
	return corners
}

func (p *plan) rasterise(t *level.Triangle) {
	c := p.corners(t)
	u, v := c[1].Sub(c[0]), c[2].Sub(c[0])
	area := u.Z*v.X - u.X*v.Z
	if area == 0 {
		return
	}
	box := geom.BoxOf(c[0], c[1], c[2])
	pixels := image.Rect(int(box.Min.X), int(box.Min.Z), int(box.Max.X)+1, int(box.Max.Z)+1).Intersect(p.picture.Rect)
	for row := pixels.Min.Y; row < pixels.Max.Y; row++ {
		for column := pixels.Min.X; column < pixels.Max.X; column++ {
			const seam = 1e-9
			x, z := float64(column)+0.5-c[0].X, float64(row)+0.5-c[0].Z
			b, g := (z*v.X-x*v.Z)/area, (x*u.Z-z*u.X)/area
			if b < -seam || g < -seam || b+g > 1+seam {
				continue
			}
			s := surface{c[0].Y + b*u.Y + g*v.Y, t, area > 0}
			at := row*p.picture.Rect.Dx() + column
			if under := &p.under[at]; s.y <= p.cut && s.up && (under.triangle == nil || s.y > under.y) {
				*under = s
			} else if over := &p.over[at]; s.y > p.cut && (over.triangle == nil || s.y < over.y || s.y == over.y && s.up) {
				*over = s
			}
		}
	}
}

func (p *plan) colourAt(column, row int, colours terrain.Palette) color.RGBA {
	at := row*p.picture.Rect.Dx() + column
	if over := p.over[at]; over.up { // so the cut is inside something
		return terrain.Shade(colours.Rock, 0.7*light(over.triangle))
	}
	floor := p.under[at]
	x, z := p.file.Bounds.Min.X+(float64(column)+0.5)*p.metres, p.file.Bounds.Min.Z+(float64(row)+0.5)*p.metres
	for i := range p.file.Water {
		if w := &p.file.Water[i]; w.Box.Min.Y <= p.cut && (floor.triangle == nil || w.Box.Max.Y > floor.y) && w.Covers(x, z) {
			return colours.Water
		}
	}
	if floor.triangle == nil {
		return color.RGBA{}
	}
	brightness := light(floor.triangle)
	// What is higher casts a short shadow, which shows ledges and steps.
	if row > 0 && column > 0 {
		if next := p.under[at-p.picture.Rect.Dx()-1]; next.triangle != nil && math.Abs(next.y-floor.y) > 0.1+1.5*p.metres {
			brightness *= 0.7
		}
	}
	bottom := p.file.Bounds.Min.Y
	height := min(max((floor.y-bottom)/max(min(p.cut, p.file.Bounds.Max.Y)-bottom, 1), 0), 1)
	return terrain.Shade(mix(colours.Grass, colours.Sand, height), brightness)
}

// light is how bright a triangle is, lit from the top left as the island is.
func light(t *level.Triangle) float64 {
	normal := t.Normal()
	return min(max(1-0.4*(normal.X+normal.Z)/normal.Y, 0.6), 1.3)
}

func mix(a, b color.RGBA, part float64) color.RGBA {
	channel := func(a, b uint8) uint8 { return uint8(float64(a)*(1-part) + float64(b)*part) }
	return color.RGBA{R: channel(a.R, b.R), G: channel(a.G, b.G), B: channel(a.B, b.B), A: 255}
}

// outline draws the line where the cut goes through t.
func (p *plan) outline(t *level.Triangle, colour color.RGBA) {
	c := p.corners(t)
	ends := make([]geom.Vec, 0, 2)
	for i, a := range c {
		if b := c[(i+1)%3]; (a.Y > p.cut) != (b.Y > p.cut) {
			ends = append(ends, a.Lerp(b, (p.cut-a.Y)/(b.Y-a.Y)))
		}
	}
	if len(ends) < 2 {
		return
	}
	steps := min(math.Ceil(ends[0].Distance(ends[1])), 1<<16) + 1
	for i := 0.0; i <= steps; i++ {
		at := ends[0].Lerp(ends[1], i/steps)
		p.picture.SetRGBA(int(math.Floor(at.X)), int(math.Floor(at.Z)), colour)
	}
}
