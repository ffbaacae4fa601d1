package admin

import (
	"bytes"
	"context"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"
	"github.com/waystone-mmo/waystone/web/internal/frame"
	"github.com/waystone-mmo/waystone/web/internal/sse"
)

const (
	beat = sse.Beat(time.Second)
	// refreshTimeout bounds the queries of one beat.
	refreshTimeout = 5 * time.Second
	// heldStreams is how many streams one browser keeps open. Over HTTP/1.1 it
	// has six connections for all its tabs, and once streams hold those no page
	// loads and no button works. Further tabs get one update a request.
	heldStreams = 3
)

var (
	// ended makes the page load again, and so find out why.
	ended = sse.Event("ended", nil)
	// trouble marks the page as out of date until the next update.
	trouble = sse.Event("trouble", nil)
	// askAgain is the pause after which a browser reconnects, in milliseconds.
	askAgain = []byte("retry: 1000\n")
)

// streams keeps live pages up to date. All who look at one address in one role
// share one rendering of it a beat, and so one set of queries.
type streams struct {
	site     *frame.Site
	updates  sse.Shared[[]byte]
	watchers *watchers
	stopped  atomic.Bool
}

func newStreams(site *frame.Site) *streams {
	return &streams{site: site, updates: sse.Shared[[]byte]{Beat: beat}, watchers: newWatchers(site.Pool)}
}

// serve streams the live part of pg whenever it changes, for as long as the
// reader stays logged in with the role that opened it.
func (s *streams) serve(pg page) frame.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		who := frame.Who(r)
		open, leave := s.watchers.join(who.SessionID)
		defer leave()
		update, err := s.update(r, pg, who.Role)
		if _, refused := refusal.As(err); refused {
			return err
		}

		frame.Untimed(r)
		stream, err := sse.Open(w)
		if err != nil {
			return err
		}
		if r.Method == http.MethodHead || open > heldStreams && r.ProtoMajor == 1 && r.Header.Get("HX-Request") != "" {
			_ = stream.Send(slices.Concat(askAgain, update)) // a failed write has no reader to tell
			return nil
		}

		var sent []byte
		for {
			if bytes.Equal(update, sent) {
				err = stream.KeepAlive()
			} else {
				sent, err = update, stream.Send(update)
			}
			if err != nil || bytes.Equal(sent, ended) || !beat.Wait(r.Context()) || s.stopped.Load() {
				return nil //nolint:nilerr // The reader has gone, which is how every stream ends.
			}
			switch role, err := s.watchers.role(r.Context(), who); {
			case err != nil:
				update = trouble
			case role != who.Role:
				update = ended
			default:
				update, _ = s.update(r, pg, role)
			}
		}
	}
}

// update returns this beat's event for a page. If that is not the page's live
// part, the error says why.
func (s *streams) update(r *http.Request, pg page, role account.Role) ([]byte, error) {
	return s.updates.Get(string(role)+r.URL.RequestURI(), func() ([]byte, error) {
		// Others wait for this too, so the reader who leaves must not cancel it.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), refreshTimeout)
		defer cancel()
		shown := views.Page{URL: *r.URL, Who: account.Identity{Account: account.Account{Role: role}}}
		shown.URL.Path = strings.TrimPrefix(r.URL.Path, view.LivePrefix)

		var html bytes.Buffer
		component, err := pg(r.WithContext(ctx), nil)
		if err == nil {
			err = templ.RenderFragments(views.WithPage(ctx, shown), &html, component, view.LiveFragment)
		}
		if _, refused := refusal.As(err); refused {
			return ended, err
		} else if err != nil {
			s.site.Log.Warn("cannot refresh a live page", "path", shown.URL.Path, "error", err)
			return trouble, err
		}
		return sse.Event("", html.Bytes()), nil
	})
}
