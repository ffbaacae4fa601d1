package auth

import (
	"net/http"
	"net/url"
	"time"

	"github.com/a-h/templ"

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
	return frame.Page(h.loginForm).Show(w, r)
}

// loginForm offers a password even while the database is away, so that what was typed is kept.
func (h handlers) loginForm(r *http.Request, sent *views.Form) (templ.Component, error) {
	options, _ := h.options(r)
	return pages.Login(sent.For("login"), options, next(r)), nil
}

// login lets a banned player in, so that they can read why and take their data.
func (h handlers) login(w http.ResponseWriter, r *http.Request) error {
	form := frame.ReadForm(r, "login")
	a, err := h.authenticate(r, form.Get("username"), form.Get("password"))
	if err != nil {
		return frame.Page(h.loginForm).Refuse(w, r, form, h.count(err))
	}
	return h.admit(w, r, a, next(r))
}

// providerKey keeps what a login came through while it waits for its code.
const providerKey = "provider"

// admit logs a browser in that has proved itself, once it has given any second factor.
func (h handlers) admit(w http.ResponseWriter, r *http.Request, a account.Account, next string) error {
	if !a.TOTP {
		return h.finishLogin(w, r, a, next)
	}
	if err := h.AwaitCode(r, a); err != nil {
		return err
	}
	if err := frame.Keep(r, providerKey, frame.Origin(r).Provider); err != nil {
		return err
	}
	frame.Redirect(w, r, "/login/code?next="+url.QueryEscape(next))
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
	provider, _ := frame.Kept[string](r, providerKey)
	r = frame.Via(r, provider, provider != "")
	form := frame.ReadForm(r, "code")
	if err := account.CheckCode(r.Context(), h.Pool, a.ID, form.Get("code"), frame.Origin(r)); err != nil {
		return frame.Refuse(w, r, form, h.count(err), pages.Code(form, next(r)))
	}
	return h.finishLogin(w, r, a, next(r))
}

func (h handlers) finishLogin(w http.ResponseWriter, r *http.Request, a account.Account, next string) error {
	if err := h.count(h.LogIn(r, a)); err != nil {
		return err
	}
	frame.Redirect(w, r, next)
	return nil
}

func (h handlers) logout(w http.ResponseWriter, r *http.Request) error {
	if err := h.LogOut(r); err != nil {
		return err
	}
	frame.Redirect(w, r, "/login")
	return nil
}

type loginRequest struct {
	credential
	// Beside a credential, Username and Invitation are for an account that is new.
	Username   string `json:"username"`
	Invitation string `json:"invitation"`
	Password   string `json:"password"`
	Code       string `json:"code"`
}

func (h handlers) apiLogin(r *http.Request, in loginRequest) (account.Token, error) {
	token, err := h.issueToken(r, in)
	return token, h.count(err)
}

// issueToken refuses a banned player, so that the game's login screen can say why.
func (h handlers) issueToken(r *http.Request, in loginRequest) (account.Token, error) {
	if in.Provider == account.PasswordProvider {
		in.Provider = ""
	}
	p, err := h.prove(r, in)
	if err != nil {
		return account.Token{}, err
	}
	ctx, from := r.Context(), frame.Origin(frame.Via(r, in.Provider, p.recent))
	if p.owesCode {
		if err := account.CheckCode(ctx, h.Pool, p.ID, in.Code, from); err != nil {
			return account.Token{}, err
		}
	}
	if err := frame.CheckBan(r, p.ID); err != nil {
		return account.Token{}, err
	}
	if err := p.ticket.Spend(ctx, h.Pool); err != nil {
		return account.Token{}, err
	}
	return account.IssueToken(ctx, h.Pool, p.Account, from)
}
