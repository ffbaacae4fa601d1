package zone

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"reflect"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/backend"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
)

// A setup is one plugin's game.Setup. Its methods that register commands, hooks,
// RPCs and the like are in the files that use what they register.
type setup struct {
	backend.Seal
	rt     *Runtime
	plugin *plugin
	pages  int
	err    error
	done   bool
	// inLoaded is set while one of the plugin's OnLoaded hooks runs.
	inLoaded bool
}

var (
	_ game.Setup    = (*setup)(nil)
	_ backend.Setup = (*setup)(nil)
)

func (rt *Runtime) setUp(p *plugin) error {
	if p.Setup == nil {
		return nil
	}
	s := &setup{rt: rt, plugin: p}
	err := owner{p, "setup"}.protect(func() error { return p.Setup(s) })
	s.done = true
	return errors.Join(s.err, err)
}

// owner names a handler that is being registered. Zones read the registrations
// without a lock, so a late one must not get through.
func (s *setup) owner(name string) owner {
	s.mustBeOpen()
	return owner{s.plugin, name}
}

func (s *setup) mustBeOpen() {
	if s.done {
		panic("game.Setup was used after the plugin's Setup returned")
	}
}

// mustBeLoading is mustBeOpen for what an OnLoaded hook may do too.
func (s *setup) mustBeLoading() {
	if !s.inLoaded {
		s.mustBeOpen()
	}
}

// failed records err, if there is one, to stop start-up.
func (s *setup) failed(err error) bool {
	s.mustBeLoading()
	s.err = errors.Join(s.err, err)
	return err != nil
}

func (s *setup) failf(format string, args ...any) { s.failed(fmt.Errorf(format, args...)) }

func (s *setup) Log() *slog.Logger { return s.plugin.log }

func (s *setup) Setting(name string) string {
	s.mustBeOpen()
	if s.rt.options.Setting == nil {
		return ""
	}
	return s.rt.options.Setting(name)
}

func (s *setup) OnLoaded(loaded func(game.Loaded) error) {
	o := s.owner("OnLoaded")
	s.rt.onLoaded = append(s.rt.onLoaded, func() error {
		s.inLoaded = true
		err := o.protect(func() error { return loaded(s.rt.loaded) })
		s.inLoaded = false
		if err = errors.Join(s.err, err); err != nil {
			return fmt.Errorf("set up plugin %s: %w", s.plugin.ID, err)
		}
		return nil
	})
}

func (s *setup) OnStart(start func(context.Context) error) {
	s.mustBeOpen()
	s.plugin.starts = append(s.plugin.starts, start)
}

func (s *setup) OnStop(stop func(context.Context) error) {
	s.mustBeOpen()
	s.plugin.stops = append(s.plugin.stops, stop)
}

type system struct {
	owner
	run func(game.Zone)
}

func (s *setup) System(name string, run func(game.Zone)) {
	s.rt.systems = append(s.rt.systems, system{s.owner("system " + name), run})
}

type service struct {
	provider string
	value    any
}

func (s *setup) Provide(t reflect.Type, value any) {
	s.mustBeOpen()
	if other, taken := s.rt.services[t]; taken {
		s.failf("plugin %s provides the service %v already", other.provider, t)
		return
	}
	s.rt.services[t] = service{s.plugin.ID, value}
}

func (s *setup) Use(t reflect.Type) (any, error) {
	found, ok := s.rt.services[t]
	if !ok {
		return nil, fmt.Errorf("no plugin that %s requires provides the service %v", s.plugin.ID, t)
	}
	// Otherwise the game would work only while its plugins are listed in a lucky order.
	if !s.rt.mayUse(s.plugin.Plugin, found.provider) {
		return nil, fmt.Errorf("the service %v comes from plugin %s: add that to Requires", t, found.provider)
	}
	return found.value, nil
}

func (s *setup) Page(page game.Page) {
	role, err := staffRole(page.Role)
	if s.failed(err) {
		return
	}
	if page.Title == "" || page.Handler == nil {
		s.failf("an admin page needs a Title and a Handler")
		return
	}
	slug := s.plugin.ID
	if s.pages++; s.pages > 1 {
		slug = fmt.Sprintf("%s-%d", slug, s.pages)
	}
	s.rt.catalog.Pages = append(s.rt.catalog.Pages, gameinfo.Page{Slug: slug, Title: page.Title, Role: string(role), Handler: page.Handler})
}

func checkRole(role game.Role) error {
	if !game.RoleAdmin.AtLeast(role) {
		return fmt.Errorf("there is no role %q", role)
	}
	return nil
}

// staffRole raises role to the lowest that can open the admin panel.
func staffRole(role game.Role) (game.Role, error) {
	if !role.AtLeast(game.RoleViewer) {
		return game.RoleViewer, checkRole(role)
	}
	return role, nil
}
