package admin

import (
	"net/http"
	"strconv"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// A router adds the routes that read, each with the lowest role that may use it.
type router struct {
	site    *frame.Site
	streams *streams
	pages   map[string]frame.Page // by route pattern
}

func (rt router) get(role rules.Role, path string, h frame.Handler) {
	frame.Get(rt.site.Pages.With(frame.Require(role)), path, h)
}

func (rt router) api(role rules.Role, path string, h frame.Handler) {
	frame.Get(rt.site.API.With(frame.Require(role)), path, h)
}

func (rt router) page(role rules.Role, path string, pg frame.Page) {
	rt.pages[path] = pg
	rt.get(role, path, rt.show(pg))
}

// livePage adds a page, and the event stream that keeps it up to date.
func (rt router) livePage(role rules.Role, path string, pg frame.Page) {
	rt.livePageFor(byRole, role, path, pg)
}

// livePageFor is livePage for a page that differs between readers of one role.
func (rt router) livePageFor(shared audience, role rules.Role, path string, pg frame.Page) {
	rt.page(role, path, pg)
	rt.get(role, view.LivePrefix+path, rt.streams.serve(pg, shared))
}

// roleOf returns the role of whoever sent r.
func roleOf(r *http.Request) rules.Role { return frame.Who(r).Role }

// show serves a page, under the outcome of the command that its address names.
func (rt router) show(pg frame.Page) frame.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if id, err := strconv.ParseInt(r.URL.Query().Get(view.CommandParam), 10, 64); err == nil {
			// The page is worth showing even if an old bookmark's command is gone.
			if outcome, err := readOutcome(r, rt.site.Pool, id); err == nil {
				r = r.WithContext(view.WithOutcome(r.Context(), outcome))
			}
		}
		return pg.Show(w, r)
	}
}

// withContent gives a view the game's content, for the names of zones and items.
func withContent[T any](content *gameinfo.Catalog, show func(T, *gameinfo.Catalog) templ.Component) func(T) templ.Component {
	return func(value T) templ.Component { return show(value, content) }
}

// list fetches the page of a list that r asks for.
func list[T any](r *http.Request, id func(T) int64, fetch func(lookup.Query) ([]T, error)) (views.List[T], error) {
	paging := frame.ReadPaging(r)
	rows, err := fetch(lookup.Query{Reader: roleOf(r), Search: paging.Search, After: paging.CursorID(), Limit: paging.Limit()})
	return frame.Cut(rows, paging, id), err
}

// owner returns the account whose tab r asks for, or nil if r is for everybody's list.
func owner(r *http.Request, db store.DBTX) (*lookup.Account, error) {
	if chi.URLParam(r, "id") == "" {
		return nil, nil //nolint:nilnil // No owner is an answer.
	}
	a, err := lookup.AccountByID(r.Context(), db, frame.ID(r, "id"), roleOf(r))
	return &a, err
}

// ofAccount serves a list of the path's account, and refuses an id that is no
// account's, for which the list would merely be empty.
func ofAccount(db store.DBTX, serve frame.Handler) frame.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if _, err := owner(r, db); err != nil {
			return err
		}
		return serve(w, r)
	}
}
