package moderation

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/netip"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
)

// setupLifetime is how long a set-up token works. It is printed, and logs are kept.
const setupLifetime = 24 * time.Hour

var errSetupOver = refusal.NotFound("This link has been used or has expired. " +
	"If there is no admin yet, Waystone prints a new link when it starts.")

// NewSetupToken returns a token that creates the first admin, or "" if there is
// an admin already.
func NewSetupToken(ctx context.Context, db store.DBTX) (string, error) {
	q := store.New(db)
	exists, err := q.AnyAdmin(ctx)
	if err != nil {
		return "", fmt.Errorf("look for an admin: %w", err)
	} else if exists {
		return "", nil
	}
	token := rand.Text()
	if err := q.InsertSetupLink(ctx, hashToken(token), int64(setupLifetime.Seconds())); err != nil {
		return "", fmt.Errorf("store the set-up link: %w", err)
	}
	return token, nil
}

// CheckSetupToken refuses a token that [CreateFirstAdmin] would refuse.
func CheckSetupToken(ctx context.Context, db store.DBTX, token string) error {
	good, err := store.New(db).SetupLinkIsGood(ctx, hashToken(token))
	if err != nil {
		return fmt.Errorf("check the set-up link: %w", err)
	} else if !good {
		return errSetupOver
	}
	return nil
}

// CreateFirstAdmin spends a set-up token, and with it all others, on an admin.
func CreateFirstAdmin(ctx context.Context, pool *pgxpool.Pool, token string, n account.New, from netip.Addr) (admin account.Account, err error) {
	// Checked first too, so that a stranger's guess holds up no staff action.
	if err := CheckSetupToken(ctx, pool, token); err != nil {
		return admin, err
	}
	n.Role = rules.Admin
	err = pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		q := store.New(tx)
		if err := q.LockStaffActions(ctx); err != nil {
			return fmt.Errorf("wait for other set-ups: %w", err)
		}
		if err := CheckSetupToken(ctx, tx, token); err != nil {
			return err
		}
		if admin, err = account.Create(ctx, tx, n); err != nil {
			return err
		}
		if err := q.DeleteSetupLinks(ctx); err != nil {
			return fmt.Errorf("spend the set-up link: %w", err)
		}
		return Audit(ctx, tx, Entry{
			Actor: admin.Username, Address: from, Action: "account.create",
			Target: admin.Username, AccountID: admin.ID, Detail: "the first admin, by the set-up link",
		})
	})
	return admin, err
}

func hashToken(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}
