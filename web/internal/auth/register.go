package auth

import (
	"net/http"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/text"
	"github.com/waystone-mmo/waystone/views"
	pages "github.com/waystone-mmo/waystone/views/auth"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// signUpPath is where somebody whose login has no account yet is asked whether to make one.
const (
	signUpPath = "/register/linked"
	signUpKey  = "sign-up"
)

var errNoSignUp = refusal.NotFound("That took a while, so please log in again.")

type registration struct {
	Username   string `json:"username"`
	Password   string `json:"password"`
	Email      string `json:"email"`
	Invitation string `json:"invitation"`
}

func (h handlers) createAccount(r *http.Request, in registration) (account.Account, error) {
	if err := frame.CheckBan(r, 0); err != nil {
		return account.Account{}, err
	}
	return account.Register(r.Context(), h.Pool, account.Newcomer{
		Username: in.Username, Password: in.Password, Email: in.Email, Invitation: in.Invitation, Address: frame.Address(r),
	})
}

// firstPage returns where a new account goes.
func firstPage(r *http.Request) string {
	if to := next(r); to != "/" {
		return to
	}
	return "/characters"
}

func (h handlers) registerPage(w http.ResponseWriter, r *http.Request) error {
	switch who := frame.Who(r); {
	case who.Guest:
		frame.Redirect(w, r, "/account")
	case who.ID != 0:
		frame.Redirect(w, r, firstPage(r))
	default:
		return frame.Page(h.registerForm).Show(w, r)
	}
	return nil
}

func (h handlers) registerForm(r *http.Request, sent *views.Form) (templ.Component, error) {
	options, err := h.options(r)
	return pages.Register(sent.For("register").Default("invitation", r.FormValue("invitation")), options, next(r)), err
}

func (h handlers) register(w http.ResponseWriter, r *http.Request) error {
	form := frame.ReadForm(r, "register")
	a, err := h.createAccount(r, registration{form.Get("username"), form.Get("password"), form.Get("email"), form.Get("invitation")})
	if err != nil {
		return frame.Page(h.registerForm).Refuse(w, r, form, err)
	}
	return h.welcome(w, r, a)
}

func (h handlers) welcome(w http.ResponseWriter, r *http.Request, a account.Account) error {
	if err := h.LogIn(r, a); err != nil {
		return err
	}
	message := "Welcome, " + a.Username + "."
	if firstPage(r) == "/characters" {
		message += " Now make your first character."
	}
	return frame.Done(w, r, firstPage(r), message)
}

func (h handlers) signUpPage(r *http.Request, sent *views.Form) (templ.Component, error) {
	login, ok := frame.Kept[account.Login](r, signUpKey)
	if !ok {
		return nil, errNoSignUp
	}
	options, err := h.options(r)
	suggested, _ := text.Name(login.Name) // empty if it would not do
	return pages.SignUp(sent.For("sign-up").Default("username", suggested), options, login, next(r)), err
}

func (h handlers) signUp(w http.ResponseWriter, r *http.Request) error {
	login, ok := frame.Kept[account.Login](r, signUpKey)
	if !ok {
		return errNoSignUp
	}
	form := frame.ReadForm(r, "sign-up")
	var a account.Account
	err := frame.CheckBan(r, 0)
	if err == nil {
		a, err = account.Register(r.Context(), h.Pool, account.Newcomer{
			Username: form.Get("username"), Login: login, Invitation: form.Get("invitation"), Address: frame.Address(r),
		})
	}
	if err != nil {
		return frame.Page(h.signUpPage).Refuse(w, r, form, err)
	}
	return h.welcome(w, frame.Via(r, login.Provider, true), a)
}
