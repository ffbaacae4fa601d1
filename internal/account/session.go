package account

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
)

const (
	// maxSessions is how many sessions an account keeps. One more ends the oldest.
	maxSessions  = 500
	maxUserAgent = 300
	// tokenPrefix lets secret scanners recognise an API token.
	tokenPrefix = "wst_"
)

// ErrNoSession means that a session has ended, or never was.
var ErrNoSession = refusal.Unauthenticated("The session has ended, or is not for this port. Log in again.")

// ErrEnded is what [EndSession] says of a session that is not there to end.
var ErrEnded = refusal.NotFound("That session has already ended.")

// Lifetime is how long a session on the port lasts, from its login.
func (p Port) Lifetime() time.Duration {
	if p == AdminPort {
		return 12 * time.Hour
	}
	return 30 * 24 * time.Hour
}

// An Identity is an account as it is now, and the session that it came through.
// The zero Identity is a visitor who is not logged in.
type Identity struct {
	Account
	SessionID int64 `json:"-"`
	// Proved is set for ten minutes after a provider has vouched for whoever has the session.
	Proved bool `json:"-"`
}

// A Token is an API token. Only its hash is stored.
type Token struct {
	Token     string    `json:"token"`
	ExpiresAt time.Time `json:"expires_at"`
}

// A Session is a logged-in browser or an API token, as its owner sees it.
type Session struct {
	ID        int64      `json:"id,string"`
	Port      Port       `json:"port"`
	API       bool       `json:"api"`
	Current   bool       `json:"current"`
	Address   netip.Addr `json:"address"`
	UserAgent string     `json:"user_agent"`
	CreatedAt time.Time  `json:"created_at"`
	SeenAt    time.Time  `json:"seen_at"`
}

// StartSession records a browser's login and returns the session's id, which the
// caller keeps on the server. a is the account as it was when it proved itself: if
// it has been logged out everywhere since, the session opens nothing.
func StartSession(ctx context.Context, db store.DBTX, a Account, from Origin) (int64, error) {
	row, err := insertSession(ctx, db, a, from, nil)
	return row.ID, err
}

// IssueToken is [StartSession] for a program, and returns its API token.
func IssueToken(ctx context.Context, db store.DBTX, a Account, from Origin) (Token, error) {
	token := tokenPrefix + rand.Text()
	row, err := insertSession(ctx, db, a, from, digest(token))
	if err != nil {
		return Token{}, err
	}
	return Token{Token: token, ExpiresAt: row.ExpiresAt}, nil
}

func insertSession(ctx context.Context, db store.DBTX, a Account, from Origin, tokenHash []byte) (store.InsertSessionRow, error) {
	row, err := store.New(db).InsertSession(ctx, store.InsertSessionParams{
		AccountID: a.ID, Epoch: a.Epoch, Port: string(from.Port), TokenHash: tokenHash, Address: from.Address,
		UserAgent: text.Clean(from.UserAgent[:min(len(from.UserAgent), maxUserAgent)]),
		Seconds:   from.Port.Lifetime().Seconds(), Keep: maxSessions - 1, Provider: from.Provider, Proved: from.Proved,
	})
	if err != nil {
		return row, fmt.Errorf("start a session for account %d: %w", a.ID, err)
	}
	return row, nil
}

// ShareSession returns an API token for who's browser session itself, for a game that runs in
// that browser. So logging out of either logs out both, and a reload adds no session. The
// token is made from the browser's cookie, which gives all its tabs the same one.
func ShareSession(ctx context.Context, db store.DBTX, who Identity, cookie string) (string, error) {
	token := tokenPrefix + hex.EncodeToString(digest("shared with a game "+cookie))
	if shared, err := store.New(db).ShareSession(ctx, who.SessionID, digest(token)); err != nil {
		return "", fmt.Errorf("share session %d with a game: %w", who.SessionID, err)
	} else if shared == 0 {
		return "", ErrNoSession
	}
	return token, nil
}

// BySession returns who has a browser session, or [ErrNoSession].
func BySession(ctx context.Context, db store.DBTX, id int64, from Origin) (Identity, error) {
	return identify(ctx, store.New(db), store.FindSessionParams{ID: id, Port: string(from.Port)}, from.Address)
}

// ByToken returns who has an API token, or [ErrNoSession].
func ByToken(ctx context.Context, db store.DBTX, token string, from Origin) (Identity, error) {
	return identify(ctx, store.New(db), store.FindSessionParams{TokenHash: digest(token), Port: string(from.Port)}, from.Address)
}

