package account

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
)

// loginDays is how long the history of logins is kept.
const loginDays = 180

// Console stands for the command line in the audit log, so no account may have
// that name or one like it.
const Console = "console"

// Refusals that callers branch on.
var (
	ErrNotFound = refusal.NotFound("There is no such account.")
	ErrTaken    = refusal.Conflict("username", "That username is taken, or looks too much like one that is.")
)

// An Account is a player or a member of staff.
type Account struct {
	ID       int64      `json:"id,string"`
	Username string     `json:"username"`
	Email    string     `json:"email"`
	Role     rules.Role `json:"role"`
	// EmailVerified is set once the owner has followed a link sent to Email.
	EmailVerified bool `json:"email_verified"`
	// EmailResets is set if a link to reset the password may be sent to Email.
	EmailResets bool `json:"-"`
	HasPassword bool `json:"has_password"`
	// Guest is set until a guest's account is claimed, and LimitedGuest with it unless
	// admins have lifted the limits of guests.
	Guest        bool `json:"guest"`
	LimitedGuest bool `json:"-"`
	// TOTP is set if every login takes a code too.
	TOTP      bool      `json:"totp"`
	CreatedAt time.Time `json:"created_at"`
	// Epoch rises each time the account is logged out everywhere.
	Epoch int64 `json:"-"`
}

// New describes an account to [Create].
type New struct {
	Username string
	Password string
	// NoPassword is for bots, and for those who log in through a provider.
	NoPassword bool
	Guest      bool
	// Email is optional.
	Email string
	// Role is Player if empty.
	Role rules.Role
}

// Create makes an account. If several fields are wrong, the error joins a
// refusal for each.
func Create(ctx context.Context, db store.DBTX, n New) (Account, error) {
	row, err := prepare(ctx, n)
	if err != nil {
		return Account{}, err
	}
	return insert(ctx, db, row)
}

// prepare checks n and hashes its password. That may wait, so it needs no transaction.
func prepare(ctx context.Context, n New) (row store.InsertAccountParams, err error) {
	username, nameErr := text.Name(n.Username)
	if nameErr != nil {
		nameErr = refusal.Invalid("username", "The username "+nameErr.Error()+".")
	}
	var passwordErr error
	if !n.NoPassword {
		passwordErr = checkPassword(n.Password, username)
	}
	email, emailErr := parseEmail(n.Email)
	role := cmp.Or(n.Role, rules.Player)
	if err := errors.Join(nameErr, passwordErr, emailErr, checkRole(role)); err != nil {
		return row, err
	}
	if text.Alike(username, Console) {
		return row, ErrTaken
	}
	if role == rules.Player && text.PassesForStaff(username) {
		return row, refusal.Conflict("username", "That username is reserved for staff.")
	}

	row = store.InsertAccountParams{
		Username: username, UsernameKey: text.Key(username), UsernameShape: new(text.Shape(username)),
		Email: email, Role: string(role), Guest: n.Guest,
	}
	if !n.NoPassword {
		row.PasswordHash, err = hashPassword(ctx, n.Password)
	}
	return row, err
}

func insert(ctx context.Context, db store.DBTX, row store.InsertAccountParams) (Account, error) {
	id, err := store.New(db).InsertAccount(ctx, row)
	if errors.Is(err, pgx.ErrNoRows) {
		return Account{}, ErrTaken
	} else if err != nil {
		return Account{}, fmt.Errorf("create account %q: %w", row.Username, err)
	}
	return ByID(ctx, db, id)
}

// ByID returns an account, or [ErrNotFound].
func ByID(ctx context.Context, db store.DBTX, id int64) (Account, error) {
	return found(store.New(db).AccountByID(ctx, id))
}

// ByName returns the account whose name was typed, in any case and never one that
// only looks like it, or else [ErrNotFound].
func ByName(ctx context.Context, db store.DBTX, username string) (Account, error) {
	return found(rowByName(ctx, db, username))
}

func rowByName(ctx context.Context, db store.DBTX, username string) (store.AccountDetail, error) {
	rows, err := store.New(db).AccountsByKeys(ctx, text.Keys(username))
	row, ok := text.Find(username, rows, func(row store.AccountDetail) string { return row.Username })
	if err == nil && !ok {
		err = pgx.ErrNoRows
	}
	return row, err
}

func found(row store.AccountDetail, err error) (Account, error) {
	if errors.Is(err, pgx.ErrNoRows) {
		return Account{}, ErrNotFound
	} else if err != nil {
		return Account{}, fmt.Errorf("read account: %w", err)
	}
	return FromRow(row), nil
}

// FromRow returns the account that a query has read.
func FromRow(row store.AccountDetail) Account {
	return Account{
		ID: row.ID, Username: row.Username, Email: row.Email,
		Role: rules.Role(row.Role), TOTP: row.Totp, CreatedAt: row.CreatedAt, Epoch: row.Epoch,
		EmailVerified: row.EmailState == "verified", EmailResets: row.Email != "" && row.EmailState != "unverified",
		HasPassword: row.PasswordHash != "", Guest: row.Guest, LimitedGuest: row.LimitedGuest,
	}
}

// Sweep deletes expired sessions, links and counters, and old login history.
func Sweep(ctx context.Context, db store.DBTX) error {
	if err := store.New(db).SweepAccounts(ctx, loginDays); err != nil {
		return fmt.Errorf("sweep sessions: %w", err)
	}
	return refusal.SweepRateLimits(ctx, db)
}
