package auth

import (
	"net/http"
	"net/url"
	"time"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/views"
	pages "github.com/waystone-mmo/waystone/views/auth"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// codesWithoutPassword limits the codes that come with no password before them. Anyone can
// send those, and the answer to each is a message kept in the database.
var codesWithoutPassword = refusal.RateLimit{Name: "code-from", Count: 50, Window: 15 * time.Minute, Message: "Too many failed logins."}

// authenticate checks a password, and that the account may use this port.
func (h handlers) authenticate(r *http.Request, username, password string) (account.Account, error) {
	a, err := account.Authenticate(r.Context(), h.Pool, username, password, frame.Origin(r))
	if err != nil {
		return a, err
	}
	return a, h.Admits(a)
}

// next returns the page to go to after logging in.
func next(r *http.Request) string { return frame.LocalPath(r.FormValue("next")) }

func (h handlers) loginPage(w http.ResponseWriter, r *http.Request) error {
	if frame.Who(r).ID != 0 {
		frame.Redirect(w, r, next(r))
		return nil
	}
	return frame.Render(w, r, pages.Login(views.NewForm("login"), next(r)))
}

// login lets a banned player in, so that they can read why and take their data.
func (h handlers) login(w http.ResponseWriter, r *http.Request) error {
	form := frame.ReadForm(r, "login")
	a, err := h.authenticate(r, form.Get("username"), form.Get("password"))
	if err != nil {
		return frame.Refuse(w, r, form, h.count(err), pages.Login(form, next(r)))
	}
	if !a.TOTP {
		return h.finishLogin(w, r, a)
	}
	if err := h.AwaitCode(r, a); err != nil {
		return err
	}
	frame.Redirect(w, r, "/login/code?next="+url.QueryEscape(next(r)))
	return nil
}

func (h handlers) codePage(w http.ResponseWriter, r *http.Request) error {
	if a, err := h.Awaited(r); err != nil {
		return err
	} else if a.ID == 0 {
		frame.Redirect(w, r, "/login?next="+url.QueryEscape(next(r)))
		return nil
	}
	return frame.Render(w, r, pages.Code(views.NewForm("code"), next(r)))
}

func (h handlers) code(w http.ResponseWriter, r *http.Request) error {
	a, err := h.Awaited(r)
	if err != nil {
		return err
	} else if a.ID == 0 {
		if err := codesWithoutPassword.Take(r.Context(), h.Pool, frame.Address(r)); err != nil {
			return h.count(err)
		}
		return frame.Done(w, r, "/login?next="+url.QueryEscape(next(r)), "That took a while, so please log in again.")
	}
	form := frame.ReadForm(r, "code")
	if err := account.CheckCode(r.Context(), h.Pool, a.ID, form.Get("code"), frame.Origin(r)); err != nil {
		return frame.Refuse(w, r, form, h.count(err), pages.Code(form, next(r)))
	}
	return h.finishLogin(w, r, a)
}

func (h handlers) finishLogin(w http.ResponseWriter, r *http.Request, a account.Account) error {
	if err := h.count(h.LogIn(r, a)); err != nil {
		return err
	}
	frame.Redirect(w, r, next(r))
	return nil
}

func (h handlers) logout(w http.ResponseWriter, r *http.Request) error {
	if err := h.LogOut(r); err != nil {
		return err
	}
	frame.Redirect(w, r, "/login")
	return nil
}

type credentials struct {
	Username string `json:"username"`
	Password string `json:"password"`
	Code     string `json:"code"`
}

func (h handlers) apiLogin(r *http.Request, in credentials) (account.Token, error) {
	token, err := h.issueToken(r, in.Username, in.Password, in.Code)
	return token, h.count(err)
}

// issueToken refuses a banned player, so that the game's login screen can say why.
func (h handlers) issueToken(r *http.Request, username, password, code string) (account.Token, error) {
	a, err := h.authenticate(r, username, password)
	if err != nil {
		return account.Token{}, err
	}
	if a.TOTP {
		if err := account.CheckCode(r.Context(), h.Pool, a.ID, code, frame.Origin(r)); err != nil {
			return account.Token{}, err
		}
	}
	if err := frame.CheckBan(r, a.ID); err != nil {
		return account.Token{}, err
	}
	return account.IssueToken(r.Context(), h.Pool, a, frame.Origin(r))
}
