package pages

import (
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/rules"
)

// registry is the side of a game.Setup that this package uses.
type registry interface {
	PluginID() string
	// Web returns what the plugins have registered so far, to add to.
	Web() *gameinfo.Web
	// Fail stops start-up with err.
	Fail(err error)
	// Protect returns what runs the handler called name, and turns its panic into an error.
	Protect(name string) func(func() error) error
}

// A Site is the portal or the admin panel, for a plugin to add to during its Setup.
// A mistake, such as a path that is taken, stops start-up with a message.
type Site struct {
	setup registry
	admin bool
}

// Portal returns the players' site. Its routes need a login unless they are [Public].
func Portal(s game.Setup) *Site { return &Site{setup: s.(registry)} }

// Admin returns the staff's site. Viewers may read its routes, and moderators change
// things, unless [Role] asks for more. Every change is in the audit log.
func Admin(s game.Setup) *Site { return &Site{setup: s.(registry), admin: true} }

// Stylesheet links css from every page of both sites, which allow no inline style.
func Stylesheet(s game.Setup, css []byte) {
	setup := s.(registry)
	web := setup.Web()
	if web.Styles == nil {
		web.Styles = map[string][]byte{}
	}
	web.Styles[setup.PluginID()] = slices.Concat(web.Styles[setup.PluginID()], css)
}

// A Handler loads what a page or a section shows.
type Handler func(*Request) (templ.Component, error)

// A Page is a page or a section, which may have forms: see [Form].
type Page struct {
	site  *Site
	route *gameinfo.Route
}

// Page adds a page at a path such as "/guilds/{guild}". show returns a ui.Layout.
// At or below /characters/{id} there is a [Request.Character], and in the admin panel
// at or below /accounts/{id} a [Request.Target].
func (s *Site) Page(path string, show Handler, options ...Option) *Page {
	return s.show(gameinfo.PageRoute, path, show, options)
}

// CharacterSection adds what show returns, usually a ui.Card, to each character's
// page. A nil component adds nothing.
func (s *Site) CharacterSection(show Handler, options ...Option) *Page {
	return s.show(gameinfo.SectionRoute, gameinfo.CharacterPath, show, options)
}

// AccountSection is CharacterSection for an account's page in the admin panel.
func (s *Site) AccountSection(show Handler, options ...Option) *Page {
	if !s.admin {
		s.setup.Fail(errors.New("only the admin panel has sections on an account's page"))
	}
	return s.show(gameinfo.SectionRoute, gameinfo.AccountPath, show, options)
}

func (s *Site) show(kind gameinfo.RouteKind, path string, show Handler, options []Option) *Page {
	route := &gameinfo.Route{Kind: kind, Method: http.MethodGet, Path: path}
	s.add(route, options, func(r *Request) (any, error) { return show(r) })
	return &Page{s, route}
}

// Form handles what is posted to name below the page's path, such as "rename" or
// "{member}/kick". In is a struct, whose fields have the names of their json tags.
// If do succeeds, the page loads again. If it refuses, the form shows why, and keeps
// what was typed.
func Form[In any](page *Page, name string, do func(*Request, In) error, options ...Option) {
	route := &gameinfo.Route{
		Kind: gameinfo.FormRoute, Method: http.MethodPost, Path: page.route.Path + "/" + name,
		Page: page.route, In: reflect.TypeFor[In](),
	}
	if page.site.admin {
		options = append([]Option{Audited(name[strings.LastIndex(name, "/")+1:])}, options...)
	}
	page.site.add(route, options, decoding(func(r *Request, in In) (any, error) { return nil, do(r, in) }))
}

// Call adds a call such as "POST /guilds" under /api/v1, and to the site's OpenAPI
// document. In is a struct, which is read from the JSON body, or for GET and DELETE
// from the query. A field's doc tag describes it, and omitempty marks it as optional.
func Call[In, Out any](s *Site, pattern, summary string, do func(*Request, In) (Out, error), options ...Option) {
	route := callRoute[In](pattern, summary, http.StatusOK)
	route.Out = reflect.TypeFor[Out]()
	route.Paged = route.Out.Implements(reflect.TypeFor[paged]())
	s.add(route, options, decoding(func(r *Request, in In) (any, error) { return do(r, in) }))
}

// CallNoContent is [Call] for a change that has no reply. The same handler can serve a [Form].
func CallNoContent[In any](s *Site, pattern, summary string, do func(*Request, In) error, options ...Option) {
	route := callRoute[In](pattern, summary, http.StatusNoContent)
	s.add(route, options, decoding(func(r *Request, in In) (any, error) { return nil, do(r, in) }))
}

// None is the input of a form or a call that takes none.
type None struct{}

