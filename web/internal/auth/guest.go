package auth

import (
	"errors"
	"net/http"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/views"
	pages "github.com/waystone-mmo/waystone/views/auth"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

type guestRequest struct {
	Invitation string `json:"invitation"`
}

type guestReply struct {
	account.Token
	Credential string `json:"credential"`
}

func (h handlers) newGuest(r *http.Request, invitation string) (_ account.Account, credential string, _ error) {
	if err := frame.CheckBan(r, 0); err != nil {
		return account.Account{}, "", err
	}
	return account.RegisterGuest(r.Context(), h.Pool, invitation, frame.Address(r))
}

func (h handlers) apiGuest(r *http.Request, in guestRequest) (guestReply, error) {
	a, credential, err := h.newGuest(r, in.Invitation)
	if err != nil {
		return guestReply{}, h.count(err)
	}
	token, err := account.IssueToken(r.Context(), h.Pool, a, frame.Origin(frame.Via(r, account.GuestProvider, false)))
	return guestReply{token, credential}, h.count(err)
}

// enterAsGuest logs a browser in as its guest, which it makes the first time. The browser
// keeps the credential as the addon does, so logging out does not lose the guest.
func (h handlers) enterAsGuest(w http.ResponseWriter, r *http.Request) error {
	if frame.Who(r).ID != 0 {
		frame.Redirect(w, r, firstPage(r))
		return nil
	}
	form, cookie := frame.ReadForm(r, "guest"), frame.LastingCookie(r, "guest", "")
	if sent, err := r.Cookie(cookie.Name); err == nil {
		cookie.Value = sent.Value
	}
	a, err := account.ByLogin(r.Context(), h.Pool, account.GuestLogin(cookie.Value))
	if errors.Is(err, account.ErrNotFound) {
		a, cookie.Value, err = h.newGuest(r, form.Get("invitation"))
	}
	if err != nil {
		return frame.Page(h.guestPage).Refuse(w, r, form, h.count(err))
	}
	http.SetCookie(w, cookie)
	return h.admit(w, frame.Via(r, account.GuestProvider, false), a, firstPage(r))
}

func (h handlers) guestPage(r *http.Request, sent *views.Form) (templ.Component, error) {
	options, err := h.options(r)
	return pages.Guest(sent, options, next(r)), err
}

type claimRequest struct {
	Username string `json:"username"`
	Password string `json:"password"`
	Email    string `json:"email"`
}

func (h handlers) claim(r *http.Request, in claimRequest) (account.Account, error) {
	return account.Claim(r.Context(), h.Pool, frame.Who(r), in.Username, in.Password, in.Email)
}

func (h handlers) claimForm(w http.ResponseWriter, r *http.Request) error {
	form := frame.ReadForm(r, "claim")
	a, err := h.claim(r, claimRequest{form.Get("username"), form.Get("password"), form.Get("email")})
	if err != nil && frame.Who(r).Guest {
		return frame.Page(h.accountPage).Refuse(w, r, form, err)
	} else if err != nil {
		return err // the page has no such form
	}
	return frame.Done(w, r, "/account", "The account is yours, "+a.Username+", with all that it had.")
}
