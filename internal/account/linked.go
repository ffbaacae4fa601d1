package account

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
)

// The providers that are Waystone's own.
const (
	PasswordProvider = "password"
	GuestProvider    = "guest"
	// BrowserProvider is a game's login by a code from a browser: see [HandSession].
	BrowserProvider = "browser"
)

// spentFor is how long a spent [Ticket] is remembered, unless it has a Lifetime.
const spentFor = 30 * 24 * time.Hour

var (
	errLoginTaken = &refusal.Error{
		Kind: refusal.KindConflict, Code: "login_taken",
		Message: "That login belongs to another account. Log in with it, and unlink it there or delete that account.",
	}
	errLastLogin = &refusal.Error{
		Kind: refusal.KindConflict, Code: "last_login", Message: "That is your only way to log in. Add another one first.",
	}
	errReplayed = &refusal.Error{
		Kind: refusal.KindUnauthenticated, Code: "login_refused", Message: "That login has been used once already. Please start again.",
	}
)

// A Login is somebody whom a provider has vouched for.
type Login struct {
	Provider string `json:"provider"`
	// Subject is the provider's lasting id for them, and Name what it calls them.
	Subject string `json:"subject"`
	Name    string `json:"name"`
}

// A LinkedLogin is one of an account's ways to log in.
type LinkedLogin struct {
	Login
	CreatedAt time.Time `json:"created_at,omitzero"`
	UsedAt    time.Time `json:"used_at,omitzero"`
}

// ByLogin returns the account that has a login, or [ErrNotFound], and notes its use. If
// the account has TOTP set, the caller must also pass [CheckCode] before it starts a session.
func ByLogin(ctx context.Context, db store.DBTX, l Login) (Account, error) {
	return found(store.New(db).UseLinkedLogin(ctx, store.UseLinkedLoginParams{Provider: l.Provider, Subject: l.Subject, Name: l.Name}))
}

// Logins lists an account's ways to log in, with the password first if it has one.
func Logins(ctx context.Context, db store.DBTX, a Account) ([]LinkedLogin, error) {
	rows, err := store.New(db).ListLinkedLogins(ctx, a.ID)
	if err != nil {
		return nil, fmt.Errorf("list the logins of account %d: %w", a.ID, err)
	}
	logins := []LinkedLogin{}
	if a.HasPassword {
		logins = append(logins, LinkedLogin{Login: Login{Provider: PasswordProvider}})
	}
	for _, row := range rows {
		if row.Provider == GuestProvider {
			row.Subject = "" // the hash of a secret
		}
		logins = append(logins, LinkedLogin{Login{row.Provider, row.Subject, row.Name}, row.CreatedAt, row.UsedAt})
	}
	return logins, nil
}

// Link adds a login to who's account, which is then no guest's. Its provider has just
// vouched for who, so that counts as [Prove].
func Link(ctx context.Context, pool *pgxpool.Pool, who Identity, l Login) error {
	return changeLogins(ctx, pool, who, func(tx pgx.Tx, now Account, logins []LinkedLogin) error {
		if i := indexOf(logins, l.Provider); i >= 0 && logins[i].Subject == l.Subject {
			return nil
		} else if i >= 0 {
			return refusal.Conflict("", "You have another login of that kind. Unlink it first.")
		}
		if who.Guest && !now.Guest { // a guest gave no proof, and somebody has claimed the account since
			return errLogInAgain
		}
		if err := insertLogin(ctx, tx, who.ID, l); err != nil {
			return err
		}
		if err := Prove(ctx, tx, who); err != nil || !now.Guest {
			return err
		}
		if err := nameAfter(ctx, tx, who.ID, l); err != nil {
			return err
		}
		return endGuest(ctx, tx, who.ID)
	})
}

// Unlink removes a login, which may be the password, and ends who's other sessions, since
// any may have come through it. One login must stay whose provider the server offers.
func Unlink(ctx context.Context, pool *pgxpool.Pool, who Identity, provider string, offered func(provider string) bool) error {
	return changeLogins(ctx, pool, who, func(tx pgx.Tx, now Account, logins []LinkedLogin) error {
		remains := func(l LinkedLogin) bool {
			return l.Provider != provider && (l.Provider == PasswordProvider || offered(l.Provider))
		}
		switch {
		case indexOf(logins, provider) < 0:
			return refusal.NotFound("You have no such login.")
		case !slices.ContainsFunc(logins, remains):
			return errLastLogin
		case provider == PasswordProvider && now.Role != rules.Player:
			return refusal.Conflict("", "Staff need a password, for the admin panel.")
		case provider == PasswordProvider:
			return storePassword(ctx, tx, who, "")
		}
		if err := store.New(tx).DeleteLinkedLogin(ctx, who.ID, provider); err != nil {
			return fmt.Errorf("unlink %s from account %d: %w", provider, who.ID, err)
		}
		return EndOtherSessions(ctx, tx, who)
	})
}

// changeLogins gives change the account and its logins as they are once it has its turn,
// so that two changes cannot each count on what the other removes.
func changeLogins(ctx context.Context, pool *pgxpool.Pool, who Identity, change func(pgx.Tx, Account, []LinkedLogin) error) error {
	return pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		if err := store.New(tx).LockAccount(ctx, who.ID); err != nil {
			return fmt.Errorf("lock account %d: %w", who.ID, err)
		}
		now, err := ByID(ctx, tx, who.ID)
		if errors.Is(err, ErrNotFound) || (err == nil && now.Epoch != who.Epoch) {
			return ErrNoSession
		} else if err != nil {
			return err
		}
		logins, err := Logins(ctx, tx, now)
		if err != nil {
			return err
		}
		return change(tx, now, logins)
	})
}

func indexOf(logins []LinkedLogin, provider string) int {
	return slices.IndexFunc(logins, func(l LinkedLogin) bool { return l.Provider == provider })
}

func insertLogin(ctx context.Context, tx pgx.Tx, accountID int64, l Login) error {
	added, err := store.New(tx).InsertLinkedLogin(ctx, store.InsertLinkedLoginParams{
		AccountID: accountID, Provider: l.Provider, Subject: l.Subject, Name: l.Name,
	})
	if err != nil {
		return fmt.Errorf("link %s to account %d: %w", l.Provider, accountID, err)
	} else if added == 0 {
		return errLoginTaken
	}
	return nil
}

// A Ticket names a provider's credential that is good once. The zero Ticket is always good.
type Ticket struct {
	Provider, ID string
	Lifetime     time.Duration
}

func (t Ticket) key() string { return fmt.Sprintf("login %s %x", t.Provider, digest(t.ID)) }

// Check refuses a ticket that has been spent.
func (t Ticket) Check(ctx context.Context, db store.DBTX) error {
	if t.ID == "" {
		return nil
	}
	if spent, err := store.New(db).CredentialIsSpent(ctx, t.key()); err != nil {
		return fmt.Errorf("look up a ticket: %w", err)
	} else if spent {
		return errReplayed
	}
	return nil
}

// Spend is Check for the one use.
func (t Ticket) Spend(ctx context.Context, db store.DBTX) error {
	if t.ID == "" {
		return nil
	}
	if spent, err := store.New(db).SpendCredential(ctx, t.key(), cmp.Or(t.Lifetime, spentFor).Seconds()); err != nil {
		return fmt.Errorf("spend a ticket: %w", err)
	} else if spent == 0 {
		return errReplayed
	}
	return nil
}
