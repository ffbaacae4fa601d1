package admin

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"
	"github.com/waystone-mmo/waystone/web/internal/frame"
	"github.com/waystone-mmo/waystone/web/internal/sse"
)

const (
	refresh = sse.Interval(time.Second)
	// refreshTimeout bounds the queries of one refresh.
	refreshTimeout = 5 * time.Second
	// maxOpenStreams is how many streams one browser keeps open. Over HTTP/1.1 it
	// has six connections for all its tabs, and once streams hold those no page
	// loads and no button works. Further tabs get one update a request.
	maxOpenStreams = 3
)

var (
	// ended makes the page load again, and so find out why.
	ended = sse.Event("ended", nil)
	// stale marks the page as out of date until the next update.
	stale = sse.Event("trouble", nil)
	// retryDelay is the pause after which a browser reconnects, in milliseconds.
	retryDelay = []byte("retry: 1000\n")
)

// An audience names the readers of a page who share one rendering of it a second,
// and so one set of queries.
type audience func(account.Identity) string

func byRole(who account.Identity) string { return string(who.Role) }

// bySession is for a page whose reading is audited. Readers below moderator are
// shown nothing that is, so they still share.
func bySession(who account.Identity) string {
	if !who.Role.AtLeast(lookup.PersonalDataRole) {
		return byRole(who)
	}
	return fmt.Sprint(who.Role, who.SessionID)
}

// byRecusal is for a page that shows or counts reports, of which each moderator sees others.
func byRecusal(who account.Identity) string {
	if !who.Role.AtLeast(rules.Moderator) {
		return byRole(who)
	}
	return fmt.Sprint(who.Role, " not about ", moderation.Recused(who.ID, who.Role))
}

// streams keeps live pages up to date.
type streams struct {
	site     *frame.Site
	updates  sse.Shared[[]byte]
	watchers *watchers
	stopped  atomic.Bool
}

func newStreams(site *frame.Site) *streams {
	return &streams{site: site, updates: sse.Shared[[]byte]{Interval: refresh}, watchers: newWatchers(site.Pool)}
}

// serve streams the live part of pg whenever it changes, for as long as the
// reader stays logged in with the role that opened it.
func (s *streams) serve(pg frame.Page, shared audience) frame.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		who := frame.Who(r)
		open, leave := s.watchers.join(who.SessionID)
		defer leave()
		update, err := s.update(r, pg, shared)
		if _, refused := refusal.As(err); refused {
			return err
		}

		frame.Untimed(r)
		stream, err := sse.Open(w)
		if err != nil {
			return err
		}
		if r.Method == http.MethodHead || open > maxOpenStreams && r.ProtoMajor == 1 && r.Header.Get("HX-Request") != "" {
			_ = stream.Send(slices.Concat(retryDelay, update)) // a failed write has no reader to tell
			return nil
		}

		// This interval's shared update may be older than the page that has just loaded,
		// and would bring back old buttons. So the stream begins with the next one.
		update = nil
		var sent []byte
		for {
			if bytes.Equal(update, sent) {
				err = stream.KeepAlive()
			} else {
				sent, err = update, stream.Send(update)
			}
			if err != nil || bytes.Equal(sent, ended) || !refresh.Wait(r.Context()) || s.stopped.Load() {
				return nil //nolint:nilerr // The reader has gone, which is how every stream ends.
			}
			switch role, err := s.watchers.role(r.Context(), who); {
			case err != nil:
				update = stale
			case role != who.Role:
				update = ended
			default:
				update, _ = s.update(r, pg, shared)
			}
		}
	}
}

// update returns this interval's event for a page. If that is not the page's live
// part, the error says why.
func (s *streams) update(r *http.Request, pg frame.Page, shared audience) ([]byte, error) {
	return s.updates.Get(shared(frame.Who(r))+r.URL.RequestURI(), func() ([]byte, error) {
		// Others wait for this too, so the reader who leaves must not cancel it.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), refreshTimeout)
		defer cancel()
		shown := views.Page{URL: *r.URL, Who: account.Identity{Account: account.Account{Role: roleOf(r)}}}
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
			return stale, err
		}
		return sse.Event("", html.Bytes()), nil
	})
}