func callRoute[In any](pattern, summary string, status int) *gameinfo.Route {
	method, path, _ := strings.Cut(pattern, " ")
	return &gameinfo.Route{Kind: gameinfo.CallRoute, Method: method, Path: path, Summary: summary, Status: status, In: reflect.TypeFor[In]()}
}

func decoding[In any](do func(*Request, In) (any, error)) func(*Request) (any, error) {
	return func(r *Request) (any, error) {
		var in In
		if err := r.visit.Decode(&in); err != nil {
			return nil, err
		}
		return do(r, in)
	}
}

func (s *Site) add(route *gameinfo.Route, options []Option, handle func(*Request) (any, error)) {
	routes := &s.setup.Web().Portal
	if s.admin {
		routes = &s.setup.Web().Admin
	}
	route.Plugin, route.Role = s.setup.PluginID(), s.lowestRole(route)
	for _, option := range options {
		option.apply(route)
	}
	name := strings.TrimSpace(route.Method + " " + route.Path)
	if err := s.check(route, *routes); err != nil {
		s.setup.Fail(fmt.Errorf("route %s: %w", name, err))
		return
	}
	protect := s.setup.Protect(name)
	route.Serve = func(v *gameinfo.Visit) (result any, err error) {
		err = protect(func() (err error) {
			result, err = handle(newRequest(v))
			return err
		})
		return result, asRefusal(err)
	}
	*routes = append(*routes, route)
}

// lowestRole is the role that a route needs unless an option says otherwise.
func (s *Site) lowestRole(route *gameinfo.Route) rules.Role {
	role := rules.Player
	if s.admin {
		if role = rules.Viewer; route.Changes() {
			role = rules.Moderator
		}
	}
	if route.Page != nil && route.Page.Role.AtLeast(role) {
		return route.Page.Role
	}
	return role
}

var (
	methods     = []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}
	validPath   = regexp.MustCompile(`^/[a-z0-9_-]+(/([a-z0-9_-]+|\{\w+\}))*$`)
	validAction = regexp.MustCompile(`^[a-z0-9_]+(\.[a-z0-9_-]+)+$`)
	// Below these, a parameter of another name would pass for one that is checked.
	checkedPaths = regexp.MustCompile(`^/(characters|accounts)/\{(\w+)\}`)
)

func (s *Site) check(route *gameinfo.Route, others []*gameinfo.Route) error {
	checked := checkedPaths.FindStringSubmatch(route.Path)
	switch {
	case !slices.Contains(methods, route.Method):
		return errors.New(`a call's pattern is a method and a path, such as "POST /guilds"`)
	case !validPath.MatchString(route.Path):
		return errors.New("a path is like /guilds/{guild}/bank: in lower case, with no parameter first and no slash last")
	case repeatsParameter(route.Path):
		return errors.New("two parameters have the same name")
	case checked != nil && checked[2] != "id":
		return fmt.Errorf("call the parameter after /%s {id}", checked[1])
	case checked != nil && checked[1] == "accounts" && !s.admin:
		return errors.New("on the portal the account is the one that is logged in, and is not in the path")
	case checked != nil && route.Role == "":
		return errors.New("a character's routes cannot be public")
	case route.Role != "" && !rules.Admin.AtLeast(route.Role):
		return fmt.Errorf("there is no role %q", route.Role)
	case s.admin && !route.Role.AtLeast(s.lowestRole(route)):
		return fmt.Errorf("in the admin panel it needs at least the %s role", s.lowestRole(route))
	case route.Nav != "" && (route.Kind != gameinfo.PageRoute || strings.Contains(route.Path, "{")):
		return errors.New("only a page with no parameter can be in the navigation")
	case route.In != nil && route.In.Kind() != reflect.Struct:
		return fmt.Errorf("the input must be a struct, not %v", route.In)
	case s.admin && route.Changes() && !validAction.MatchString(route.Action):
		return errors.New(`name the change for the audit log, as in pages.Audited("rename")`)
	}
	for _, other := range others {
		if route.Kind != gameinfo.SectionRoute && other.Kind != gameinfo.SectionRoute && address(route) == address(other) {
			return fmt.Errorf("plugin %s has %s %s already", other.Plugin, other.Method, other.Path)
		}
	}
	return nil
}

func repeatsParameter(path string) bool {
	names := gameinfo.PathParameter.FindAllString(path, -1)
	return len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names)
}

// address is the same for two routes if the same requests would reach them.
func address(route *gameinfo.Route) string {
	return fmt.Sprint(route.Kind == gameinfo.CallRoute, route.Method, gameinfo.PathParameter.ReplaceAllString(route.Path, "*"))
}
