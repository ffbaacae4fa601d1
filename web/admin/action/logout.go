package action

import (
	"context"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/rules"
)

// EndSessions logs an account out of every browser and the game, and ends its API tokens.
var EndSessions = define(Action[struct{}]{
	Name: "account.logout", Role: rules.Moderator,
	API: "DELETE /accounts/{id}/sessions", Form: "/accounts/{id}/logout",
	Do: func(ctx context.Context, tx *Tx, _ struct{}) (Result, error) {
		a, err := tx.targetAccount(ctx, tx.ID)
		if err == nil {
			err = account.EndOtherSessions(ctx, tx, account.Identity{Account: a})
		}
		return Result{Detail: "ended all sessions"}, err
	},
})
