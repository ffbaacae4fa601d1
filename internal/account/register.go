package account

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/store"
)

// A Registration says who may make an account, with any provider.
type Registration string

// The choices of [Registration].
const (
	Open         Registration = "open"
	ByInvitation Registration = "invitation"
	Closed       Registration = "closed"
)

// ErrClosed refuses every new account.
var ErrClosed = &refusal.Error{Kind: refusal.KindForbidden, Code: "registration_closed", Message: "This game is not taking new players at the moment."}

// High enough for a campus or a mobile carrier on launch day.
var registrations = refusal.RateLimit{Name: "register", Count: 500, Window: time.Hour, Message: "Too many registrations from your network."}

// A Policy is what admins have decided about new accounts.
type Policy struct {
	Registration Registration `json:"registration"`
	Guests       Guests       `json:"guests"`
}

// ReadPolicy returns the policy in force.
func ReadPolicy(ctx context.Context, db store.DBTX) (Policy, error) {
	row, err := store.New(db).GetSiteSettings(ctx)
	if err != nil {
		return Policy{}, fmt.Errorf("read site settings: %w", err)
	}
	return Policy{Registration(row.Registration), Guests(row.Guests)}, nil
}

// TakesGuests reports whether a new guest can be made, perhaps with an invitation.
func (p Policy) TakesGuests() bool { return p.Guests != GuestsOff && p.Registration != Closed }

// A Newcomer is somebody who asks for an account.
type Newcomer struct {
	// Username may be empty beside a Login, for one that is made up.
	Username, Password, Email string
	// Login, if it is not zero, takes the place of the password.
	Login      Login
	Invitation string
	Address    netip.Addr
}

// Register is [Create] for a player who asks: it is limited by address, and follows the [Policy].
func Register(ctx context.Context, pool *pgxpool.Pool, n Newcomer) (a Account, err error) {
	policy, err := ReadPolicy(ctx, pool)
	if err != nil {
		return Account{}, err
	}
	guest, limit := n.Login.Provider == GuestProvider, registrations
	if guest {
		limit = newGuests
	}
	switch {
	case policy.Registration == Closed:
		return Account{}, ErrClosed
	case guest && policy.Guests == GuestsOff:
		return Account{}, errNoGuests
	case policy.Registration == ByInvitation && plainCode(n.Invitation) == "":
		return Account{}, errInvitationRequired
	}
	if err := limit.Take(ctx, pool, n.Address); err != nil {
		return Account{}, err
	}

	err = n.tryUsernames(func(username string) error {
		row, err := prepare(ctx, New{Username: username, Password: n.Password, NoPassword: n.Login != Login{}, Email: n.Email, Guest: guest})
		if err != nil {
			return err
		}
		return pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) (err error) {
			a, err = n.store(ctx, tx, row, policy)
			return err
		})
	})
	return a, err
}

// tryUsernames calls take with each of n's names, until it does not refuse the name.
func (n Newcomer) tryUsernames(take func(username string) error) (err error) {
	for _, username := range n.usernames() {
		err = take(username)
		if why, _ := refusal.As(err); why == nil || why.Field != "username" {
			break
		}
	}
	return err
}

// usernames returns the names to try in turn. An account's name is shown to no other
// player, so one that the newcomer did not choose need only be free.
func (n Newcomer) usernames() []string {
	if n.Username != "" || n.Login == (Login{}) {
		return []string{n.Username}
	}
	names, prefix := []string{n.Login.Name}, "Player"
	if n.Login.Provider == GuestProvider {
		names, prefix = nil, "Guest"
	}
	for range 5 {
		names = append(names, fmt.Sprintf("%s-%08d", prefix, rand.N(100_000_000)))
	}
	return names
}

func (n Newcomer) store(ctx context.Context, tx pgx.Tx, row store.InsertAccountParams, policy Policy) (Account, error) {
	if policy.Registration == ByInvitation {
		if err := spendInvitation(ctx, tx, n.Invitation); err != nil {
			return Account{}, err
		}
	}
	a, err := insert(ctx, tx, row)
	if err != nil {
		return Account{}, err
	}
	if n.Login != (Login{}) {
		err = insertLogin(ctx, tx, a.ID, n.Login)
	}
	if err != nil {
		return Account{}, err
	}
	return a, offerVerification(ctx, tx, a)
}

// LogInOrRegister returns the account that has n's login, which it makes if there is none.
func LogInOrRegister(ctx context.Context, pool *pgxpool.Pool, n Newcomer) (Account, error) {
	a, err := ByLogin(ctx, pool, n.Login)
	if !errors.Is(err, ErrNotFound) {
		return a, err
	}
	if a, err = Register(ctx, pool, n); errors.Is(err, errLoginTaken) {
		return ByLogin(ctx, pool, n.Login) // another request came first
	}
	return a, err
}
