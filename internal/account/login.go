package account

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/clientip"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
)

// Only failures count, so a crowd behind one address can all log in.
var (
	failuresByName    = refusal.RateLimit{Name: "login", Count: 10, Window: 15 * time.Minute, Message: "Too many failed logins."}
	failuresByAddress = refusal.RateLimit{Name: "login-from", Count: 50, Window: 15 * time.Minute, Message: "Too many failed logins."}
)

// failures counts the failed logins that this process has recorded.
var failures atomic.Int64

var errWrongLogin = &refusal.Error{
	Kind: refusal.KindUnauthenticated, Code: "wrong_login", Message: "The username or the password is wrong.",
}

// A Port is one of the two HTTP ports. A session is good on one of them only.
type Port string

// The ports.
const (
	PortalPort Port = "portal"
	AdminPort  Port = "admin"
)

// An Origin is where a login comes from.
type Origin struct {
	Port      Port
	Address   netip.Addr
	UserAgent string
	// Provider is what the login came through, or empty for a password.
	Provider string
	// Proved is set if a provider has just vouched for the person: see [Identity.Proved].
	Proved bool
}

// Authenticate checks a password. If the account has TOTP set, the caller must
// also pass [CheckCode] before it starts a session. An unknown name gets the same
// refusals as a wrong password, after the same work.
func Authenticate(ctx context.Context, pool *pgxpool.Pool, username, password string, from Origin) (Account, error) {
	row, err := rowByName(ctx, pool, username)
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return Account{}, fmt.Errorf("read account: %w", err)
	}
	a := attempt{pool: pool, from: from, subject: nameSubject(text.Key(username))}
	network := clientip.Network(from.Address)
	if a.known, err = store.New(pool).HasLoggedInFrom(ctx, row.ID, network); err != nil {
		return Account{}, fmt.Errorf("read login history: %w", err)
	} else if a.known {
		a.subject += "@" + network.String()
	}
	failuresBefore := failures.Load()
	if err := a.checkLimits(ctx); err != nil {
		return Account{}, err
	}

	err = hashers.do(ctx, network, func() error {
		// Guesses sent all at once each passed the check above before the first was
		// counted. If nothing has failed since, a hasher need not wait on the database.
		if failures.Load() != failuresBefore {
			if err := a.checkLimits(ctx); err != nil {
				return err
			}
		}
		if !matches(row.PasswordHash, password) {
			return a.fail(ctx, row.ID)
		}
		return nil
	})
	if err != nil {
		return Account{}, err
	}

	// The password may have been changed while this login waited its turn.
	now, err := store.New(pool).AccountByID(ctx, row.ID)
	if err == nil && now.PasswordHash != row.PasswordHash {
		return Account{}, errWrongLogin
	}
	return found(now, err)
}

type attempt struct {
	pool    *pgxpool.Pool
	from    Origin
	subject string
	// known is set if the account has logged in from this network before. It then has
	// an allowance of its own there, which is used up neither by strangers who try its
	// name nor by neighbours who fail with other names.
	known bool
}

func (a attempt) checkLimits(ctx context.Context) error {
	if !a.known {
		if err := failuresByAddress.Check(ctx, a.pool, a.from.Address); err != nil {
			return err
		}
	}
	return failuresByName.Check(ctx, a.pool, a.subject)
}

// fail counts a wrong password, and returns the refusal for it.
func (a attempt) fail(ctx context.Context, accountID int64) error {
	// Hanging up must not make a guess free.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	defer failures.Add(1)
	err := pgx.BeginFunc(ctx, a.pool, func(tx pgx.Tx) error {
		if err := failuresByAddress.Add(ctx, tx, a.from.Address); err != nil {
			return err
		}
		if err := failuresByName.Add(ctx, tx, a.subject); err != nil {
			return err
		}
		return recordFailure(ctx, tx, accountID, a.from)
	})
	if err != nil {
		return err
	}
	return errWrongLogin
}

func recordFailure(ctx context.Context, db store.DBTX, accountID int64, from Origin) error {
	err := store.New(db).RecordLogin(ctx, store.RecordLoginParams{AccountID: accountID, Address: from.Address, Port: string(from.Port), Provider: from.Provider})
	if err != nil {
		return fmt.Errorf("record a failed login: %w", err)
	}
	return nil
}

// nameSubject is a hash, because what was typed as a name may be of any length,
// and is sometimes the password.
func nameSubject(key string) string { return fmt.Sprintf("%x", digest(key)[:16]) }
