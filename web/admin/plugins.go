package admin

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/catalog"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// pluginPages returns the plugins' pages that r's sender may open.
func (p *Panel) pluginPages(r *http.Request) []catalog.Page {
	return slices.DeleteFunc(slices.Clone(p.content.Pages), func(page catalog.Page) bool {
		return !frame.Who(r).Role.AtLeast(account.Role(page.Role))
	})
}

func (p *Panel) pluginsPage(r *http.Request, _ *views.Form) (templ.Component, error) {
	overview, err := p.overview(r)
	if err != nil {
		return nil, err
	}
	return view.Plugins(overview.Plugins, p.pluginPages(r)), nil
}

func (p *Panel) routePlugin(r chi.Router, page catalog.Page) {
	home := view.PluginPath(page)
	prefix := strings.TrimSuffix(home, "/")
	r = r.With(frame.Require(account.Role(page.Role)))
	// The final slash lets a page's links be relative.
	r.Get(prefix, http.RedirectHandler(home, http.StatusFound).ServeHTTP)

	r.Handle(home+"*", frame.Handler(func(w http.ResponseWriter, r *http.Request) error {
		if r.Method != http.MethodGet && r.Method != http.MethodHead {
			if err := p.staff(r).UsePlugin(r.Context(), page.Slug, r.Method+" "+r.URL.Path); err != nil {
				return err
			}
		}
		reply := &recorder{header: http.Header{}}
		http.StripPrefix(prefix, page.Handler).ServeHTTP(reply, forPlugin(r))

		status, kind := cmp.Or(reply.status, http.StatusOK), reply.header.Get("Content-Type")
		switch to := reply.header.Get("Location"); {
		case strings.HasPrefix(to, "/"):
			frame.Redirect(w, r, prefix+to)
		case to == "" && (kind == "" || strings.HasPrefix(kind, "text/html")) && r.Header.Get("HX-Request") == "":
			return frame.RenderStatus(w, r, status, view.PluginPage(page.Title, reply.body.String(), p.pluginPages(r)))
		default:
			maps.Copy(w.Header(), reply.header)
			w.WriteHeader(status)
			_, _ = reply.body.WriteTo(w) // a failed write has no reader to tell
		}
		return nil
	}))
}

// forPlugin returns r with who sent it in place of their credentials.
func forPlugin(r *http.Request) *http.Request {
	who := frame.Who(r)
	r = r.Clone(r.Context())
	r.Header.Del("Cookie")
	r.Header.Del("Authorization")
	r.Header.Set("Waystone-Account", who.Username)
	r.Header.Set("Waystone-Role", string(who.Role))
	if len(r.PostForm) > 0 { // the frame has read the body
		r.Body = io.NopCloser(strings.NewReader(r.PostForm.Encode()))
	}
	return r
}

// A recorder holds a plugin's reply until it is known whether it is a page.
type recorder struct {
	header http.Header
	status int
	body   bytes.Buffer
}

func (r *recorder) Header() http.Header         { return r.header }
func (r *recorder) Write(p []byte) (int, error) { return r.body.Write(p) }
func (r *recorder) WriteHeader(status int)      { r.status = cmp.Or(r.status, status) }
