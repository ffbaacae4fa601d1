package game

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/waystone-mmo/waystone/game/internal/backend"
)

// A Tx is one transaction, in which a plugin's SQL and its moves of items commit
// together or not at all. It is for one goroutine, until the function that was given
// it returns. [Server.SQL], with that function's context, is the same transaction.
type Tx interface {
	Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
	CopyFrom(ctx context.Context, table pgx.Identifier, columns []string, rows pgx.CopyFromSource) (int64, error)
	SendBatch(ctx context.Context, batch *pgx.Batch) pgx.BatchResults

	// Character returns whom the transaction is for, or the zero Identity.
	Character() Identity
	// Bag returns that character's bag, the only one that the transaction can use.
	// Things reach other characters through vaults.
	Bag() Holder
	// LockCharacter returns any character, and keeps it from being deleted until the
	// transaction ends. It fails with [ErrNoCharacter] for one that has been.
	LockCharacter(ctx context.Context, id int64) (Identity, error)

	// Contents returns what a holder has, and keeps others from changing that until the
	// transaction ends.
	Contents(ctx context.Context, holder Holder) (Goods, error)
	// Move passes goods to another holder. After a [Denial], such as [ErrNotEnough],
	// none of them has moved, and the transaction can go on.
	Move(ctx context.Context, from, to Holder, goods Goods) error
	// MakeUnique makes a unique item.
	MakeUnique(ctx context.Context, to Holder, item string, properties map[string]any) (Unique, error)

	// AfterCommit runs fn, which must not wait, if this transaction commits. A crash can
	// come between, so use it only for what may be lost, such as a wake-up.
	AfterCommit(fn func())

	backend.Sealed
}

// An Identity says who a character is.
type Identity struct {
	CharacterID, AccountID int64
	Name, World            string
}

// An Operation is a transaction that a plugin writes once, and that a zone, a web request
// or a job can then run for any character, online or not. A and R, its argument and its
// result, travel as JSON of at most [MaxOperationSize] bytes.
//
// An operation takes its turn among the character's [Transfer]s, on the node that owns
// the character, or for an offline one on any node of its world. Its moves into and out
// of the bag pass the [Before] hooks for Transfer, and are emitted as one.
//
// A key makes it happen once: a later call for the same character with that key only
// returns the first result, or after 7 days the zero value. A call that fails does not
// use up its key. The empty key is always new.
type Operation[A, R any] struct{ backend backend.Operation }

// MaxOperationSize is the most JSON in the argument or the result of an [Operation].
const MaxOperationSize = 64 << 10

// NewOperation registers an operation. name is unique within the plugin. An error from
// run undoes everything, and reaches the caller as it is only if it is a [Denial].
//
// run may be called several times for one call, and all but the last are rolled back: once
// to show the hooks its moves, and again after a deadlock. So it must have no effect
// outside tx, must roll no dice for what it moves, and has 5 seconds.
func NewOperation[A, R any](s Setup, name string, run func(ctx context.Context, tx Tx, args A) (R, error)) Operation[A, R] {
	types := []reflect.Type{reflect.TypeFor[A](), reflect.TypeFor[R]()}
	return Operation[A, R]{s.(backend.DataSetup).Operation(name, types, func(ctx context.Context, tx any, encoded []byte) ([]byte, error) {
		args, err := decodeJSON[A](encoded, nil)
		if err != nil {
			return nil, err
		}
		return encodeJSON(run(ctx, tx.(Tx), args))
	})}
}

// Before runs hook in the character's zone when a call's turn comes, whoever made the call.
// An error cancels it, so this is the place for [Zone.Allow]. Call Before during Setup.
func (o Operation[A, R]) Before(hook func(p Player, args A) error) {
	o.backend.Before(func(player any, encoded []byte) error {
		args, err := decodeJSON[A](encoded, nil)
		if err != nil {
			return err
		}
		return hook(player.(Player), args)
	})
}

