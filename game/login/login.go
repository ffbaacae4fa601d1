// Package login lets a plugin add a way to log in, such as a console's ticket or an
// OAuth service. The plugin only says who somebody is:
//
//	login.Add(s, login.Provider{ID: "launcher", Name: "Launcher",
//		Check: func(ctx context.Context, credential string) (login.Identity, error) {
//			user, err := launcher.Verify(ctx, credential)
//			return login.Identity{Subject: user.ID, Name: user.Nick}, err
//		},
//	})
//
// Waystone does the rest, in the same way for every provider: accounts, invitations,
// linking, bans, the second factor, sessions and rate limits.
package login

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
)

// DefaultTimeout is under the ten seconds that the addon waits for the portal.
const DefaultTimeout = 8 * time.Second

// A Provider has Check, or Redirect and Callback, or all three. They run in the web
// process, several at once.
//
// A [game.Denial] from one refuses the login, and is shown. Any other error is logged,
// so it must hold no secret, and the player is told that the provider is not answering.
type Provider struct {
	// ID is stored with every login, so it must never change: lower-case letters, digits
	// and underscores, starting with a letter.
	ID string
	// Name is shown to players, as in "Continue with Discord".
	Name string
	// Timeout is how long each function may take. Zero is [DefaultTimeout].
	Timeout time.Duration

	// Check says whose credential a client has sent.
	Check func(ctx context.Context, credential string) (Identity, error)

	// Redirect returns the address to send a browser to.
	Redirect func(ctx context.Context, flow Flow) (string, error)
	// Callback says who has come back to [Flow.CallbackURL]. It runs at most once for a
	// flow, only in the browser that began it, and only if the query has its State.
	Callback func(ctx context.Context, flow Flow, query url.Values) (Identity, error)
}

// An Identity is somebody whom a provider vouches for.
type Identity struct {
	// Subject is the provider's id for them, in at most 512 bytes of text. It must never
	// change or pass to somebody else, so a name or an email address will not do.
	Subject string
	// Name is optional. They and staff see it, and it is offered as a new account's username.
	Name string
	// Ticket, if Check sets it, makes the credential good once: another with the same Ticket
	// is refused for 30 days. It must be the same for every spelling of one credential.
	Ticket string
}

// A Flow is one browser's visit to a provider.
type Flow struct {
	// CallbackURL is the portal's /login/ID/callback, where the browser must return.
	CallbackURL string
	// State must come back in the query parameter "state".
	State string
	// Nonce and Verifier are further random strings, for OpenID Connect and for PKCE.
	Nonce, Verifier string
}

// registry is the side of a game.Setup that this package uses.
type registry interface {
	Web() *gameinfo.Web
	Fail(err error)
	Protect(name string) func(func() error) error
}

// Add offers a provider on the portal. A mistake, such as an id that is taken, stops
// start-up with a message.
func Add(s game.Setup, p Provider) {
	setup := s.(registry)
	web := setup.Web()
	if err := p.check(web.Logins); err != nil {
		setup.Fail(fmt.Errorf("login provider %q: %w", p.ID, err))
		return
	}
	c := &caller{
		name: p.Name, timeout: cmp.Or(p.Timeout, DefaultTimeout), running: make(chan struct{}, maxRunning),
		protect: setup.Protect("login provider " + p.ID), log: s.Log().With("provider", p.ID),
	}
	added := gameinfo.LoginProvider{ID: p.ID, Name: p.Name}
	if p.Check != nil {
		added.Check = func(ctx context.Context, credential string) (gameinfo.LoginIdentity, error) {
			return call(ctx, c, func(ctx context.Context) (gameinfo.LoginIdentity, error) { return checked(p.Check(ctx, credential)) })
		}
	}
	if p.Redirect != nil {
		added.Redirect = func(ctx context.Context, flow gameinfo.LoginFlow) (string, error) {
			return call(ctx, c, func(ctx context.Context) (string, error) { return p.Redirect(ctx, Flow(flow)) })
		}
		added.Callback = func(ctx context.Context, flow gameinfo.LoginFlow, query url.Values) (gameinfo.LoginIdentity, error) {
			return call(ctx, c, func(ctx context.Context) (gameinfo.LoginIdentity, error) {
				return checked(p.Callback(ctx, Flow(flow), query))
			})
		}
	}
	web.Logins = append(web.Logins, added)
}

var (
	validID = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)
	// Waystone's own providers, and its page /login/code.
	reservedIDs = []string{"password", "guest", "browser", "code"}
)

func (p Provider) check(others []gameinfo.LoginProvider) error {
	switch {
	case !validID.MatchString(p.ID):
		return errors.New("an id is lower-case letters, digits and underscores, starting with a letter")
	case slices.Contains(reservedIDs, p.ID), slices.ContainsFunc(others, func(other gameinfo.LoginProvider) bool { return other.ID == p.ID }):
		return errors.New("that id is taken")
	case p.Name == "":
		return errors.New("it needs a Name to show to players")
	case (p.Redirect == nil) != (p.Callback == nil), p.Check == nil && p.Redirect == nil:
		return errors.New("it needs Check, or both Redirect and Callback")
	}
	return nil
}
