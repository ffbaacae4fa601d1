package account

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/store"
)

// How many days an unused guest is kept.
const (
	unplayedGuestDays = 7 // if none of its characters has ever entered the game
	PlayedGuestDays   = 90
)

// PurgeGuests deletes the guests that have long been unused, as their owners would, each
// in a transaction of its own. One that cannot be deleted does not hold up the rest.
func PurgeGuests(ctx context.Context, pool *pgxpool.Pool, hooks gameinfo.DataHooks) (failure error) {
	for from := int64(0); ; {
		ids, err := unusedGuests(ctx, pool, from, math.MaxInt64)
		if err != nil || len(ids) == 0 {
			return errors.Join(failure, err)
		}
		for _, id := range ids {
			err := postgres.Transact(ctx, pool, func(tx pgx.Tx) error {
				// It may have come back, or been claimed, since it was listed.
				if err := store.New(tx).LockAccount(ctx, id); err != nil {
					return err
				}
				if still, err := unusedGuests(ctx, tx, id, id); err != nil || len(still) == 0 {
					return err
				}
				return Delete(ctx, tx, hooks, id)
			})
			if err != nil && failure == nil {
				failure = fmt.Errorf("purge guest %d: %w", id, err)
			}
			from = id + 1
		}
	}
}

func unusedGuests(ctx context.Context, db store.DBTX, from, to int64) ([]int64, error) {
	ids, err := store.New(db).UnusedGuests(ctx, store.UnusedGuestsParams{
		FromID: from, ToID: to, UnplayedDays: unplayedGuestDays, PlayedDays: PlayedGuestDays,
	})
	if err != nil {
		return nil, fmt.Errorf("find unused guests: %w", err)
	}
	return ids, nil
}
