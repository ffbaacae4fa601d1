package auth

import (
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/views"
	pages "github.com/waystone-mmo/waystone/views/auth"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// Anyone can begin a visit, and each is kept in the database.
var visits = refusal.RateLimit{Name: "provider-from", Count: 1000, Window: 15 * time.Minute, Message: "Too many logins from your network."}

var (
	errNoProvider = refusal.NotFound("This server offers no such login.")
	errNoVisit    = &refusal.Error{
		Kind: refusal.KindMalformed, Message: "This login was begun in another browser, is over, or took more than ten minutes. Please start again.",
	}
	errOtherLogin = refusal.Forbidden("That login is not linked to this account.")
)

// A purpose is why a browser was sent to a provider.
type purpose string

const (
	toLogIn   purpose = "log in"
	toConfirm purpose = "confirm" // that whoever has the session is its owner
	toLink    purpose = "link"    // to the session's account
	toHand    purpose = "hand"    // to a game, which links it to its own account
)

// A visit is a browser's way to a provider and back.
type visit struct {
	gameinfo.LoginFlow
	Purpose purpose
	// SessionID is the session that confirms or links.
	SessionID int64
	// AsGuest is set if that session was a guest's, and so was asked for no password.
	AsGuest bool
	Game    pages.Game
	// Next is where the browser goes afterwards.
	Next string
}

func visitKey(provider string) string { return "visit to " + provider }

// send begins a visit, and returns the provider's address.
func (h handlers) send(r *http.Request, provider string, v visit) (string, error) {
	p := h.provider(provider)
	if p.Redirect == nil {
		return "", errNoProvider
	}
	if err := visits.Take(r.Context(), h.Pool, frame.Address(r)); err != nil {
		return "", err
	}
	v.SessionID, v.AsGuest = frame.Who(r).SessionID, frame.Who(r).Guest
	v.LoginFlow = gameinfo.LoginFlow{
		CallbackURL: h.URL + "/login/" + p.ID + "/callback", State: rand.Text(), Nonce: rand.Text(),
		Verifier: rand.Text() + rand.Text(), // PKCE needs 43 characters
	}
	to, err := p.Redirect(r.Context(), v.LoginFlow)
	if err != nil {
		return "", err
	}
	return to, frame.Keep(r, visitKey(p.ID), v)
}

// leave sends the browser to another site in answer to a form. The content security policy
// lets no form lead there, so without htmx it goes by way of a page.
func leave(w http.ResponseWriter, r *http.Request, to string) error {
	if r.Method == http.MethodGet || frame.FragmentID(r) != "" {
		frame.Redirect(w, r, to)
		return nil
	}
	w.Header().Set("Refresh", "0; url="+to)
	return frame.Render(w, r, pages.Leaving(to))
}

// beginLogin is a link and not a form: another site gains nothing by sending people to
// log in as themselves.
func (h handlers) beginLogin(w http.ResponseWriter, r *http.Request) error {
	v := visit{Purpose: toLogIn, Next: next(r)}
	if r.FormValue("confirm") != "" {
		v.Purpose = toConfirm
	}
	to, err := h.send(r, chi.URLParam(r, "provider"), v)
	if err != nil {
		return showFailure(w, r, v, err)
	}
	return leave(w, r, to)
}

func (h handlers) callback(w http.ResponseWriter, r *http.Request) error {
	p := h.provider(chi.URLParam(r, "provider"))
	if p.Callback == nil {
		return errNoProvider
	}
	// A callback from somebody else's visit leaves this browser's own as it is.
	v, ok := frame.Kept[visit](r, visitKey(p.ID))
	if !ok || subtle.ConstantTimeCompare([]byte(v.State), []byte(r.FormValue("state"))) != 1 {
		return showFailure(w, r, visit{Purpose: toLogIn, Next: "/"}, errNoVisit)
	}
	frame.Forget(r, visitKey(p.ID))
	// Two requests at once have both read the visit.
	if err := (account.Ticket{Provider: "visit to " + p.ID, ID: v.State, Lifetime: time.Hour}).Spend(r.Context(), h.Pool); err != nil {
		return showFailure(w, r, v, err)
	}
	id, err := p.Callback(r.Context(), v.LoginFlow, r.URL.Query())
	if err == nil {
		err = h.arrive(w, frame.Via(r, p.ID, true), v, account.Login{Provider: p.ID, Subject: id.Subject, Name: id.Name})
	}
	if err != nil {
		return showFailure(w, r, v, h.count(err))
	}
	return nil
}

// arrive does what a visit was for.
func (h handlers) arrive(w http.ResponseWriter, r *http.Request, v visit, login account.Login) error {
	ctx, who := r.Context(), frame.Who(r)
	if (v.Purpose == toLink || v.Purpose == toConfirm) && (who.ID == 0 || who.SessionID != v.SessionID) {
		return account.ErrNoSession
	}
	switch v.Purpose {
	case toHand:
		code, err := account.HandLogin(ctx, h.Pool, login, v.Game.Challenge)
		if err != nil {
			return err
		}
		return handOver(w, r, v.Game, code)
	case toLink:
		who.Guest = v.AsGuest
		if err := account.Link(ctx, h.Pool, who, login); err != nil {
			return err
		}
		return frame.Done(w, r, v.Next, "You can log in with "+h.provider(login.Provider).Name+".")
	}

	a, err := account.ByLogin(ctx, h.Pool, login)
	switch unknown := errors.Is(err, account.ErrNotFound); {
	case err != nil && !unknown:
		return err
	case !unknown && a.ID == who.ID:
		// A new session would end this one, and with it any game that it has started.
		if err := account.Prove(ctx, h.Pool, who); err != nil {
			return err
		}
		frame.Redirect(w, r, v.Next)
		return nil
	case v.Purpose == toConfirm:
		return errOtherLogin
	case unknown:
		if err := frame.Keep(r, signUpKey, login); err != nil {
			return err
		}
		frame.Redirect(w, r, signUpPath+"?next="+url.QueryEscape(v.Next))
		return nil
	}
	return h.admit(w, r, a, v.Next)
}

// showFailure says why a visit came to nothing, with the way back to where it began.
func showFailure(w http.ResponseWriter, r *http.Request, v visit, err error) error {
	back := v.Next
	if v.Purpose == toLogIn {
		back = "/login?next=" + url.QueryEscape(v.Next)
	}
	form := views.NewForm("failure")
	return frame.Refuse(w, r, form, err, pages.Failure(form, back))
}
