package terrain

import (
	"fmt"
	"math"
)

const (
	// Spacing is the distance in metres between the corners of the ground's
	// triangles.
	Spacing = 2
	// MinSize is the least [Params.Size].
	MinSize = 32
	// MaxSize is the greatest.
	MaxSize = 2048
	// MaxHeight bounds [Params.Height], so that a corner fits in 16 bits.
	MaxHeight = 250

	// Corners are kept in 256ths of a metre, which a float64 holds exactly.
	unitsPerMetre = 256
)

// Params is all that is needed to grow the same island anywhere.
type Params struct {
	// Seed is 32 bits, so that it survives JSON's floating-point numbers.
	Seed uint32 `json:"seed"`
	// Size is the side of the square in metres, a multiple of 8. X and Z run
	// from 0 to Size.
	Size int `json:"size"`
	// Height is the most that the land rises above the sea bed, in metres.
	Height float64 `json:"height"`
	// Water is the height of the sea. At 0 there is none.
	Water float64 `json:"water"`
	// Trees is how densely the land is wooded, from 0 to 1.
	Trees float64 `json:"trees"`
}

// A ParamError names the field of [Params] that is out of range.
type ParamError struct {
	// Field is the name that the field has in JSON.
	Field string
	Want  string
}

func (e *ParamError) Error() string {
	return fmt.Sprintf("terrain %s must be %s", e.Field, e.Want)
}

func (p Params) check() error {
	// The comparisons are written so that NaN fails them.
	switch {
	case p.Size < MinSize || p.Size > MaxSize || p.Size%plot != 0:
		return &ParamError{"size", fmt.Sprintf("a multiple of %d from %d to %d", plot, MinSize, MaxSize)}
	case !(p.Height >= 0 && p.Height <= MaxHeight):
		return &ParamError{"height", fmt.Sprintf("from 0 to %d", MaxHeight)}
	case !(p.Water >= 0 && p.Water <= p.Height):
		return &ParamError{"water", "from 0 to the terrain's height"}
	case !(p.Trees >= 0 && p.Trees <= 1):
		return &ParamError{"trees", "from 0 to 1"}
	}
	return nil
}

// A Terrain is the ground of a zone. It never changes, so all copies of the
// zone and any number of goroutines may share one.
type Terrain struct {
	params  Params
	stride  int      // corners in a row
	corners []uint16 // heights, row by row
	trees   []trunk  // one for each plot, row by row
}

// New grows the terrain that p describes. Its error is a [*ParamError].
func New(p Params) (*Terrain, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	t := &Terrain{params: p, stride: p.Size/Spacing + 1}
	t.corners = make([]uint16, 0, t.stride*t.stride)
	for row := range t.stride {
		for column := range t.stride {
			t.corners = append(t.corners, uint16(cornerHeight(p, int64(column), int64(row))))
		}
	}
	t.plant()
	return t, nil
}

// Params returns what the terrain was grown from.
func (t *Terrain) Params() Params { return t.params }

// Size returns the side of the square in metres.
func (t *Terrain) Size() float64 { return float64(t.params.Size) }

// Water returns the height of the sea.
func (t *Terrain) Water() float64 { return t.params.Water }

// Contains reports whether a point is on the square. NaN is not.
func (t *Terrain) Contains(x, z float64) bool {
	return x >= 0 && x <= t.Size() && z >= 0 && z <= t.Size()
}

// Height returns the height of the land or the sea bed at a point.
func (t *Terrain) Height(x, z float64) float64 {
	height, _, _ := t.Surface(x, z)
	return height
}

// Surface returns the height at a point, and how much it rises for each metre
// along X and along Z. Beyond the square it answers for the nearest edge.
//
// Each square of four corners is two flat triangles, cut from its +X corner to
// its +Z corner. The client draws exactly these, so feet meet the ground.
func (t *Terrain) Surface(x, z float64) (height, slopeX, slopeZ float64) {
	column, u := t.locate(x)
	row, v := t.locate(z)
	at := row*t.stride + column
	east, south := t.corner(at+1), t.corner(at+t.stride)
	if u+v <= 1 {
		first := t.corner(at)
		slopeX, slopeZ = east-first, south-first
		height = first + float64(slopeX*u) + float64(slopeZ*v)
	} else {
		last := t.corner(at + t.stride + 1)
		slopeX, slopeZ = last-south, last-east
		height = last - float64(slopeX*(1-u)) - float64(slopeZ*(1-v))
	}
	return height, float64(slopeX / Spacing), float64(slopeZ / Spacing)
}

// locate splits a coordinate into a square's number and the way across it.
func (t *Terrain) locate(metres float64) (square int, fraction float64) {
	switch {
	case metres >= t.Size():
		return t.stride - 2, 1
	case metres < 0 || math.IsNaN(metres):
		return 0, 0
	}
	squares := float64(metres / Spacing)
	square = int(squares)
	return square, squares - float64(square)
}

func (t *Terrain) corner(i int) float64 { return float64(float64(t.corners[i]) / unitsPerMetre) }
