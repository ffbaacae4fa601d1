package plugins

import (
	"errors"
	"net/http"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/views"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// load runs the handler of a page or a section. The component may be nil.
func (rs *Routes) load(r *http.Request, route *gameinfo.Route) (templ.Component, error) {
	v, err := rs.visit(r, route)
	if err != nil {
		return nil, err
	}
	result, err := route.Serve(v)
	component, _ := result.(templ.Component)
	return component, err
}

func (rs *Routes) page(route *gameinfo.Route) frame.Page {
	return func(r *http.Request, _ *views.Form) (templ.Component, error) {
		component, err := rs.load(r, route)
		if err == nil && component == nil {
			err = errors.New("plugin " + route.Plugin + " returned neither a component nor an error")
		}
		return component, err
	}
}

// Sections loads what plugins add, for r's sender, to the site's page at path. One that
// fails leaves a notice, and the rest of the page still works.
func (rs *Routes) Sections(r *http.Request, path string) templ.Component {
	var sections []templ.Component
	for _, route := range rs.all {
		if route.Kind != gameinfo.SectionRoute || route.Path != path || !frame.Who(r).Role.AtLeast(route.Role) {
			continue
		}
		component, err := rs.load(r, route)
		if why, refused := refusal.As(err); refused {
			component = views.Notice(views.Warn, why.Message)
		} else if err != nil {
			frame.Log(r, err, "plugin", route.Plugin)
			component = views.Notice(views.Warn, "The "+route.Plugin+" section cannot be shown just now.")
		}
		if component != nil {
			sections = append(sections, component)
		}
	}
	return templ.Join(sections...)
}
