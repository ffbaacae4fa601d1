package grid

import (
	"iter"
	"math"
	"slices"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
)

const (
	// minCellSize, in metres, suits both a sword's reach and a player's sight.
	minCellSize = 16
	// maxSide bounds the cells that each Pack goes through. A larger world has
	// larger cells.
	maxSide = 128
)

// A Cell is one square of a [Grid].
type Cell int32

// A Grid sorts items into cells. Its owner remembers which cell each is in.
type Grid[T comparable] struct {
	west, north, cellSize float64
	perMetre              float64 // cells
	side                  int
	cells                 [][]T

	// packed is all the cells end to end, and starts says where each begins.
	packed []T
	starts []int32
	stale  bool
}

// New returns an empty grid over a box, as seen from above. Points beyond it
// belong to the nearest cell.
func New[T comparable](bounds geom.Box) *Grid[T] {
	size := max(bounds.Size().X, bounds.Size().Z)
	cellSize := max(minCellSize, size/maxSide)
	side := max(int(math.Ceil(size/cellSize)), 1)
	return &Grid[T]{
		west: bounds.Min.X, north: bounds.Min.Z, cellSize: cellSize, perMetre: 1 / cellSize, side: side,
		cells: make([][]T, side*side), starts: make([]int32, side*side+1),
	}
}

// Cell returns the cell that holds a point.
func (g *Grid[T]) Cell(x, z float64) Cell { return Cell(g.line(z-g.north)*g.side + g.line(x-g.west)) }

// line returns the row or column that is this far from the grid's corner.
func (g *Grid[T]) line(metres float64) int {
	switch cells := metres * g.perMetre; {
	case cells >= float64(g.side):
		return g.side - 1
	case cells > 0:
		return int(cells)
	}
	return 0
}

// Add puts item in a cell.
func (g *Grid[T]) Add(c Cell, item T) { g.cells[c], g.stale = append(g.cells[c], item), true }

// Remove takes item out of the cell that it was added to.
func (g *Grid[T]) Remove(c Cell, item T) {
	if i := slices.Index(g.cells[c], item); i >= 0 {
		g.cells[c], g.stale = slices.Delete(g.cells[c], i, i+1), true
	}
}

// Around yields the items of each cell that may hold a point within radius of
// (x, z). The grid must not change meanwhile.
func (g *Grid[T]) Around(x, z, radius float64) iter.Seq[[]T] {
	x, z = x-g.west, z-g.north
	return func(yield func([]T) bool) {
		west, east := g.line(x-radius), g.line(x+radius)
		for row, last := g.line(z-radius), g.line(z+radius); row <= last; row++ {
			for column := west; column <= east; column++ {
				if items := g.cells[row*g.side+column]; len(items) > 0 && !yield(items) {
					return
				}
			}
		}
	}
}

// Pack returns the items of all the cells, row by row. The slice is the grid's,
// and is valid until the next Pack.
func (g *Grid[T]) Pack() []T {
	if g.stale {
		g.packed, g.stale = g.packed[:0], false
		for i, items := range g.cells {
			g.packed = append(g.packed, items...)
			g.starts[i+1] = int32(len(g.packed))
		}
	}
	return g.packed
}

// PackedAround is like Around, but yields the bounds of ranges in what
// [Grid.Pack] last returned. Each is a row of cells, cut to the circle, which is
// much faster over a wide radius.
func (g *Grid[T]) PackedAround(x, z, radius float64) iter.Seq2[int32, int32] {
	x, z = x-g.west, z-g.north
	return func(yield func(from, to int32) bool) {
		inside := min(max(z, 0), float64(g.side)*g.cellSize)
		for row, last := g.line(z-radius), g.line(z+radius); row <= last; row++ {
			half := radius
			if dz := math.Abs((float64(row)+0.5)*g.cellSize-inside) - g.cellSize/2; dz >= radius {
				half = 0
			} else if dz > 0 {
				half = math.Sqrt(radius*radius - dz*dz)
			}
			starts := g.starts[row*g.side:]
			if !yield(starts[g.line(x-half)], starts[g.line(x+half)+1]) {
				return
			}
		}
	}
}
