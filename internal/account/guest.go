package account

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/store"
)

// Guests says whether people may play as guests, and what guests may do.
type Guests string

// The choices of [Guests].
const (
	// GuestsLimited keeps guests from what plugins reserve for full accounts.
	GuestsLimited   Guests = "limited"
	GuestsUnlimited Guests = "unlimited"
	// GuestsOff makes no more. Those that exist are limited, and can log in to claim their accounts.
	GuestsOff Guests = "off"
)

// guestPrefix lets secret scanners recognise a guest's credential.
const guestPrefix = "wsg_"

var (
	// Enough for a few classes behind one address.
	newGuests = refusal.RateLimit{Name: "guest", Count: 100, Window: time.Hour, Message: "Too many guests from your network."}
	// Each try costs a hash.
	claims = refusal.RateLimit{Name: "claim", Count: 30, Window: 15 * time.Minute, Message: "Too many tries."}

	errNoGuests = &refusal.Error{Kind: refusal.KindForbidden, Code: "guests_off", Message: "This game takes no guests. Create an account to play."}
	errNotGuest = &refusal.Error{Kind: refusal.KindConflict, Code: "not_guest", Message: "This account is not a guest's."}
	// ErrClaimFirst refuses what only a full account can have.
	ErrClaimFirst = &refusal.Error{Kind: refusal.KindConflict, Code: "guest", Message: "This is a guest's account. It must be claimed first."}
)

// GuestLogin returns the login that a guest's credential stands for.
func GuestLogin(credential string) Login {
	return Login{Provider: GuestProvider, Subject: fmt.Sprintf("%x", digest(credential))}
}

// RegisterGuest makes a guest, and returns the credential with which it logs in.
func RegisterGuest(ctx context.Context, pool *pgxpool.Pool, invitation string, from netip.Addr) (_ Account, credential string, _ error) {
	credential = guestPrefix + rand.Text()
	a, err := Register(ctx, pool, Newcomer{Login: GuestLogin(credential), Invitation: invitation, Address: from})
	return a, credential, err
}

// Claim makes a guest's account a full one, with a name, a password and perhaps an address.
// It keeps its id, and so all that it has, and its sessions. Its credential stops working.
func Claim(ctx context.Context, pool *pgxpool.Pool, who Identity, username, password, email string) (a Account, err error) {
	if !who.Guest {
		return Account{}, errNotGuest
	}
	if err := claims.Take(ctx, pool, who.ID); err != nil {
		return Account{}, err
	}
	row, err := prepare(ctx, New{Username: username, Password: password, Email: email})
	if err != nil {
		return Account{}, err
	}
	err = changeLogins(ctx, pool, who, func(tx pgx.Tx, now Account, _ []LinkedLogin) error {
		if !now.Guest {
			return errNotGuest
		}
		if err := rename(ctx, tx, who.ID, row); err != nil {
			return err
		}
		if err := store.New(tx).UpdateAccountPassword(ctx, row.PasswordHash, who.ID); err != nil {
			return fmt.Errorf("claim account %d: %w", who.ID, err)
		}
		if err := SetEmail(ctx, tx, now, row.Email); err != nil {
			return err
		}
		if err := endGuest(ctx, tx, who.ID); err != nil {
			return err
		}
		a, err = ByID(ctx, tx, who.ID)
		return err
	})
	return a, err
}

// nameAfter gives a guest's account the name that l would have given to a new one.
func nameAfter(ctx context.Context, tx pgx.Tx, id int64, l Login) error {
	return Newcomer{Login: l}.tryUsernames(func(username string) error {
		row, err := prepare(ctx, New{Username: username, NoPassword: true})
		if err != nil {
			return err
		}
		return rename(ctx, tx, id, row)
	})
}

// rename gives an account the name in row. If that is taken, tx can go on.
func rename(ctx context.Context, tx pgx.Tx, id int64, row store.InsertAccountParams) error {
	err := pgx.BeginFunc(ctx, tx, func(savepoint pgx.Tx) error {
		return store.New(savepoint).RenameAccount(ctx, store.RenameAccountParams{
			ID: id, Username: row.Username, UsernameKey: row.UsernameKey, UsernameShape: row.UsernameShape,
		})
	})
	if postgres.Duplicate(err) {
		return ErrTaken
	} else if err != nil {
		return fmt.Errorf("rename account %d: %w", id, err)
	}
	return nil
}

// endGuest makes an account that has got a login of its own a full one, if it is not yet.
func endGuest(ctx context.Context, tx pgx.Tx, id int64) error {
	ended, err := store.New(tx).EndGuest(ctx, id)
	if err == nil && ended > 0 {
		err = recheckIfPlaying(ctx, tx, id)
	}
	if err != nil {
		return fmt.Errorf("make account %d a full one: %w", id, err)
	}
	return nil
}

// SetPolicy stores p. If that changes what guests may do, those who are playing follow at once.
func SetPolicy(ctx context.Context, tx pgx.Tx, old, p Policy) error {
	var modeErr, guestsErr error
	if r := p.Registration; r != Open && r != ByInvitation && r != Closed {
		modeErr = refusal.Invalid("registration", "Registration must be open, invitation or closed.")
	}
	if g := p.Guests; g != GuestsLimited && g != GuestsUnlimited && g != GuestsOff {
		guestsErr = refusal.Invalid("guests", "Guests must be limited, unlimited or off.")
	}
	if err := errors.Join(modeErr, guestsErr); err != nil {
		return err
	}
	q := store.New(tx)
	if err := q.SetRegistration(ctx, string(p.Registration), string(p.Guests)); err != nil {
		return fmt.Errorf("store who may register: %w", err)
	}
	if (old.Guests == GuestsUnlimited) == (p.Guests == GuestsUnlimited) {
		return nil
	}
	playing, err := q.ListPlayingGuests(ctx)
	if err != nil {
		return fmt.Errorf("list the guests who are playing: %w", err)
	}
	for _, id := range playing {
		if _, err := command.Queue(ctx, tx, command.Recheck{AccountID: id}); err != nil {
			return err
		}
	}
	return nil
}
