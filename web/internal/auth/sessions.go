package auth

import (
	"errors"
	"net/http"
	"slices"

	"github.com/go-chi/chi/v5"
	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/views"
	pages "github.com/waystone-mmo/waystone/views/auth"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

func (h handlers) sessions(r *http.Request) (views.List[account.Session], error) {
	paging := frame.ReadPaging(r)
	rows, err := account.Sessions(r.Context(), h.Pool, frame.Who(r), paging.CursorID())
	// The names that the list shows are not stored, and an account has few sessions.
	rows = slices.DeleteFunc(rows, func(s account.Session) bool { return !pages.SessionMatches(s, paging.Search) })
	return frame.Cut(rows, paging, func(s account.Session) int64 { return s.ID }), err
}

func (h handlers) endSession(w http.ResponseWriter, r *http.Request) error {
	if err := account.EndSession(r.Context(), h.Pool, frame.Who(r).ID, frame.ID(r, "id")); err != nil && !errors.Is(err, account.ErrEnded) {
		return err
	}
	return frame.Done(w, r, "/account/sessions", "That session has ended.")
}

func (h handlers) endOthers(r *http.Request) error {
	return pgx.BeginFunc(r.Context(), h.Pool, func(tx pgx.Tx) error {
		return account.EndOtherSessions(r.Context(), tx, frame.Who(r))
	})
}

func (h handlers) endOtherSessions(w http.ResponseWriter, r *http.Request) error {
	if err := h.endOthers(r); err != nil {
		return err
	}
	return frame.Done(w, r, "/account/sessions", "Your other sessions have ended.")
}

func (h handlers) apiEndSession(w http.ResponseWriter, r *http.Request) error {
	who, id := frame.Who(r), frame.ID(r, "id")
	if chi.URLParam(r, "id") == "current" {
		id = who.SessionID
	}
	if err := account.EndSession(r.Context(), h.Pool, who.ID, id); err != nil {
		return err
	}
	return frame.NoContent(w)
}

func (h handlers) apiEndOtherSessions(w http.ResponseWriter, r *http.Request) error {
	if err := h.endOthers(r); err != nil {
		return err
	}
	return frame.NoContent(w)
}
