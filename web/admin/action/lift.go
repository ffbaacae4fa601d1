package action

import (
	"context"
	"fmt"

	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
)

// Lift ends a ban or a mute early.
var Lift = define(Action[struct{}]{
	Name: "lift", Role: rules.Moderator,
	API: "DELETE /sanctions/{id}", Form: "/sanctions/{id}/lift",
	Do: func(ctx context.Context, tx *Tx, _ struct{}) (Result, error) {
		s, err := moderation.SanctionByID(ctx, tx, tx.ID)
		switch {
		case err != nil:
		case s.AccountID == tx.Staff.ID:
			err = refusal.Forbidden("You cannot lift a sanction on yourself.")
		case s.AccountID != 0:
			_, err = tx.targetAccount(ctx, s.AccountID)
		default:
			tx.entry.Target = s.Address.String()
		}
		if err != nil {
			return Result{}, err
		}
		if lifted, err := store.New(tx).LiftSanction(ctx, tx.Staff.Username, s.ID); err != nil {
			return Result{}, err
		} else if lifted == 0 {
			return Result{}, refusal.Conflict("", "That "+string(s.Kind)+" is no longer in force.")
		}

		summary := "The " + string(s.Kind) + " is lifted."
		left, err := moderation.StandingOf(ctx, tx, s.AccountID, s.Address.Addr())
		if s.Kind == moderation.Ban && left.Ban != nil || s.Kind == moderation.Mute && left.Mute != nil {
			summary += " Another " + string(s.Kind) + " still holds."
		}
		return Result{
			Detail: fmt.Sprintf("%s: %s", s.Kind, s.Reason), SanctionID: s.ID,
			Command: command.Recheck{AccountID: s.AccountID, Range: s.Address, Summary: summary},
		}, err
	},
})