func identify(ctx context.Context, q *store.Queries, which store.FindSessionParams, addr netip.Addr) (Identity, error) {
	row, err := q.FindSession(ctx, which)
	if errors.Is(err, pgx.ErrNoRows) {
		return Identity{}, ErrNoSession
	} else if err != nil {
		return Identity{}, fmt.Errorf("read session: %w", err)
	}
	if row.Stale {
		if err := q.TouchSession(ctx, row.ID, addr); err != nil {
			return Identity{}, fmt.Errorf("touch session %d: %w", row.ID, err)
		}
	}
	return Identity{Account: FromRow(row.AccountDetail), SessionID: row.ID, Proved: row.Proved}, nil
}

// Identities returns who has each of the sessions now, by session id, in one
// query that writes nothing. Those that have ended are absent.
func Identities(ctx context.Context, db store.DBTX, sessionIDs []int64) (map[int64]Identity, error) {
	rows, err := store.New(db).FindSessions(ctx, sessionIDs)
	if err != nil {
		return nil, fmt.Errorf("read sessions: %w", err)
	}
	identities := make(map[int64]Identity, len(rows))
	for _, row := range rows {
		identities[row.ID] = Identity{Account: FromRow(row.AccountDetail), SessionID: row.ID, Proved: row.Proved}
	}
	return identities, nil
}

// Prove notes that a provider has vouched for who again.
func Prove(ctx context.Context, db store.DBTX, who Identity) error {
	if err := store.New(db).ProveSession(ctx, who.SessionID); err != nil {
		return fmt.Errorf("note the proof of session %d: %w", who.SessionID, err)
	}
	return nil
}

// Sessions lists who's sessions, newest first, from before an id if that is not 0.
// There are at most [maxSessions].
func Sessions(ctx context.Context, db store.DBTX, who Identity, before int64) ([]Session, error) {
	rows, err := store.New(db).ListOwnSessions(ctx, who.ID, before)
	if err != nil {
		return nil, fmt.Errorf("list the sessions of account %d: %w", who.ID, err)
	}
	sessions := make([]Session, len(rows))
	for i, row := range rows {
		sessions[i] = Session{
			ID: row.ID, Port: Port(row.Port), API: row.Api, Current: row.ID == who.SessionID,
			Address: row.Address, UserAgent: row.UserAgent, CreatedAt: row.CreatedAt, SeenAt: row.SeenAt,
		}
	}
	return sessions, nil
}

// EndSession ends one of an account's sessions. That takes the characters which
// joined through it out of the game, and voids their play tokens and tickets.
func EndSession(ctx context.Context, pool *pgxpool.Pool, accountID, sessionID int64) error {
	return pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		ended, err := store.New(tx).DeleteOwnSession(ctx, accountID, sessionID)
		if err != nil {
			return fmt.Errorf("end session %d: %w", sessionID, err)
		} else if ended == 0 {
			return ErrEnded
		}
		return recheckIfPlaying(ctx, tx, accountID)
	})
}

// EndOtherSessions logs an account out everywhere but in who's session, if who has
// one. That takes it out of the game too, and voids its play tokens and tickets and
// any login that is under way.
func EndOtherSessions(ctx context.Context, tx pgx.Tx, who Identity) error {
	if err := endOtherSessions(ctx, tx, who); err != nil {
		return fmt.Errorf("end the sessions of account %d: %w", who.ID, err)
	}
	return nil
}

func endOtherSessions(ctx context.Context, tx pgx.Tx, who Identity) error {
	q := store.New(tx)
	if err := q.RaiseEpoch(ctx, who.ID); err != nil {
		return err
	}
	if who.SessionID != 0 {
		if kept, err := q.CarrySessionOver(ctx, who.SessionID); err != nil {
			return err
		} else if kept == 0 {
			return ErrNoSession // another session ended this one first
		}
	}
	if err := q.DeleteOtherSessions(ctx, who.ID, who.SessionID); err != nil {
		return err
	}
	return recheckIfPlaying(ctx, tx, who.ID)
}

func recheckIfPlaying(ctx context.Context, tx pgx.Tx, accountID int64) error {
	if playing, err := store.New(tx).AccountIsPlaying(ctx, accountID); err != nil || !playing {
		return err
	}
	_, err := command.Queue(ctx, tx, command.Recheck{AccountID: accountID})
	return err
}
