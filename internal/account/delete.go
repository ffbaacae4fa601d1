package account

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/store"
)

const (
	// chatErasedAtOnce is how many chat lines go in the account's own transaction.
	chatErasedAtOnce = 5000
	// chatErasureStep is how many ids of the chat log one later transaction covers.
	chatErasureStep = 20_000
)

// Delete removes an account with its characters, sessions and chat lines, unless
// it is the last admin. Of a very long chat history it leaves the rest to
// [EraseChat]. The caller tells the game servers, in the same tx.
func Delete(ctx context.Context, tx pgx.Tx, hooks gameinfo.DataHooks, id int64) error {
	if err := keepAnAdmin(ctx, tx, id); err != nil {
		return err
	}
	if err := character.PrepareRemoval(ctx, tx, hooks, id); err != nil {
		return fmt.Errorf("delete the characters of account %d: %w", id, err)
	}
	for _, hook := range hooks.AccountDeleted {
		if err := hook(ctx, tx, id); err != nil {
			return fmt.Errorf("delete account %d: %w", id, err)
		}
	}
	if err := eraseFromReports(ctx, tx, id); err != nil {
		return err
	}
	if err := postgres.DeleteRow(ctx, tx, "accounts", id); errors.Is(err, postgres.ErrReferenced) {
		slog.Warn("an account cannot be deleted", "account", id, "error", err)
		return refusal.Conflict("", "This account cannot be deleted yet, since the game still needs some of its data. Ask the staff.")
	} else if err != nil {
		return fmt.Errorf("delete account %d: %w", id, err)
	}
	q := store.New(tx)
	// A node locks the account while it logs a line. So this later statement sees
	// every line that there will ever be.
	erased, err := q.EraseSomeChat(ctx, chatErasedAtOnce, id)
	if err == nil && erased == chatErasedAtOnce {
		err = q.QueueChatErasure(ctx, id)
	}
	if err != nil {
		return fmt.Errorf("erase the chat of account %d: %w", id, err)
	}
	return nil
}

// EraseChat erases the chat lines that [Delete] left, in short transactions. Any
// number of processes may run it, and each goes on where another stopped.
func EraseChat(ctx context.Context, pool *pgxpool.Pool) error {
	for {
		err := pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
			q := store.New(tx)
			job, err := q.LockChatErasure(ctx)
			if err != nil {
				return err
			}
			from := job.BelowID - chatErasureStep
			if err := q.EraseChatRange(ctx, store.EraseChatRangeParams{AccountID: job.AccountID, FromID: from, BelowID: job.BelowID}); err != nil {
				return err
			}
			if more, err := q.AdvanceChatErasure(ctx, job.AccountID, from); err != nil || more > 0 {
				return err
			}
			return q.FinishChatErasure(ctx, job.AccountID)
		})
		if errors.Is(err, pgx.ErrNoRows) {
			return nil
		} else if err != nil {
			return fmt.Errorf("erase the chat of deleted accounts: %w", err)
		}
	}
}
