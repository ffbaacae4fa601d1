package operation

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/internal/bus"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/internal/text"
)

const (
	// sendTimeout outlasts a hand-over that fails, and the lease of a node that has died.
	sendTimeout = 10 * time.Second
	// routeEvery is how often a caller looks where its character is, and for an answer
	// whose wake-up was lost.
	routeEvery = 200 * time.Millisecond
	// withdrawTimeout outlasts a transaction that has taken the request.
	withdrawTimeout = attemptTimeout + 3*time.Second
)

const (
	// Requested wakes the node with this id.
	Requested gameinfo.Topic[int64] = "operation_requested"
	// answered wakes the caller of the request with this id.
	answered gameinfo.Topic[string] = "operation_answered"
)

// Send has a node run r, and waits for the result: the node that owns the character, or
// any of its world if it is offline. The request follows a character that changes node.
func Send(ctx context.Context, db store.DBTX, b bus.Bus, r Request) ([]byte, error) {
	q := store.New(db)
	if r.Key != "" { // a repeat needs no node
		if earlier, err := q.GetOperation(ctx, r.storedKey()); !errors.Is(err, pgx.ErrNoRows) {
			return earlier.Result, Explain(err)
		}
	}
	wake := make(chan struct{}, 1)
	defer answered.Subscribe(b, func(id string) {
		if id == r.ID && len(wake) == 0 { // deliveries come one at a time
			wake <- struct{}{}
		}
	})()
	inserted, err := q.InsertOperationRequest(ctx, store.InsertOperationRequestParams{
		ID: r.ID, Name: r.Name, CharacterID: r.CharacterID, Key: r.Key, Arguments: r.Arguments,
	})
	if err != nil {
		return nil, Explain(err) // even if the row is there, it is addressed to no node
	} else if inserted == 0 {
		return nil, game.ErrNoCharacter
	}
	await(ctx, q, b, r.ID, wake)
	return withdraw(ctx, q, r)
}

// await returns once the request is answered, or is not worth waiting for.
func await(ctx context.Context, q *store.Queries, b bus.Bus, id string, wake <-chan struct{}) {
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	for {
		// After any other error the next round may do better.
		if state, err := q.RouteOperationRequest(ctx, id); errors.Is(err, pgx.ErrNoRows) || err == nil && (state.Failed || state.NodeID == 0) {
			return
		} else if err == nil {
			Requested.Publish(b, state.NodeID)
		}
		select {
		case <-time.After(routeEvery):
		case <-wake:
			return
		case <-ctx.Done():
			return
		}
	}
}

// withdraw makes sure that no node begins r any more, and returns what came of it.
func withdraw(ctx context.Context, q *store.Queries, r Request) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), withdrawTimeout)
	defer cancel()
	var failure error = game.ErrUnavailable
	for {
		row, err := q.WithdrawOperationRequest(ctx, r.ID)
		switch {
		case row.Failure == nil:
		case row.Kind != nil:
			failure = Refusal{game.Denial(*row.Failure), refusal.Kind(*row.Kind), row.Field}
		case row.Denied:
			failure = game.Denial(*row.Failure)
		default:
			failure = fmt.Errorf("the operation %s failed on a node: %s", r.Name, *row.Failure)
		}
		if err == nil || errors.Is(err, pgx.ErrNoRows) {
			var done store.GetOperationRow
			if done, err = q.GetOperation(ctx, r.storedKey()); err == nil {
				return done.Result, nil
			} else if errors.Is(err, pgx.ErrNoRows) {
				return nil, failure
			}
		}
		if !sleep(ctx, pause) {
			return nil, fmt.Errorf("%w (%w)", game.ErrInDoubt, err)
		}
	}
}

// Waiting returns the oldest of the requests that are addressed to a node.
func Waiting(ctx context.Context, db store.DBTX, nodeID int64) ([]Request, error) {
	rows, err := store.New(db).ListOperationRequests(ctx, nodeID)
	if err != nil {
		return nil, fmt.Errorf("list the requests for operations: %w", err)
	}
	requests := make([]Request, len(rows))
	for i, row := range rows {
		requests[i] = Request(row)
	}
	return requests, nil
}

// Answer tells the caller of a request that it has committed, or why it has not.
func Answer(ctx context.Context, db store.DBTX, b bus.Bus, id string, failure error) error {
	if failure != nil {
		row := store.FailOperationRequestParams{ID: id, Failure: failure.Error()}
		if denial, denied := errors.AsType[game.Denial](failure); denied {
			row.Failure, row.Denied = string(denial), true
		}
		if refused, ok := errors.AsType[Refusal](failure); ok {
			row.Kind, row.Field = new(int32(refused.Kind)), text.Storable(refused.Field)
		}
		row.Failure = text.Storable(row.Failure)
		if err := store.New(db).FailOperationRequest(ctx, row); err != nil {
			return fmt.Errorf("answer a request for an operation: %w", err)
		}
	}
	answered.Publish(b, id)
	return nil
}
