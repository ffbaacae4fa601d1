package action

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"
	"github.com/waystone-mmo/waystone/web/internal/frame"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/internal/refusal"
)

// Most commands are answered in milliseconds, so a reply waits a little for the
// outcome, and the client seldom has to ask again.
const (
	outcomeWait = 500 * time.Millisecond
	outcomePoll = 25 * time.Millisecond
)

type server struct {
	Env
	site  *frame.Site
	pages map[string]frame.Page
}

// Mount adds every action's routes to site. pages has the panel's pages by their
// route patterns, so that a refused form can be shown again where it was.
func Mount(site *frame.Site, env Env, pages map[string]frame.Page) {
	for _, a := range defined {
		a.mount(server{env, site, pages})
	}
}

func (a Action[I]) mount(s server) {
	if method, pattern, ok := strings.Cut(a.API, " "); ok {
		s.site.API.With(frame.Require(a.Role)).Method(method, pattern, a.serveCall(s))
	}
	if a.Form == "" {
		return
	}
	router := s.site.Pages.With(frame.Require(a.Role))
	page, ownPage := s.pages[a.Form]
	if a.Dialog != nil {
		page = func(_ *http.Request, sent *views.Form) (templ.Component, error) { return a.Dialog(sent), nil }
		frame.Get(router, a.Form, page.Show)
	} else if !ownPage {
		page = s.pages[path.Dir(a.Form)]
	}
	if page == nil && a.FormID != "" {
		panic("action " + a.Name + ": there is no page at or above " + a.Form)
	}
	frame.Post(router, a.Form, a.serveForm(s, page, ownPage))
}

func (a Action[I]) serveCall(s server) frame.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		var in I
		if _, noInput := any(in).(struct{}); !noInput {
			if err := frame.Decode(r, &in); err != nil {
				return err
			}
		}
		result, err := a.Run(r.Context(), s.StaffOf(r), frame.ID(r, "id"), in)
		switch {
		case err != nil:
			return err
		case result.Reply != nil:
			return frame.JSON(w, result.Status, result.Reply)
		case result.CommandID == 0:
			return frame.NoContent(w)
		}
		w.Header().Set("Location", fmt.Sprint(frame.APIPrefix, "/commands/", result.CommandID))
		return frame.JSON(w, http.StatusAccepted, struct {
			Command    command.Outcome `json:"command"`
			SanctionID int64           `json:"sanction_id,string,omitempty"`
			ReportID   int64           `json:"report_id,string,omitempty"`
		}{s.awaitOutcome(r.Context(), result.CommandID), result.SanctionID, result.ReportID})
	}
}

// serveForm serves a form that is on page. ownPage is set if the form posts to that
// page's own address: such a page lists what was done, so it needs no outcome above.
func (a Action[I]) serveForm(s server, page frame.Page, ownPage bool) frame.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		var (
			in     I
			result Result
			form   = frame.ReadForm(r, a.FormID)
		)
		refused := frame.DecodeForm(form.Values, &in)
		if refused == nil {
			result, refused = a.Run(r.Context(), s.StaffOf(r), frame.ID(r, "id"), in)
		}
		switch {
		case refused != nil && !showInForm(form, refused):
			return refused
		case refused != nil:
			return page.Refuse(w, r, form, refused)
		case result.Show != nil:
			component, err := page(r, &views.Form{ID: a.FormID, Values: result.Show})
			if err != nil {
				return err
			}
			return frame.Render(w, r, component)
		}

		if result.CommandID == 0 {
			frame.Flash(r, cmp.Or(result.Notice, "Done."))
		} else {
			s.awaitOutcome(r.Context(), result.CommandID)
		}
		switch {
		case result.ReportID != 0:
			frame.Redirect(w, r, fmt.Sprintf("%s?%s=%d", view.ReportPath(result.ReportID), view.CommandParam, result.CommandID))
		case ownPage:
			frame.Redirect(w, r, r.URL.Path)
		default:
			frame.Redirect(w, r, returnAddress(r, result.CommandID))
		}
		return nil
	}
}

// showInForm reports whether a refusal belongs in the form. It does not if that is a
// plain button, or if the sender may not do this at all, and so is not shown the form.
func showInForm(form *views.Form, err error) bool {
	why, ok := refusal.As(err)
	fields := len(form.Values)
	if form.Values.Has(views.FormTokenField) {
		fields--
	}
	return fields > 0 && form.ID != "" && !(ok && why.Kind == refusal.KindForbidden && why.Field == "")
}

// returnAddress is the page that a form was sent from, showing the command's outcome.
func returnAddress(r *http.Request, commandID int64) string {
	back, err := url.Parse(frame.Here(r))
	// Without JavaScript, a form may have been shown at its own address.
	if err != nil || back.Path == r.URL.Path {
		back = &url.URL{Path: path.Dir(r.URL.Path)}
	}
	query := back.Query()
	if query.Del(view.CommandParam); commandID != 0 {
		query.Set(view.CommandParam, strconv.FormatInt(commandID, 10))
	}
	back.RawQuery = query.Encode()
	return back.RequestURI()
}

// awaitOutcome returns what is known of a command after at most outcomeWait. It
// cannot fail: the action has committed, and an error would invite sending it again.
func (s server) awaitOutcome(ctx context.Context, id int64) command.Outcome {
	ctx, cancel := context.WithTimeout(ctx, 2*outcomeWait)
	defer cancel()
	known := command.Outcome{ID: id, Status: command.Queued}
	for deadline := time.Now().Add(outcomeWait); ; time.Sleep(outcomePoll) {
		outcome, err := command.Get(ctx, s.Pool, id)
		if err != nil {
			return known
		}
		if known = outcome; known.Status != command.Queued || time.Now().After(deadline) {
			return known
		}
	}
}
