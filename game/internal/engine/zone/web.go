package zone

import "github.com/waystone-mmo/waystone/internal/gameinfo"

// These methods are the side of a game.Setup that package pages uses.

func (s *setup) PluginID() string { return s.plugin.ID }

func (s *setup) Web() *gameinfo.Web {
	s.mustBeOpen()
	return &s.rt.catalog.Web
}

func (s *setup) Fail(err error) { s.failed(err) }

func (s *setup) Protect(name string) func(func() error) error { return s.owner(name).protect }
