package terrain

import (
	"image"
	"image/color"
)

// A Palette colours a map.
type Palette struct {
	Water, Sand, Grass, Rock, Peak, Leaves color.RGBA
}

// Image draws the terrain from above, side pixels across, lit from the top
// left. X runs to the right and Z down.
func (t *Terrain) Image(side int, colours Palette) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, side, side))
	scale := t.Size() / float64(side)
	for row := range side {
		for column := range side {
			img.SetRGBA(column, row, t.colourAt((float64(column)+0.5)*scale, (float64(row)+0.5)*scale, colours))
		}
	}
	return img
}

func (t *Terrain) colourAt(x, z float64, colours Palette) color.RGBA {
	const crown, beach, cliff = 2.0, 0.8, 0.9

	height, slopeX, slopeZ := t.Surface(x, z)
	if height < t.Water() {
		return Shade(colours.Water, 0.8+0.4*height/t.Water())
	}
	light := min(max(1+0.4*(slopeX+slopeZ), 0.6), 1.3)
	tree, wooded := t.TreeNear(x, z)
	switch {
	case wooded && (x-tree.X)*(x-tree.X)+(z-tree.Z)*(z-tree.Z) < crown*crown:
		return Shade(colours.Leaves, light)
	case slopeX*slopeX+slopeZ*slopeZ > cliff*cliff:
		return Shade(colours.Rock, light)
	case height < t.Water()+beach:
		return Shade(colours.Sand, light)
	case height > 0.75*t.params.Height:
		return Shade(colours.Peak, light)
	}
	return Shade(colours.Grass, light)
}

// Shade returns a colour, made brighter or darker.
func Shade(c color.RGBA, light float64) color.RGBA {
	channel := func(v uint8) uint8 { return uint8(min(float64(v)*light, 255)) }
	return color.RGBA{R: channel(c.R), G: channel(c.G), B: channel(c.B), A: 255}
}
