package game

import (
	"context"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// A Querier is a transaction or a [DB], for the calls that can be part of either.
type Querier interface {
	Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
}

// Whereabouts say who a character is, and where, as other players may know it.
type Whereabouts struct {
	CharacterID int64
	AccountID   int64
	// Name is spelled as its owner spells it.
	Name  string
	World string
	// Online stays true through a hand-over, and is false for a character that
	// appears offline: see [Directory.SetAppearsOffline].
	Online bool
	// Zone is empty unless Online. It follows a journey within a few seconds.
	Zone string
	// Deleted is set for a character that is deleted, whether or not it can be
	// restored. Only CharacterID is set beside it.
	Deleted bool
}

// A Directory answers questions about characters on any node or offline. It is part
// of [Server]. Every method waits for the database, so in a zone use [Zone.Locate],
// [Player.Watch], [Player.Muted] and [Player.Ignores].
//
// Inside a transaction, give that as db. Otherwise db may be nil.
type Directory interface {
	// Locate finds a character by name, in any world if world is empty. An unknown
	// or deleted one gives [ErrNoCharacter].
	Locate(ctx context.Context, db Querier, world, name string) (Whereabouts, error)
	// Presence returns an entry for each character, in the order given.
	Presence(ctx context.Context, db Querier, characterIDs ...int64) ([]Whereabouts, error)
	// Muted returns the mute on an account, if one is in force.
	Muted(ctx context.Context, db Querier, accountID int64) (Mute, bool, error)
	// LimitedGuest is [Player.LimitedGuest] for any account.
	LimitedGuest(ctx context.Context, db Querier, accountID int64) (bool, error)
	// Ignores reports whether the first account ignores the second.
	Ignores(ctx context.Context, db Querier, accountID, otherID int64) (bool, error)

	// AppearsOffline returns a character's choice. Show it to nobody else.
	AppearsOffline(ctx context.Context, db Querier, characterID int64) (bool, error)
	// SetAppearsOffline makes a character's [Whereabouts] say that it is offline
	// even while it plays, or ends that. The choice is saved.
	SetAppearsOffline(ctx context.Context, db Querier, characterID int64, offline bool) error
}

// OwnInstance returns the key of the private instance that a private portal leads a
// character to: see [Destination.Instance].
func OwnInstance(characterID int64) string { return "character-" + strconv.FormatInt(characterID, 10) }

// MaxWatched is how many characters one [Player.Watch] can follow.
const MaxWatched = 2000

// Denial tells a muted player why they cannot speak, and for how long.
func (m Mute) Denial() error {
	if m.Until.IsZero() {
		return Deny("You are muted: %s", m.Reason)
	}
	return Deny("You are muted until %s UTC: %s", m.Until.UTC().Format(time.DateTime), m.Reason)
}
