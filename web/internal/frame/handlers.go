package frame

import (
	"net/http"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/views"
)

// A Page loads what one page shows. sent is the form that was just posted, or nil.
type Page func(r *http.Request, sent *views.Form) (templ.Component, error)

// AsPage shows what load returns, on a page that has no form.
func AsPage[T any](load func(*http.Request) (T, error), show func(T) templ.Component) Page {
	return func(r *http.Request, _ *views.Form) (templ.Component, error) {
		value, err := load(r)
		return show(value), err
	}
}

// Show is the [Handler] that renders the page.
func (p Page) Show(w http.ResponseWriter, r *http.Request) error {
	component, err := p(r, nil)
	if err != nil {
		return err
	}
	return Render(w, r, component)
}

// Refuse loads the page again, and passes it to [Refuse].
func (p Page) Refuse(w http.ResponseWriter, r *http.Request, form *views.Form, why error) error {
	component, err := p(r, form)
	if err != nil {
		return err
	}
	return Refuse(w, r, form, why, component)
}

// AsJSON answers with what load returns.
func AsJSON[T any](load func(*http.Request) (T, error)) Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		value, err := load(r)
		if err != nil {
			return err
		}
		return JSON(w, http.StatusOK, value)
	}
}

// Call passes a request's JSON body to do, and answers with its result and this
// status. With 204 No Content the result is not sent.
func Call[In, Out any](status int, do func(*http.Request, In) (Out, error)) Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		var in In
		if err := Decode(r, &in); err != nil {
			return err
		}
		out, err := do(r, in)
		if err != nil {
			return err
		} else if status == http.StatusNoContent {
			return NoContent(w)
		}
		return JSON(w, status, out)
	}
}

// CallNoContent is [Call] for a change that has no result.
func CallNoContent[In any](do func(*http.Request, In) error) Handler {
	return Call(http.StatusNoContent, func(r *http.Request, in In) (any, error) { return nil, do(r, in) })
}
