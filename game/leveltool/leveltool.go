// Package leveltool inspects level files, for "waystone level".
//
// The package is not part of the public API, and promises nothing.
package leveltool

import (
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/waystone-mmo/waystone/game/internal/space"
	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/level"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// A Level is a level file, loaded as the server would load it.
type Level struct {
	file  *level.Level
	space *space.Level
}

// Open loads the level file at path.
func Open(path string) (*Level, error) {
	data, err := level.ReadFile(os.DirFS(filepath.Dir(path)), filepath.Base(path))
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	file, err := level.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &Level{file, space.NewLevel(file, &movement.Default)}, nil
}

// A point is as the scene has it: X, Y and Z in metres, or X and Y in pixels.
type point []float64

func (l *Level) fromScene(p point) (geom.Vec, error) {
	var v geom.Vec
	switch {
	case l.file.Is2D() && len(p) == 2:
		v = geom.Vec{X: p[0], Z: p[1]}.Scale(1 / float64(l.file.PixelsPerMetre))
	case l.file.Is2D():
		return v, fmt.Errorf("%v is not a point of a 2D level, which is [x, y] in pixels", p)
	case len(p) == 3:
		v = geom.Vec{X: p[0], Y: p[1], Z: p[2]}
	default:
		return v, fmt.Errorf("%v is not a point of a 3D level, which is [x, y, z] in metres", p)
	}
	if !v.Sane() {
		return v, fmt.Errorf("%v is over 1,000 km from the origin", p)
	}
	return v, nil
}

func (l *Level) toScene(v geom.Vec) point {
	p := point{v.X, v.Y, v.Z}
	if l.file.Is2D() {
		v = v.Scale(float64(l.file.PixelsPerMetre))
		p = point{v.X, v.Z}
	}
	for i := range p {
		p[i] = math.Round(p[i]*1e4)/1e4 + 0 // adding 0 turns -0 into 0
	}
	return p
}