// After is Before for a call that has just committed, which a repeat of a key has not.
// This is the place for [Zone.Emit], and for showing the player what has changed.
func (o Operation[A, R]) After(hook func(p Player, args A, result R)) {
	o.backend.After(func(player any, encodedArgs, encodedResult []byte) error {
		args, err := decodeJSON[A](encodedArgs, nil)
		result, err := decodeJSON[R](encodedResult, err)
		if err == nil {
			hook(player.(Player), args, result)
		}
		return err
	})
}

// Action has the zone [Zone.Allow] what build returns before a call commits, and [Zone.Emit]
// it afterwards. Unlike a Before hook, build is given the result that the call would have,
// so the action can tell of what only the database knows, such as a listing's price. Any
// new id in that result is another in the run that commits.
func (o Operation[A, R]) Action(build func(p Player, args A, result R) any) {
	o.backend.Check(func(player any, encodedArgs, encodedResult []byte) error {
		args, err := decodeJSON[A](encodedArgs, nil)
		result, err := decodeJSON[R](encodedResult, err)
		if err != nil {
			return err
		}
		p := player.(Player)
		return p.Zone().Allow(build(p, args, result))
	})
	o.After(func(p Player, args A, result R) { p.Zone().Emit(build(p, args, result)) })
}

// Start runs the operation for a player, from their zone. Once that has been committed,
// or has failed and changed nothing, it calls done, never before Start returns. If done
// is nil, an error goes to [Player.TellError].
func (o Operation[A, R]) Start(p Player, key string, args A, done func(R, error)) {
	if done == nil {
		done = func(_ R, err error) { p.TellError(err) }
	}
	encoded, err := encodeJSON(args, nil)
	o.backend.Start(p, key, encoded, err, func(result []byte, err error) { done(decodeJSON[R](result, err)) })
}

// Run runs the operation for a character, and waits: never call it from a zone's
// goroutine or from a transaction. With the id 0 it runs for nobody, in this process.
//
// It fails with [ErrUnavailable] if no node runs it within 10 seconds. After any error but
// [ErrInDoubt], nothing has changed or will.
func (o Operation[A, R]) Run(ctx context.Context, characterID int64, key string, args A) (result R, err error) {
	encoded, err := encodeJSON(args, nil)
	if err != nil {
		return result, err
	}
	return decodeJSON[R](o.backend.Run(ctx, characterID, key, encoded))
}

// Transact is [Operation.Run] for nobody, with a function that needs no registering. Use it
// for what touches no bag, such as an expiry. The ledger shows name, which also keeps
// its keys apart from others.
func Transact[R any](ctx context.Context, server Server, name, key string, run func(ctx context.Context, tx Tx) (R, error)) (R, error) {
	return decodeJSON[R](server.(backend.DataServer).Transact(ctx, name, key, reflect.TypeFor[R](), func(ctx context.Context, tx any, _ []byte) ([]byte, error) {
		return encodeJSON(run(ctx, tx.(Tx)))
	}))
}

// ErrInDoubt means that the database was lost while it committed, and has not come back in
// time. Calling again with the same key is safe, and gives the answer.
const ErrInDoubt Denial = "It is not known whether that went through. Look before you try again."

func encodeJSON[T any](value T, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(value)
	if err != nil {
		return nil, fmt.Errorf("encode an operation's %T: %w", value, err)
	}
	if len(encoded) > MaxOperationSize {
		return nil, Deny("That is too much at once: it takes %d bytes, and the limit is %d.", len(encoded), MaxOperationSize)
	}
	return encoded, nil
}

func decodeJSON[T any](encoded []byte, err error) (value T, _ error) {
	if err != nil {
		return value, err
	}
	if err := json.Unmarshal(encoded, &value); err != nil {
		return value, fmt.Errorf("decode an operation's %T: %w", value, err)
	}
	return value, nil
}
