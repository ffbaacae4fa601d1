package admin

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"golang.org/x/net/html"

	"github.com/waystone-mmo/waystone/internal/dashboard"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"
	"github.com/waystone-mmo/waystone/web/admin/action"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// pluginTimeout bounds a plugin's handling of a form.
const pluginTimeout = 20 * time.Second

// pluginPages are the plugins' figures, and the pages that plugins add.
type pluginPages struct {
	env     action.Env
	monitor *dashboard.Monitor
}

func (p pluginPages) route(rt router) {
	rt.livePage(rules.Viewer, "/plugins", p.pluginsPage)
	for _, page := range p.env.Content.Pages {
		p.routePlugin(rt.site.Pages, page)
	}
}

// allowed returns the plugins' pages that r's sender may open.
func (p pluginPages) allowed(r *http.Request) []gameinfo.Page {
	return slices.DeleteFunc(slices.Clone(p.env.Content.Pages), func(page gameinfo.Page) bool {
		return !frame.Who(r).Role.AtLeast(rules.Role(page.Role))
	})
}

func (p pluginPages) pluginsPage(r *http.Request, _ *views.Form) (templ.Component, error) {
	overview, err := p.monitor.Overview(r.Context())
	if err != nil {
		return nil, err
	}
	return view.Plugins(overview.Plugins, p.allowed(r)), nil
}

func (p pluginPages) routePlugin(r chi.Router, page gameinfo.Page) {
	home := view.PluginPath(page)
	prefix := strings.TrimSuffix(home, "/")
	r = r.With(frame.Require(rules.Role(page.Role)))
	// The final slash lets a page's links be relative.
	r.Get(prefix, http.RedirectHandler(home, http.StatusFound).ServeHTTP)

	r.Handle(home+"*", frame.Handler(func(w http.ResponseWriter, r *http.Request) error {
		forwarded := forPlugin(r)
		if r.Method != http.MethodGet && r.Method != http.MethodHead {
			result, err := p.audit(r, forwarded, page)
			switch {
			case err != nil:
				return err
			case result.Repeat && r.Header.Get("HX-Request") != "":
				return frame.NoContent(w) // the first reply stays on the page
			case result.Repeat:
				return frame.Done(w, r, home, result.Notice)
			}
			// A browser drops the first request of a double click, and only that one runs.
			ctx, cancel := context.WithTimeout(context.WithoutCancel(forwarded.Context()), pluginTimeout)
			defer cancel()
			forwarded = forwarded.WithContext(ctx)
		}
		reply := &recorder{header: http.Header{}}
		http.StripPrefix(prefix, page.Handler).ServeHTTP(reply, forwarded)

		status, kind := cmp.Or(reply.status, http.StatusOK), reply.header.Get("Content-Type")
		switch to := reply.header.Get("Location"); {
		case strings.HasPrefix(to, "/"):
			frame.Redirect(w, r, prefix+to)
		case to == "" && (kind == "" || strings.HasPrefix(kind, "text/html")) && r.Header.Get("HX-Request") == "":
			return frame.RenderStatus(w, r, status, view.PluginPage(page.Title, withFormToken(&reply.body), p.allowed(r)))
		default:
			if r.Header.Get("HX-Request") != "" && (kind == "" || strings.HasPrefix(kind, "text/html")) {
				reply.body.WriteString(withFormToken(&reply.body))
				reply.header.Del("Content-Length")
			}
			maps.Copy(w.Header(), reply.header)
			w.WriteHeader(status)
			_, _ = reply.body.WriteTo(w) // a failed write has no reader to tell
		}
		return nil
	}))
}

// audit records a request that may change something, unless it repeats one. It
// reads r's form, and leaves forwarded a copy of the body.
func (p pluginPages) audit(r, forwarded *http.Request, page gameinfo.Page) (action.Result, error) {
	body, err := frame.ReadBody(r)
	if err != nil {
		return action.Result{}, err
	}
	if len(forwarded.PostForm) > 0 { // the frame has read the body
		body = []byte(forwarded.PostForm.Encode())
	}
	forwarded.Body, forwarded.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	r.Body = io.NopCloser(bytes.NewReader(body))
	_ = r.ParseMultipartForm(int64(len(body))) // a body that is no form is the plugin's to judge

	request := action.PluginRequest{Page: page.Slug, Request: r.Method + " " + r.URL.Path}
	return action.UsePlugin.Run(r.Context(), p.env.StaffOf(r), 0, request)
}

// forPlugin returns r with who sent it in place of their credentials.
func forPlugin(r *http.Request) *http.Request {
	who := frame.Who(r)
	r = r.Clone(r.Context())
	r.Header.Del("Cookie")
	r.Header.Del("Authorization")
	r.Header.Set("Waystone-Account", who.Username)
	r.Header.Set("Waystone-Role", string(who.Role))
	r.Form.Del(views.FormTokenField)
	r.PostForm.Del(views.FormTokenField)
	return r
}

// withFormToken reads a plugin's HTML, and adds a form token to each form that posts.
func withFormToken(page io.Reader) string {
	field := `<input type="hidden" name="` + views.FormTokenField + `" value="` + rand.Text() + `">`
	var out strings.Builder
	for tokens := html.NewTokenizer(page); ; {
		kind := tokens.Next()
		out.Write(tokens.Raw())
		if kind == html.ErrorToken { // the end
			return out.String()
		}
		if tag := tokens.Token(); kind == html.StartTagToken && tag.Data == "form" &&
			slices.ContainsFunc(tag.Attr, func(a html.Attribute) bool { return a.Key == "method" && strings.EqualFold(a.Val, "post") }) {
			out.WriteString(field)
		}
	}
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
