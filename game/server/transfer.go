package server

import (
	"context"
	"crypto/rand"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/zone"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/ledger"
)

// maxTransferring bounds the transfers that use the database at once, for the
// same reason as maxJoining.
const maxTransferring = 6

// Transfer implements zone.Host.
func (h host) Transfer(t zone.Transfer, done func(map[int64]map[string]int64, error)) {
	n := h.room.node
	entry := ledger.Transfer{Key: rand.Text(), Reason: t.Reason}
	for _, party := range t.Parties {
		entry.Parties = append(entry.Parties, ledger.Party{
			CharacterID: party.CharacterID, Fence: party.Client.(*session).fence.Load(),
			State: party.State, StateVersion: party.StateVersion,
		})
	}
	for _, move := range t.Moves {
		entry.Moves = append(entry.Moves, ledger.Move{Item: move.Item, Count: move.Count, From: move.From, To: move.To})
	}

	n.offTick(func() {
		holdings, err := n.transfer(entry)
		result := "ok"
		switch {
		case err == nil:
			n.transfersFailing.Store(false)
		case errors.Is(err, ledger.ErrInsufficient):
			result, err = "refused", game.ErrNotEnough
		case errors.Is(err, ledger.ErrInvalid):
			result = "refused"
		default:
			// An outage fails every transfer for a whole lease before confirming says so.
			if n.confirming() && n.ctx.Err() == nil && !n.transfersFailing.Swap(true) {
				n.log.Warn("a transfer failed; until one succeeds, further failures are only counted", "reason", t.Reason, "error", err)
			}
			result, err = "failed", game.ErrUnavailable
		}
		n.metrics.transfers.WithLabelValues(result).Inc()
		done(holdings, err)
	})
}

// transfer commits t, or fails having written nothing. If the connection breaks
// during the commit, nobody knows which; then it asks again under the same key
// until the database says.
func (n *node) transfer(t ledger.Transfer) (holdings map[int64]map[string]int64, err error) {
	inDoubt := false
	attempt := func(ctx context.Context) error {
		select {
		case n.transferring <- struct{}{}:
			defer func() { <-n.transferring }()
		case <-ctx.Done():
			return ctx.Err()
		}
		return cluster.Transact(ctx, n.cfg.Pool, func(tx pgx.Tx) (err error) {
			if holdings, err = ledger.Apply(ctx, tx, t); err == nil {
				inDoubt = true // from here until the commit is confirmed
			}
			return err
		})
	}

	if !n.confirming() {
		return nil, cluster.ErrNodeGone
	}
	if err = n.try(attempt); err == nil || !inDoubt {
		return holdings, err
	}
	gaveUp := n.insist(func(ctx context.Context) error {
		if err = attempt(ctx); ledger.Refused(err) {
			return nil
		}
		return err
	})
	return holdings, errors.Join(err, gaveUp)
}
