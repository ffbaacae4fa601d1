package action

import (
	"context"

	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/text"
)

// Rename changes a character's name, by the rules that its player would meet.
var Rename = define(Action[struct{ Name string }]{
	Name: "character.rename", Role: rules.Moderator,
	API: "PUT /characters/{id}/name", Form: "/characters/{id}/name", FormID: "rename",
	Do: func(ctx context.Context, tx *Tx, in struct{ Name string }) (Result, error) {
		c, err := tx.targetCharacter(ctx, tx.ID)
		if err == nil {
			err = character.ForceRename(ctx, tx, c.AccountID, c.ID, in.Name)
		}
		return Result{Detail: "to " + text.Clean(in.Name)}, err
	},
})
