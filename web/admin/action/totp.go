package action

import (
	"context"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
)

// DisableTOTP removes the second factor of someone who has lost it.
var DisableTOTP = define(Action[struct{}]{
	Name: "account.totp", Role: rules.Admin,
	API: "DELETE /accounts/{id}/totp", Form: "/accounts/{id}/totp",
	Do: func(ctx context.Context, tx *Tx, _ struct{}) (Result, error) {
		if tx.ID == tx.Staff.ID {
			return Result{}, refusal.Forbidden("Change your own second factor on your account page, which asks for your password.")
		}
		a, err := tx.targetAccount(ctx, tx.ID)
		if err == nil {
			err = account.DisableTOTP(ctx, tx, a)
		}
		return Result{Detail: "turned the second factor off"}, err
	},
})
