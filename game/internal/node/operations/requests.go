package operations

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/node/offline"
	"github.com/waystone-mmo/waystone/game/internal/node/room"
	"github.com/waystone-mmo/waystone/game/internal/operation"
	"github.com/waystone-mmo/waystone/internal/cluster"
)

const (
	// pollEvery is how often a node looks for requests whose wake-up was lost.
	pollEvery = 500 * time.Millisecond
	// maxRunning is how many requests a node has begun at once. The rest wait in the table.
	maxRunning = 256
)

// errMoving means that the character is on its way to a zone, to a node or out of the game.
var errMoving = errors.New("the character is between places")

// Run carries out the requests that are addressed to the node. Each may safely be begun
// twice, here or elsewhere, since only one transaction can take its row.
func (r *Runner) Run() {
	wake := make(chan struct{}, 1)
	defer operation.Requested.Subscribe(r.Bus, func(nodeID int64) {
		if nodeID == r.NodeID && len(wake) == 0 { // deliveries come one at a time
			wake <- struct{}{}
		}
	})()
	var mu sync.Mutex
	running := map[string]bool{}
	for poll := time.Tick(pollEvery); ; {
		select {
		case <-wake:
		case <-poll:
		case <-r.Tasks.Context.Done():
			return
		}
		// The lock spans the look, so that none ends in between and is begun again.
		mu.Lock()
		for _, request := range r.waiting() {
			if running[request.ID] || len(running) >= maxRunning {
				continue
			}
			running[request.ID] = true
			r.Tasks.Go(func() {
				r.serve(request)
				mu.Lock()
				defer mu.Unlock()
				delete(running, request.ID)
			})
		}
		mu.Unlock()
	}
}

func (r *Runner) waiting() (requests []operation.Request) {
	err := r.Tasks.Try(func(ctx context.Context) (err error) {
		requests, err = operation.Waiting(ctx, r.Pool, r.NodeID)
		return err
	})
	if err != nil {
		r.Tasks.Log.Debug("look for operations", "error", err) // the heartbeat reports an outage
	}
	return requests
}

// serve runs a request and answers it, or leaves it for its caller to address again.
func (r *Runner) serve(request operation.Request) {
	var failure error
	if len(r.Sessions.Of(request.CharacterID)) > 0 {
		failure = r.runOnline(request)
	} else {
		failure = r.inSlot(func() error { return r.runOffline(request) })
	}
	if errors.Is(failure, errMoving) || errors.Is(failure, operation.ErrWithdrawn) || operation.Passing(failure) {
		return
	}
	if err := r.Tasks.Try(func(ctx context.Context) error { return operation.Answer(ctx, r.Pool, r.Bus, request.ID, failure) }); err != nil {
		r.Tasks.Warn("answer an operation", "operation", request.Name, "error", err)
	}
}

func (r *Runner) runOnline(request operation.Request) error {
	for _, s := range r.Sessions.Of(request.CharacterID) {
		at, p := s.Player()
		if at == nil {
			continue
		}
		failure, err := room.Call(at, func(reply func(error)) {
			if !p.Present() || p.Travelling() {
				reply(errMoving)
				return
			}
			p.Operate(request, true, func(_ []byte, err error) { reply(err) })
		})
		if err != nil { // the zone has stopped
			return errMoving
		}
		return failure
	}
	return errMoving
}

// runOffline commits the operation and the character's save together, or neither.
func (r *Runner) runOffline(request operation.Request) error {
	var visit *offline.Visit
	err := r.Tasks.Try(func(ctx context.Context) error {
		return cluster.TryTransact(ctx, r.Pool, func(tx pgx.Tx) (err error) {
			if visit, err = offline.Begin(ctx, tx, r.Rooms, request.CharacterID); err != nil {
				return err
			}
			defer visit.Close()
			err = errMoving // unless it ends in time
			visit.Player.Operate(request, true, func(_ []byte, failure error) { err = failure })
			if visit.Settle(); err != nil {
				return err
			}
			return visit.End(false)
		})
	})
	switch {
	case err == nil:
		visit.Committed()
	case errors.Is(err, cluster.ErrContended):
		return errMoving
	case errors.Is(err, cluster.ErrNoCharacter):
		err = game.ErrNoCharacter
	}
	r.record(request.Name, err)
	return err
}
