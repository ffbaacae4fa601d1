package content_test

import (
	"bytes"
	"image/png"
	"math"
	"slices"
	"testing"

	sample "github.com/waystone-mmo/waystone/content"
	"github.com/waystone-mmo/waystone/game/internal/engine/content"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
)

func TestALevelHasOneMapForEachStorey(t *testing.T) {
	village := content.Read(sample.FS).Zone("village").Info()
	down, up := village.StoreyAt(0), village.StoreyAt(3.5)
	if down == up || up == gameinfo.FromAbove || !slices.Contains(village.Markers, "upstairs") || !village.Limits.Contains(gameinfo.Point{X: -10, Z: -14}) {
		t.Fatalf("the village is %+v", village)
	}
	if village.Storeys[down].Floor != 0 || village.Storeys[up].Floor != 3.5 {
		t.Errorf("the inn's floors are not among the storeys %v", village.Storeys)
	}
	file := village.Map(up)
	if bytes.Equal(file, village.Map(down)) {
		t.Error("two storeys look the same")
	}
	if &file[0] != &village.Map(up)[0] {
		t.Error("the map was drawn again")
	}
	size, err := png.DecodeConfig(bytes.NewReader(file))
	b := village.Bounds
	if want := float64(size.Width) * (b.MaxZ - b.MinZ) / (b.MaxX - b.MinX); err != nil || math.Abs(float64(size.Height)-want) > 1 {
		t.Errorf("the map of %+v is %d by %d: %v", b, size.Width, size.Height, err)
	}
}
