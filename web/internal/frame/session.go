package frame

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/alexedwards/scs/v2"
	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/store"
)

// What scs keeps for a browser.
const (
	sessionKey = "session"
	flashKey   = "flash"
	pendingKey = "pending"
	epochKey   = "epoch"
)

// visitorLifetime is how long a browser that is not logged in is remembered: for
// a flash, or between the password and the code.
const visitorLifetime = 10 * time.Minute

func (s *Site) newCookies(secure bool) *scs.SessionManager {
	m := scs.New()
	m.Store = cookieStore{store.New(s.Pool)}
	m.HashTokenInStore = true
	m.Lifetime = visitorLifetime
	// Cookies know no ports, so each port has a name of its own. What keeps one
	// from opening the other is the port in the session's row.
	m.Cookie.Name = "waystone_" + string(s.Port)
	if m.Cookie.Secure = secure; secure {
		m.Cookie.Name = "__Host-" + m.Cookie.Name
	}
	m.ErrorFunc = func(w http.ResponseWriter, r *http.Request, err error) {
		visitOf(r).cookies = nil
		Fail(w, r, fmt.Errorf("keep the browser's session: %w", err))
	}
	return m
}

// cookieSession finds out who a browser is.
func (s *Site) cookieSession(next http.Handler) http.Handler {
	identified := Handler(func(w http.ResponseWriter, r *http.Request) (err error) {
		v := visitOf(r)
		if id := v.cookies.GetInt64(r.Context(), sessionKey); id != 0 {
			if v.who, err = account.BySession(r.Context(), s.Pool, id, Origin(r)); err != nil && !errors.Is(err, account.ErrNoSession) {
				return err
			}
		}
		next.ServeHTTP(w, r)
		return nil
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v := visitOf(r)
		if v.cookies = s.plainCookies; v.secure || strings.HasPrefix(s.URL, "https:") {
			v.cookies = s.secureCookies
		}
		v.cookies.LoadAndSave(identified).ServeHTTP(w, r)
	})
}

// Bearer is middleware that finds out whose API token a request carries, and has
// errors answered in JSON. [Site.API] already uses it.
func (s *Site) Bearer(next http.Handler) http.Handler {
	return Handler(func(w http.ResponseWriter, r *http.Request) (err error) {
		v := visitOf(r)
		v.api = true
		if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
			v.who, err = account.ByToken(r.Context(), s.Pool, strings.TrimSpace(token), Origin(r))
			// A stale token must not stand in the way of logging in again.
			if err != nil && !errors.Is(err, account.ErrNoSession) {
				return err
			}
		}
		next.ServeHTTP(w, r)
		return nil
	})
}

// ForScript is middleware for a route of [Site.Pages] that a script calls. Its errors are JSON.
func ForScript(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		visitOf(r).api = true
		next.ServeHTTP(w, r)
	})
}

// ShareSession returns an API token for the session of a browser that is logged in.
func (s *Site) ShareSession(r *http.Request) (string, error) {
	v := visitOf(r)
	return account.ShareSession(r.Context(), s.Pool, v.who, v.cookies.Token(r.Context()))
}

// Who returns who made the request: the zero Identity if nobody is logged in.
func Who(r *http.Request) account.Identity { return visitOf(r).who }

// LogIn starts a session for the browser, under a new cookie, so that one which
// someone else planted or saw before is worthless.
func (s *Site) LogIn(r *http.Request, a account.Account) error {
	if err := s.LogOut(r); err != nil {
		return err
	}
	ctx, v := r.Context(), visitOf(r)
	id, err := account.StartSession(ctx, s.Pool, a, Origin(r))
	if err != nil {
		return err
	}
	v.cookies.Put(ctx, sessionKey, id)
	v.cookies.SetDeadline(ctx, time.Now().Add(s.Port.Lifetime()))
	v.who = account.Identity{Account: a, SessionID: id}
	return nil
}

// LogOut ends the browser's session, if it has one.
func (s *Site) LogOut(r *http.Request) error {
	ctx, v := r.Context(), visitOf(r)
	if v.who.ID != 0 {
		if err := account.EndSession(ctx, s.Pool, v.who.ID, v.who.SessionID); err != nil && !errors.Is(err, account.ErrEnded) {
			return err
		}
		v.who = account.Identity{}
	}
	if err := v.cookies.Destroy(ctx); err != nil {
		return fmt.Errorf("forget the browser's session: %w", err)
	}
	return nil
}

// AwaitCode notes, for ten minutes and under a new cookie, that the browser has
// given an account's password and still owes its second factor.
func (s *Site) AwaitCode(r *http.Request, a account.Account) error {
	if err := s.LogOut(r); err != nil {
		return err
	}
	visitOf(r).cookies.Put(r.Context(), pendingKey, a.ID)
	visitOf(r).cookies.Put(r.Context(), epochKey, a.Epoch)
	return nil
}

// Awaited returns the account given to [Site.AwaitCode]. It is zero if there was
// none, or if the password that was given no longer counts.
func (s *Site) Awaited(r *http.Request) (account.Account, error) {
	ctx, cookies := r.Context(), visitOf(r).cookies
	a, err := account.ByID(ctx, s.Pool, cookies.GetInt64(ctx, pendingKey))
	if err != nil && !errors.Is(err, account.ErrNotFound) {
		return account.Account{}, err
	}
	if !a.TOTP || a.Epoch != cookies.GetInt64(ctx, epochKey) {
		return account.Account{}, nil
	}
	return a, nil
}

// Flash shows message at the top of the next whole page.
func Flash(r *http.Request, message string) { visitOf(r).cookies.Put(r.Context(), flashKey, message) }

// cookieStore keeps scs's data in PostgreSQL. It stands in for scs's pgxstore so
// that these queries, like all others, go through sqlc and end with their request.
type cookieStore struct{ q *store.Queries }

var _ scs.CtxStore = cookieStore{}

func (c cookieStore) FindCtx(ctx context.Context, hash string) ([]byte, bool, error) {
	data, err := c.q.FindCookie(ctx, hash)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, false, nil
	}
	return data, err == nil, err
}

func (c cookieStore) CommitCtx(ctx context.Context, hash string, data []byte, expiry time.Time) error {
	return c.q.SaveCookie(ctx, store.SaveCookieParams{Hash: hash, Data: data, ExpiresAt: expiry})
}

func (c cookieStore) DeleteCtx(ctx context.Context, hash string) error {
	return c.q.DeleteCookie(ctx, hash)
}

// scs requires these three, and calls those above in their place.

func (cookieStore) Find(string) ([]byte, bool, error)      { return nil, false, errors.ErrUnsupported }
func (cookieStore) Commit(string, []byte, time.Time) error { return errors.ErrUnsupported }
func (cookieStore) Delete(string) error                    { return errors.ErrUnsupported }
