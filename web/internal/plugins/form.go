package plugins

import (
	"cmp"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/views"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// form serves a form that is on page.
func (rs *Routes) form(route *gameinfo.Route, page frame.Page) frame.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		v, err := rs.visit(r, route)
		if err != nil {
			return err
		}
		form := frame.ReadForm(r, r.PostForm.Get(views.FormIDField))
		v.Decode = func(into any) error { return frame.DecodeForm(form.Values, into) }
		home := pageAddress(r, route)

		_, err = rs.change(r, route, v, frame.FormKey(r))
		if _, refused := refusal.As(err); refused && form.ID != "" {
			return showAgain(w, r, page, home, form, err)
		} else if err != nil {
			return err
		}
		if v.Notice != "" {
			frame.Flash(r, v.Notice)
		}
		frame.Redirect(w, r, frame.LocalPath(cmp.Or(v.Redirect, home.RequestURI())))
		return nil
	}
}

// pageAddress returns the address of a form's page, with the query that its reader had.
func pageAddress(r *http.Request, route *gameinfo.Route) *url.URL {
	segments := strings.Split(r.URL.Path, "/")
	home := &url.URL{Path: strings.Join(segments[:strings.Count(route.Page.Path, "/")+1], "/")}
	if here, err := url.Parse(frame.Here(r)); err == nil && here.Path == home.Path {
		home.RawQuery = here.RawQuery
	}
	return home
}

// showAgain answers with the page at home, and why in its form. If the page no longer
// has that form, as when the sender has lost a right, it returns why to be shown alone.
func showAgain(w http.ResponseWriter, r *http.Request, page frame.Page, home *url.URL, form *views.Form, why error) error {
	sent := &views.Sent{Form: form}
	r = r.WithContext(views.WithSent(r.Context(), sent))
	r.URL, r.Form = home, home.Query()
	component, err := page(r, nil)
	if _, refused := refusal.As(err); refused {
		return why
	} else if err != nil {
		return err
	}
	if err := component.Render(views.WithPage(r.Context(), frame.PageOf(r)), io.Discard); err != nil {
		return err
	}
	if !sent.Shown {
		return why
	}
	if no, _ := refusal.As(why); !slices.Contains(sent.Controls, no.Field) {
		above := *no
		above.Field = ""
		why = &above
	}
	return frame.Refuse(w, r, form, why, component)
}
