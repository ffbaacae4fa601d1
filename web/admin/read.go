package admin

import (
	"net/http"
	"strconv"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/directory"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// A page loads what one page shows. sent is the form that was just refused, or nil.
type page func(r *http.Request, sent *views.Form) (templ.Component, error)

// show serves a page, under the outcome of the command that its address names.
func (p *Panel) show(pg page) frame.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		component, err := pg(r, nil)
		if err != nil {
			return err
		}
		if id, err := strconv.ParseInt(r.URL.Query().Get(view.CommandParam), 10, 64); err == nil {
			// The page is worth showing even if an old bookmark's command is gone.
			if outcome, err := command.Get(r.Context(), p.site.Pool, id); err == nil {
				r = r.WithContext(view.WithOutcome(r.Context(), outcome))
			}
		}
		return frame.Render(w, r, component)
	}
}

// asJSON serves what load returns.
func asJSON[T any](load func(*http.Request) (T, error)) frame.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		value, err := load(r)
		if err != nil {
			return err
		}
		return frame.JSON(w, http.StatusOK, value)
	}
}

// list fetches the page of a list that r asks for.
func list[T any](r *http.Request, id func(T) int64, fetch func(directory.Query) ([]T, error)) (views.List[T], error) {
	paging := frame.ReadPaging(r)
	rows, err := fetch(directory.Query{Search: paging.Search, After: paging.CursorID(), Limit: paging.Limit()})
	return frame.Cut(rows, paging, id), err
}
