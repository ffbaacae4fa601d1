package operation

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/store"
)

const (
	// attemptTimeout limits one transaction.
	attemptTimeout = 5 * time.Second
	// maxAttempts is how often a call is made while others hold what it needs.
	maxAttempts = 4
	// pause separates attempts. It is varied, so that two which deadlocked fall out of step.
	pause = 100 * time.Millisecond
	// inPlaceTimeout limits all that [InPlace] does.
	inPlaceTimeout = 15 * time.Second
)

// Commit runs a call in a transaction of its own. If the connection breaks during the
// commit, it asks the database what happened for as long as ctx lasts. So after any
// error but game.ErrInDoubt nothing has changed.
func Commit(ctx context.Context, pool *pgxpool.Pool, call Call) (outcome Outcome, err error) {
	for attempt := 1; ; attempt++ {
		committing := false
		err = transact(ctx, pool, func(ctx context.Context, tx pgx.Tx) (err error) {
			outcome, err = Attempt(ctx, tx, call)
			committing = err == nil
			return err
		})
		if err != nil && committing {
			outcome, err = resolve(ctx, pool, call, outcome, err)
		}
		if err == nil {
			outcome.Committed()
			return outcome, nil
		}
		if !postgres.Contended(err) || attempt == maxAttempts || !sleep(ctx, rand.N(pause)) {
			return Outcome{}, Explain(err)
		}
	}
}

func transact(ctx context.Context, pool *pgxpool.Pool, work func(context.Context, pgx.Tx) error) error {
	ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	return cluster.TryTransact(ctx, pool, func(tx pgx.Tx) error { return work(ctx, tx) })
}

var errNotCommitted = errors.New("the key is free")

// resolve finds out whether a commit that failed with cause has happened all the same.
// Its transaction has held the key from the start, so taking that waits for its end.
func resolve(ctx context.Context, pool *pgxpool.Pool, call Call, outcome Outcome, cause error) (Outcome, error) {
	probe := call.Request
	for {
		var earlier store.GetOperationRow
		err := transact(ctx, pool, func(ctx context.Context, tx pgx.Tx) (err error) {
			q, done := store.New(tx), false
			if probe.CharacterID != 0 { // the key's row refers to it, and goes with it
				_, _, err = lockCharacter(ctx, q, probe.CharacterID)
			}
			if err == nil {
				earlier, done, err = takeKey(ctx, q, probe, "")
			}
			if err == nil && !done {
				return errNotCommitted
			}
			return err
		})
		switch {
		case errors.Is(err, errNotCommitted):
			return Outcome{}, cause
		case err == nil && earlier.Attempt == outcome.attempt:
			return outcome, nil
		case err == nil:
			return repeated(earlier), nil
		case errors.Is(err, game.ErrNoCharacter) || !sleep(ctx, pause):
			return Outcome{}, fmt.Errorf("%w (%w)", game.ErrInDoubt, cause)
		}
	}
}

// sleep reports false if ctx has ended first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// Passing reports whether err says nothing about the call, which may succeed later or on
// another node.
func Passing(err error) bool {
	return postgres.Contended(err) || postgres.Outage(err) || postgres.ReadOnly(err) || errors.Is(err, ledger.ErrFenced)
}

// Explain adds a game.Denial to an error that is no fault of the plugin's.
func Explain(err error) error {
	switch {
	case errors.Is(err, game.ErrInDoubt):
	case postgres.Contended(err):
		return fmt.Errorf("%w (%w)", game.ErrBusy, err)
	case Passing(err):
		return fmt.Errorf("%w (%w)", game.ErrUnavailable, err)
	}
	return err
}

// InPlace commits a call that is for nobody. Once begun it outlives ctx, since a
// cancelled commit would be in doubt.
func InPlace(ctx context.Context, db *postgres.Handle, call Call) ([]byte, error) {
	pool, err := Pool(ctx, db)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), inPlaceTimeout)
	defer cancel()
	outcome, err := Commit(ctx, pool, call)
	return outcome.Result, err
}

// Pool returns the pool in which ctx may begin an operation.
func Pool(ctx context.Context, db *postgres.Handle) (*pgxpool.Pool, error) {
	switch db := db.For(ctx).(type) {
	case *pgxpool.Pool:
		return db, ctx.Err()
	case game.Tx, pgx.Tx:
		return nil, errors.New("an operation cannot be run inside a transaction: call its function with the same game.Tx")
	}
	return nil, postgres.ErrNoDatabase
}
