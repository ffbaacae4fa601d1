package action

import (
	"context"

	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
	view "github.com/waystone-mmo/waystone/views/admin"
)

// KickInput names a character, and says why it is kicked.
type KickInput struct{ Character, Reason string }

// Kick disconnects a character, who may come back at once.
var Kick = define(Action[KickInput]{
	Name: "kick", Role: rules.Moderator,
	API: "POST /kicks", Form: "/kick", FormID: "kick", Dialog: view.KickDialog,
	Do: func(ctx context.Context, tx *Tx, in KickInput) (Result, error) {
		c, err := lookup.CharacterByName(ctx, tx, in.Character)
		if err == nil {
			_, err = tx.targetCharacter(ctx, c.ID)
		}
		if err != nil {
			return Result{}, inField("character", err)
		}
		reason, err := cleanLine("reason", in.Reason, MaxReason)
		if err != nil {
			return Result{}, err
		}
		id, err := store.New(tx).InsertSanction(ctx, store.InsertSanctionParams{
			Kind: string(moderation.Kick), AccountID: &c.AccountID, Reason: reason, IssuedBy: tx.Staff.Username, Seconds: new(int64),
		})
		return Result{Detail: reason, SanctionID: id, Command: command.Kick{CharacterID: c.ID, Reason: reason}}, err
	},
})
