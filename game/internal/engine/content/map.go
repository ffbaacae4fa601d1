package content

import (
	"bytes"
	"image/color"
	"image/png"
	"strconv"
	"sync"

	"github.com/waystone-mmo/waystone/game/internal/space"
	"github.com/waystone-mmo/waystone/game/internal/space/geom"
	"github.com/waystone-mmo/waystone/game/internal/space/terrain"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
)

const (
	// The longer side of a map, in pixels. A level has thin walls to show.
	islandMapSide, levelMapSide = 512, 768
	// overhang is more than a body can stand past the edge of a floor, in metres.
	overhang = 0.5
)

// Info describes the zone to the web side. Each of its maps is drawn once, when it
// is first asked for.
func (z *Zone) Info() gameinfo.Zone {
	bounds := rectOf(z.Space.Bounds())
	info := gameinfo.Zone{ID: z.ID, Name: z.Name, Bounds: bounds, Limits: bounds, Spawn: gameinfo.Point(z.SpawnPoint.Position)}
	for _, marker := range z.Markers() {
		info.Markers = append(info.Markers, marker.Name)
	}
	side := islandMapSide
	if z.Level != nil {
		side, info.PixelsPerMetre = levelMapSide, z.Level.PixelsPerMetre
		info.Limits = rectOf(z.Level.Extent().Grow(overhang))
	}
	drawing := func(storey int) func() []byte {
		return sync.OnceValue(func() []byte { return z.drawMap(side, storey) })
	}
	maps := map[int]func() []byte{gameinfo.FromAbove: drawing(space.FromSky)}
	if info.PixelsPerMetre > 0 {
		maps[gameinfo.FromAbove] = drawing(0) // from the sky, the tops of walls look like floor
	} else {
		for i, floor := range z.Space.Storeys() {
			info.Storeys = append(info.Storeys, gameinfo.Storey{Floor: floor, Top: floor + space.CutHeight})
			maps[i] = drawing(i)
		}
	}
	info.Map = func(storey int) []byte { return maps[storey]() }
	return info
}

func rectOf(b geom.Box) gameinfo.Rect {
	return gameinfo.Rect{MinX: b.Min.X, MinZ: b.Min.Z, MaxX: b.Max.X, MaxZ: b.Max.Z}
}

func (z *Zone) drawMap(side, storey int) []byte {
	l := z.Look
	picture := z.Space.Picture(side, storey, terrain.Palette{
		Water: rgb(l.Water), Sand: rgb(l.Sand), Grass: rgb(l.Grass),
		Rock: rgb(l.Rock), Peak: rgb(l.Peak), Leaves: rgb(l.Leaves),
	})
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // A buffer takes every write.
	return file.Bytes()
}

// rgb converts a colour that the decoder has checked.
func rgb(text string) color.RGBA {
	v, _ := strconv.ParseUint(text[1:], 16, 24)
	return color.RGBA{R: uint8(v >> 16), G: uint8(v >> 8), B: uint8(v), A: 255}
}
