package level

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
)

// A step asks for the few triangles round one body, and the way down the index
// would cost more than all the rest of it. So the grid keeps the answer for each
// square metre. It is filled in a tile at a time, as bodies go there, so it costs
// nothing at loading.
const (
	cellShift = 10 // a cell's side is 1 << cellShift units
	tileShift = 4  // and a tile's is 1 << tileShift cells
	tileCells = 1 << tileShift
	tileSide  = tileCells << cellShift
	// cellReach is how far round a cell its list goes, in units.
	cellReach = UnitsPerMetre / 2

	// maxTilesAcross keeps the grid to 8 km round the middle of a level.
	maxTilesAcross = 512
	// The cells of a tile with this few triangles share one list.
	fewTriangles = 8
	// A tile with more triangles than this would hold up the step that fills it in.
	manyTriangles = 1 << 14
)

type grid struct {
	x, z          int32 // the least corner, in units
	columns, rows int32
	tiles         []atomic.Pointer[tile]
}

type tile struct {
	// crowded is set in place of the rest, if the index must be used.
	crowded bool
	// The entries of cell n run from starts[n] to starts[n+1]. With no starts, each
	// cell has them all.
	starts  []int32
	entries []entry
}

// An entry has a triangle's box, so that one that is not wanted is never read. X
// and Z are measured from the tile's corner, and cut off beyond its reach.
type entry struct {
	triangle, minY, maxY   int32
	minX, maxX, minZ, maxZ int16
}

func newEntry(triangle int32, b *bounds, x, z int32) entry {
	short := func(units int32) int16 { return int16(min(max(units, math.MinInt16), math.MaxInt16)) }
	return entry{triangle, b.min[1], b.max[1], short(b.min[0] - x), short(b.max[0] - x), short(b.min[2] - z), short(b.max[2] - z)}
}

func newGrid(extent geom.Box) grid {
	var b bounds
	b.surround(new(extent.Grow(1)))
	axis := func(low, high int32) (first, count int32) {
		count = min((high-low)/tileSide+1, maxTilesAcross)
		return (low+high)/2 - count*tileSide/2, count
	}
	var g grid
	g.x, g.columns = axis(b.min[0], b.max[0])
	g.z, g.rows = axis(b.min[2], b.max[2])
	g.tiles = make([]atomic.Pointer[tile], g.columns*g.rows)
	return g
}

// searchGrid appends each triangle that touches want, and some that come near, in
// rising order. It reports false if the grid cannot say.
func (l *Level) searchGrid(found []int32, want *bounds, open *DoorSet) ([]int32, bool) {
	g := &l.grid
	if max(want.max[0]-want.min[0], want.max[2]-want.min[2]) > 2*cellReach {
		return found, false
	}
	x, z := (want.min[0]+cellReach-g.x)>>cellShift, (want.min[2]+cellReach-g.z)>>cellShift
	column, row := x>>tileShift, z>>tileShift
	if column < 0 || column >= g.columns || row < 0 || row >= g.rows {
		return found, false
	}
	cornerX, cornerZ := g.x+column*tileSide, g.z+row*tileSide
	slot := &g.tiles[row*g.columns+column]
	t := slot.Load()
	if t == nil {
		// Two zones may do this at once, with the same result.
		t = l.newTile(cornerX, cornerZ)
		slot.Store(t)
	}
	entries := t.entries
	if t.starts != nil {
		n := z&(tileCells-1)<<tileShift + x&(tileCells-1)
		entries = entries[t.starts[n]:t.starts[n+1]]
	}

	// Each is written, and then kept or not, since a branch could not be predicted.
	first := len(found)
	found = slices.Grow(found, len(entries))[:first+len(entries)]
	minX, maxX, minZ, maxZ := want.min[0]-cornerX, want.max[0]-cornerX, want.min[2]-cornerZ, want.max[2]-cornerZ
	count := first
	for i := range entries {
		e := &entries[i]
		apart := (e.maxY - want.min[1]) | (want.max[1] - e.minY) |
			(int32(e.maxX) - minX) | (maxX - int32(e.minX)) | (int32(e.maxZ) - minZ) | (maxZ - int32(e.minZ))
		found[count] = e.triangle
		count += int(uint32(^apart) >> 31)
	}
	// This loop is short enough for the triangles to come from memory all at once.
	kept := first
	for _, number := range found[first:count] {
		if shape := int(l.Triangles[number].Shape); shape >= len(l.Doors) || !open.Has(shape) {
			found[kept] = number
			kept++
		}
	}
	return found[:kept], !t.crowded
}

// square returns the bounds of all that is within reach of a square, at any height.
func square(x, z, side int32) bounds {
	return bounds{
		Point{x - cellReach, -maxCoordinate, z - cellReach},
		Point{x + side + cellReach, maxCoordinate, z + side + cellReach},
	}
}

func (l *Level) newTile(x, z int32) *tile {
	all := square(x, z, tileSide)
	numbers := l.search(nil, &all, nil)
	if len(numbers) > manyTriangles {
		return &tile{crowded: true}
	}
	t := new(tile)
	var cells [tileCells * tileCells][]entry
	total := 0
	for _, number := range numbers {
		triangle := &l.Triangles[number]
		b := triangle.bounds()
		e := newEntry(number, &b, x, z)
		if len(numbers) <= fewTriangles {
			t.entries = append(t.entries, e)
			continue
		}
		first := func(low, origin int32) int32 { return max((low-cellReach-1-origin)>>cellShift, 0) }
		last := func(high, origin int32) int32 { return min((high+cellReach-origin)>>cellShift, tileCells-1) }
		for row := first(b.min[2], z); row <= last(b.max[2], z); row++ {
			for column := first(b.min[0], x); column <= last(b.max[0], x); column++ {
				if around := square(x+column<<cellShift, z+row<<cellShift, 1<<cellShift); !triangle.passesBy(&around) {
					cells[row*tileCells+column] = append(cells[row*tileCells+column], e)
					total++
				}
			}
		}
	}
	if total > 0 {
		t.starts, t.entries = make([]int32, 1, len(cells)+1), make([]entry, 0, total)
		for _, entries := range cells {
			t.entries = append(t.entries, entries...)
			t.starts = append(t.starts, int32(len(t.entries)))
		}
	}
	return t
}

// passesBy reports whether, seen from above, a line along one of t's edges
// separates t from b. A slanting wall passes by most of its own box.
func (t *Triangle) passesBy(b *bounds) bool {
	corners := [...]*Point{&t.A, &t.B, &t.C, &t.A, &t.B}
	for i := range 3 {
		p, q, r := corners[i], corners[i+1], corners[i+2]
		nx, nz := float64(q[2]-p[2]), float64(p[0]-q[0])
		third := nx*float64(r[0]-p[0]) + nz*float64(r[2]-p[2])
		middle := (nx*float64(b.min[0]+b.max[0]-2*p[0]) + nz*float64(b.min[2]+b.max[2]-2*p[2])) / 2
		half := (math.Abs(nx)*float64(b.max[0]-b.min[0]) + math.Abs(nz)*float64(b.max[2]-b.min[2])) / 2
		if middle-half > max(third, 0) || middle+half < min(third, 0) {
			return true
		}
	}
	return false
}
