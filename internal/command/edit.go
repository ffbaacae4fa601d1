package command

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/internal/store"
)

// GrantReason is what the ledger says of an [Edit]'s Grant.
const GrantReason = "admin edit"

// ForwardEdit is a node's answer to an edit whose character it does not have: the
// edit goes wherever the character is now. It is safe to repeat.
func ForwardEdit(ctx context.Context, tx pgx.Tx, id, nodeID int64, edit Edit) error {
	withdrawn, err := store.New(tx).WithdrawCommand(ctx, id, nodeID)
	if err == nil && withdrawn > 0 {
		err = routeEdit(ctx, tx, id, edit)
	}
	if err != nil {
		return fmt.Errorf("forward command %d: %w", id, err)
	}
	return nil
}

// routeEdit hands an edit to the node that owns the character, or applies it if
// none does. The row stays locked until tx ends, so no join comes between.
func routeEdit(ctx context.Context, tx pgx.Tx, id int64, edit Edit) error {
	q := store.New(tx)
	row, err := q.LockCharacterForEdit(ctx, edit.CharacterID)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return finish(ctx, q, id, Failed, "The character no longer exists.")
	case err != nil:
		return err
	case row.NodeID != nil:
		return deliver(ctx, q, id, row.NodeID)
	}

	if moves := grantMoves(edit); len(moves) > 0 {
		_, err := ledger.Apply(ctx, tx, ledger.Transfer{
			Key: fmt.Sprintf("command %d", id), Reason: GrantReason, Moves: moves,
			Parties: []ledger.Party{{CharacterID: edit.CharacterID, Fence: row.Fence}},
		})
		if ledger.Refused(err) {
			return finish(ctx, q, id, Failed, fmt.Sprintf("Nothing was changed: %v.", err))
		} else if err != nil {
			return err
		}
	}
	if place := edit.Place; place != nil {
		err := q.PlaceOfflineCharacter(ctx, store.PlaceOfflineCharacterParams{
			ID: edit.CharacterID, Zone: place.Zone, Placed: !place.Spawn, X: place.X, Z: place.Z,
		})
		if err != nil {
			return err
		}
	}
	err = q.EditOfflineCharacter(ctx, store.EditOfflineCharacterParams{
		ID: edit.CharacterID, Level: edit.Level, Experience: edit.Experience, Health: edit.Health,
	})
	if err != nil {
		return err
	}
	return finish(ctx, q, id, Done, "Applied to the saved character.")
}

func grantMoves(edit Edit) []ledger.Move {
	var moves []ledger.Move
	for _, item := range slices.Sorted(maps.Keys(edit.Grant)) {
		switch count := edit.Grant[item]; {
		case count > 0:
			moves = append(moves, ledger.Move{Item: item, Count: count, From: ledger.World, To: edit.CharacterID})
		case count < 0:
			moves = append(moves, ledger.Move{Item: item, Count: -count, From: edit.CharacterID, To: ledger.World})
		}
	}
	return moves
}
