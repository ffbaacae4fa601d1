package auth

import (
	"context"
	"net/http"
	"net/netip"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/views"
	pages "github.com/waystone-mmo/waystone/views/auth"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

const loginsPath = "/account/logins"

func (h handlers) apiLogins(r *http.Request) (views.List[account.LinkedLogin], error) {
	logins, err := account.Logins(r.Context(), h.Pool, frame.Who(r).Account)
	return views.List[account.LinkedLogin]{Items: logins}, err
}

// LinkedWarning returns what to add to the news that an account has a new password. Somebody
// who knew the old one may have linked a login of their own, which would still let them in.
func LinkedWarning(ctx context.Context, db store.DBTX, accountID int64) (string, error) {
	linked, err := account.Logins(ctx, db, account.Account{ID: accountID})
	if len(linked) == 0 {
		return "", err
	}
	return " The account's linked logins still work. Remove any that is not yours, on the portal under Your account > Logins.", nil
}

func (h handlers) ownLogins(r *http.Request) (own pages.OwnLogins, err error) {
	if own.Options, err = h.options(r); err == nil {
		own.Logins, err = account.Logins(r.Context(), h.Pool, frame.Who(r).Account)
	}
	return own, err
}

func (h handlers) loginsPage(r *http.Request, sent *views.Form) (templ.Component, error) {
	own, err := h.ownLogins(r)
	return pages.Logins(own, sent), err
}

func (h handlers) confirmPage(r *http.Request, _ *views.Form) (templ.Component, error) {
	own, err := h.ownLogins(r)
	return pages.ConfirmLogin(own, next(r)), err
}

// beginLink asks for the password, since whoever links a login can then do without it.
func (h handlers) beginLink(w http.ResponseWriter, r *http.Request) error {
	form := frame.ReadForm(r, "link")
	var to string
	err := h.confirm(r, confirmationIn(form))
	if err == nil {
		to, err = h.send(r, form.Get("provider"), visit{Purpose: toLink, Next: loginsPath})
	}
	if err != nil {
		return frame.Page(h.loginsPage).Refuse(w, r, form, err)
	}
	return leave(w, r, to)
}

type linkRequest struct {
	confirmation
	credential
}

func (h handlers) apiLink(r *http.Request, in linkRequest) (err error) {
	if err := h.confirm(r, in.confirmation); err != nil {
		return err
	}
	var (
		login  account.Login
		ticket account.Ticket
	)
	if in.Provider == account.BrowserProvider {
		err = h.limited(r, func() (err error) {
			login, err = account.TakeLogin(r.Context(), h.Pool, in.Credential)
			return err
		})
	} else {
		login, ticket, err = h.verify(r, in.credential)
	}
	if err == nil {
		err = ticket.Spend(r.Context(), h.Pool)
	}
	if err != nil {
		return err
	}
	return account.Link(r.Context(), h.Pool, frame.Who(r), login)
}

func (h handlers) unlink(r *http.Request, provider string, in confirmation) error {
	ctx, who := r.Context(), frame.Who(r)
	if err := h.confirm(r, in); err != nil {
		return err
	}
	// The login would be free to make a new account with.
	if standing, err := moderation.StandingOf(ctx, h.Pool, who.ID, netip.Addr{}); err != nil {
		return err
	} else if standing.Ban != nil || standing.Mute != nil {
		return refusal.Conflict("", "A login cannot be unlinked while its account is banned or muted. Ask the staff.")
	}
	return account.Unlink(ctx, h.Pool, who, provider, func(id string) bool { return h.provider(id).ID != "" })
}

func (h handlers) apiUnlink(r *http.Request, in confirmation) error {
	return h.unlink(r, chi.URLParam(r, "provider"), in)
}

func (h handlers) unlinkForm(w http.ResponseWriter, r *http.Request) error {
	form := frame.ReadForm(r, "unlink")
	if err := h.unlink(r, form.Get("provider"), confirmationIn(form)); err != nil {
		return frame.Page(h.loginsPage).Refuse(w, r, form, err)
	}
	return frame.Done(w, r, loginsPath, "That login is removed, and your other sessions have ended.")
}
