package frame

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/views"
)

func isHTMX(r *http.Request) bool { return r.Header.Get("HX-Request") == "true" }

// FragmentID returns the id of the part of a page that htmx asks for, or "" if the
// request is for a whole page.
func FragmentID(r *http.Request) string {
	if !isHTMX(r) || r.Header.Get("HX-Request-Type") == "full" ||
		r.Header.Get("HX-Boosted") != "" || r.Header.Get("HX-History-Restore-Request") != "" {
		return ""
	}
	_, id, _ := strings.Cut(r.Header.Get("HX-Target"), "#")
	return id
}

// PageOf returns what the layout needs to know of r, with a new form token.
func PageOf(r *http.Request) views.Page {
	v := visitOf(r)
	return views.Page{Site: v.site.Look, URL: *r.URL, Who: v.who, Theme: cmp.Or(v.site.Look.ColorScheme, themeOf(r)), FormToken: rand.Text()}
}

// Render answers with page. If htmx targets one of its regions or forms, only that
// is sent. A component that has no such part, or no layout, is sent whole.
func Render(w http.ResponseWriter, r *http.Request, page templ.Component) error {
	return RenderStatus(w, r, http.StatusOK, page)
}

// RenderStatus is [Render] with another status than 200.
func RenderStatus(w http.ResponseWriter, r *http.Request, status int, component templ.Component) error {
	v := visitOf(r)
	page := PageOf(r)
	if v.cookies != nil && !isHTMX(r) {
		page.Flash = v.cookies.PopString(r.Context(), flashKey)
	}
	if page.Site.Register && page.Who.ID == 0 && FragmentID(r) == "" && status < http.StatusInternalServerError {
		page.RegistrationClosed = v.site.registrationClosed(r.Context())
	}
	ctx := views.WithPage(r.Context(), page)

	// Buffered, so that a failure half way gives an error page and not half a page.
	var body bytes.Buffer
	if id := FragmentID(r); id != "" {
		if err := templ.RenderFragments(ctx, &body, component, id); err != nil {
			return fmt.Errorf("render fragment: %w", err)
		}
	}
	if body.Len() == 0 {
		if err := component.Render(ctx, &body); err != nil {
			return fmt.Errorf("render page: %w", err)
		}
		// The part that was asked for is gone, so the page has changed around it.
		if FragmentID(r) != "" && bytes.HasPrefix(body.Bytes(), []byte("<!doctype")) {
			w.Header().Set("HX-Retarget", "main")
			w.Header().Set("HX-Reselect", "main")
			w.Header().Set("HX-Reswap", "outerHTML")
		}
	}
	w.Header().Add("Vary", "HX-Request, HX-Request-Type, HX-Target, HX-Boosted, HX-History-Restore-Request")
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write(body.Bytes()) // the client has gone, and nobody is left to tell
	return nil
}

// registrationClosed decides only a link, so a page does not wait long for it or fail with it.
func (s *Site) registrationClosed(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	policy, err := account.ReadPolicy(ctx, s.Pool)
	return err == nil && policy.Registration == account.Closed
}

// Redirect sends the whole page to another address, also from an htmx request.
func Redirect(w http.ResponseWriter, r *http.Request, to string) {
	if !isHTMX(r) {
		w.Header().Set("Location", to)
		w.WriteHeader(http.StatusSeeOther)
		return
	}
	w.Header().Set("HX-Redirect", to)
	if r.Method == http.MethodGet && Who(r).ID == 0 {
		// A stream that reconnects sees only the status.
		w.WriteHeader(http.StatusUnauthorized)
	}
}

// Done ends a form's request: it goes to another page and says there what was done.
func Done(w http.ResponseWriter, r *http.Request, to, message string) error {
	Flash(r, message)
	Redirect(w, r, to)
	return nil
}

// JSON answers with value.
func JSON(w http.ResponseWriter, status int, value any) error {
	return writeJSON(w, status, "application/json", value)
}

// NoContent answers that a call succeeded and has nothing to say.
func NoContent(w http.ResponseWriter) error {
	w.WriteHeader(http.StatusNoContent)
	return nil
}

func writeJSON(w http.ResponseWriter, status int, contentType string, value any) error {
	body, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("encode reply: %w", err)
	}
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	_, _ = w.Write(append(body, '\n'))
	return nil
}
