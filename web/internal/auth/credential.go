package auth

import (
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// Each credential may cost a call of a provider, which has limits of its own. Only those
// that are refused count, so a crowd behind one address can all log in.
var refusedCredentials = refusal.RateLimit{Name: "credential-from", Count: 100, Window: 15 * time.Minute, Message: "Too many failed logins."}

var errUnknownGuest = &refusal.Error{
	Kind: refusal.KindUnauthenticated, Code: "unknown_guest", Message: "There is no such guest. The account has been claimed or deleted.",
}

// A credential is what a provider has given to a client.
type credential struct {
	Provider   string `json:"provider"`
	Credential string `json:"credential"`
}

// limited runs check unless the address has sent too many bad credentials, and counts this one if it is.
func (h handlers) limited(r *http.Request, check func() error) error {
	if err := refusedCredentials.Check(r.Context(), h.Pool, frame.Address(r)); err != nil {
		return err
	}
	err := check()
	if why, ok := refusal.As(err); ok && why.Kind == refusal.KindUnauthenticated {
		if err := refusedCredentials.Add(r.Context(), h.Pool, frame.Address(r)); err != nil {
			return err
		}
	}
	return err
}

// verify asks a plugin's provider whose credential this is. The caller spends the ticket.
func (h handlers) verify(r *http.Request, in credential) (login account.Login, ticket account.Ticket, err error) {
	p := h.provider(in.Provider)
	switch {
	case p.ID == "":
		return login, ticket, refusal.Invalid("provider", "This server has no provider "+quoted(in.Provider)+" for that.")
	case p.Check == nil:
		return login, ticket, refusal.Invalid("provider", p.Name+" takes no credential. Log in with it through a browser.")
	case in.Credential == "":
		return login, ticket, refusal.Invalid("credential", "Send the credential from "+p.Name+".")
	}
	err = h.limited(r, func() error {
		id, err := p.Check(r.Context(), in.Credential)
		if err != nil {
			return err
		}
		login, ticket = account.Login{Provider: p.ID, Subject: id.Subject, Name: id.Name}, account.Ticket{Provider: p.ID, ID: id.Ticket}
		return ticket.Check(r.Context(), h.Pool)
	})
	return login, ticket, err
}

func quoted(typed string) string { return strconv.Quote(typed[:min(len(typed), 40)]) }

// A proof says whom a login is for, and what it still owes.
type proof struct {
	account.Account
	// recent is set if a provider has just vouched for them.
	recent bool
	// owesCode is set if the second factor has yet to be given.
	owesCode bool
	// ticket is spent last, so that it can be sent again with a code or an invitation.
	ticket account.Ticket
}

// prove checks whatever kind of credential a program has sent.
func (h handlers) prove(r *http.Request, in loginRequest) (proof, error) {
	ctx := r.Context()
	switch {
	case in.Provider == "" && in.Credential != "":
		return proof{}, refusal.Invalid("provider", "Say which provider the credential is from.")
	case in.Provider == "":
		a, err := h.authenticate(r, in.Username, in.Password)
		return proof{Account: a, owesCode: a.TOTP}, err
	case h.Port != account.PortalPort:
		return proof{}, refusal.Invalid("provider", "The admin port takes only a username and a password.")
	case in.Provider == account.GuestProvider:
		a, err := account.ByLogin(ctx, h.Pool, account.GuestLogin(in.Credential))
		if errors.Is(err, account.ErrNotFound) {
			err = errUnknownGuest
		}
		return proof{Account: a, owesCode: a.TOTP}, err
	case in.Provider == account.BrowserProvider:
		var browser account.Identity
		err := h.limited(r, func() (err error) {
			browser, err = account.TakeSession(ctx, h.Pool, in.Credential)
			return err
		})
		return proof{Account: browser.Account, recent: browser.Proved}, err
	}

	login, ticket, err := h.verify(r, in.credential)
	if err != nil {
		return proof{}, err
	}
	a, err := account.ByLogin(ctx, h.Pool, login)
	if errors.Is(err, account.ErrNotFound) {
		if err = frame.CheckBan(r, 0); err == nil {
			a, err = account.LogInOrRegister(ctx, h.Pool, account.Newcomer{
				Username: in.Username, Login: login, Invitation: in.Invitation, Address: frame.Address(r),
			})
		}
	}
	return proof{Account: a, recent: true, owesCode: a.TOTP, ticket: ticket}, err
}
