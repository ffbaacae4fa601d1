package zone

import (
	"io/fs"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/backend"
	"github.com/waystone-mmo/waystone/game/internal/engine/content"
)

// pluginContent is one plugin's game.Content.
type pluginContent struct {
	backend.Seal
	setup *setup
}

func (s *setup) Content() game.Content { return pluginContent{setup: s} }

func (c pluginContent) set() *content.Set {
	c.setup.mustBeOpen()
	return c.setup.rt.content
}

func (c pluginContent) Decode(kind string, dst any) { c.set().Decode(kind, dst) }

func (c pluginContent) Extend(kind string, dst any) { c.set().Extend(kind, dst) }

func (c pluginContent) Errorf(path, format string, args ...any) {
	c.setup.mustBeLoading()
	c.setup.rt.content.Reportf(path, format, args...)
}

func (c pluginContent) Resolve(path, zone string, at game.Place) game.Marker {
	return c.set().Resolve(path, zone, at)
}

func (c pluginContent) CheckPlace(path, zone string, at [2]float64) {
	c.Resolve(path, zone, game.Place{Coordinates: at[:]})
}

func (c pluginContent) CheckArea(path, zone, area string) { c.set().CheckArea(path, zone, area) }

func (c pluginContent) Levels() game.Levels { return levels{c.setup.rt.content.Levels} }

func (c pluginContent) Files() fs.FS { return c.setup.rt.options.Content }

type levels struct{ content.Levels }

func (l levels) Experience(level int) int64 {
	return l.Levels.Experience[min(max(level, 1), l.Max())-1]
}
