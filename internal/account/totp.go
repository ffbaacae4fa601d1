package account

import (
	"context"
	"crypto/rand"
	"encoding/base32"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/pquerna/otp"
	"github.com/pquerna/otp/hotp"
	"github.com/pquerna/otp/totp"

	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
)

const (
	totpPeriod = 30 // seconds
	// RecoveryCodes is how many recovery codes an account gets.
	RecoveryCodes = 10
)

var codeAttempts = refusal.RateLimit{Name: "code", Count: 10, Window: 15 * time.Minute, Message: "Too many wrong codes."}

const wrongCode = "That code is wrong, or has been used. Try the next one."

var (
	errTOTPOn       = refusal.Conflict("", "Two-factor authentication is already on.")
	errCodeRequired = &refusal.Error{
		Kind: refusal.KindUnauthenticated, Code: "totp_required", Field: "code",
		Message: "Enter the code from your authenticator app, or a recovery code.",
	}
	errWrongCode = &refusal.Error{Kind: refusal.KindUnauthenticated, Code: "wrong_code", Field: "code", Message: wrongCode}
)

// BeginTOTP returns the key to put in an authenticator app, under the name
// issuer. It stays the same, and does nothing, until [EnableTOTP].
func BeginTOTP(ctx context.Context, db store.DBTX, a Account, issuer string) (*otp.Key, error) {
	options := totp.GenerateOpts{Issuer: issuer, AccountName: a.Username}
	key, err := totp.Generate(options)
	if err != nil {
		return nil, fmt.Errorf("generate a TOTP key: %w", err)
	}
	row, err := store.New(db).EnsureAuthenticator(ctx, a.ID, key.Secret())
	if err != nil {
		return nil, fmt.Errorf("store the TOTP key of account %d: %w", a.ID, err)
	} else if row.Confirmed {
		return nil, errTOTPOn
	}
	if options.Secret, err = base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(row.Secret); err != nil {
		return nil, fmt.Errorf("read the TOTP key of account %d: %w", a.ID, err)
	}
	return totp.Generate(options)
}

// EnableTOTP turns the second factor on if code comes from the key that
// [BeginTOTP] gave. It ends who's other sessions, and returns the recovery codes.
func EnableTOTP(ctx context.Context, pool *pgxpool.Pool, who Identity, code string) (recovery []string, err error) {
	err = pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		if who.TOTP {
			return errTOTPOn
		}
		if ok, err := spendAppCode(ctx, store.New(tx), who.ID, plainCode(code)); err != nil {
			return err
		} else if !ok {
			return refusal.Invalid("code", wrongCode)
		}
		who.TOTP = true
		if recovery, err = NewRecoveryCodes(ctx, tx, who.Account); err != nil {
			return err
		}
		return EndOtherSessions(ctx, tx, who)
	})
	return recovery, err
}

// DisableTOTP turns the second factor off, and forgets its key and codes. The game
// servers are told, since a staff role there may depend on it.
func DisableTOTP(ctx context.Context, tx pgx.Tx, a Account) error {
	if err := store.New(tx).DeleteAuthenticator(ctx, a.ID); err != nil {
		return fmt.Errorf("remove the authenticator of account %d: %w", a.ID, err)
	}
	if a.Role == rules.Player {
		return nil
	}
	_, err := command.Queue(ctx, tx, command.Recheck{AccountID: a.ID})
	return err
}

// NewRecoveryCodes replaces an account's recovery codes. Each has 80 random bits.
func NewRecoveryCodes(ctx context.Context, db store.DBTX, a Account) ([]string, error) {
	if !a.TOTP {
		return nil, refusal.Conflict("", "Turn on two-factor authentication first.")
	}
	codes, hashes := make([]string, RecoveryCodes), make([][]byte, RecoveryCodes)
	for i := range codes {
		s := strings.ToLower(rand.Text())
		codes[i] = strings.Join([]string{s[:4], s[4:8], s[8:12], s[12:16]}, "-")
		hashes[i] = digest(plainCode(codes[i]))
	}
	if err := store.New(db).ReplaceRecoveryCodes(ctx, a.ID, hashes); err != nil {
		return nil, fmt.Errorf("store the recovery codes of account %d: %w", a.ID, err)
	}
	return codes, nil
}

// RecoveryCodesLeft returns how many of an account's recovery codes are unused.
func RecoveryCodesLeft(ctx context.Context, db store.DBTX, id int64) (int, error) {
	left, err := store.New(db).CountRecoveryCodes(ctx, id)
	if err != nil {
		return 0, fmt.Errorf("count the recovery codes of account %d: %w", id, err)
	}
	return int(left), nil
}

// CheckCode spends a code from the account's app, or one of its recovery codes.
func CheckCode(ctx context.Context, db store.DBTX, id int64, code string, from Origin) error {
	if code = plainCode(code); code == "" {
		return errCodeRequired
	}
	if err := codeAttempts.Take(ctx, db, id); err != nil {
		return err
	}
	spend := spendRecoveryCode
	if len(code) == otp.DigitsSix.Length() {
		spend = spendAppCode
	}
	if ok, err := spend(ctx, store.New(db), id, code); err != nil {
		return err
	} else if ok {
		return codeAttempts.Clear(ctx, db, id)
	}
	if err := recordFailure(ctx, db, id, from); err != nil {
		return err
	}
	return errWrongCode
}

func spendAppCode(ctx context.Context, q *store.Queries, id int64, code string) (bool, error) {
	secret, err := q.GetAuthenticatorSecret(ctx, id)
	if errors.Is(err, pgx.ErrNoRows) {
		return false, nil
	} else if err != nil {
		return false, fmt.Errorf("read the authenticator of account %d: %w", id, err)
	}
	// One step either way allows for a slow typist and a phone's clock.
	now := time.Now().Unix() / totpPeriod
	for step := now - 1; step <= now+1; step++ {
		if hotp.Validate(code, uint64(step), secret) {
			spent, err := q.SpendAuthenticatorStep(ctx, id, step)
			if err != nil {
				return false, fmt.Errorf("spend a code of account %d: %w", id, err)
			}
			return spent == 1, nil
		}
	}
	return false, nil
}

func spendRecoveryCode(ctx context.Context, q *store.Queries, id int64, code string) (bool, error) {
	spent, err := q.SpendRecoveryCode(ctx, id, digest(code))
	if err != nil {
		return false, fmt.Errorf("spend a recovery code of account %d: %w", id, err)
	}
	return spent == 1, nil
}

// plainCode drops what apps and printouts add to make a code readable.
func plainCode(code string) string {
	return strings.ToLower(strings.ReplaceAll(strings.Join(strings.Fields(text.Normalize(code)), ""), "-", ""))
}
