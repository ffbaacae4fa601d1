package command

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/store"
)

// RouteEdit hands an edit to the node that owns the character, or applies it if
// none does. The row stays locked until tx ends, so no join comes between. A
// node calls it again for a character that left before the edit arrived.
func RouteEdit(ctx context.Context, tx pgx.Tx, id int64, edit Edit) error {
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
