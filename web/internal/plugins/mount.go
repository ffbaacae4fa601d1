// Package plugins serves the pages, sections, forms and calls that plugins add to a
// port through package game/pages, behind the same checks as the port's own.
package plugins

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"

	"github.com/go-chi/chi/v5"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/views"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// reserved are the paths that stay free for what the port itself has or may add.
var reserved = regexp.MustCompile(`^/(api|static|plugins|live|debug)(/|$)`)

// Routes are the plugins' routes on one port.
type Routes struct {
	site    *frame.Site
	catalog *gameinfo.Catalog
	admin   bool
	all     []*gameinfo.Route
}

// New returns the routes that catalog has for site.
func New(site *frame.Site, catalog *gameinfo.Catalog) *Routes {
	rs := &Routes{site: site, catalog: catalog, admin: site.Port == account.AdminPort, all: catalog.Web.Portal}
	if rs.admin {
		rs.all = catalog.Web.Admin
	}
	return rs
}

// Mount adds the routes to the site, which must have all of its own by now. hosts has
// the site's pages that take sections, by their paths. The links of plugins go in the
// navigation before the one to the path before.
func (rs *Routes) Mount(hosts map[string]frame.Page, before string) error {
	for _, route := range rs.all {
		if rs.taken(route) {
			return fmt.Errorf("plugin %s: the %s port has %s %s already: choose another path", route.Plugin, rs.site.Port, route.Method, route.Path)
		}
	}
	look := &rs.site.Look
	for _, route := range rs.all {
		switch route.Kind {
		case gameinfo.PageRoute:
			rs.route(rs.site.Pages, route, rs.page(route).Show)
		case gameinfo.FormRoute:
			page := hosts[route.Page.Path]
			if route.Page.Kind == gameinfo.PageRoute {
				page = rs.page(route.Page)
			}
			rs.route(rs.site.Pages, route, rs.form(route, page))
		case gameinfo.CallRoute:
			rs.route(rs.site.API, route, rs.call(route))
		case gameinfo.SectionRoute: // its page asks for it
		}
		if route.Nav != "" {
			at := slices.IndexFunc(look.Nav, func(link views.Link) bool { return link.Path == before })
			look.Nav = slices.Insert(look.Nav, at, views.Link{Label: route.Nav, Path: route.Path, Role: route.Role})
		}
	}
	look.Content = rs.catalog
	rs.mountStyles()
	return nil
}

// taken reports whether the site answers, or keeps for itself, what a route would.
func (rs *Routes) taken(route *gameinfo.Route) bool {
	sample := gameinfo.PathParameter.ReplaceAllString(route.Path, "0")
	switch route.Kind {
	case gameinfo.SectionRoute:
		return false
	case gameinfo.CallRoute:
		return rs.site.API.Match(chi.NewRouteContext(), route.Method, sample)
	default:
		return reserved.MatchString(sample) || rs.site.Root.Match(chi.NewRouteContext(), route.Method, sample)
	}
}

func (rs *Routes) route(router chi.Router, route *gameinfo.Route, h frame.Handler) {
	if route.Role != "" {
		router = router.With(frame.Require(route.Role))
	}
	router.Method(route.Method, route.Path, h)
}

func (rs *Routes) mountStyles() {
	for _, plugin := range slices.Sorted(maps.Keys(rs.catalog.Web.Styles)) {
		css := rs.catalog.Web.Styles[plugin]
		path := "/styles/" + plugin + ".css"
		version := fmt.Sprintf("%.6x", sha256.Sum256(css))
		rs.site.Look.PluginStyles = append(rs.site.Look.PluginStyles, path+"?v="+version)
		rs.site.Root.Get(path, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/css; charset=utf-8")
			if r.URL.Query().Get("v") == version {
				w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
			}
			_, _ = w.Write(css) // a failed write has no reader to tell
		})
	}
}

// Actions lists what the audit log calls the plugins' changes by staff.
func (rs *Routes) Actions() (names []string) {
	for _, route := range rs.all {
		if route.Action != "" {
			names = append(names, route.Action)
		}
	}
	return names
}
