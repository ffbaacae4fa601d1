package account

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
)

// The length of a password, in characters.
const (
	MinPassword = 8
	MaxPassword = 256
)

// resetLifetime is how long a password reset link works.
const resetLifetime = time.Hour

// maxAccountsPerEmail is how many accounts that share an address get a link.
const maxAccountsPerEmail = 5

// confirmations keeps a stolen session from being used to guess the password.
var confirmations = refusal.RateLimit{Name: "confirm", Count: 10, Window: 15 * time.Minute, Message: "Too many wrong passwords."}

var (
	errResetSpent = refusal.NotFound("This link has expired or has been used. Ask for a new one.")
	errLogInAgain = &refusal.Error{
		Kind: refusal.KindForbidden, Code: "log_in_again", Message: "To show that it is you, log in again, and then do this within ten minutes.",
	}
)

func checkPassword(password, username string) error {
	switch n := utf8.RuneCountInString(password); {
	case n < MinPassword:
		return refusal.Invalid("password", fmt.Sprintf("The password must have at least %d characters.", MinPassword))
	case n > MaxPassword:
		return refusal.Invalid("password", fmt.Sprintf("The password must have at most %d characters.", MaxPassword))
	case !utf8.ValidString(password):
		return refusal.Invalid("password", "The password must be UTF-8 text.")
	case strings.ContainsFunc(password, func(r rune) bool { return unicode.IsControl(r) && r != '\t' }):
		return refusal.Invalid("password", "The password must be one line, without control characters: no login form could take it.")
	case text.SameName(password, username):
		return refusal.Invalid("password", "The password must not be the username.")
	}
	return nil
}

// Confirm checks the password of someone who is logged in, before a change that
// a passer-by at their screen must not be able to make. Someone who has none must have
// just logged in, unless they are a guest, whose computer is all the proof there is.
func Confirm(ctx context.Context, db store.DBTX, who Identity, password string) error {
	if !who.HasPassword {
		if who.Proved || who.Guest {
			return nil
		}
		return errLogInAgain
	}
	id := who.ID
	if err := confirmations.Take(ctx, db, id); err != nil {
		return err
	}
	row, err := store.New(db).AccountByID(ctx, id)
	if _, err := found(row, err); err != nil {
		return err
	}
	err = hashers.do(ctx, netip.Prefix{}, func() error {
		if !matches(row.PasswordHash, password) {
			return refusal.Invalid("current_password", "That is not your password.")
		}
		return nil
	})
	if err != nil {
		return err
	}
	return confirmations.Clear(ctx, db, id)
}

// ChangePassword sets a new password or a first one, and ends every session but the caller's.
func ChangePassword(ctx context.Context, pool *pgxpool.Pool, who Identity, current, password string) error {
	if who.Guest {
		return ErrClaimFirst
	}
	if err := checkPassword(password, who.Username); err != nil {
		return err
	}
	if err := Confirm(ctx, pool, who, current); err != nil {
		return err
	}
	hash, err := hashPassword(ctx, password)
	if err != nil {
		return err
	}
	return pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error { return storePassword(ctx, tx, who, hash) })
}

func storePassword(ctx context.Context, tx pgx.Tx, who Identity, hash string) error {
	if err := EndOtherSessions(ctx, tx, who); err != nil {
		return err
	}
	if err := store.New(tx).UpdateAccountPassword(ctx, hash, who.ID); err != nil {
		return fmt.Errorf("set the password of account %d: %w", who.ID, err)
	}
	return nil
}

// Reachable returns the accounts whose address may be sent a reset link, and that are named
// by login, which is a username or that address.
func Reachable(ctx context.Context, db store.DBTX, login string) ([]Account, error) {
	if !strings.Contains(login, "@") {
		account, err := ByName(ctx, db, login)
		if errors.Is(err, ErrNotFound) || (err == nil && !account.EmailResets) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		return []Account{account}, nil
	}
	rows, err := store.New(db).AccountsByEmail(ctx, text.Clean(login), maxAccountsPerEmail)
	if err != nil {
		return nil, fmt.Errorf("find accounts by email: %w", err)
	}
	accounts := make([]Account, len(rows))
	for i, row := range rows {
		accounts[i] = FromRow(row)
	}
	return accounts, nil
}

// IssueReset returns a token that [Reset] takes once, for an hour.
func IssueReset(ctx context.Context, db store.DBTX, id int64) (string, error) {
	token := rand.Text()
	err := store.New(db).InsertPasswordReset(ctx, store.InsertPasswordResetParams{
		Hash: digest(token), AccountID: id, Seconds: resetLifetime.Seconds(),
	})
	if err != nil {
		return "", fmt.Errorf("issue a password reset for account %d: %w", id, err)
	}
	return token, nil
}

// ByReset returns the account that a reset token is for, without spending it.
func ByReset(ctx context.Context, db store.DBTX, token string) (Account, error) {
	account, err := found(store.New(db).AccountByPasswordReset(ctx, digest(token)))
	if errors.Is(err, ErrNotFound) {
		return Account{}, errResetSpent
	}
	return account, err
}

// Reset spends a reset token on a new password, and ends all the account's
// sessions. The second factor stays on: a stolen mailbox must not be enough.
func Reset(ctx context.Context, pool *pgxpool.Pool, token, password string) error {
	account, err := ByReset(ctx, pool, token)
	if err != nil {
		return err
	}
	if err := checkPassword(password, account.Username); err != nil {
		return err
	}
	hash, err := hashPassword(ctx, password)
	if err != nil {
		return err
	}
	return pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		spent, err := store.New(tx).SpendPasswordReset(ctx, digest(token))
		if err != nil {
			return fmt.Errorf("spend a password reset: %w", err)
		} else if spent == 0 {
			return errResetSpent
		}
		return replacePassword(ctx, tx, account, hash)
	})
}

// Recover lets someone who has lost everything back in, with a new password, no
// second factor and no sessions. It is for whoever runs the server.
func Recover(ctx context.Context, tx pgx.Tx, a Account, password string) error {
	if err := checkPassword(password, a.Username); err != nil {
		return err
	}
	hash, err := hashPassword(ctx, password)
	if err != nil {
		return err
	}
	if err := DisableTOTP(ctx, tx, a); err != nil {
		return err
	}
	return replacePassword(ctx, tx, a, hash)
}

// replacePassword stores the hash of a password that follows a forgotten one, and
// forgives the failed logins that the forgetting caused.
func replacePassword(ctx context.Context, tx pgx.Tx, a Account, hash string) error {
	if err := failuresByName.Clear(ctx, tx, nameSubject(text.Key(a.Username))); err != nil {
		return err
	}
	// Staff may let in a guest who has lost their credential.
	if err := endGuest(ctx, tx, a.ID); err != nil {
		return err
	}
	return storePassword(ctx, tx, Identity{Account: a}, hash)
}
