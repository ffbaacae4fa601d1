package account

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/mail"
	"strings"
	"time"

	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
)

const (
	// maxEmail is the longest address that SMTP carries, in bytes.
	maxEmail             = 254
	verificationLifetime = 24 * time.Hour
)

// Anyone can type anyone's address, so the mails are limited by where they go, and
// also by who asks for them.
var (
	verificationsTo = refusal.RateLimit{Name: "verify-to", Count: 3, Window: time.Hour, Message: "That address has been sent several links."}
	verificationsBy = refusal.RateLimit{Name: "verify", Count: 10, Window: time.Hour, Message: "You have asked for many links."}
)

// SetEmail changes or, if email is empty, removes an account's address. Links sent to
// the old one stop working, and the new one is asked to verify itself.
func SetEmail(ctx context.Context, db store.DBTX, a Account, email string) error {
	email, err := parseEmail(email)
	if err != nil || email == a.Email {
		return err
	}
	if err := store.New(db).UpdateAccountEmail(ctx, a.ID, email); err != nil {
		return fmt.Errorf("set the email of account %d: %w", a.ID, err)
	}
	return offerVerification(ctx, db, Account{ID: a.ID, Email: email})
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

// RequestVerification queues a mail with a link that verifies an account's address.
func RequestVerification(ctx context.Context, db store.DBTX, a Account) error {
	if a.Email == "" || a.EmailVerified {
		return refusal.Conflict("", "There is no email address to verify.")
	}
	if err := verificationsBy.Take(ctx, db, a.ID); err != nil {
		return err
	}
	if err := verificationsTo.Take(ctx, db, nameSubject(strings.ToLower(a.Email))); err != nil {
		return err
	}
	if err := store.New(db).QueueVerificationMail(ctx, a.ID); err != nil {
		return fmt.Errorf("queue a verification mail: %w", err)
	}
	return nil
}

// offerVerification is RequestVerification for an address that was just stored. If it
// is refused the address still stands, and its owner can ask again.
func offerVerification(ctx context.Context, db store.DBTX, a Account) error {
	err := RequestVerification(ctx, db, a)
	if _, refused := refusal.As(err); refused {
		return nil
	}
	return err
}

// IssueVerification returns a token that [Verify] takes once, for a day.
func IssueVerification(ctx context.Context, db store.DBTX, a Account) (string, error) {
	token := rand.Text()
	err := store.New(db).InsertEmailVerification(ctx, store.InsertEmailVerificationParams{
		Hash: digest(token), AccountID: a.ID, Email: a.Email, Seconds: verificationLifetime.Seconds(),
	})
	if err != nil {
		return "", fmt.Errorf("issue a verification for account %d: %w", a.ID, err)
	}
	return token, nil
}

// Verify marks an account's address as verified. It takes the account's login as well
// as the token, so the stranger who owns a mistyped address can do nothing with the mail.
func Verify(ctx context.Context, db store.DBTX, who Identity, token string) error {
	verified, err := store.New(db).SpendEmailVerification(ctx, who.ID, digest(token))
	if err != nil {
		return fmt.Errorf("verify the email of account %d: %w", who.ID, err)
	} else if verified == 0 {
		return refusal.NotFound("This link has expired, has been used, or is not for " + who.Username + ". Ask for a new one on your account's page.")
	}
	return nil
}
