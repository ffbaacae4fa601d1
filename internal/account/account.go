package account

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/mail"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
)

const (
	// maxEmail is the longest address that SMTP carries, in bytes.
	maxEmail = 254
	// loginDays is how long the history of logins is kept.
	loginDays = 180
)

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
	// TOTP is set if logging in takes a code as well as the password.
	TOTP      bool      `json:"totp"`
	CreatedAt time.Time `json:"created_at"`
	// Epoch rises each time the account is logged out everywhere.
	Epoch int64 `json:"-"`
}

// New describes an account to [Create].
type New struct {
	Username string
	Password string
	// NoPassword makes an account that nobody can log in to, as bots need.
	NoPassword bool
	// Email is optional.
	Email string
	// Role is Player if empty.
	Role rules.Role
}

// Create makes an account. If several fields are wrong, the error joins a
// refusal for each.
func Create(ctx context.Context, db store.DBTX, n New) (Account, error) {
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
	err := errors.Join(nameErr, passwordErr, emailErr, checkRole(role))
	if err != nil {
		return Account{}, err
	}
	if text.Alike(username, Console) {
		return Account{}, ErrTaken
	}
	if role == rules.Player && text.PassesForStaff(username) {
		return Account{}, refusal.Conflict("username", "That username is reserved for staff.")
	}

	var hash string
	if !n.NoPassword {
		if hash, err = hashPassword(ctx, n.Password); err != nil {
			return Account{}, err
		}
	}
	row, err := store.New(db).InsertAccount(ctx, store.InsertAccountParams{
		Username: username, UsernameKey: text.Key(username), UsernameShape: new(text.Shape(username)),
		Email: email, PasswordHash: hash, Role: string(role),
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return Account{}, ErrTaken
	} else if err != nil {
		return Account{}, fmt.Errorf("create account %q: %w", username, err)
	}
	return Account{ID: row.ID, Username: username, Email: email, Role: role, CreatedAt: row.CreatedAt}, nil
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
	return fromRow(row), nil
}

func fromRow(row store.AccountDetail) Account {
	return Account{
		ID: row.ID, Username: row.Username, Email: row.Email,
		Role: rules.Role(row.Role), TOTP: row.Totp, CreatedAt: row.CreatedAt, Epoch: row.Epoch,
	}
}

// SetEmail changes or, if email is empty, removes an account's address. Reset
// links sent to the old one stop working.
func SetEmail(ctx context.Context, db store.DBTX, id int64, email string) error {
	email, err := parseEmail(email)
	if err != nil {
		return err
	}
	if err := store.New(db).UpdateAccountEmail(ctx, id, email); err != nil {
		return fmt.Errorf("set the email of account %d: %w", id, err)
	}
	return nil
}

func parseEmail(s string) (string, error) {
	if s = strings.TrimSpace(s); s == "" {
		return "", nil
	}
	if parsed, err := mail.ParseAddress(s); err != nil || parsed.Address != s || len(s) > maxEmail || text.Clean(s) != s {
		return "", refusal.Invalid("email", "Enter an address like name@example.com.")
	}
	return s, nil
}

// Sweep deletes expired sessions, links and counters, and old login history.
func Sweep(ctx context.Context, db store.DBTX) error {
	if err := store.New(db).SweepAccounts(ctx, loginDays); err != nil {
		return fmt.Errorf("sweep sessions: %w", err)
	}
	return refusal.SweepRateLimits(ctx, db)
}
