package operation

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/backend"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/store"
)

// A Request is one call of an operation, as it can be sent to another process.
type Request struct {
	// ID is new for each call.
	ID string
	// Name is as in "mail.send".
	Name string
	// CharacterID is 0 for nobody.
	CharacterID int64
	// Key is the caller's, and may be empty.
	Key       string
	Arguments []byte
}

// NewRequest returns a request, or why key cannot be one.
func NewRequest(name string, characterID int64, key string, args []byte) (Request, error) {
	if key != "" && !ledger.Storable(key) {
		return Request{}, fmt.Errorf("the key of a call of %s must be at most 200 bytes of text", name)
	}
	return Request{rand.Text(), name, characterID, key, args}, nil
}

// storedKey is the same for all calls that count as one.
func (r Request) storedKey() string {
	if r.Key == "" {
		return r.ID
	}
	return fmt.Sprintf("%s %d %s", r.Name, r.CharacterID, r.Key)
}

// A Call is a request with all that is needed to run it.
type Call struct {
	Request
	Plugin Plugin
	Run    backend.RunOperation
	// Sent is set if the request is a row, which its caller may withdraw: see [Send].
	Sent bool
	// Fence is that of the lease on the character.
	Fence int64
	// Allowed are the moves into and out of the bag that the zone's hooks have passed.
	Allowed []ledger.Move
	// Unchecked is set while the zone has yet to see the result, whatever the moves.
	Unchecked bool
}

// An Outcome is what came of a call.
type Outcome struct {
	Result []byte
	// Receipt has the moves into and out of the bag, and if there were any, the bag.
	Receipt ledger.Receipt

	attempt     string
	afterCommit []func()
}

func repeated(earlier store.GetOperationRow) Outcome {
	return Outcome{Result: earlier.Result, Receipt: ledger.Receipt{Repeated: true}}
}

// Committed runs what was waiting for the commit.
func (o Outcome) Committed() {
	for _, fn := range o.afterCommit {
		fn()
	}
}

// An UncheckedError means that a call is to be rolled back, and made again once the
// zone has allowed Moves and Result.
type UncheckedError struct {
	Moves  []ledger.Move
	Result []byte
}

func (*UncheckedError) Error() string { return "the moves have yet to pass the hooks" }

// ErrWithdrawn means that a sent request has been run, or that its caller has given up.
var ErrWithdrawn = errors.New("the request is no longer waiting")

// Attempt runs a call within db, which must be rolled back after any error.
func Attempt(ctx context.Context, db pgx.Tx, call Call) (Outcome, error) {
	q, outcome := store.New(db), Outcome{attempt: rand.Text()}
	t := &tx{DB: db, plugin: call.Plugin, book: ledger.NewBook(db, outcome.attempt, call.Name), ownsBag: call.CharacterID != 0}
	if t.ownsBag {
		var row store.LockOperationCharacterRow
		var err error
		if t.character, row, err = lockCharacter(ctx, q, call.CharacterID); err != nil {
			return Outcome{}, err
		} else if row.Deleted {
			return Outcome{}, game.ErrNoCharacter
		} else if row.Fence != call.Fence {
			return Outcome{}, ledger.ErrFenced
		}
	}
	if call.Sent {
		if taken, err := q.TakeOperationRequest(ctx, call.ID); err != nil {
			return Outcome{}, err
		} else if taken == 0 {
			return Outcome{}, ErrWithdrawn
		}
	}
	if earlier, done, err := takeKey(ctx, q, call.Request, outcome.attempt); err != nil || done {
		return repeated(earlier), err
	}

	err := t.run(ctx, func(ctx context.Context) (err error) {
		outcome.Result, err = call.Run(ctx, t, call.Arguments)
		return err
	})
	if err != nil {
		return Outcome{}, err
	}
	if call.Unchecked || len(t.bagMoves) > 0 && !slices.EqualFunc(t.bagMoves, call.Allowed, sameToHooks) {
		return Outcome{}, &UncheckedError{t.bagMoves, outcome.Result}
	}
	if len(t.bagMoves) > 0 {
		bag, err := t.book.Goods(ctx, ledger.Holder{CharacterID: call.CharacterID})
		if err != nil {
			return Outcome{}, err
		}
		outcome.Receipt = ledger.Receipt{Bags: map[int64]ledger.Goods{call.CharacterID: bag}, Moves: t.bagMoves}
	}
	outcome.afterCommit = t.afterCommit
	return outcome, q.FinishOperation(ctx, outcome.Result, call.storedKey())
}

func lockCharacter(ctx context.Context, q *store.Queries, id int64) (game.Identity, store.LockOperationCharacterRow, error) {
	row, err := q.LockOperationCharacter(ctx, id)
	if errors.Is(err, pgx.ErrNoRows) {
		err = game.ErrNoCharacter
	}
	return game.Identity{CharacterID: id, AccountID: row.AccountID, Name: row.Name, World: row.World}, row, err
}

// takeKey holds r's key until the transaction ends, or returns the attempt that has
// committed with it.
func takeKey(ctx context.Context, q *store.Queries, r Request, attempt string) (earlier store.GetOperationRow, done bool, err error) {
	taken, err := q.BeginOperation(ctx, store.BeginOperationParams{Key: r.storedKey(), CharacterID: r.CharacterID, Attempt: attempt, Expires: r.Key == ""})
	if err != nil || taken > 0 {
		return earlier, false, err
	}
	earlier, err = q.GetOperation(ctx, r.storedKey())
	return earlier, err == nil, err
}

// sameToHooks compares two moves but for the numbers of vaults and of new items, since a
// sequence gives each attempt others.
func sameToHooks(a, b ledger.Move) bool {
	type summary struct {
		item, vault         string
		count, from, unique int64
	}
	summarize := func(m ledger.Move) summary {
		s := summary{item: m.Item, count: m.Count, from: m.From}
		s.vault, _, _ = strings.Cut(m.FromVault+m.ToVault, ":")
		if m.Unique != nil && m.From == ledger.World && m.FromVault == "" {
			s.unique = -1
		} else if m.Unique != nil {
			s.unique = m.Unique.ID
		}
		return s
	}
	return summarize(a) == summarize(b)
}
